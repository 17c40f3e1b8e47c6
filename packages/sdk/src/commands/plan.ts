import type { TurnComplete } from "@pi2/agent-core";
import { type ContentPart, textOf } from "@pi2/ai";
import { UsageError } from "@pi2/ai/text";
import type { Mode } from "@pi2/tools";
import { showControls } from "@pi2/tools/internal";
import type { Runtime } from "../runtime/runtime.ts";
import { attach } from "./attachments.ts";

export interface PlanAnswer extends Pick<TurnComplete, "outcome" | "reason" | "denied"> {
  plan: string;
  /** The commands that the plan says will pass once it is carried out. */
  checks: string[];
  /** How the user wants to go on. Null if the plan was not accepted. */
  accepted: { mode: Mode; as_goal: boolean } | null;
  /** The command that carries out an accepted plan, once the mode is set. */
  next?: { type: "prompt"; text: string } | { type: "goal"; goal: string; until: string[] };
}

const INSTRUCTIONS = `[The user wants a plan before any work. Nothing can be changed until they accept it.]
Read the code that this touches, and ask only what the code cannot tell you. Then answer with the whole plan, briefly:
the steps in order with their files, the decisions that you made, and the risks. End with a fenced block marked
\`checks\`: one shell command a line that passes only once the work is done, such as the tests that you would add.
Leave the block empty if no command can tell. Do not ask for approval: the user is asked next.`;
const GO_ON = { type: "prompt", text: "I accept the plan. Carry it out." } as const;
const FROM_CONVERSATION = "Make a plan for what we have discussed.";

const CHECKS = /^[ \t]*(`{3,}|~{3,})[ \t]*checks[ \t]*\r?\n(.*?)^[ \t]*\1/gims;
/** The user must be able to read them all in a question. */
const MAX_CHECKS_CHARS = 2000;
const CHANGE = "Change the plan";
const LATER = "Not now";

/** Nothing if the text has no block of checks, and so is no plan. */
function checksIn(text: string): string[] | undefined {
  const block = [...text.matchAll(CHECKS)].at(-1)?.[2]?.replace(/\\\r?\n\s*/g, "");
  const lines = block?.split("\n").map((line) => line.trim().replace(/^\$ /, ""));
  return lines?.filter((line) => line && !line.startsWith("#"));
}

/** It only lowers the mode. To raise it is the client's own command, which its ceiling then judges. */
export async function plan(
  runtime: Runtime,
  {
    text,
    files,
    modes = ["normal", "auto"],
    goal,
  }: { text?: string; files?: string[]; modes?: Mode[]; goal?: boolean },
): Promise<PlanAnswer> {
  const { conversation, lock, options, setup } = runtime;
  const { signal } = lock;
  const { prompter } = options;
  runtime.permissions.mode = "read-only";

  async function draft(
    request: string,
    attached: string[] = [],
  ): Promise<Pick<TurnComplete, "outcome" | "reason" | "denied" | "text">> {
    await Promise.all(runtime.extensions.admitPrompt(request, runtime));
    const content: ContentPart[] = [{ type: "text", text: setup.redactor.redact(request) }];
    for (const path of attached) content.push(...(await attach(runtime, path)));
    const hooks = [{ name: "plan", beforeTurn: () => ({ say: INSTRUCTIONS }) }];
    return conversation.agent.run(content, { signal, hooks });
  }

  async function first(): ReturnType<typeof draft> {
    if (text?.trim()) return draft(text, files);
    const last = conversation.agent.state.messages.findLast(({ role }) => role === "assistant");
    if (last)
      return checksIn(textOf(last)) ? { outcome: "done", denied: [], text: textOf(last) } : draft(FROM_CONVERSATION);
    if (!prompter?.input) throw new UsageError("Say what to plan, as in: /plan add a --json flag");
    const typed = await prompter.input("What should be planned?", signal);
    return typed?.trim() ? draft(typed) : { outcome: "done", denied: [], text: "" };
  }

  for (let turn = await first(); ; ) {
    const checks = checksIn(turn.text) ?? [];
    const { outcome, reason, denied } = turn;
    const answer = { outcome, reason, denied, plan: turn.text, checks, accepted: null };
    if (turn.outcome !== "done" || !turn.text.trim()) return answer;
    const ways = new Map(modes.map((mode) => [`Go on in mode ${mode}`, { mode, as_goal: false }]));
    const [mode] = modes;
    const asGoal = goal && mode && checks.length > 0 && checks.join().length <= MAX_CHECKS_CHARS;
    if (asGoal) ways.set(`Run it as a goal, in mode ${mode}, until the checks pass`, { mode, as_goal: true });
    const listed = asGoal ? [" Its checks are:", ...checks.map(showControls)].join("\n  ") : "";
    const choices = [...ways.keys(), ...(prompter?.input ? [CHANGE] : []), LATER];
    const choice = await prompter?.select?.(`Accept this plan?${listed}`, choices, signal);
    const change = choice === CHANGE ? await prompter?.input?.("What should change?", signal) : undefined;
    if (!change?.trim()) {
      const accepted = ways.get(choice ?? "") ?? null;
      if (!accepted) return answer;
      const task = `${text?.trim() || "Carry out the plan."}\n\nThe user has accepted this plan:\n\n${turn.text}`;
      const next: PlanAnswer["next"] = accepted.as_goal ? { type: "goal", goal: task, until: checks } : GO_ON;
      return { ...answer, accepted, next };
    }
    turn = await draft(change);
  }
}
