// The tools that the model has only where a person is there.
import { defineTool, type Prompter, type Tool, Type } from "@pi2/agent-core";
import { oneLine } from "@pi2/ai/text";
import { stripEscapes } from "@pi2/tools";
import type { ChecklistStep } from "../session/events.ts";
import type { Runtime } from "./runtime.ts";

export const STEP_STATUSES = ["pending", "in_progress", "completed"] as const;

const OTHER = "Something else";
/** With `OTHER`, each still has a digit of its own. */
const MAX_OPTIONS = 8;
const MAX_STEPS = 50;
const MAX_LINE_CHARS = 300;
const MAX_QUESTION_CHARS = 4000;

/** Not told by name, since a plugin's own `ask_user` is for the plugin to offer. */
const ours = new WeakSet<Tool>();
export const isUserTool = (tool: Tool) => ours.has(tool);

/** False for a tool that needs a person, while none is there. */
export function hasAudience({ options, checkout, permissions }: Runtime, tool: Tool): boolean {
  if (!isUserTool(tool)) return true;
  const { unattended, askByEvents = false, interactive = askByEvents } = options;
  // A goal must not stand still on a question, and has a plan of its own.
  return interactive && !unattended && !checkout && permissions.runningGoals === 0;
}

/** Resolves to one of `options` or to the user's own words, and to nothing if they decline. */
export async function chooseOrType(
  prompter: Prompter,
  question: string,
  options: readonly string[],
  signal?: AbortSignal,
): Promise<string | undefined> {
  if (options.length > 0 && prompter.select) {
    const more = prompter.input && !options.includes(OTHER) ? [OTHER] : [];
    const choice = await prompter.select(question, [...options, ...more], signal);
    return choice === OTHER && prompter.input ? prompter.input(question, signal) : choice;
  }
  return prompter.input?.([question, ...options.map((option) => `- ${option}`)].join("\n"), signal);
}

export function userTools({ options, questions, toolbox, bus }: Runtime): Tool[] {
  const plain = (text: string) => toolbox.redactor.redact(stripEscapes(text)).trim();
  const line = (text: string) => oneLine(plain(text), MAX_LINE_CHARS);

  const tools = [
    defineTool({
      name: "ask_user",
      description: "Ask the user for a decision that only they can make.",
      parameters: Type.Object({ question: Type.String(), options: Type.Optional(Type.Array(Type.String())) }),
      effects: () => [],
      runsAlone: () => true,
      async execute(input, { signal }) {
        const question = plain(input.question);
        const choices = [...new Set(input.options?.map(line))].filter(Boolean);
        if (!question) throw new Error("The question is empty.");
        if (question.length > MAX_QUESTION_CHARS || choices.length > MAX_OPTIONS)
          throw new Error(`Ask in at most ${MAX_QUESTION_CHARS} characters, with at most ${MAX_OPTIONS} options.`);
        const answer = await (options.askByEvents
          ? questions.chooseOrType(question, choices, signal)
          : chooseOrType(options.prompter ?? {}, question, choices, signal));
        return answer?.trim() || "[No answer. Do not ask again: use your own judgement, and say what you assumed.]";
      },
    }),
    defineTool({
      name: "update_plan",
      description: "Show the user a checklist for a long task. Give all steps each time.",
      parameters: Type.Object({
        steps: Type.Array(
          Type.Object({
            step: Type.String(),
            status: Type.Unsafe<ChecklistStep["status"]>({ type: "string", enum: STEP_STATUSES }),
          }),
        ),
      }),
      loggedDetails: ["checklist"],
      effects: () => [],
      view: ({ steps }) => ({ title: `Plan: ${progressOf(steps)}` }),
      execute(input) {
        if (input.steps.length > MAX_STEPS) throw new Error(`Give at most ${MAX_STEPS} steps.`);
        const steps = input.steps.map(({ step, status }) => ({ step: line(step), status })).filter(({ step }) => step);
        bus.emit({ type: "checklist", steps });
        return { content: `Shown: ${progressOf(steps)}.`, details: { checklist: steps } };
      },
    }),
  ];
  for (const tool of tools) ours.add(tool);
  return tools;
}

const progressOf = (steps: ChecklistStep[]) =>
  `${steps.filter(({ status }) => status === "completed").length} of ${steps.length} done`;
