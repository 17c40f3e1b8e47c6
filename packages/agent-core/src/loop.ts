import { setTimeout as sleep } from "node:timers/promises";
import { type AssistantMessage, callsOf, ProviderError, textOf, type UserMessage } from "@pi2/ai";
import { NO_USAGE } from "@pi2/ai/internal";
import { errorResult, runCalls } from "./calls.ts";
import { settingChange } from "./conversation.ts";
import { eventUsage, messageEvent, type TurnComplete } from "./events.ts";
import { type Advice, type Hooks, messageOf, type Recovery, type Stop, throughHooks } from "./hooks.ts";
import { type Attempt, spendEntry } from "./spend.ts";
import { specsOf } from "./tool.ts";
import { Stopped, type Turn } from "./turn.ts";
import { endsUnfinished, unansweredCalls, unfinishedTurnNote } from "./unfinished.ts";

/** Runs from a user message to the final answer. However that goes, it ends with one `turn_complete`. */
export async function runTurn(turn: Turn, input: UserMessage): Promise<TurnComplete> {
  turn.emit({ type: "turn_start" });
  let text = "";
  let stop: Stop | undefined;
  try {
    await open(turn, input);
    for (let more = true; more; ) {
      const reply = await request(turn);
      text = textOf(reply);
      const results = await runCalls(turn, callsOf(reply));
      turn.signal.throwIfAborted();
      const prompted = await advise(turn, (hook) => hook.afterStep?.({ reply, results }, turn));
      more = results.length > 0 || prompted || turn.steering.length > 0 || reply.stopReason === "pause";
    }
  } catch (error) {
    const cause: unknown = turn.signal.aborted ? turn.signal.reason : error;
    stop = cause instanceof Stopped ? cause.stop : { outcome: "failed", reason: messageOf(cause) };
  }
  const outcome = stop?.outcome ?? "done";
  await throughHooks(turn.hooks, turn, undefined, (hook) => hook.afterTurn?.({ outcome }, turn));
  return close(turn, text, stop);
}

async function open(turn: Turn, input: UserMessage): Promise<void> {
  for (const call of unansweredCalls(turn.conversation.messages)) {
    const message = errorResult(
      call,
      "This call was interrupted, and its effects are unknown. Check before repeating it.",
    );
    await turn.record({ type: "message", message });
  }
  if (!input.generated && endsUnfinished(turn.conversation.messages))
    await turn.record({
      type: "message",
      message: unfinishedTurnNote("was stopped, or failed, before it was finished"),
    });
  await turn.record({ type: "message", message: input });
  turn.emit(messageEvent(input));
  await advise(turn, (hook) => hook.beforeTurn?.(input, turn));
}

/** Gets one reply and logs it, over as many attempts as the hooks allow. */
async function request(turn: Turn): Promise<AssistantMessage> {
  for (let attempt = 1; ; attempt++) {
    try {
      await prepare(turn, attempt);
      const reply = await withTextCalls(await stream(turn), turn);
      await add(turn, reply);
      turn.emit({ type: "turn_end", stop_reason: reply.stopReason, usage: eventUsage(reply.usage) });
      return reply;
    } catch (error) {
      if (turn.signal.aborted || !ProviderError.is(error)) throw error;
      if ((await recover(turn, error, attempt)) === "fallback") attempt = 0;
    }
  }
}

