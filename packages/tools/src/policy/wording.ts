// What the user and the model are told about a call that is not simply allowed.
import type { Effect, PlannedCall, Verdict } from "@pi2/agent-core";
import { quote } from "@pi2/agent-core/internal";
import { orNothing } from "@pi2/ai/internal";
import { abbreviate } from "../text/clip.ts";
import { showControls } from "../text/control-pictures.ts";
import type { Assessment } from "./assessment.ts";
import { MODES, RULINGS } from "./modes.ts";
import type { Connection } from "./policy.ts";
import { parseRule } from "./rule.ts";

export { askUntilValid } from "./answers.ts";

/** A refusal only has to identify the call. A question shows all of it. */
const REFUSAL_CHARS = 200;
const REFUSAL_ITEMS = 5;
/** Enough to tell which command of a line is meant: the program, and any subcommand. */
const PROGRAM = /^run [\w./~-]+( [a-z][\w-]*)?(?= |$)/;

export const actionOf = ({ command, typed }: Extract<Effect, { kind: "run" }>) =>
  typed ? `type ${JSON.stringify(command)} into ${abbreviate(typed.into, REFUSAL_CHARS)}` : `run ${command}`;

/** A command is shown once and whole. What is guarded about a part of it follows, a line each. */
export function question(call: PlannedCall, items: Assessment[], leavesSandbox: boolean): string {
  const whole = call.effects.flatMap((effect) => (effect.kind === "run" ? actionOf(effect) : []));
  const isLead = ({ action }: Assessment) => whole.length === 0 || whole.includes(action);
  const lead = [...whole.map((action): Assessment => ({ risk: "run", action })), ...items.filter(isLead)];
  const parts = items.flatMap((item) => {
    if (isLead(item)) return [];
    if (!item.action.startsWith("run ")) return item;
    return item.concern ? { ...item, action: PROGRAM.exec(item.action)?.[0] ?? item.action } : [];
  });
  const notes = [
    ...actionsOf(parts, Number.POSITIVE_INFINITY).map((action) => `It would ${action}.`),
    ...(leavesSandbox && !items.some(({ risk }) => risk === "escape") ? ["It would run outside the sandbox."] : []),
  ];
  return [describe(call, lead, Number.POSITIVE_INFINITY), ...notes.map(showControls)].join("\n");
}

/** For a command that is running, and so was allowed before: its start is enough to identify it. */
export function connectionQuestion({ command, host, isRegistry }: Connection): string {
  const kind = isRegistry ? "a package registry" : "network access";
  return showControls(
    `bash wants to connect to ${host} (${kind})\nIt is running ${abbreviate(command, REFUSAL_CHARS)}`,
  );
}

export function refusal(call: PlannedCall, items: Assessment[], why: string, remedy?: string): Verdict {
  const what = describe(call, items.slice(0, REFUSAL_ITEMS), REFUSAL_CHARS);
  return { allowed: false, reason: `${what}. ${why}${adviceOn(items)}`, remedy };
}

export function adviceOn(items: Assessment[]): string {
  return [...new Set(items.flatMap(({ advice }) => (advice ? ` ${advice}` : [])))].join("");
}

/** The allow rules for those items that a rule can admit. */
export function rulesFor(items: Assessment[]): string[] {
  return [...new Set(items.filter(hasRule).map(({ rule }) => rule))];
}

const hasRule = (item: Assessment): item is Assessment & { rule: string } =>
  orNothing(() => parseRule(item.rule ?? "")) !== undefined;

/** `--allow` flags, if each is fit to be pasted into a shell. */
export function ruleRemedy(items: Assessment[]): string | undefined {
  const rules = rulesFor(items);
  const fit = (rule: string) => rule.length <= REFUSAL_CHARS && !/\p{Cc}/u.test(rule);
  if (!items.every(hasRule) || !rules.every(fit) || rules.length > REFUSAL_ITEMS) return undefined;
  return rules.map((rule) => `--allow ${quote(rule)}`).join(" ");
}

export function modeRemedy(items: Assessment[]): string {
  const least = MODES.find((mode) => items.every(({ risk }) => RULINGS[mode][risk] === "yes"));
  return least ? `--mode ${least}` : "--sandbox off";
}

function describe(call: PlannedCall, items: Assessment[], chars: number): string {
  // Shown and not stripped: a carriage return could hide half of a command from the person approving it.
  return showControls(`${call.name} wants to ${actionsOf(items, chars).join(", and ")}`);
}

function actionsOf(items: Assessment[], chars: number): string[] {
  const concerns = new Map<string, Set<string>>();
  for (const { action, concern } of items) {
    if (!concerns.has(action)) concerns.set(action, new Set());
    if (concern) concerns.get(action)?.add(concern);
  }
  return [...concerns].map(
    ([action, why]) => abbreviate(action, chars) + (why.size > 0 ? ` (${[...why].join("; ")})` : ""),
  );
}
