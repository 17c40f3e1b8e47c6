import { messageOf } from "@pi2/agent-core/internal";
import { shownRule, UsageError } from "@pi2/ai/text";
import { checkRule } from "@pi2/tools/internal";
import { removeRule } from "../config/grants.ts";
import { type ListedRule, namesNoTool, type RuleList } from "../permissions/rules.ts";
import type { Runtime } from "../runtime/runtime.ts";

interface Change {
  add?: { list: RuleList; rule: string };
  remove?: { list?: RuleList; rule: string };
}

/** Changes nothing if either part is wrong. */
export function changeRules({ permissions: { rules }, setup, conversation }: Runtime, { add, remove }: Change): void {
  // Another session may have changed the file.
  rules.read();
  const added = add && { list: add.list, rule: add.rule.trim() };
  if (added) {
    const tools = conversation.agent.state.tools.map(({ name }) => name);
    checkNew(added.list, added.rule, tools);
  }
  if (remove) {
    const text = remove.rule.trim();
    const named = rules.all.filter(({ list, rule }) => rule.trim() === text && list === (remove.list ?? list));
    // An allow rule that settles an ask rule may have the same text.
    const found = named.length > 1 ? named.filter(({ list }) => list !== "ask") : named;
    const [first] = found;
    if (!first) throw new UsageError(`There is no rule ${shownRule(text)}. /permissions lists them.`);
    if (found.some(({ list }) => list !== first.list))
      throw new UsageError(`${shownRule(text)} is both an allow and a deny rule. Give its number, or its list.`);
    const own = found.filter(({ source }) => source === "project" || source === "session");
    if (own.length === 0) throw new UsageError(howToRemove(first));
    for (const { list, rule, source } of own)
      if (source === "project" && list !== "ask") removeRule(setup.places, list, rule);
    rules.drop(own);
  }
  if (added) rules.add(added.list, added.rule);
}

function checkNew(list: RuleList, rule: string, tools: string[]): void {
  try {
    checkRule(rule, list);
  } catch (error) {
    throw new UsageError(messageOf(error));
  }
  const problem = namesNoTool(rule, tools);
  if (problem) throw new UsageError(`${problem} For a command, write bash(${rule} *).`);
}

/** For a rule that pi2 did not store itself. */
function howToRemove({ list, rule, source }: ListedRule): string {
  if (source === "claude")
    return `${shownRule(rule)} comes from permissions.${list} in Claude Code's settings. Delete it there, then /reload.`;
  return source === "flag"
    ? `${shownRule(rule)} is given by --${list}. Start pi2 without that flag to remove it.`
    : `${shownRule(rule)} is in permissions.${list} of your config, or of the project's .pi2/config.yaml. Delete it there, then /reload.`;
}