async function withTextCalls(reply: AssistantMessage, { setup: { tools = [] } }: Turn): Promise<AssistantMessage> {
  const answers = tools.length > 0 && callsOf(reply).length === 0 && ["stop", "length"].includes(reply.stopReason);
  if (!answers || !/^\s*\{|<tool_call>|<function=/.test(textOf(reply))) return reply;
  return (await import("./text-calls.ts")).recogniseTextCalls(reply, tools);
}

async function prepare(turn: Turn, attempt: number): Promise<void> {
  await turn.drained();
  turn.signal.throwIfAborted();
  for (const message of turn.steering.splice(0)) await add(turn, { ...message, steering: true });
  await turn.setup.model.ready?.(turn.signal);
  await advise(turn, (hook) => hook.beforeRequest?.({ attempt }, turn));

  const { system = "", tools = [], reasoning = null } = turn.setup;
  const { provider, wire, model } = turn.setup.model.info;
  const change = settingChange(turn.conversation.settings, {
    model: { provider, wire, model },
    system,
    tools: specsOf(tools),
    reasoning,
  });
  if (change) await turn.record(change);
}

async function stream(turn: Turn): Promise<AssistantMessage> {
  const { signal } = turn;
  const { model, temperature, maxTokens, reasoning, conversationId } = turn.setup;
  const { messages, epochStart, settings } = turn.conversation;
  const { system, tools } = settings;
  const calls = new Map<number, { id: string; name: string }>();
  let text = "";
  const attempt: Attempt = { output: "", finished: false };

  turn.emit({ type: "step_start" });
  try {
    for await (const event of model.stream({
      system,
      tools,
      messages,
      epochStart,
      reasoning,
      temperature,
      maxTokens,
      conversationId,
      signal,
    })) {
      if (event.type === "done") {
        Object.assign(attempt, { usage: event.message.usage, finished: true });
        return event.message;
      }
      if (event.type === "usage") attempt.usage = event.usage;
      if (event.type === "error") throw event.error;
      if (event.type === "start" && event.kind === "tool_call") {
        calls.set(event.index, { id: event.id, name: event.name });
        const tool = turn.setup.tools?.find(({ name }) => name === event.name);
        if (tool) for (const hook of turn.hooks) hook.onCallStart?.(tool);
      }
      if (event.type !== "delta") continue;
      attempt.output += event.text;
      if (event.kind === "text") text += event.text;
      if (event.kind !== "tool_call") turn.emit({ type: "delta", kind: event.kind, text: event.text });
      else
        turn.emit({ type: "delta", kind: "tool_input", id: "", name: "", ...calls.get(event.index), text: event.text });
      // An unconditional await would cost every delta a microtask.
      const behind = turn.drained();
      if (behind) await behind;
    }
    throw new ProviderError("transient", "The model's stream ended without a reply.");
  } catch (error) {
    if (signal.aborted && text && settings.model) {
      // Kept for the user; wires leave it out of later requests.
      const content = [{ type: "text", text } as const];
      await add(turn, { role: "assistant", content, origin: settings.model, stopReason: "aborted", usage: NO_USAGE });
    } else if (attempt.output) {
      turn.emit({ type: "discard" });
    }
    throw error;
  } finally {
    const spend = spendEntry(model.info, attempt, turn);
    if (spend) await turn.record(spend);
  }
}

async function recover(turn: Turn, error: ProviderError, attempt: number): Promise<Recovery["action"]> {
  const { kind, message } = error;
  const wanted = await throughHooks<Recovery>(turn.hooks, turn, { action: "fail" }, (hook, recovery) =>
    hook.onRequestError?.({ error, attempt, recovery }, turn),
  );
  const needsDoing = wanted.action === "compact" || wanted.action === "fallback";
  const done = await throughHooks<Recovery | undefined>(
    turn.hooks,
    turn,
    needsDoing ? undefined : wanted,
    (hook, done) => (done ? undefined : hook.recover?.({ error, attempt, recovery: wanted }, turn)),
  );
  turn.signal.throwIfAborted();
  const { action, delayMs, target, reason }: Recovery & { delayMs?: number; target?: string; reason?: string } =
    done ?? { action: "fail" };
  turn.emit({ type: "recover", kind, action, attempt, message, delay_ms: delayMs, target });
  if (action === "fail") throw new Stopped({ outcome: "failed", reason: reason ?? message });
  if (delayMs) await sleepUntil(Date.now() + delayMs, turn.signal);
  return action;
}

/** By the clock, since a timer stands still while the machine sleeps. */
async function sleepUntil(time: number, signal: AbortSignal): Promise<void> {
  while (Date.now() < time) await sleep(Math.min(time - Date.now(), 60_000), undefined, { signal });
}

/** Collects every hook's advice and applies it. Returns whether to make another request. */
async function advise(turn: Turn, ask: (hook: Hooks) => ReturnType<NonNullable<Hooks["afterStep"]>>): Promise<boolean> {
  const advice = await throughHooks<Advice[]>(turn.hooks, turn, [], async (hook, all) => [
    ...all,
    (await ask(hook)) ?? {},
  ]);
  const stop = advice.find((one) => one.stop)?.stop;
  if (stop) throw new Stopped(stop);
  const failure = advice.find((one) => one.failure)?.failure;
  if (failure) await recover(turn, failure, 1);
  const content = advice.flatMap(({ say }) => (say ? ({ type: "text", text: say } as const) : []));
  if (content.length > 0) await add(turn, { role: "user", content, injected: true });
  return content.length > 0 || failure !== undefined;
}

async function add(turn: Turn, message: UserMessage | AssistantMessage): Promise<void> {
  await turn.record({ type: "message", message });
  turn.emit(messageEvent(message));
}

function close(turn: Turn, text: string, stop: Stop | undefined): TurnComplete {
  const { turns, usage, cost } = turn.conversation;
  if (stop?.outcome === "failed") turn.emit({ type: "error", message: stop.reason, recoverable: true });
  const complete: TurnComplete = {
    type: "turn_complete",
    outcome: "done",
    ...stop,
    text,
    turn: turns,
    usage: eventUsage(usage),
    cost_usd: cost,
    denied: turn.denied,
  };
  turn.emit(complete);
  return complete;
}
