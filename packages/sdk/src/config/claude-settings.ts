// Reads Claude Code's settings files. Their deny rules need no trust, since they can only take away.
import { relative } from "node:path";
import { messageOf } from "@pi2/agent-core/internal";
import { isJsonObject, type Json, type JsonObject } from "@pi2/ai";
import { readText } from "@pi2/ai/internal";
import { oneLine } from "@pi2/ai/text";
import { asDenyRules } from "@pi2/extensions/internal/hooks";
import { checkRule } from "@pi2/tools/internal";
import type { Places, SettingsFile } from "./places.ts";

const USED = ["hooks", "disableAllHooks", "$schema"];

export interface ClaudeSettings {
  content: JsonObject;
  /** As pi2's rules. */
  deny: string[];
  unusedKeys: string[];
  unusedRules: string[];
  /** Why nothing of the file is used. */
  problem?: string;
}

export function readClaudeSettings({ file, project }: SettingsFile, { root }: Places): ClaudeSettings {
  let content: Json;
  try {
    content = JSON.parse(readText(file).trim() || "{}");
    if (!isJsonObject(content)) throw new SyntaxError();
  } catch (error) {
    // The parser's own message quotes the file, which may hold a key.
    const position = /position \d+/.exec(messageOf(error))?.[0];
    const invalid = `${file}: it is not a JSON object${position ? ` (see ${position})` : ""}.`;
    const problem = error instanceof SyntaxError ? invalid : messageOf(error);
    return { content: {}, deny: [], unusedKeys: [], unusedRules: [], problem };
  }
  const { deny: given, ...others } = isJsonObject(content.permissions) ? content.permissions : {};
  const base = project ? `./${relative(root, project)}`.replace(/\/$/, "") : "~/.claude";
  const rules = [given ?? []].flat().map((rule) => {
    const theirs = typeof rule === "string" ? rule : JSON.stringify(rule);
    return { theirs, ours: asDenyRules(theirs, base).filter(isValid) };
  });
  const keys = Object.entries(content).flatMap(([key, value]) => {
    if (key !== "permissions" || !isJsonObject(value)) return USED.includes(key) ? [] : key;
    return Object.entries(others).flatMap(([name, each]) => (String(each) === "" ? [] : `permissions.${name}`));
  });
  return {
    content,
    deny: rules.flatMap(({ ours }) => ours),
    unusedKeys: keys,
    unusedRules: rules.flatMap(({ theirs, ours }) => (ours.length === 0 && theirs.trim() ? oneLine(theirs, 120) : [])),
  };
}

function isValid(rule: string): boolean {
  try {
    checkRule(rule, "deny");
    return true;
  } catch {
    return false;
  }
}
