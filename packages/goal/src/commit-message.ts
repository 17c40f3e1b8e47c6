// No I/O: this also runs inside a durable workflow.
import type { Verification } from "./checks/result.ts";
import { listed } from "./short-list.ts";
import type { GoalState } from "./state.ts";

const MAX_SUBJECT = 72;

/** The first sentence of `text`, cut between words if it is too long for a subject. */
export function subjectOf(text: string, prefix = ""): string {
  const [line = ""] = text.trim().split(/\r?\n/, 1);
  const [sentence = ""] = line.replace(/^#+\s+/, "").split(/(?<=\w\w)\.(?:\s+(?=\p{Lu})|\s*$)/u, 1);
  // A first word that may be a name in the code keeps its case.
  const worded = prefix ? sentence : sentence.replace(/^[a-z](?=[a-z]*\s)/, (letter) => letter.toUpperCase());
  const letters = [...(prefix + worded).replace(/\s+/g, " ")];
  if (letters.length <= MAX_SUBJECT) return letters.join("");
  const fitting = letters.slice(0, MAX_SUBJECT).join("");
  const words = fitting.replace(/[\s,;:]+\S*$/, "");
  return `${words.length > prefix.length && words !== fitting ? words : letters.slice(0, MAX_SUBJECT - 1).join("")}…`;
}

/** For the work of a round, with its checks if they have run. */
export function roundMessage({ spec, rounds, summary }: GoalState, verification?: Verification): string {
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
  return [subject, !isInSubject && `Goal: ${goal}`, summary.trim(), facts.join("\n")].filter(Boolean).join("\n\n");
}
