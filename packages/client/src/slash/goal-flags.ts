// The flags that may stand before or after the text of `/goal`.
import { oneOf } from "@pi2/ai/text";
import type { Command } from "@pi2/sdk";

const FLAG = String.raw`--(?:(keep-green)|(reviewer|fresh-start|attempts)(?:=|\s+)(\S+))`;
const [LEADING, TRAILING] = [new RegExp(`^${FLAG}(?:\\s+|$)`), new RegExp(`\\s${FLAG}$`)];

/** `4`, or `a, b, c`. The session judges whether it can be used. */
export const attemptsIn = (text: string): number | string[] =>
  /^\s*\d+\s*$/.test(text) ? Number(text) : text.split(/[\s,]+/).filter(Boolean);

/** The goal's text, and its options. One in the middle of the text is part of it. */
export function parseGoal(
  given: string,
): Pick<Command<"goal">, "goal" | "keep_green" | "reviewer" | "fresh_start" | "attempts"> {
  const match = LEADING.exec(given) ?? TRAILING.exec(given);
  if (!match) return { goal: given };
  const [whole, keepGreen, name, value = ""] = match;
  const rest = parseGoal((given.slice(0, match.index) + given.slice(match.index + whole.length)).trim());
  if (keepGreen) return { ...rest, keep_green: true };
  if (name === "attempts") return { ...rest, attempts: attemptsIn(value) };
  if (name === "reviewer") return { ...rest, reviewer: value };
  return { ...rest, fresh_start: oneOf("value of --fresh-start", value, ["on", "off"]) === "on" };
}
