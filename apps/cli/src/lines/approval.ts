import { rulesText, shownRule } from "@pi2/client";
import type { PermissionAnswer, PermissionQuestion } from "@pi2/sdk";
import { checkAnswer } from "@pi2/sdk";
import { editRules, isEditable } from "../edit-rules.ts";
import type { Output } from "../output.ts";
import type { LineInput } from "./line-input.ts";

const WORDS = ["yes", "always", "no", "edit", "confined", "outside"] as const;

const wordIn = (line: string) => WORDS.find((word) => [word, word.charAt(0)].includes(line.toLowerCase()));
const reasonIn = (line: string) => /^no?[,:]\s*(.+)|^n\s+(.+)/i.exec(line)?.slice(1).join("");
const isAnswer = (line: string) => wordIn(line) !== undefined || /^n[\s,:]/i.test(line);

/** Resolves to nothing if there is no answer. */
export async function askApproval(
  lines: LineInput,
  output: Output,
  question: PermissionQuestion,
  signal: AbortSignal,
): Promise<PermissionAnswer | undefined> {
  const { rules = [], options = [], diff } = question;
  const keyed = (word: string) => `[${word.charAt(0)}]${word.slice(1)}`;
  const words = [
    "yes",
    ...(rules.length > 0 ? ["always"] : []),
    ...(isEditable(question) ? ["edit the rule"] : []),
    ...options.map(({ decision }) => decision),
    "no",
  ];
  let lead = [
    shortPrompt(output.lastNote, question),
    diff?.trimEnd(),
    rules.length > 0 && `"Always" allows ${rulesText(question)} in this project.`,
    ...options.map(({ decision, label }) => `${keyed(decision)}: ${label}`),
  ];
  for (;;) {
    const text = [...lead, `Allow? ${words.map(keyed).join(", ")}, or n and a reason:`].filter(Boolean).join("\n");
    const line = await lines.ask(text, { signal, isAnswer });
    if (line === undefined) return undefined;
    const decision = wordIn(line || "no");
    if (!decision) return { decision: "no-reason", reason: reasonIn(line) ?? line };
    if (decision === "edit" && isEditable(question))
      return editRules(question, (title, rule) => askRule(lines, title, rule, signal));
    const problem =
      decision === "edit"
        ? "This question has no rules that can be edited."
        : await checkAnswer(question, { decision });
    if (!problem && decision !== "edit") return { decision };
    lead = [problem];
  }
}

/** Shortens the prompt if the line above already shows the whole command. */
function shortPrompt(row: string, { prompt, tool, input: { command } }: PermissionQuestion): string {
  const start = `${tool} wants to run`;
  if (row !== `› ${tool} ${command}` || !prompt.startsWith(`${start} ${command}`)) return prompt;
  return `${start} that command${prompt.slice(`${start} ${command}`.length)}`;
}

async function askRule(
  lines: LineInput,
  title: string,
  rule: string,
  signal: AbortSignal,
): Promise<string | undefined> {
  const line = await lines.ask(`${title} (Enter for: ${shownRule(rule)}, or - to drop it):`, {
    signal,
    isAnswer: (line) => /^([\w*.-]+(\(.*)?)?$/.test(line),
  });
  return line === "-" ? "" : line === "" ? rule : line;
}
