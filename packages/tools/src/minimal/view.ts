import { readdir, stat } from "node:fs/promises";
import { join } from "node:path";
import type { ToolContext, ToolOutput } from "@pi2/agent-core";
import type { ToolboxContext } from "../context.ts";
import { readContent } from "../files/read-file.ts";
import { count } from "../text/amounts.ts";
import { showControls, showName } from "../text/control-pictures.ts";
import { FirstChars } from "./first-chars.ts";
import type { EditorInput } from "./tools.ts";

const SKIPPED = /^(\..*|node_modules|__pycache__)$/;

export async function view(
  toolbox: ToolboxContext,
  input: EditorInput,
  context: ToolContext,
): Promise<string | ToolOutput> {
  const { path, view_range: range = [] } = input;
  const stats = await stat(path);
  if (stats.isDirectory()) {
    if (range.length > 0) throw new Error("view_range is for files, and this is a directory. Leave it out.");
    const rows = new FirstChars();
    await list(toolbox, path, 2, rows);
    return `Two levels of ${showControls(path)}, without dot entries, node_modules and __pycache__:\n${rows.end()}`;
  }
  const [first = 1, last = -1] = range;
  if (![0, 2].includes(range.length) || first < 1 || (last !== -1 && last < first)) {
    throw new Error("view_range must be [first, last], counted from 1, with last not before first, or -1 for the end.");
  }
  return readContent(toolbox, path, stats, context, async (text) => {
    const lines = await numberLines(text, first, last);
    return `Here's the content of ${showControls(path)} with line numbers:\n${lines}`;
  });
}

async function list(toolbox: ToolboxContext, folder: string, levels: number, rows: FirstChars): Promise<void> {
  const isDenied = toolbox.denied.hides(folder);
  const all = await readdir(folder, { withFileTypes: true });
  const entries = all.filter(({ name }) => !SKIPPED.test(name) && !isDenied(name));
  for (const entry of entries.sort((a, b) => (a.name < b.name ? -1 : 1))) {
    if (rows.full) return;
    const path = join(folder, entry.name);
    rows.push(`${entry.isDirectory() ? "d" : "f"}\t${showName(toolbox.redactor.redact(path))}\n`);
    // One unreadable folder should not cost the rest of the listing.
    if (entry.isDirectory() && levels > 1) await list(toolbox, path, levels - 1, rows).catch(() => {});
  }
}

/** Stops reading once it has enough, so a huge file or line costs no memory. */
async function numberLines(chunks: AsyncIterable<string>, first: number, last: number): Promise<string> {
  const page = new FirstChars();
  let line = 0;
  let atStart = true;
  for await (const chunk of chunks) {
    for (const [piece] of chunk.matchAll(/[^\n]*\n|[^\n]+/g)) {
      if (atStart) line++;
      if (page.full || (last !== -1 && line > last)) return page.end();
      const number = atStart ? `${String(line).padStart(6)}  ` : "";
      if (line >= first) page.push(number + showControls(piece.replace(/\r(\n?)$/, "$1")));
      atStart = piece.endsWith("\n");
    }
  }
  if (Math.max(first, last) > Math.max(line, 1)) {
    throw new Error(`view_range is past the end: the file has ${count(line, "line")}.`);
  }
  return page.end();
}
