import { isAbsolute, join, relative } from "node:path";
import { isWithin, realPath } from "../paths.ts";
import { abbreviate } from "../text/clip.ts";
import { showControls } from "../text/control-pictures.ts";
import { escapePath, escapeText, pathSource, whole } from "../text/wildcards.ts";

const KINDS = ["bash", "confined", "type", "read", "write", "network"] as const;
export type CommandKind = "bash" | "confined";
/** Before a program's name in a rule: wherever it is installed. */
export const ANYWHERE = ".../";

export interface Rule {
  /** As it was written. */
  text: string;
  kind: (typeof KINDS)[number] | "tool";
  pattern: string;
}

/** A longer one makes a regular expression that may be too large to compile. */
const MAX_RULE_CHARS = 10_000;
const EXAMPLES = {
  bash: "npm test",
  confined: "*",
  type: "python3 -m pdb *",
  read: "secrets/**",
  write: "migrations/**",
  network: "example.com",
};
/** Stands for all the tools of that server. */
const MCP_SERVER = /^mcp__(?!.*__)[\w-]+$/;
/** Common mistakes: a tool's name, or another agent's rule syntax. */
const COMMON_MISTAKES: [RegExp, string][] = [
  [/^(read_file|grep|glob)$/i, "read"],
  [/^(write_file|edit(_file)?)$/i, "write"],
  [/^(git|shell|run)$/i, "bash"],
  [/^web_?fetch$/i, "network"],
];

/** Throws an error that says how to write the rule, unless `text` is one. */
export function checkRule(text: string, list?: "allow" | "deny"): void {
  parseRule(text, list);
}

export function parseRule(text: string, list?: "allow" | "deny"): Rule {
  const fail = (problem: string): never => {
    throw new Error(showControls(`The rule "${abbreviate(text, 200)}" ${problem}.`));
  };
  if (text.length > MAX_RULE_CHARS) fail(`is over ${MAX_RULE_CHARS} characters. Use * for a part of it`);
  const [, name, inner] = /^([\w*.-]+)(?:\((.*)\))?$/s.exec(text.trim()) ?? [];
  if (!name)
    return fail("must be a tool's name, or look like bash(npm test), read(secrets/**) or network(example.com)");
  const kind = KINDS.find((kind) => kind === name.toLowerCase());
  if (inner === undefined && (!kind || kind === "type"))
    return { text, kind: "tool", pattern: MCP_SERVER.test(name) ? `${name}__*` : name };
  if (!kind) {
    const meant = COMMON_MISTAKES.find(([names]) => names.test(name))?.[1];
    const usage = `bash, confined, type, read, write and network take a pattern; write ${meant ? `${meant}(…)` : `${name} alone`}`;
    return fail(`gives ${name} a pattern. Only ${usage}`);
  }
  const pattern = inner?.trim() ?? (kind === "bash" || kind === "confined" ? "*" : "");
  if (kind === "confined" && list === "deny") fail("can only allow. To refuse a command, write bash(…)");
  if (pattern === "") fail(`needs a pattern, as in ${kind}(${EXAMPLES[kind]})`);
  if (kind === "network" && !/^([\w*.-]+|\[[\da-f:]+\])$/i.test(pattern)) {
    fail("must name only a host, as in network(example.com) or network(*.example.com)");
  }
  return { text, kind, pattern };
}

export const commandRule = (command: string) => `bash(${escapeText(command.trim())})`;

export function pathRule(kind: "read" | "write", path: string, root: string): string {
  const real = realPath(root);
  return `${kind}(${escapePath(isWithin(real, path) ? `./${relative(real, path)}` : path)})`;
}

/** A path pattern as an absolute one. One without a slash matches at any depth, as in .gitignore. */
export function anchored(pattern: string, root: string, home: string): string {
  const trimmed = pattern.replace(/(?<=[^.])\/$/, "/**");
  if (/^~(\/|$)/.test(trimmed)) return join(escapePath(home), trimmed.slice(1));
  if (isAbsolute(trimmed)) return join(trimmed);
  return join(escapePath(root), /\/|^\.$/.test(pattern) ? "" : "**", trimmed).replace(/(?<=.)\/$/, "");
}

/** Matches the absolute paths that `pattern` means in a rule, in any letter case. */
export function pathMatcher(pattern: string, root: string, home: string): RegExp {
  return whole(pathSource(anchored(pattern, root, home)), "i");
}
