import { statSync } from "node:fs";
import { explaining } from "../files/file-errors.ts";
import { load, store } from "../files/stored-file.ts";
import { realPath } from "../paths.ts";
import type { Workbench } from "../workbench.ts";
import { unifiedDiff } from "./unified-diff.ts";

export function replaceFile(bench: Workbench, named: string, text: string, dryRun?: boolean): Promise<string> {
  return explaining(named, async () => {
    const path = realPath(named);
    const stats = statSync(path, { throwIfNoEntry: false });
    const old = stats && (await load(path, named, stats));
    if (!dryRun) await store(path, Buffer.from(text), stats);
    return unifiedDiff(bench, { before: old?.bytes.toString() ?? "", after: text });
  });
}
