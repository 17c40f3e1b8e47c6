import { isAbsolute } from "node:path";
import { type ContentPart, type JsonObject, type ToolCall, type ToolResult, textOf } from "@pi2/ai";
import { hookFailure, messageOf, throughHooks } from "./hooks.ts";
import { checkInput, findTool } from "./input.ts";
import type { Effect, PlannedCall, Tool, ToolContext, ToolOutput } from "./tool.ts";
import type { Turn } from "./turn.ts";

type Call = Pick<ToolCall, "id" | "name" | "input" | "problem">;
type Prepared = { call: PlannedCall; tool: Tool; grant?: JsonObject } | { call: PlannedCall; refusal: string };
type Executed = { call: PlannedCall; output: ToolOutput; ms: number; startedAt?: number };

const MAX_AT_ONCE = 8;
/** Tools that call each other in a circle would otherwise never end. */
const MAX_NESTING = 16;
/** How long a tool has to hand over its partial output after an abort. */
const ABORT_GRACE_MS = 5000;

/** Checks the calls one by one, and runs them together if all only read. Results are logged in call order. */
export async function runCalls(turn: Turn, calls: readonly ToolCall[]): Promise<ToolResult[]> {
  const together = calls.length > 1 && (await allRead(turn, calls));
  const results: ToolResult[] = [];
  const running: Promise<Executed>[] = [];
  const settle = async (keep: number) => {
    for (const execution of running.splice(0, running.length - keep)) {
      await finalise(turn, await execution, async (call, { content, isError = false, details }) => {
        const kept = loggedDetails(turn, call, details ?? {});
        const message = { ...errorResult(call, ""), content: partsOf(content), isError, ...kept };
        await turn.record({ type: "message", message });
        results.push(message);
      });
    }
  };

  for (const call of calls) {
    // A call is judged only once the writes before it are done, since they can change what its paths mean.
    const prepared = await prepare(turn, call);
    const alone = !together || !onlyReads(prepared);
    await settle(alone ? 0 : MAX_AT_ONCE - 1);
    running.push(execute(turn, prepared));
    if (alone) await settle(0);
  }
  await settle(0);
  return results;
}

export function errorResult({ id, name }: Call, text: string): ToolResult {
  return { role: "tool", callId: id, name, content: [{ type: "text", text }], isError: true };
}

function loggedDetails({ setup }: Turn, { name }: PlannedCall, details: JsonObject): Pick<ToolResult, "details"> {
  const keys = setup.tools?.find((tool) => tool.name === name)?.loggedDetails ?? [];
  const kept = Object.entries(details).filter(([key, value]) => keys.includes(key) && value !== undefined);
  return kept.length > 0 ? { details: Object.fromEntries(kept) } : {};
}

function onlyReads(prepared: Prepared): boolean {
  const { effects, input } = prepared.call;
  return effects.every(({ kind }) => kind === "read") && !("tool" in prepared && prepared.tool.runsAlone?.(input));
}

async function allRead(turn: Turn, calls: readonly Call[]): Promise<boolean> {
  // An invalid call has no effects, so it counts as read-only.
  const plans = await Promise.all(calls.map((call) => plan(turn, call).catch(() => undefined)));
  return plans.every((planned) => !planned || onlyReads(planned));
}

/** Finds the tool, checks the input and works out the effects; throws what the model should hear. */
async function plan(turn: Turn, { id, name, input, problem }: Call) {
  if (turn.signal.aborted) throw new Error("The user interrupted the turn, so this call was not run.");
  if (problem) throw new Error(problem);
  const tool = findTool(turn.setup.tools ?? [], name);
  const valid = await checkInput(tool, input);
  const effects: Effect[] = (await tool.effects?.(valid)) ?? [{ kind: "unknown" }];
  // Permission rules match only absolute paths.
  if (effects.some((effect) => "path" in effect && !isAbsolute(effect.path)))
    throw new Error(`The tool ${tool.name} is faulty: the paths of its effects must be absolute.`);
  return { tool, call: { id, name: tool.name, input: valid, effects } };
}

