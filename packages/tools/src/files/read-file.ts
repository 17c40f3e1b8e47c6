import { closeSync, createReadStream, openSync, readSync, type Stats, statSync } from "node:fs";
import { readdir } from "node:fs/promises";
import { Readable } from "node:stream";
import type { ToolContext, ToolOutput } from "@pi2/agent-core";
import type { ToolboxContext } from "../context.ts";
import { limitsFor } from "../limits.ts";
import { withNote } from "../output.ts";
import { absolutePath, shortPath } from "../paths.ts";
import { formatSize } from "../text/amounts.ts";
import { showControls } from "../text/control-pictures.ts";
import { encodingOf } from "./encoding.ts";
import { requireRegularFile, withFileErrors } from "./file-errors.ts";
import { fingerprint, HASHED_BYTES } from "./fingerprint.ts";
import { judgedPath, withHeld } from "./held-path.ts";
import { lookAlikes } from "./look-alikes.ts";
import { folderPage, type PageRequest, rawText, textPage } from "./page.ts";
import type { ReadInput } from "./tools.ts";

/** As in git, a NUL this early marks a binary file. */
const SNIFFED_BYTES = 8000;
const GROWTH_BYTES = 4096;

export function readFile(toolbox: ToolboxContext, input: ReadInput, context: ToolContext): Promise<ToolOutput> {
  return withFileErrors(input.path, async () => {
    const named = absolutePath(toolbox, input.path);
    const found = lookAlikes(named);
    const names = found.map((path) => spellOut(shortPath(toolbox, path))).join(", ");
    if (found.length > 1) throw new Error(`${input.path} does not exist, but these look alike: ${names}. Name one.`);

    const path = found[0] ?? named;
    const output = await read(toolbox, path, input, context);
    if (path === named) return output;
    return withNote(output, `[No file has that exact name. This is ${names}.]`, context);
  });
}

function pageRequest({ offset = 1, limit }: ReadInput, { model }: ToolContext): PageRequest {
  if (offset < 0 || (limit ?? 1) < 1) throw new Error("offset and limit count lines from 1. Give positive numbers.");
  const limits = limitsFor(model);
  return { ...limits, first: Math.max(offset, 1), pageLines: Math.min(limit ?? Infinity, limits.pageLines) };
}

async function read(
  toolbox: ToolboxContext,
  path: string,
  input: ReadInput,
  context: ToolContext,
): Promise<ToolOutput> {
  const request = pageRequest(input, context);
  return withFile(path, context, async (file) => {
    if (!file.stats.isDirectory())
      return readContent(toolbox, file, context, (text) =>
        context.raw
          ? rawText(text, { ...request, pageLines: input.limit ?? Infinity })
          : textPage(text, file.stats.size, request),
      );
    const entries = await entriesOf(toolbox, file);
    const names = entries.map((entry) => toolbox.redactor.redact(entry.name) + (entry.isDirectory() ? "/" : ""));
    return { content: folderPage(names.sort(), request) };
  });
}

export interface HeldFile {
  named: string;
  real: string;
  /** The one to open. */
  path: string;
  stats: Stats;
}

/** Runs `work` on the very file or folder that the policy has judged. */
export function withFile<Result>(named: string, { grant }: ToolContext, work: (file: HeldFile) => Promise<Result>) {
  const real = judgedPath(named, grant);
  return withHeld(real, (path) => work({ named, real, path, stats: statSync(path) }));
}

/** Those that no deny rule hides. */
export async function entriesOf({ denied }: ToolboxContext, { named, real, path }: Omit<HeldFile, "stats">) {
  const isDenied = denied.hides(named, real);
  return (await readdir(path, { withFileTypes: true })).filter(({ name }) => !isDenied(name));
}

/** Lets `present` lay out a file's redacted text, or describes a binary file, and notes that the model has seen it. */
export async function readContent(
  toolbox: ToolboxContext,
  { named, real, path, stats }: HeldFile,
  { signal, model }: ToolContext,
  present: (text: AsyncIterable<string>) => Promise<string>,
): Promise<ToolOutput> {
  const name = showControls(shortPath(toolbox, named));
  requireRegularFile(name, stats);
  const start = readStart(path, stats);
  const { label, width } = encodingOf(start);

  async function* text(): AsyncGenerator<string> {
    const decoder = new TextDecoder(label);
    const redacting = toolbox.redactor.stream();
    const chunks = start.length < HASHED_BYTES ? [start] : createReadStream(path, { signal });
    for await (const chunk of chunks) yield redacting.push(decoder.decode(chunk, { stream: true }));
    yield redacting.push(decoder.decode()) + redacting.end();
  }

  let notShown: string | undefined;
  function withhold(summary: string, why: string): string {
    notShown = why;
    return `[${summary}. Not shown: ${why}.]`;
  }

  async function pdf(): Promise<string> {
    const { pdfText } = await import("./pdf-text.ts");
    return pdfText(path, stats.size, `${stats.ctimeMs} ${stats.ino} ${real}`, signal).then(
      (all) => present(Readable.from([toolbox.redactor.redact(all)])),
      ({ message }: Error) => {
        signal.throwIfAborted();
        return withhold(`${name}: application/pdf, ${formatSize(stats.size)}`, message);
      },
    );
  }

  const content = /^%PDF-\d/.test(start.toString("latin1", 0, 6))
    ? await pdf()
    : width === 1 && start.subarray(0, SNIFFED_BYTES).includes(0)
      ? await (await import("./binary-file.ts")).describeBinary(
          { path, name, size: stats.size, start },
          model,
          withhold,
        )
      : await present(text());
  toolbox.seen.set(real, fingerprint(stats, start));
  return { content, ...(notShown && { details: { notShown } }) };
}

/** Up to `HASHED_BYTES`. Reading that much at once is quicker than a trip to the thread pool. */
function readStart(path: string, { size }: Stats): Buffer {
  const descriptor = openSync(path, "r");
  try {
    // The files in /proc state no size, and any file may have grown.
    const buffer = Buffer.allocUnsafe(size > 0 ? Math.min(size + GROWTH_BYTES, HASHED_BYTES) : HASHED_BYTES);
    let length = 0;
    for (let got = -1; got !== 0 && length < buffer.length; length += got)
      got = readSync(descriptor, buffer, length, buffer.length - length, null);
    return buffer.subarray(0, length);
  } finally {
    closeSync(descriptor);
  }
}

/** As a JSON string in ASCII, which shows how the names differ and can be sent back as it is. */
function spellOut(path: string): string {
  return JSON.stringify(path).replace(/[^ -~]/g, (char) => `\\u${char.charCodeAt(0).toString(16).padStart(4, "0")}`);
}
