import type { ToolboxContext } from "../context.ts";
import { decode, encodingOf } from "../files/encoding.ts";
import { withFileErrors } from "../files/file-errors.ts";
import { fingerprint } from "../files/fingerprint.ts";
import { refuseLossyWrite } from "../files/lossy-write.ts";
import { loadIfAny, requireChangeableSize, store } from "../files/stored-file.ts";
import { formatSize } from "../text/amounts.ts";
import { restoreControls, showControls } from "../text/control-pictures.ts";
import { pathToWrite, type WriteOptions } from "./change-file.ts";
import type { WriteInput } from "./tools.ts";
import type { Rewrite } from "./unified-diff.ts";
import { unifiedDiff } from "./unified-diff.ts";

export function writeFile(
  toolbox: ToolboxContext,
  input: WriteInput,
  options: WriteOptions = {},
): Promise<Rewrite & { report: string }> {
  const name = showControls(input.path);
  return withFileErrors(name, async () => {
    if (name.endsWith("/")) throw new Error(`${name} names a folder. Add the name of the file.`);
    requireChangeableSize("The content", Buffer.byteLength(input.content));
    const path = pathToWrite(toolbox, input.path, options);
    const old = await loadIfAny(path, name);
    if (old && toolbox.seen.get(path) !== fingerprint(old.stats, old.bytes)) {
      const problem = toolbox.seen.has(path) ? "has changed since you read it" : "exists, and you have not read it";
      throw new Error(`${name} ${problem}. Read it first.`);
    }

    // The model sees neither the encoding nor the line endings, so both are kept.
    const oldBytes = old?.bytes ?? Buffer.of();
    const before = decode(oldBytes);
    const crlf = before.includes("\r\n") && !/(?<!\r)\n/.test(before);
    const content = toolbox.redactor.restore(input.content, before);
    const text = restoreControls(crlf ? content.replace(/\r?\n/g, "\r\n") : content, before);
    refuseLossyWrite(before, text, toolbox.redactor);
    const { bom, bytesOf, spell } = encodingOf(oldBytes);
    const bytes = Buffer.concat([bom, bytesOf(spell(bom.length > 0 ? text.replace(/^\ufeff/, "") : text))]);

    if (!options.dryRun) toolbox.seen.set(path, fingerprint(await store(path, bytes, old?.stats), bytes));
    const report = `${old ? "Replaced" : "Created"} ${name} (${formatSize(bytes.length)}${crlf ? ", CRLF kept" : ""}).`;
    return { before, after: text, report };
  });
}

export function replaceFile(toolbox: ToolboxContext, real: string, text: string, dryRun?: boolean): Promise<string> {
  return withFileErrors(real, async () => {
    const old = await loadIfAny(real, real);
    if (!dryRun) await store(real, Buffer.from(text), old?.stats);
    return unifiedDiff(toolbox, { before: old?.bytes.toString() ?? "", after: text });
  });
}
