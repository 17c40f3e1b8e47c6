import { join } from "node:path";
import type { ToolContext, ToolOutput } from "@pi2/agent-core";
import type { ToolboxContext } from "../context.ts";
import { withHeld } from "../files/held-path.ts";
import { entriesOf, type HeldFile, readContent, withFile } from "../files/read-file.ts";
import { count } from "../text/amounts.ts";
import { showControls, showName } from "../text/control-pictures.ts";
import { FirstChars } from "./first-chars.ts";
import type { EditorInput } from "./tools.ts";

const SKIPPED = /^(\..*|node_modules|__pycache__)$/;

export function view(toolbox: ToolboxContext, input: EditorInput, context: ToolContext): Promise<string | ToolOutput> {
  return withFile(input.path, context, (file) => viewHeld(toolbox, file, input, context));
}

async function viewHeld(
  toolbox: ToolboxContext,
  file: HeldFile,
  { path, view_range: range = [] }: EditorInput,
  context: ToolContext,
): Promise<string | ToolOutput> {
  if (file.stats.isDirectory()) {
    if (range.length > 0) throw new Error("view_range is for files, and this is a directory. Leave it out.");
    const rows = new FirstChars();
    await list(toolbox, file, 2, rows);
    return `Two levels of ${showControls(path)}, without dot entries, node_modules and __pycache__:\n${rows.end()}`;
  }
  const [first = 1, last = -1] = range;
  if (![0, 2].includes(range.length) || first < 1 || (last !== -1 && last < first)) {
    throw new Error("view_range must be [first, last], counted from 1, with last not before first, or -1 for the end.");
  }
  return readContent(toolbox, file, context, async (text) => {
    const lines = await numberLines(text, first, last);
    return `Here's the content of ${showControls(path)} with line numbers:\n${lines}`;
  });
}

async function list(toolbox: ToolboxContext, folder: Omit<HeldFile, "stats">, levels: number, rows: FirstChars) {
  const entries = (await entriesOf(toolbox, folder)).filter(({ name }) => !SKIPPED.test(name));
  for (const entry of entries.sort((a, b) => (a.name < b.name ? -1 : 1))) {
    if (rows.full) return;
    const [named, real] = [join(folder.named, entry.name), join(folder.real, entry.name)];
    rows.push(`${entry.isDirectory() ? "d" : "f"}\t${showName(toolbox.redactor.redact(named))}\n`);
    // One unreadable folder should not cost the rest of the listing.
    if (entry.isDirectory() && levels > 1)
      await withHeld(real, (path) => list(toolbox, { named, real, path }, levels - 1, rows)).catch(() => {});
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
