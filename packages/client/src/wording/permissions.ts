import { shownRule, UsageError } from "@pi2/ai/text";
import type { ListedRule, PermissionQuestion } from "@pi2/sdk";

const SOURCES: Record<ListedRule["source"], string> = {
  flag: "a flag",
  config: "the config",
  project: "this project",
  session: "this session",
};
/** For the rules that pi2 did not store itself. */
const REMOVAL: Partial<Record<ListedRule["source"], string>> = {
  flag: "A flag's rule stays until pi2 exits. Start pi2 without that flag to remove it.",
  config: "To remove the config's rule, delete it under permissions in config.yaml, then /reload.",
};
const USAGE = "/permissions allow RULE and /permissions deny RULE add one; /permissions remove N takes one back.";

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
  if (numbered && REMOVAL[numbered.source]) throw new UsageError(REMOVAL[numbered.source]);
  const { rules } = await execute({ type: "permissions", remove });
  const left = rules.find((each) => each.rule === remove.rule && each.list === (remove.list ?? each.list));
  return `Removed: ${shownRule(remove.rule)}${left ? `\nIt is also given by ${SOURCES[left.source]}. ${REMOVAL[left.source]}` : ""}`;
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
  return [
    ...(rows.length > 0 ? [...rows, ""] : ["There are no rules."]),
    USAGE,
    ...new Set(rules.flatMap(({ source }) => REMOVAL[source] ?? [])),
  ].join("\n");
}
