import { join } from "node:path";
import type { ToolContext } from "@pi2/agent-core";
import type { GlobInput } from "../definitions.ts";
import { limitsFor } from "../limits.ts";
import { shortPath } from "../paths.ts";
import { LineBudget } from "../text/clip.ts";
import { showName } from "../text/control-pictures.ts";
import type { Workbench } from "../workbench.ts";
import { filesOf } from "./list-files.ts";
import { prepareSearch } from "./ripgrep.ts";
import { searchScope } from "./scope.ts";

export async function glob(bench: Workbench, input: GlobInput, { model, signal }: ToolContext): Promise<string> {
  const limits = limitsFor(model);
  const search = await prepareSearch(bench, searchScope(bench, input.path, input.pattern));
  let first: string[] = [];
  let total = 0;

  for await (const matching of filesOf(search, signal)) {
    total += matching.length;
    // Files arrive in no order. Keeping the first by name gives the same answer every time, in flat memory.
    if (matching.length > 0) first = first.concat(matching).sort().slice(0, limits.paths);
  }

  if (total === 0) return "No files match. Files that .gitignore names are skipped.";
  const page = new LineBudget(limits.searchBytes);
  for (const path of first) page.add(showName(bench.redactor.redact(shortPath(bench, join(search.folder, path)))));
  const { lines } = page;
  if (lines.length < total) lines.push(`[The first ${lines.length} of ${total} files. Narrow the pattern or path.]`);
  return lines.join("\n");
}
