import type { JsonObject } from "@pi2/ai";
import type { ToolboxContext } from "../context.ts";
import { changeUnits, decode, type Encoding } from "../files/encoding.ts";
import { fingerprint } from "../files/fingerprint.ts";
import { judgedPath } from "../files/held-path.ts";
import { refuseLossyWrite } from "../files/lossy-write.ts";
import { load, store } from "../files/stored-file.ts";
import { absolutePath } from "../paths.ts";
import { restoreControls, showControls } from "../text/control-pictures.ts";
import { toLf } from "./line-endings.ts";
import type { Rewrite } from "./unified-diff.ts";

/** `spell` turns text from the model into this file's units, with LF endings. */
export type Change = (units: string, spell: (text: string) => string, encoding: Encoding) => string;

export interface WriteOptions {
  dryRun?: boolean;
  /** The policy's, for this call. */
  grant?: JsonObject;
}

/** A preview comes before any grant, and must not show a denied file that a link has come to lead to. */
export function pathToWrite(toolbox: ToolboxContext, named: string, { dryRun, grant }: WriteOptions): string {
  const real = judgedPath(absolutePath(toolbox, named), grant);
  if (dryRun && toolbox.denied.path("read", real))
    throw new Error(`A deny rule forbids reading ${showControls(named)}.`);
  return real;
}

/** Rewrites a file's units atomically, or not at all if `change` throws or would lose content. */
export async function changeFile(
  toolbox: ToolboxContext,
  named: string,
  change: Change,
  options: WriteOptions = {},
): Promise<Rewrite> {
  const path = pathToWrite(toolbox, named, options);
  const old = await load(path, showControls(named));
  const before = decode(old.bytes);
  const bytes = changeUnits(old.bytes, (units, encoding) =>
    change(
      units,
      (text) => encoding.spell(toLf(restoreControls(toolbox.redactor.restore(text, before), before))),
      encoding,
    ),
  );
  const after = decode(bytes);
  refuseLossyWrite(before, after, toolbox.redactor);
  if (options.dryRun) return { before, after };
  const stats = await store(path, bytes, old.stats);
  // An edit does not show the file, so the model's copy counts as up to date only if it was before.
  if (toolbox.seen.get(path) === fingerprint(old.stats, old.bytes)) toolbox.seen.set(path, fingerprint(stats, bytes));
  return { before, after };
}
