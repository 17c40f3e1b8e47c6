// Runs the shell hooks of one event, each where it may run.
import { join } from "node:path";
import type { PlannedCall } from "@pi2/agent-core";
import { messageOf } from "@pi2/agent-core/internal";
import type { JsonObject } from "@pi2/ai";
import { oneLine } from "@pi2/ai/text";
import {
  type Answer,
  answerOf,
  conditionAsRule,
  type HookEvent,
  matchingName,
  runsProjectTools,
  scriptsOf,
} from "@pi2/extensions/internal/hooks";
import { createPolicy, type Mode, stripEscapes } from "@pi2/tools";
import { unlessWaived } from "../runtime/missing-guards.ts";
import type { Runtime } from "../runtime/runtime.ts";
import type { TrustedHook } from "./sources.ts";

export interface Occasion {
  event: HookEvent;
  /** What the hook is told beyond the usual. */
  fields: JsonObject;
  /** What a matcher is tried on. */
  names?: string[];
  call?: PlannedCall;
  signal: AbortSignal;
}

const CLAUDE_MODES: Record<Mode, string> = {
  "read-only": "plan",
  strict: "default",
  normal: "acceptEdits",
  auto: "auto",
  yolo: "bypassPermissions",
};
const TEXTS = ["block", "ask", "halt", "context", "message"] as const;

/** From here on, a code is the shell's: the program is missing, cannot be started, or was killed. */
const FIRST_SHELL_CODE = 126;

/** The hook never came to a decision. Exit code 1 is one, since `test … && exit 2` ends with it. */
class NoAnswer extends Error {}

/** All at once. `warn` hears of each that fails. */
export async function runHooks(
  hooks: readonly TrustedHook[],
  occasion: Occasion,
  runtime: Runtime,
  warn: (message: string) => void,
): Promise<Answer[]> {
  const { event, names = [""], signal } = occasion;
  const plain = (text: string) => runtime.toolbox.redactor.redact(stripEscapes(text));
  const answers = hooks.map(async (hook): Promise<Answer> => {
    const name = hook.event === event ? matchingName(hook, names) : undefined;
    if (name === undefined) return {};
    const complain = (problem: string) => {
      if (!signal.aborted) warn(plain(`The ${event} hook \`${oneLine(hook.command, 80)}\` ${problem}`));
      return {};
    };
    const running = run(hook, name, occasion, runtime, complain).catch(async (error): Promise<Answer> => {
      complain(error instanceof NoAnswer ? error.message : `could not run: ${messageOf(error)}`);
      if (event !== "PreToolUse" || hook.background || signal.aborted) return {};
      const problem = plain(`The hook \`${oneLine(hook.command, 80)}\` gave no answer, so it guards nothing. Mend it.`);
      return (await unlessWaived(runtime, [problem], signal)) ? { halt: problem } : {};
    });
    const answer: Answer = hook.background ? {} : await running;
    for (const key of TEXTS) answer[key] &&= plain(answer[key]);
    if (answer.message) runtime.bus.emit({ type: "notice", message: answer.message });
    return answer;
  });
  return Promise.all(answers);
}

async function run(
  hook: TrustedHook,
  name: string,
  occasion: Occasion,
  { setup: { places }, toolbox, permissions: { mode }, conversation: { journal }, checkout }: Runtime,
  complain: (problem: string) => Answer,
): Promise<Answer> {
  const { event, fields, call, signal } = occasion;
  if (hook.condition && !(await meets(hook.condition, occasion, places))) return {};

  const root = join(places.root, hook.folder);
  const edited = mode !== "yolo" && scriptsOf(hook, { ...places, root }).join() !== hook.scripts.join();
  const changed = "has a script that has changed since it was trusted. Read that, then use /reload or start pi2 again.";
  // A guard that has been edited guards nothing, and neither does one that is left out.
  if (edited && event === "PreToolUse" && !hook.background) {
    // A goal's checkout lacks what is not committed, so the project's own copy decides.
    if (checkout) return run({ ...hook, condition: undefined }, name, occasion, checkout.owner, complain);
    if (places.original !== undefined) {
      const differs = "differs here from the project's. Take back the change, or commit the project's.";
      return { ...complain(`has a script that ${differs}`), block: `Its script ${differs}` };
    }
    return { ...complain(changed), block: "Its script has changed, so nothing runs until the user trusts it again." };
  }
  const runsProjectCode =
    mode !== "yolo" && (hook.ofProject || hook.scripts.length > 0 || runsProjectTools(hook, places));
  const place = edited ? "only-confined" : hook.unconfined ? "unconfined" : runsProjectCode ? "confined" : "usual";

  const input = {
    session_id: journal.id,
    transcript_path: journal.path,
    cwd: places.cwd,
    permission_mode: CLAUDE_MODES[mode],
    hook_event_name: event,
    ...(call && { tool_name: name, tool_use_id: call.id }),
    ...fields,
  };
  const argv = hook.args
    ? [hook.command, ...hook.args].map((word) => word.replace(/\$\{CLAUDE_PROJECT_DIR\}/g, () => root))
    : ["bash", "-c", "--", hook.command];
  const env = { CLAUDE_PROJECT_DIR: root };
  const { seconds } = hook;
  const result = await toolbox.runScript(argv, { input: `${JSON.stringify(input)}\n`, env, seconds, signal, place });
  if (!result) return complain(changed);
  if (result.timedOut) throw new NoAnswer(`was stopped after ${seconds} s.`);
  const answer = answerOf(event, result);
  if (!answer.failed) return answer;
  const cause = oneLine(result.stderr.trim().split("\n").at(-1) ?? "", 200);
  const remedy = result.confined ? " It ran in the sandbox. If it needs more, give it unconfined: true." : "";
  const failure = `failed with ${result.signal ?? `exit code ${result.exitCode}`}${cause && `: ${cause}`}.${remedy}`;
  if ((result.exitCode ?? FIRST_SHELL_CODE) >= FIRST_SHELL_CODE) throw new NoAnswer(failure);
  return complain(failure);
}

async function meets(condition: string, { call, names = [], signal }: Occasion, places: Runtime["setup"]["places"]) {
  const { matcher, rule } = conditionAsRule(condition);
  if (!call || matchingName({ matcher }, names) === undefined) return false;
  // As a deny rule, it is tried on each command of a line, and on each path by where it leads.
  return !rule || !(await createPolicy({ ...places, mode: "yolo", deny: [rule] }).check(call, signal)).allowed;
}
