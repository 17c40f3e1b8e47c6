// Reads Claude Code's settings files. Their deny and ask rules need no trust, since they can only take away.
import { relative } from "node:path";
import { messageOf } from "@pi2/agent-core/internal";
import { isJsonObject, type Json, type JsonObject } from "@pi2/ai";
import { readText } from "@pi2/ai/internal";
import { oneLine } from "@pi2/ai/text";
import { agentIn, asDenyRules, isForFileTools } from "@pi2/extensions/internal/hooks";
import { checkRule, type FurtherRules } from "@pi2/tools/internal";
import type { Places, SettingsFile } from "./places.ts";

const USED = ["hooks", "disableAllHooks", "$schema"];

const STRING_OR_COMMENT = /"(?:\\.|[^"\\\n])*"|\/\/.*|\/\*[\s\S]*?\*\//g;
const STRING_OR_LAST_COMMA = /"(?:\\.|[^"\\\n])*"|,(?=\s*[\]}])/g;

/** Claude Code's rules, as pi2's. */
export interface ClaudeRules extends FurtherRules {
  deny: string[];
  /** Sub-agents, in lower case. */
  denyAgents: string[];
}

export interface ClaudeSettings {
  content: JsonObject;
  rules: ClaudeRules;
  unusedKeys: string[];
  unusedRules: string[];
  /** Why nothing of the file is used. */
  problem?: string;
  /** Whether that loses a rule or a hook that can refuse a call. */
  losesGuards?: boolean;
}

export function readClaudeRules(files: SettingsFile[], places: Places): ClaudeRules {
  const each = files.map((file) => readClaudeSettings(file, places).rules);
  const all = (list: keyof ClaudeRules) => [...new Set(each.flatMap((rules) => rules[list]))];
  return { deny: all("deny"), ask: all("ask"), denyFileTools: all("denyFileTools"), denyAgents: all("denyAgents") };
}

/** Comments and a comma at the end of a list become spaces, so that a mistake keeps its position. */
function asJson(text: string): string {
  const blank = (match: string) => (match.startsWith('"') ? match : " ".repeat(match.length));
  return text.replace(STRING_OR_COMMENT, blank).replace(STRING_OR_LAST_COMMA, blank);
}

export function readClaudeSettings({ file, project }: SettingsFile, { root }: Places): ClaudeSettings {
  let content: Json;
  let text: string | undefined;
  try {
    text = readText(file);
    content = JSON.parse(asJson(text).trim() || "{}");
    if (!isJsonObject(content)) throw new SyntaxError();
  } catch (error) {
    // The parser's own message quotes the file, which may hold a key.
    const position = /position \d+/.exec(messageOf(error))?.[0];
    const invalid = `${file}: it is not a JSON object${position ? ` (see ${position})` : ""}.`;
    const problem = error instanceof SyntaxError ? invalid : messageOf(error);
    const losesGuards = /deny|\bask\b|PreToolUse/i.test(text ?? "");
    const rules = { deny: [], ask: [], denyFileTools: [], denyAgents: [] };
    return { content: {}, rules, unusedKeys: [], unusedRules: [], problem, losesGuards };
  }
  const { deny, ask, ...others } = isJsonObject(content.permissions) ? content.permissions : {};
  const base = project ? `./${relative(root, project)}`.replace(/\/$/, "") : "~/.claude";
  const translated = (given: Json | undefined) =>
    [given ?? []].flat().map((rule) => {
      const theirs = typeof rule === "string" ? rule : JSON.stringify(rule);
      return { theirs, ours: asDenyRules(theirs, base).filter(isValidRule) };
    });
  const [denied, asked] = [translated(deny), translated(ask)];
  const unused = [...denied.filter(({ theirs }) => !agentIn(theirs)), ...asked].filter(({ ours }) => ours.length === 0);
  const keys = Object.entries(content).flatMap(([key, value]) => {
    if (key !== "permissions" || !isJsonObject(value)) return USED.includes(key) ? [] : key;
    return Object.entries(others).flatMap(([name, each]) => (String(each) === "" ? [] : `permissions.${name}`));
  });
  return {
    content,
    rules: {
      deny: denied.flatMap(({ theirs, ours }) => (isForFileTools(theirs) ? [] : ours)),
      ask: asked.flatMap(({ ours }) => ours),
      denyFileTools: denied.flatMap(({ theirs, ours }) => (isForFileTools(theirs) ? ours : [])),
      denyAgents: denied.flatMap(({ theirs }) => agentIn(theirs) ?? []),
    },
    unusedKeys: keys,
    unusedRules: unused.flatMap(({ theirs }) => (theirs.trim() ? oneLine(theirs, 120) : [])),
  };
}

export function isValidRule(rule: string): boolean {
  try {
    checkRule(rule, "deny");
    return true;
  } catch {
    return false;
  }
}
