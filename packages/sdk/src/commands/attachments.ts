import { isUtf8 } from "node:buffer";
import { createHash } from "node:crypto";
import { existsSync } from "node:fs";
import { mkdir, readdir, rm, stat, writeFile } from "node:fs/promises";
import { basename, join, resolve } from "node:path";
import { messageOf } from "@pi2/agent-core/internal";
import type { ContentPart } from "@pi2/ai";
import { oneLine, UsageError } from "@pi2/ai/text";
import type { Runtime } from "../runtime/runtime.ts";

const KEPT_MS = 7 * 24 * 60 * 60 * 1000;
const MAX_NAME_CHARS = 60;

/** A file, or its lines if `reference` is such as `a.ts:5-9`, as the model would get it by reading it. */
export function attach(runtime: Runtime, reference: string): Promise<ContentPart[]> {
  const { cwd, home } = runtime.setup.places;
  const [, path, from, to = from] = /^(.+?)(?::|#L)(\d{1,9})(?:-L?(\d{1,9}))?$/s.exec(reference) ?? [];
  if (!path || existsSync(resolve(cwd, reference.replace(/^~(?=\/)/, home))))
    return read(runtime, reference, { path: reference });
  const [offset, last] = [Number(from), Number(to)];
  if (offset < 1 || last < offset)
    throw new UsageError(`${reference} cannot be attached: give a first line from 1, then a last, as in ${path}:5-9.`);
  return read(runtime, reference, { path, offset, limit: last - offset + 1 });
}

/** It is kept in the cache for a week, so that the model can read on where the attachment stops. */
export async function attachData(runtime: Runtime, { name, data }: { name: string; data: string }) {
  const shown = oneLine(name, MAX_NAME_CHARS);
  if (/[^\w+/=\s-]/.test(data)) throw new UsageError(`${shown} cannot be attached: its data is not Base64.`);
  const given = Buffer.from(data, "base64");
  const bytes = isUtf8(given) ? runtime.setup.redactor.redact(given.toString()) : given;
  const uploads = join(runtime.setup.places.cache, "uploads");
  const folder = join(uploads, createHash("sha256").update(bytes).digest("hex").slice(0, 13));
  const fileName = basename(name).replace(/[^\p{L}\p{N}.-]+/gu, "_");
  const path = join(folder, /[^.]/.test(fileName) ? fileName.slice(-MAX_NAME_CHARS).toWellFormed() : "file");
  try {
    await prune(uploads).catch(() => {});
    await mkdir(folder, { recursive: true, mode: 0o700 });
    await writeFile(path, bytes, { mode: 0o600 });
  } catch (error) {
    throw new UsageError(`${shown} cannot be attached, since it could not be saved: ${messageOf(error)}`);
  }
  return read(runtime, shown, { path }, true);
}

async function prune(uploads: string): Promise<void> {
  for (const name of await readdir(uploads)) {
    const folder = join(uploads, name);
    if ((await stat(folder)).mtimeMs < Date.now() - KEPT_MS) await rm(folder, { recursive: true, force: true });
  }
}

/** Bounded, redacted, and only if the policy lets it. Of an `upload` that the model could not read, a note is of no use. */
async function read(
  runtime: Runtime,
  name: string,
  input: { path: string; offset?: number; limit?: number },
  upload = false,
): Promise<ContentPart[]> {
  const { toolbox, router } = runtime;
  const { agent } = runtime.conversation;
  const { signal } = runtime.lock;
  const autoRoutes = Object.values(router.plan.auto ?? {}).map((route) => router.open(route));
  const reader = toolbox.tools.find(({ name }) => name === "read_file");
  try {
    if (!reader) throw new Error("there is no tool to read it with.");
    const call = { id: "attachment", name: reader.name, input, effects: (await reader.effects?.(input)) ?? [] };
    const verdict = await toolbox.policy.check(call, signal);
    if (!verdict.allowed) throw new Error(verdict.reason);
    const output = await reader.execute(input, {
      callId: call.id,
      grant: verdict.grant,
      signal,
      // Auto mode has yet to pick the model, and picks one that can see.
      model: { ...agent.state.model, images: [agent.setup, ...autoRoutes].some(({ model }) => model.info.images) },
      progress() {},
      callTool: () => Promise.reject(new Error("An attachment calls no tools.")),
    });
    const notShown = upload && typeof output !== "string" && output.details?.notShown;
    // Any further sentence is advice for the model.
    if (notShown) throw new Error(`${String(notShown).split(". ")[0]}. Remove it, or attach it in another form.`);
    const content = typeof output === "string" ? output : output.content;
    const parts: ContentPart[] = typeof content === "string" ? [{ type: "text", text: content }] : content;
    return parts.map((part) =>
      part.type === "text"
        ? { ...part, text: `<attached path=${JSON.stringify(input.path)}>\n${part.text}\n</attached>` }
        : part,
    );
  } catch (error) {
    throw new UsageError(`${name} cannot be attached: ${messageOf(error)}`);
  }
}
