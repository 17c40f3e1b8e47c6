// No I/O: this also runs inside a durable workflow.

import { listed } from "@pi2/ai/text";
import type { Verification } from "./checks/result.ts";
import type { GoalState } from "./state.ts";

const MAX_SUBJECT = 72;
const BODY_WIDTH = 72;

/** Git prints a message as it is, so an escape sequence in one would act on the terminal of whoever reads the log. */
const plain = (text: string) =>
  // biome-ignore lint/suspicious/noControlCharactersInRegex: it removes them.
  text.replace(/\r\n?/g, "\n").replace(/\x1b\[[0-?]*[ -/]*[@-~]|[\0-\x08\x0b-\x1f\x7f-\x9f]/g, "");

/** Breaks long lines between words. Code, which is indented or fenced, stays as it is. */
export function wrapped(text: string, width = BODY_WIDTH): string {
  const fitting = new RegExp(`\\S.{0,${width - 1}}(?=\\s|$)|\\S+`, "gu");
  let isFenced = false;
  const lines = text.split("\n").flatMap((line) => {
    if (line.startsWith("```")) isFenced = !isFenced;
    return isFenced || line.length <= width || /^\s/.test(line) ? line : (line.match(fitting) ?? []);
  });
  return lines.join("\n");
}

/** The first sentence of `text`, cut between words if it is too long for a subject. */
export function subjectOf(text: string, prefix = ""): string {
  const [line = ""] = plain(text).trim().split("\n", 1);
  const [sentence = ""] = line.replace(/^#+\s+/, "").split(/(?<=\w\w)\.(?:\s+(?=\p{Lu})|\s*$)/u, 1);
  // A first word that may be a name in the code keeps its case.
  const worded = prefix ? sentence : sentence.replace(/^[a-z](?=[a-z]*\s)/, (letter) => letter.toUpperCase());
  const letters = [...(prefix + worded).replace(/\s+/g, " ")];
  if (letters.length <= MAX_SUBJECT) return letters.join("");
  const fitting = letters.slice(0, MAX_SUBJECT).join("");
  const words = fitting.replace(/[\s,;:]+\S*$/, "");
  return `${words.length > prefix.length && words !== fitting ? words : letters.slice(0, MAX_SUBJECT - 1).join("")}…`;
}

/** Call it before a message is made of them, since a secret that has been cut or wrapped is no longer recognised. */
export function maskedWords(state: GoalState, mask = (text: string) => text): GoalState {
  const { spec, summary, messages } = state;
  return { ...state, spec: { ...spec, goal: mask(spec.goal) }, summary: mask(summary), messages: messages?.map(mask) };
}

/** For the work of a round, with its checks if they have run. */
export function roundMessage({ spec, rounds, summary, messages = [] }: GoalState, verification?: Verification): string {
  const passedBefore = rounds.slice(1).some(({ passed, unchanged }) => passed && !unchanged);
  const subject = subjectOf(spec.goal, verification?.passed ? (passedBefore ? "Follow up: " : "") : "WIP: ");
  const checks = verification?.checks.map(({ name, ok, passed, failed }) => {
    const counts = [passed > 0 && `${passed} passed`, failed > 0 && `${failed} failed`].filter(Boolean).join(", ");
    return `Check: ${name.replace(/\s+/g, " ")} ${ok ? "passes" : "fails"}${counts && ` (${counts})`}`;
  });
  const proof = verification?.claim?.proof ?? [];
  const facts = [...(checks ?? []), proof.length > 0 && `Proof: ${listed(proof)}`].filter(Boolean);
  const goal = spec.goal.trim();
  const isInSubject = subject.toLowerCase().endsWith(goal.replace(/\.$/, "").toLowerCase());
  const prose = [isInSubject ? "" : `Goal: ${goal}`, ...messages.map((text) => `Added later: ${text}`), summary];
  const body = [...prose.map((text) => wrapped(plain(text).trim())), plain(facts.join("\n"))];
  return [subject, ...body].filter(Boolean).join("\n\n");
}

/** For the commit that joins a goal's branch to one that has moved on. */
export function mergeMessage({ spec, summary }: GoalState, into: string): string {
  const checks = [...spec.until, ...spec.holdout.map((_, index) => `holdout ${index + 1}`)];
  const body = [
    ...[`Goal: ${spec.goal}`, summary].map((text) => wrapped(plain(text).trim())),
    checks.map((name) => `Check: ${plain(name).replace(/\s+/g, " ")} passes on the merged result`).join("\n"),
  ];
  return [`Merge branch '${spec.branch}' into ${into}`, ...body].filter(Boolean).join("\n\n");
}
