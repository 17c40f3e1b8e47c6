// What every front end says about rules. It runs in a browser too.
import type { PermissionQuestion } from "@pi2/agent-core";
import type { ListedRule } from "./rules.ts";
import { UsageError } from "./usage-error.ts";

const SOURCES: Record<ListedRule["source"], string> = {
  flag: "a flag",
  config: "the config",
  project: "this project",
  session: "this session",
};
const USAGE = "/permissions allow RULE and /permissions deny RULE add one; /permissions remove N takes one back.";

/** Line breaks and controls as escapes, so that a rule cannot pass for two, or hide a part of itself. */
export const shownRule = (rule: string) =>
  rule.replace(/[\p{Cc}\u202a-\u202e\u2066-\u2069]/gu, (character) =>
    character === "\n" ? "␊" : `‹U+${character.charCodeAt(0).toString(16).toUpperCase().padStart(4, "0")}›`,
  );

/** What "always" would allow. A rule for just the command in question does not repeat it. */
export function rulesText({ rules = [], input: { command } }: Pick<PermissionQuestion, "rules" | "input">): string {
  const unquoted = (text: string) => text.replace(/['"\\]/g, "").trim();
  const isJustThis = (rule: string) =>
    typeof command === "string" && !/(?<!\\)\*/.test(rule) && unquoted(rule) === `bash(${unquoted(command)})`;
  return rules.map((rule) => (isJustThis(rule) ? "this exact command" : shownRule(rule))).join(" and ");
}

type Change = { add?: Pick<ListedRule, "list" | "rule">; remove?: { list?: ListedRule["list"]; rule: string } };
type Execute = (command: { type: "permissions" } & Change) => Promise<{ rules: readonly ListedRule[] }>;

export const PERMISSIONS_SLASH = {
  help: "List the allow and deny rules, or add or remove one",
  argument: "allow|deny|remove rule",
};

/** `/permissions`. A rule is removed by its text, or by its number in the list. */
export async function permissionsSlash(execute: Execute, argument: string): Promise<string> {
  if (!argument) return listText((await execute({ type: "permissions" })).rules);
  const [, word = "", text = ""] = /^(\S+)\s+(.+)$/s.exec(argument) ?? [];
  const action = word.toLowerCase();
  // As it would be quoted for --allow.
  const rule = text.replace(/^(['"])(.*)\1$/s, "$2");
  if (action === "allow" || action === "deny") {
    await execute({ type: "permissions", add: { list: action, rule } });
    return `Added: ${action} ${shownRule(rule)}`;
  }
  if (action !== "remove") throw new UsageError(USAGE);
  const before = (await execute({ type: "permissions" })).rules;
  const numbered = before[Number(rule) - 1];
  if (/^\d+$/.test(rule) && !numbered) throw new UsageError(`There is no rule ${rule}. /permissions lists them.`);
  const remove = numbered ? { list: numbered.list, rule: numbered.rule } : { rule };
  if (numbered?.source === "flag" || numbered?.source === "config") throw new UsageError(howToRemove(numbered));
  const { rules } = await execute({ type: "permissions", remove });
  const left = rules.find((each) => each.rule === remove.rule && each.list === (remove.list ?? each.list));
  return `Removed: ${shownRule(remove.rule)}${left ? `\n${howToRemove(left)}` : ""}`;
}

/** For a rule that pi2 did not store itself. */
export function howToRemove({ list, rule, source }: ListedRule): string {
  return source === "flag"
    ? `${shownRule(rule)} is given by --${list}. Start pi2 without that flag to remove it.`
    : `${shownRule(rule)} is in permissions.${list} of your config, or of the project's .pi2/config.yaml. Delete it there, then /reload.`;
}

function listText(rules: readonly ListedRule[]): string {
  const width = (texts: string[]) => Math.max(...texts.map((text) => text.length));
  const from = width(rules.map(({ source }) => SOURCES[source]));
  const rows = rules.map(({ list, rule, source }, index) =>
    [
      String(index + 1).padStart(String(rules.length).length),
      list.padEnd(5),
      SOURCES[source].padEnd(from),
      shownRule(rule),
    ].join("  "),
  );
  const has = (source: ListedRule["source"]) => rules.some((each) => each.source === source);
  return [
    ...(rows.length > 0 ? [...rows, ""] : ["There are no rules."]),
    USAGE,
    ...(has("flag") ? ["To remove a flag's rule, start pi2 without the flag."] : []),
    ...(has("config") ? ["To remove the config's, delete it under permissions in config.yaml, then /reload."] : []),
  ].join("\n");
}