async function prepare(turn: Turn, asked: Call): Promise<Prepared> {
  const planned = await amend(turn, asked).catch(
    (error): Prepared => ({ call: { ...asked, effects: [] }, refusal: messageOf(error) }),
  );
  const { id, name, input } = planned.call;
  turn.emit({ type: "tool_start", id, name, input, ...viewOf(turn, planned.call) });
  if ("refusal" in planned) return planned;

  const refuse = (refusal: string) => ({ call: { id, name, input, effects: [] }, refusal });
  try {
    // Checked before the policy, so that the user is not asked in vain. They are not denials, since no flag lifts them.
    for (const limit of turn.limits ?? []) {
      const verdict = await limit.check(planned.call, turn.signal);
      if (!verdict.allowed) return refuse(verdict.reason);
    }
    if (!turn.policy) return planned;
    const verdict = await turn.policy.check(planned.call, turn.signal, async () => planned.tool.preview?.(input));
    if (turn.signal.aborted) return refuse("The user interrupted the turn, so this call was not run.");
    if (verdict.allowed) return { ...planned, grant: verdict.grant };
    const denial = { id, name, input, reason: verdict.reason, remedy: verdict.remedy };
    turn.denied.push(denial);
    turn.emit({ type: "tool_denied", ...denial });
    return refuse(verdict.reason);
  } catch (error) {
    return refuse(`The permission check did not finish, so this call was not run: ${messageOf(error)}`);
  }
}

/** Lets the hooks block or change a call. Changed input is checked again, and has effects of its own. */
async function amend(turn: Turn, asked: Call): Promise<Prepared> {
  let planned = await plan(turn, asked);
  for (const hook of turn.hooks) {
    if (!hook.beforeToolCall) continue;
    let answer: Awaited<ReturnType<typeof hook.beforeToolCall>>;
    try {
      // A copy, so that the only way to change the input is to answer with it.
      answer = await hook.beforeToolCall(copyOf(planned.call), turn);
    } catch (error) {
      throw new Error(`${hookFailure(hook, error)}. The call was not run.`);
    }
    if (answer && "block" in answer) throw new Error(answer.block);
    if (answer) planned = await plan(turn, { ...planned.call, input: answer.input });
  }
  return planned;
}

/** Unlike `structuredClone`, it shares the strings, which may be whole files. */
function copyOf<Data>(data: Data): Data {
  if (typeof data !== "object" || data === null) return data;
  if (Array.isArray(data)) return data.map(copyOf) as Data;
  return Object.fromEntries(Object.entries(data).map(([key, value]) => [key, copyOf(value)])) as Data;
}

async function lastBlock(turn: Turn, call: PlannedCall): Promise<string | undefined> {
  for (const hook of turn.hooks) {
    try {
      const answer = await hook.beforeToolRun?.(copyOf(call), turn);
      if (answer) return answer.block;
    } catch (error) {
      return `${hookFailure(hook, error)}. The call was not run.`;
    }
  }
}

async function execute(turn: Turn, prepared: Prepared, raw?: boolean): Promise<Executed> {
  const { call } = prepared;
  if ("refusal" in prepared) return { call, output: { content: prepared.refusal, isError: true }, ms: 0 };
  const block = await lastBlock(turn, call);
  if (block !== undefined) return execute(turn, { call: { ...call, effects: [] }, refusal: block });
  const [began, startedAt] = [performance.now(), Date.now()];
  let output: ToolOutput;
  try {
    const returned = await unlessAbandoned(turn.signal, () =>
      prepared.tool.execute(call.input, { ...contextFor(turn, call, prepared.grant), raw }),
    );
    output = asOutput(returned);
  } catch (error) {
    output = { content: messageOf(error), isError: true };
  }
  return { call, output, ms: Math.round(performance.now() - began), startedAt };
}

