import type { Workbench } from "../workbench.ts";
import { prepareSearch, type Search } from "./ripgrep.ts";

/** The files that a search includes, relative to its folder, in batches and in no order. */
export async function* filesOf(search: Search, signal: AbortSignal): AsyncGenerator<string[]> {
  const decoder = new TextDecoder();
  let unfinished = "";
  for await (const chunk of search.run(["--files"], signal)) {
    const paths = (unfinished + decoder.decode(chunk, { stream: true })).split("\0");
    unfinished = paths.pop() ?? "";
    yield paths.map((path) => path.slice("./".length)).filter((path) => search.includes(path));
  }
}

export async function listFiles(bench: Workbench, limit: number): Promise<string[]> {
  const search = await prepareSearch(bench, { root: bench.cwd });
  const files: string[] = [];
  for await (const batch of filesOf(search, new AbortController().signal)) {
    if (files.push(...batch) >= limit) break;
  }
  return files.slice(0, limit).sort();
}
