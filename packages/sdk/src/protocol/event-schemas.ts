import { type Static, Type } from "@pi2/agent-core";
import { type JsonObject, REASONING_LEVELS } from "@pi2/ai";
import { MODES } from "@pi2/tools";
import type { TProperties, TSchema, TUnsafe } from "@sinclair/typebox";
import { fromSettings, snakeCase } from "../config/settings.ts";
import { Choice } from "../config/validate.ts";
import { STEP_STATUSES } from "../runtime/user-tools.ts";
import type { SettingValues } from "../session/events.ts";
import type { Drifted, None } from "./drift.ts";
import { PROTOCOL, type RpcEvent } from "./messages.ts";

const { Optional, Literal } = Type;
const [Text, Count, Flag] = [Type.String(), Type.Integer(), Type.Boolean()];
const Texts = Type.Array(Text);
const Fields = Type.Unsafe<JsonObject>(Type.Object({}));
const OrNull = <Schema extends TSchema>(schema: Schema) => Type.Union([schema, Type.Null()]);
const Rows = <Properties extends TProperties>(properties: Properties) => Type.Array(Type.Object(properties));

export const RequestId = Type.Union([Type.String(), Type.Number()]);

const Dollars = OrNull(Type.Number());
const Reasoning = OrNull(Choice(REASONING_LEVELS));
const OUTCOMES = ["done", "failed", "stuck", "limit", "budget", "aborted"] as const;
const Outcome = Choice(OUTCOMES);
const GoalOutcome = Choice([...OUTCOMES, "review", "blocked"]);
const Usage = Type.Object({ input: Count, output: Count, cache_read: Count, cache_write: Count });
const View = Type.Partial(Type.Object({ title: Text, body: Text, language: Text }));

const spend = { usage: Usage, cost_usd: Dollars };
const call = { id: Text, name: Text };
const denial = { ...call, input: Fields, reason: Text, remedy: Optional(Text) };
const route = { model: Text, reasoning: Reasoning };
const check = { ok: Flag, exit_code: OrNull(Count), passed: Count, failed: Count, skipped: Count, ms: Type.Number() };

const settingValues = fromSettings("command", (name, { schema }) => [snakeCase(name), OrNull(schema)]) as {
  [Name in keyof SettingValues]: TUnsafe<SettingValues[Name]>;
};

const Attempts = Optional(
  Rows({
    number: Count,
    model: OrNull(Text),
    state: Choice(["running", ...OUTCOMES, "review", "blocked"]),
    reason: Text,
    rounds: Count,
    failures: Count,
    kept: Flag,
    ...spend,
  }),
);

const Report = Type.Object({
  outcome: GoalOutcome,
  reason: Text,
  id: Text,
  goal: Text,
  summary: Text,
  proof: Texts,
  proved_by: OrNull(Choice(["checks", "own_tests", "keep_green"])),
  next: Text,
  rounds: Count,
  best_round: Count,
  checks: Rows({
    name: Text,
    holdout: Flag,
    exit_code_only: Flag,
    history: Rows({ round: Count, ...check }),
    tries: Optional(Count),
  }),
  attempts: Attempts,
  objections: Texts,
  reviews: Optional(
    Rows({
      round: Count,
      verdict: Choice(["approved", "objected", "none"]),
      objections: Rows({ path: Text, line: Count, problem: Text }),
      reason: Optional(Text),
    }),
  ),
  refused: Rows({ tool: Optional(Text), reason: Text, remedy: Optional(Text) }),
  restored: Rows({ path: Text, round: Count, saved_as: Optional(Text) }),
  set_aside: Texts,
  changed: Rows({ path: Text, change: Choice(["added", "changed", "deleted", "unsaved"]) }),
  ignored: Texts,
  changed_tests: Texts,
  test_changes: Optional(Text),
  branch: Optional(Text),
  pull_request: Optional(Text),
  kept: Texts,
  ...spend,
});

function event<const Name extends string, Properties extends TProperties>(
  type: Name,
  description: string,
  properties: Properties,
) {
  return Type.Object(
    { type: Literal(type), ...properties, agent_id: Optional(Text), request_id: Optional(RequestId) },
    { description },
  );
}

