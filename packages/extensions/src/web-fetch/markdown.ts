import { runInNewContext } from "node:vm";
import { htmlToMarkdown } from "@mdream/js";

const MAX_MS = 10_000;
const UNREADABLE = ["svg", "canvas", "iframe", "select"];

export function toMarkdown(html: string, url: URL): string {
  const convert = () =>
    htmlToMarkdown(html, { origin: url.href, plugins: { filter: { exclude: UNREADABLE } } })
      .replace(/\]\(data:[^)]*\)?/g, "]()")
      .trim();
  try {
    // Only for the timeout, which can end a parser that some page has sent into a long loop.
    return runInNewContext("convert()", { convert }, { timeout: MAX_MS });
  } catch {
    return `[This page could not be made into Markdown, so here is its HTML.]\n${html}`;
  }
}
