import { shownRule, UsageError } from "@pi2/ai/text";
import type { ListedRule } from "@pi2/sdk";
import type { SlashCommand, SlashContext } from "./command.ts";

const SOURCES: Record<ListedRule["source"], string> = {
  flag: "a flag",
  config: "the config",
  claude: "Claude Code",
  project: "this project",
  session: "this session",
};
/** For the rules that pi2 did not store itself. */
const REMOVAL: Partial<Record<ListedRule["source"], string>> = {
  flag: "A flag's rule stays until pi2 exits. Start pi2 without that flag to remove it.",
  config: "To remove the config's rule, delete it under permissions in config.yaml, then /reload.",
  claude: "To remove a rule of Claude Code's, delete it under permissions in its .claude/settings*.json, then /reload.",
};
const USAGE = "/permissions allow RULE and /permissions deny RULE add one; /permissions remove N takes one back.";

export const PERMISSIONS_COMMAND: SlashCommand = {
  help: "List the allow and deny rules, or add or remove one",
  argument: "allow|deny|remove rule",
  sends: "permissions",
  overridable: true,
  run,
};

/** A rule is removed by its text, or by its number in the list. */
async function run({ execute }: SlashContext, argument: string): Promise<string> {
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
  const remove = { list: numbered?.list === "ask" ? undefined : numbered?.list, rule: numbered?.rule ?? rule };
  if (numbered && REMOVAL[numbered.source]) throw new UsageError(REMOVAL[numbered.source]);
  const { rules } = await execute({ type: "permissions", remove });
  const left = rules.find((each) => each.rule === remove.rule && each.list === (remove.list ?? each.list));
  return `Removed: ${shownRule(remove.rule)}${left ? `\nIt is also given by ${SOURCES[left.source]}. ${REMOVAL[left.source]}` : ""}`;
}

function listText(rules: readonly ListedRule[]): string {
  const width = (texts: string[]) => Math.max(...texts.map((text) => text.length));
  const from = width(rules.map(({ source }) => SOURCES[source]));
  const rows = rules.map(({ list, rule, source, file_tools_only }, index) =>
    [
      String(index + 1).padStart(String(rules.length).length),
      list.padEnd(5),
      SOURCES[source].padEnd(from),
      shownRule(rule) + (file_tools_only ? ", for file tools only" : ""),
    ].join("  "),
  );
  return [
    ...(rows.length > 0 ? [...rows, ""] : ["There are no rules."]),
    USAGE,
    ...new Set(rules.flatMap(({ source }) => REMOVAL[source] ?? [])),
  ].join("\n");
}