/** They leave room for more fields, which a later pi2 may add. */
export const EVENT_SCHEMAS = {
  ready: event("ready", "The session is open", { model: Text, provider: Text, protocol: Literal(PROTOCOL) }),
  turn_start: event("turn_start", "A turn begins", {}),
  step_start: event("step_start", "A request goes to the model", {}),
  delta: event("delta", "More of the reply", { kind: Choice(["text", "thinking"]), text: Text }),
  tool_input_delta: event("delta", "More of a call's input, as JSON text", {
    kind: Literal("tool_input"),
    ...call,
    text: Text,
  }),
  discard: event("discard", "The deltas since step_start came from a failed attempt", {}),
  message: event("message", "A whole message has entered the conversation", {
    role: Choice(["user", "assistant"]),
    text: Text,
    tool_uses: Rows({ ...call, input: Fields }),
    injected: Optional(Flag),
    generated: Optional(Flag),
  }),
  turn_end: event("turn_end", "One reply of the model has ended", {
    stop_reason: Choice(["stop", "tool_use", "length", "refusal", "pause", "aborted"]),
    usage: Usage,
  }),
  tool_start: event("tool_start", "A call is about to be judged and run", {
    ...call,
    input: Fields,
    view: Optional(View),
  }),
  tool_update: event("tool_update", "More of a call's live output", { ...call, text: Text }),
  tool_denied: event("tool_denied", "A call was refused", denial),
  tool_end: event("tool_end", "A call's result", {
    ...call,
    is_error: Flag,
    ms: Type.Number(),
    content: Text,
    details: Optional(Fields),
    view: Optional(View),
  }),
  job_start: event("job_start", "A command goes on as a job", {
    job_id: Count,
    command: Text,
    log: Optional(Text),
    terminal: Optional(Literal(true)),
  }),
  job_end: event("job_end", "A job has ended, perhaps between turns", {
    job_id: Count,
    command: Text,
    exit_code: OrNull(Count),
    signal: OrNull(Text),
    stopped: Flag,
    ms: Type.Number(),
  }),
  checklist: event("checklist", "The model's whole checklist, in place of the last", {
    steps: Rows({ step: Text, status: Choice(STEP_STATUSES) }),
  }),
  turn_complete: event("turn_complete", "A turn has ended, however it did", {
    outcome: Outcome,
    reason: Optional(Text),
    text: Text,
    turn: Count,
    ...spend,
    denied: Rows(denial),
  }),
  auto: event("auto", "Auto mode has chosen the model for a turn", { ...route, why: Text }),
  escalate: event("escalate", "A stronger model takes over", { ...route, why: Text }),
  recover: event("recover", "A request to the model has failed", {
    kind: Choice(["overflow", "rate", "transient", "auth", "quota", "other"]),
    action: Choice(["retry", "compact", "fallback", "fail"]),
    attempt: Count,
    message: Text,
    delay_ms: Optional(Type.Number()),
    target: Optional(Text),
  }),
  compaction: event("compaction", "The conversation was made smaller", {
    method: Choice(["cleared", "summarised", "trimmed", "omitted"]),
    tokens_before: Type.Number(),
    tokens_after: Type.Number(),
  }),
  permission_request: event("permission_request", "A call waits for the request permission", {
    permission_id: Text,
    prompt: Text,
    tool: Text,
    input: Fields,
    rules: Optional(Texts),
    fixed_rules: Optional(Type.Boolean()),
    options: Optional(
      Type.Array(
        Type.Object({ decision: Type.Union([Type.Literal("confined"), Type.Literal("outside")]), label: Text }),
      ),
    ),
    diff: Optional(Text),
    running: Optional(Type.Boolean()),
  }),
  permission_withdrawn: event("permission_withdrawn", "That request no longer waits for an answer", {
    permission_id: Text,
  }),
  question: event("question", "Something waits for the request answer", {
    question_id: Text,
    prompt: Text,
    options: Texts,
    free_text: Optional(Type.Literal(true)),
  }),
  question_withdrawn: event("question_withdrawn", "That question no longer waits for an answer", { question_id: Text }),
  sign_in: event("sign_in", "The page to open, and any code to enter there", { url: Text, code: Optional(Text) }),
  notice: event("notice", "Something for the user to know", { message: Text }),
  status: event("status", "A line to show until the next with its key. An empty one removes it", {
    key: Text,
    text: Text,
  }),
  panel: event("panel", "Lines to show until the next with its key. One with no title and no body removes them", {
    key: Text,
    ...View.properties,
  }),
  progress: event("progress", "A download, in bytes", { label: Text, done: Count, total: Count }),
  ok: event("ok", "A request was carried out. Its result is in further fields", { for: Text }),
  state: event("state", "The answer to the request state", {
    ...settingValues,
    ...route,
    provider: Text,
    context_window: OrNull(Count),
    mode: Choice(MODES),
    auto: Flag,
    escalate: Flag,
    ladder: Rows(route),
    fallback: Texts,
    tools: Texts,
    turn: Count,
    messages: Count,
    ...spend,
  }),
  history: event("history", "The answer to the request history", {
    messages: Rows({ role: Choice(["user", "assistant", "tool"]), text: Text }),
  }),
  goal_start: event("goal_start", "A goal begins", {
    id: Text,
    goal: Text,
    until: Texts,
    max_turns: Count,
    protected: Texts,
    branch: Type.Optional(Text),
  }),
  goal_status: event("goal_status", "Where a goal stands", {
    text: Text,
    round: Count,
    max_turns: Count,
    checks: Rows({ name: Text, ...check }),
    trend: Type.Array(Count),
    plan: OrNull(Type.Object({ done: Count, total: Count })),
    workers: Rows({
      id: Text,
      text: Text,
      state: Choice(["waiting", "running", "verified", "merged", "failed"]),
      round: Optional(Count),
    }),
    attempts: Attempts,
    cost_usd: Dollars,
    budget: Dollars,
  }),
  goal_end: event("goal_end", "A goal has ended, however it did", {
    outcome: GoalOutcome,
    turn: Count,
    ...spend,
    report: Report,
  }),
  error: event("error", "A request was refused, or a turn has failed", { message: Text, recoverable: Flag }),
  bye: event("bye", "The last line", {}),
};

/** @public Does not compile, and names the event, if a schema here and the event's type differ in any field. */
export type SchemasMatchTypes = None<Drifted<Static<(typeof EVENT_SCHEMAS)[keyof typeof EVENT_SCHEMAS]>, RpcEvent>>;