function contextFor(turn: Turn, { id, name }: PlannedCall, grant?: JsonObject): ToolContext {
  let nested = 0;
  return {
    callId: id,
    policy: turn.policy,
    turn,
    signal: turn.signal,
    model: turn.setup.model.info,
    grant,
    progress(text) {
      turn.emit({ type: "tool_update", id, name, text });
      return turn.drained();
    },
    async callTool(tool, input, { asAgent, within, raw } = {}) {
      const depth = (turn.depth ?? 0) + 1;
      if (depth > MAX_NESTING)
        throw new Error(`Calls are nested more than ${MAX_NESTING} deep, so this one was not run.`);
      const [name, setup] =
        typeof tool === "string" ? [tool, turn.setup] : [tool.name, { ...turn.setup, tools: [tool] }];
      const own = { ...turn, setup, depth, limits: [...(turn.limits ?? []), ...(within ? [within] : [])] };
      const inner: Turn = asAgent
        ? { ...own, agentId: id, emit: (event) => turn.emit({ ...event, agent_id: id }) }
        : own;
      const prepared = await prepare(inner, { id: `${id}.${++nested}`, name, input });
      return finalise(inner, await execute(inner, prepared, raw));
    },
  };
}

/** A tool that ignores the abort must not hold the turn for ever. */
async function unlessAbandoned<Result>(signal: AbortSignal, work: () => Result): Promise<Awaited<Result>> {
  let timer: NodeJS.Timeout | undefined;
  let onAbort = () => {};
  const abandoned = new Promise<never>((_, reject) => {
    const giveUp = () => reject(new Error("This call was interrupted, and its effects are unknown."));
    onAbort = () => {
      timer = setTimeout(giveUp, ABORT_GRACE_MS);
    };
  });
  signal.throwIfAborted();
  signal.addEventListener("abort", onAbort);
  try {
    return await Promise.race([work(), abandoned]);
  } finally {
    signal.removeEventListener("abort", onAbort);
    clearTimeout(timer);
  }
}

/** A tool in plain JavaScript can return anything, and none of it may break the log. */
function asOutput(returned: string | ToolOutput): ToolOutput {
  if (typeof returned === "string") return { content: returned };
  if (typeof returned?.content === "string" || Array.isArray(returned?.content)) return returned;
  return { content: JSON.stringify(returned) ?? "" };
}

/** `store` comes before the event, so that nothing is reported which a kill could still lose. */
async function finalise(
  turn: Turn,
  { call, output: raw, ms, startedAt }: Executed,
  store?: (call: PlannedCall, output: ToolOutput) => Promise<void>,
): Promise<ToolOutput> {
  const output = await throughHooks(turn.hooks, turn, raw, (hook, output) =>
    hook.afterToolResult?.({ call, output, startedAt }, turn),
  );
  await store?.(call, output);
  const { isError = false, details } = output;
  const content = textOf({ content: partsOf(output.content) });
  const view = viewOf(turn, call, { content, isError, details });
  turn.emit({ type: "tool_end", id: call.id, name: call.name, is_error: isError, ms, content, details, ...view });
  return output;
}

/** A view that fails, as it may on invalid input, leaves the call to be shown in the usual way. */
function viewOf(turn: Turn, { name, input }: PlannedCall, result?: Parameters<Required<Tool>["view"]>[1]) {
  try {
    const view = turn.setup.tools?.find((tool) => tool.name === name)?.view?.(input, result);
    const text = (value: unknown) => (typeof value === "string" ? value : undefined);
    return view && { view: { title: text(view.title), body: text(view.body), language: text(view.language) } };
  } catch {
    return undefined;
  }
}

export function partsOf(content: string | ContentPart[]): ContentPart[] {
  return typeof content === "string" ? [{ type: "text", text: content }] : content;
}
