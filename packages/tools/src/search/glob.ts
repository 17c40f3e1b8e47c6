import { join } from "node:path";
import type { ToolContext } from "@pi2/agent-core";
import type { ToolboxContext } from "../context.ts";
import { limitsFor } from "../limits.ts";
import { shortPath } from "../paths.ts";
import { confinesAll } from "../sandbox/confinement.ts";
import { LineBudget } from "../text/clip.ts";
import { showName } from "../text/control-pictures.ts";
import { prepareSearch, type Search } from "./ripgrep.ts";
import { searchScope } from "./scope.ts";
import { holdFound } from "./search-held.ts";
import type { GlobInput } from "./tools.ts";

export async function glob(
  toolbox: ToolboxContext,
  input: GlobInput,
  { model, signal, grant }: ToolContext,
): Promise<string> {
  const limits = limitsFor(model);
  const search = await prepareSearch(toolbox, searchScope(toolbox, input.path, input.pattern), grant);
  let first: string[] = [];
  let total = 0;

  for await (const matching of filesOf(search, signal)) {
    total += matching.length;
    // Files arrive in no order. Keeping the first by name gives the same answer every time, in flat memory.
    if (matching.length > 0) first = first.concat(matching).sort().slice(0, limits.paths);
  }

  if (confinesAll(toolbox)) {
    const held = first.filter((path) => {
      const file = holdFound(search, path);
      file?.release();
      return file;
    });
    total -= first.length - held.length;
    first = held;
  }

  if (total === 0) return "No files match. Files that .gitignore names are skipped.";
  const page = new LineBudget(limits.searchBytes);
  for (const path of first) page.add(showName(toolbox.redactor.redact(shortPath(toolbox, join(search.folder, path)))));
  const { lines } = page;
  if (lines.length < total) lines.push(`[The first ${lines.length} of ${total} files. Narrow the pattern or path.]`);
  return lines.join("\n");
}

/** The files that a search includes, relative to its folder, in batches and in no order. */
async function* filesOf(search: Search, signal: AbortSignal): AsyncGenerator<string[]> {
  const decoder = new TextDecoder();
  let unfinished = "";
  for await (const chunk of search.run(["--files"], signal)) {
    const paths = (unfinished + decoder.decode(chunk, { stream: true })).split("\0");
    unfinished = paths.pop() ?? "";
    yield paths.map((path) => path.slice("./".length)).filter((path) => search.includes(path));
  }
}

export async function listFiles(toolbox: ToolboxContext, limit: number): Promise<string[]> {
  const search = await prepareSearch(toolbox, { root: toolbox.cwd });
  const files: string[] = [];
  for await (const batch of filesOf(search, new AbortController().signal)) {
    if (files.push(...batch) >= limit) break;
  }
  return files.slice(0, limit).sort();
}
