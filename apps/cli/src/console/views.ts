import type { ToolView } from "@pi2/sdk";
import { diffRows, type Highlighter, type Row, wrap } from "@pi2/tui";
import { Markdown } from "@pi2/tui/markdown";

/** The body of a tool's view or of a plugin's panel. */
export function viewRows({ body = "", language }: ToolView, highlighter: Highlighter, width: number): readonly Row[] {
  if (language === "markdown") return new Markdown(body, highlighter).rows(width);
  if (language === "diff") return diffRows(body, width, { highlighter });
  return wrap(highlighter.highlight(body.trimEnd(), language), width, { exact: language !== undefined });
}
