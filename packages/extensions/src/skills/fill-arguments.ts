import { dirname } from "node:path";
import type { Prompt } from "./prompts.ts";

const PLACEHOLDER = /(\\?)\$(?:ARGUMENTS\[(\d+)\]|(\w+))|\$\{(CLAUDE_\w+)\}/g;

/**
 * The text to send for `/name argument`. `$1` is also a price and an awk field, so it counts only in a prompt that
 * says which arguments it takes. Whatever finds no place in the text follows it.
 */
export function fillArguments(
  { body, path = "", argumentHint, argumentNames = [] }: Prompt,
  argument: string,
  variables: Record<string, string> = {},
): string {
  const all = argument.trim();
  const words = [...all.matchAll(/"([^"]*)"(?!\S)|'([^']*)'(?!\S)|\S+/g)].map(([bare, a, b]) => a ?? b ?? bare);
  const unused = new Set(words.keys());
  // Claude Code once counted from $1, and now counts from $0. One in a script or a price is no sign of that.
  const first = /(?<!\\)\$0(?![\w/]|\.\d)/.test(body.replace(/```.*?```/gs, "")) ? 0 : 1;

  function positionOf(name: string): number {
    return argumentHint && /^\d$/.test(name) ? Number(name) - first : argumentNames.indexOf(name);
  }

  const filled = body.replace(PLACEHOLDER, (mark, escaped: string, index?: string, name = "", variable?: string) => {
    if (variable) return variable === "CLAUDE_SKILL_DIR" ? dirname(path) : (variables[variable] ?? mark);
    const position = index ? Number(index) : positionOf(name);
    if (position < 0 && name !== "ARGUMENTS") return mark;
    if (escaped) return mark.slice(1);
    if (position < 0) unused.clear();
    else unused.delete(position);
    return position < 0 ? all : (words[position] ?? "");
  });
  if (unused.size === 0) return filled;
  return `${filled}\n\n${unused.size === words.length ? all : [...unused].map((index) => words[index]).join(" ")}`;
}
