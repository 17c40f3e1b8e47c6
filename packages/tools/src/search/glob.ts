import { join } from "node:path";
import type { ToolContext } from "@pi2/agent-core";
import type { GlobInput } from "../definitions.ts";
import { limitsFor } from "../limits.ts";
import { shortPath } from "../paths.ts";
import { LineBudget } from "../text/clip.ts";
import { showControls } from "../text/control-pictures.ts";
import type { Workbench } from "../workbench.ts";
import { prepareSearch } from "./ripgrep.ts";
import { searchScope } from "./scope.ts";

export async function glob(bench: Workbench, input: GlobInput, { model, signal }: ToolContext): Promise<string> {
  const limits = limitsFor(model);
  const search = await prepareSearch(bench, searchScope(bench, input.path, input.pattern));
  const decoder = new TextDecoder();
  let first: string[] = [];
  let total = 0;
  let unfinished = "";

  for await (const chunk of search.run(["--files"], signal)) {
    const paths = (unfinished + decoder.decode(chunk, { stream: true })).split("\0");
    unfinished = paths.pop() ?? "";
    const matching = paths.map((path) => path.slice("./".length)).filter((path) => search.includes(path));
    total += matching.length;
    // Files arrive in no order. Keeping the first by name gives the same answer every time, in flat memory.
    if (matching.length > 0) first = first.concat(matching).sort().slice(0, limits.paths);
  }

  if (total === 0) return "No files match. Files that .gitignore names are skipped.";
  const page = new LineBudget(limits.searchBytes);
  for (const path of first) page.add(showControls(bench.redactor.redact(shortPath(bench, join(search.folder, path)))));
  const { lines } = page;
  if (lines.length < total) lines.push(`[The first ${lines.length} of ${total} files. Narrow the pattern or path.]`);
  return lines.join("\n");
}
