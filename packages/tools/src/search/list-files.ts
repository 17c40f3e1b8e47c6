import type { Workbench } from "../workbench.ts";
import { prepareSearch } from "./ripgrep.ts";

export async function listFiles(bench: Workbench, limit: number): Promise<string[]> {
  const search = await prepareSearch(bench, { root: bench.cwd });
  const decoder = new TextDecoder();
  const files: string[] = [];
  let unfinished = "";
  for await (const chunk of search.run(["--files"], new AbortController().signal)) {
    const paths = (unfinished + decoder.decode(chunk, { stream: true })).split("\0");
    unfinished = paths.pop() ?? "";
    files.push(...paths.map((path) => path.slice("./".length)).filter((path) => search.includes(path)));
    if (files.length >= limit) break;
  }
  return files.slice(0, limit).sort();
}
