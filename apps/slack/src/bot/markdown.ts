// Text of models, tools and files, as Markdown that shows it as it is.
import { oneLine } from "@pi2/client";
import { stripEscapes } from "@pi2/sdk";
import type { PostOptions, Slack } from "../slack/types.ts";
import type { ThreadPlace } from "./options.ts";

const MAX_INLINE_DIFF = 2500;

function fenceFor(text: string, least: number): string {
  const longest = (text.match(/`+/g) ?? []).reduce((most, run) => Math.max(most, run.length), 0);
  return "`".repeat(Math.max(least, longest + 1));
}

export function codeBlock(text: string): string {
  const fence = fenceFor(text, 3);
  return `${fence}\n${stripEscapes(text).trimEnd()}\n${fence}`;
}

/** On one line, and cut at `most` characters. */
export function codeSpan(given: string, most = 100): string {
  const text = oneLine(stripEscapes(given), most);
  const fence = fenceFor(text, 1);
  const space = fence.length > 1 ? " " : "";
  return text && `${fence}${space}${text}${space}${fence}`;
}

export async function showDiff(
  slack: Slack,
  place: ThreadPlace,
  diff: string,
  once?: PostOptions["once"],
): Promise<void> {
  if (diff.length > MAX_INLINE_DIFF) await slack.upload(place, { name: "changes.diff", data: diff });
  else if (diff.trim()) await slack.post(place, codeBlock(diff), undefined, { once });
}
