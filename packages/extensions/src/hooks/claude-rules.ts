// Translates Claude Code's permission rules into pi2's.
import { TOOL_NAMES } from "../tool-names.ts";

/** Such as `run_in_background:true`, which tests one parameter of a call. */
const BASH_PARAMETER = /^(command|description|timeout|run_in_background|dangerouslyDisableSandbox)\s*:(?!\*$)/;
/**
 * People deny these to keep them out of the model's context, while their builds and tests go on using them. The
 * sandbox would hide them from those commands too.
 */
const NEEDED_BY_COMMANDS =
  /^(\.?\/|\*\*\/)?(node_modules|\.?venv|vendor|__pycache__|\.git|dist|build|out|target|coverage|\.next)(\/\*{0,2})*$/;
const PATH_TOOL = /^(read|write|\w*edit|glob|grep)$/i;
/** Without a pattern, these stand for each tool that shows or changes a file's content. */
const FAMILIES = new Map([
  ["read", ["read", "grep"]],
  ["edit", ["edit", "write"]],
]);

/** The pattern is empty if the rule is for every call of the tool. */
function partsOf(rule: string): { tool: string; pattern: string } {
  const [, tool = "", inner = ""] = /^\s*([^(]*?)\s*(?:\((.*)\))?\s*$/s.exec(rule) ?? [];
  return { tool, pattern: /^\s*(domain:)?\*+\s*$/.test(inner) ? "" : inner.trim() };
}

/** There, `//src` starts from the root, `/src` from `base`, and `src/**` is a folder at any depth. */
function pathOf(pattern: string, base: string): string {
  if (pattern.startsWith("/")) return pattern.startsWith("//") ? pattern.slice(1) : base + pattern;
  return /^(?!\.\.?\/|~\/|\*\*\/)[^/]+\/(\*\*)?$/.test(pattern) ? `**/${pattern}` : pattern;
}

/** A hook's condition, such as `Edit(*.ts)`, as the tool's name and, if it has a pattern, pi2's rule for that. */
export function conditionAsRule(condition: string): { matcher: string; rule?: string } {
  const { tool, pattern } = partsOf(condition);
  // As in Claude Code's rules, Edit stands for each tool that writes a file.
  const matcher = tool === "Edit" ? "Edit|Write" : tool.replace(/^(.*)\*$/, "^$1");
  if (!pattern) return { matcher };
  if (/^bash$/i.test(tool)) return { matcher, rule: `bash(${pattern})` };
  if (/^webfetch$/i.test(tool)) return { matcher, rule: `network(${pattern.replace(/^domain:/, "")})` };
  // A rule for reading also covers writing.
  return PATH_TOOL.test(tool) ? { matcher, rule: `read(${pathOf(pattern, ".")})` } : { matcher };
}

/** Whether a deny rule of Claude Code's is for a folder that only the file tools should be kept from. */
export function isForFileTools(rule: string): boolean {
  const { tool, pattern } = partsOf(rule);
  return PATH_TOOL.test(tool) && NEEDED_BY_COMMANDS.test(pattern);
}

/** The sub-agent that a rule such as `Agent(Explore)` names, in lower case. */
export function agentIn(rule: string): string | undefined {
  const { tool, pattern } = partsOf(rule);
  return (/^(agent|task)$/i.test(tool) && pattern.toLowerCase()) || undefined;
}

/** pi2's allow rules for a limit on a tool, such as `Bash(git add:*, git commit:*)` or `Edit(docs/**)`. */
export function asAllowRules(limit: string): string[] {
  const { tool, pattern } = partsOf(limit);
  const patterns = /^bash$/i.test(tool) ? pattern.split(/(?<=\*)\s*,\s*/) : [pattern];
  const rules = patterns.flatMap((each) => asDenyRules(`${tool}(${each})`, "."));
  // A search names the folder itself. And `src/**` is one folder here, as in Claude Code's own allow rules.
  const anchored = rules.map((rule) => (pattern.startsWith("**/") ? rule : rule.replace("(**/", "(./")));
  return anchored.flatMap((rule) => [rule, rule.replace(/^(read\(.+)\/\*\*\)$/, "$1)")]);
}

/** pi2's deny rules for one of Claude Code's, or none if it has no equal. `base` is where a path with one `/` starts. */
export function asDenyRules(rule: string, base: string): string[] {
  const { tool, pattern } = partsOf(rule);
  const name = tool.toLowerCase();
  if (name === "bash")
    return BASH_PARAMETER.test(pattern) ? [] : [`bash(${pattern.replace(/\s*:\*$/, " *").trim() || "*"})`];
  if (!pattern) {
    if (tool === "*" || tool.startsWith("mcp__")) return [tool];
    const meant = FAMILIES.get(name) ?? [name];
    const isMeant = (theirs: string) => meant.includes(theirs.toLowerCase());
    return Object.entries(TOOL_NAMES).flatMap(([ours, theirs]) => (theirs.some(isMeant) ? ours : []));
  }
  if (name === "webfetch") return [`network(${pattern.replace(/^(domain:\s*|https?:\/\/)|\.?(\/.*)?$/g, "")})`];
  const kind = /^(read|glob|grep)$/.test(name) ? "read" : /^(write|\w*edit)$/.test(name) && "write";
  // `!` makes an exception, and `../**` would cover the project itself.
  if (!kind || /^(!|(\.\.\/)+\*)/.test(pattern)) return [];
  // pi2 takes brackets literally, so a set of characters becomes any one character.
  return [`${kind}(${pathOf(pattern.replace(/(?<!\\)\[[^\]/,{}]+\]/g, "{?,$&}"), base)})`];
}
