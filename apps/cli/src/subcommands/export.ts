import { mkdirSync, writeFileSync } from "node:fs";
import { type FileHandle, open } from "node:fs/promises";
import { basename, join } from "node:path";
import { stripEscapes, UsageError } from "@pi2/sdk";
import { exportSession } from "@pi2/sdk/manage";
import type { Flags } from "../flags.ts";
import type { SubcommandContext } from "./run.ts";

declare const PI2_VERSION: string;

export async function exportOne({ setup, argument, flags, output }: SubcommandContext) {
  const { output: path } = flags;
  let file: FileHandle | undefined;
  const write = async (text: string) => {
    if (!path) return output.out(stripEscapes(text)) ?? output.drained();
    // Not before there is something to write, so that a wrong number costs no file.
    file ??= await open(path, "w", 0o600).catch(({ code, message }: NodeJS.ErrnoException) => {
      const cause = code === "ENOENT" ? "its folder does not exist" : code === "EISDIR" ? "it is a folder" : message;
      throw new UsageError(`Cannot write ${path}: ${cause}. Choose another --output.`);
    });
    await file.appendFile(text);
  };
  const options = { version: PI2_VERSION, saveImage: path ? imagesBeside(path) : undefined };
  await exportSession(await setup(), argument || flags.resume, formatOf(flags), write, options).finally(() =>
    file?.close(),
  );
  return { text: path ? `Wrote ${path}` : "" };
}

function formatOf({ format, output = "" }: Flags) {
  const named = format ?? (/\.html?$/i.test(output) ? "html" : /\.json$/i.test(output) ? "atif" : "md");
  return named === "md" ? "markdown" : named;
}

function imagesBeside(path: string) {
  const folder = `${path.replace(/\.json$/i, "")}.images`;
  return (name: string, bytes: Uint8Array) => {
    mkdirSync(folder, { recursive: true, mode: 0o700 });
    writeFileSync(join(folder, name), bytes, { mode: 0o600 });
    return `${basename(folder)}/${name}`;
  };
}
