import { statSync } from "node:fs";
import type { WriteInput } from "../definitions.ts";
import type { Rewrite } from "../edit/unified-diff.ts";
import { absolutePath, realPath } from "../paths.ts";
import { formatSize } from "../text/amounts.ts";
import { restoreControls, showControls } from "../text/control-pictures.ts";
import type { Workbench } from "../workbench.ts";
import { decode, encodingOf } from "./encoding.ts";
import { explaining } from "./file-errors.ts";
import { fingerprint } from "./fingerprint.ts";
import { refuseLossyWrite } from "./lossy-write.ts";
import { load, requireChangeableSize, store } from "./stored-file.ts";

export function writeFile(
  bench: Workbench,
  input: WriteInput,
  { dryRun = false } = {},
): Promise<Rewrite & { report: string }> {
  const name = showControls(input.path);
  return explaining(name, async () => {
    if (name.endsWith("/")) throw new Error(`${name} names a folder. Add the name of the file.`);
    requireChangeableSize("The content", Buffer.byteLength(input.content));
    const path = realPath(absolutePath(bench, input.path));
    const stats = statSync(path, { throwIfNoEntry: false });
    const old = stats && (await load(path, name, stats));
    if (old && bench.seen.get(path) !== fingerprint(old.stats, old.bytes)) {
      const problem = bench.seen.has(path) ? "has changed since you read it" : "exists, and you have not read it";
      throw new Error(`${name} ${problem}. Read it first.`);
    }

    // The model sees neither the encoding nor the line endings, so both are kept.
    const oldBytes = old?.bytes ?? Buffer.of();
    const before = decode(oldBytes);
    const crlf = before.includes("\r\n") && !/(?<!\r)\n/.test(before);
    const content = bench.redactor.restore(input.content, before);
    const text = restoreControls(crlf ? content.replace(/\r?\n/g, "\r\n") : content, before);
    refuseLossyWrite(before, text, bench.redactor);
    const { bom, bytesOf, spell } = encodingOf(oldBytes);
    const bytes = Buffer.concat([bom, bytesOf(spell(bom.length > 0 ? text.replace(/^\ufeff/, "") : text))]);

    if (!dryRun) bench.seen.set(path, fingerprint(await store(path, bytes, stats), bytes));
    const report = `${old ? "Replaced" : "Created"} ${name} (${formatSize(bytes.length)}${crlf ? ", CRLF kept" : ""}).`;
    return { before, after: text, report };
  });
}
