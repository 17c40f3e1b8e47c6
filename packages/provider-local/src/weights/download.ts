import { createHash } from "node:crypto";
import {
  constants,
  createReadStream,
  existsSync,
  readFileSync,
  rmSync,
  statSync,
  utimes,
  writeFileSync,
} from "node:fs";
import { mkdir, open, rename, rm, statfs } from "node:fs/promises";
import { basename, dirname } from "node:path";
import { setTimeout } from "node:timers/promises";
import { connectionError, type Host, ProviderError } from "@pi2/ai";
import type { Hub, HubFile } from "./hub.ts";
import { storedPath } from "./store.ts";

const POLL_MS = 250;

interface Job {
  file: HubFile;
  hub: Hub;
  host: Host;
  signal: AbortSignal;
  path: string;
  /** Where the bytes gather. */
  part: string;
}

/** Puts `file` in the store, going on from any earlier attempt. If another process is fetching it, waits for that. */
export async function download(file: HubFile, hub: Hub, host: Host, signal: AbortSignal): Promise<void> {
  const path = storedPath(host.cacheDir, file);
  // Named for its content, so that the start of one version is never joined to the end of another.
  const part = `${path}.${(file.sha256 ?? file.revision).replace(/\W/g, "").slice(0, 12)}.part`;
  const job = { file, hub, host, signal, path, part };
  try {
    await mkdir(dirname(path), { recursive: true });
    while (!existsSync(path)) {
      const release = tryLock(`${path}.lock`);
      if (release) return await complete(job).finally(release);
      report(job, sizeOf(part));
      await setTimeout(POLL_MS, undefined, { signal });
    }
  } catch (error) {
    if (existsSync(path)) return;
    const { code } = error as NodeJS.ErrnoException;
    throw code === "ENOSPC" || code === "EDQUOT" ? diskFull(job) : error;
  }
}

async function complete(job: Job): Promise<void> {
  const { file, path, part, signal } = job;
  if (existsSync(path)) return;
  const { bavail, bsize, blocks } = await statfs(dirname(path));
  // Some network file systems report no size at all.
  if (blocks > 0 && bavail * bsize < file.size - sizeOf(part)) throw diskFull(job);

  // A connection that breaks is opened again for as long as each one gets further.
  for (let had = sizeOf(part); had < file.size; had = sizeOf(part)) {
    const failure = await fetchRest(job, had).catch((error: unknown) => error);
    signal.throwIfAborted();
    if (failure && !(ProviderError.is(failure) && failure.retryable)) throw failure;
    if (sizeOf(part) > had) continue;
    throw failure ?? new ProviderError("transient", `The hub sent only part of ${file.name}.`);
  }
  if (sizeOf(part) !== file.size || (file.sha256 && file.sha256 !== (await hashOf(job)))) {
    await rm(part);
    throw new ProviderError("other", `${file.name} arrived damaged, and was removed. Run again to download it anew.`);
  }
  await rename(part, path);
}

async function fetchRest(job: Job, from: number): Promise<void> {
  // Bytes are written by position, so even two writers that both took over a stale lock would agree.
  const target = await open(job.part, constants.O_WRONLY | constants.O_CREAT);
  try {
    const response = await job.hub.open(job.file, from, job.signal);
    let at = response.statusCode === 206 ? from : 0;
    report(job, at);
    for await (const chunk of chunksOf(response)) {
      for (const start = at; at < start + chunk.length; ) {
        at += (await target.write(chunk, at - start, undefined, at)).bytesWritten;
      }
      if (at > job.file.size) break;
      report(job, at);
    }
    await target.sync();
  } finally {
    await target.close();
  }
}

/** Tells the network's errors from the disk's. */
async function* chunksOf(response: AsyncIterable<Buffer>): AsyncGenerator<Buffer> {
  try {
    yield* response;
  } catch (error) {
    throw connectionError(error, "the model hub");
  }
}

async function hashOf(job: Job): Promise<string> {
  const hash = createHash("sha256");
  const bytes = createReadStream(job.part, { highWaterMark: 1 << 20, signal: job.signal });
  for await (const chunk of bytes) {
    hash.update(chunk);
    report(job, bytes.bytesRead, "Checking");
  }
  return hash.digest("hex");
}

function report({ host, file }: Job, done: number, verb = "Downloading"): void {
  host.progress(`${verb} ${basename(file.name)}`, done, file.size);
}

function sizeOf(path: string): number {
  return statSync(path, { throwIfNoEntry: false })?.size ?? 0;
}

function diskFull({ file, host, part }: Job): ProviderError {
  return new ProviderError(
    "other",
    `The disk that holds ${host.cacheDir} has no room for ${shownSize(file.size - sizeOf(part))} more of ` +
      `${file.name}. Free some space and run again, or set PI_CACHE_HOME to a folder on another disk.`,
  );
}

/** In decimal units, as Hugging Face and npm show them. */
export function shownSize(bytes: number): string {
  if (bytes >= 1e9) return `${(bytes / 1e9).toFixed(1)} GB`;
  return bytes >= 1e6 ? `${Math.round(bytes / 1e6)} MB` : `${Math.ceil(bytes / 1e3)} kB`;
}

const HEARTBEAT_MS = 2000;
const STALE_MS = 30_000;

/** Takes the lock at `path` and returns what releases it, or returns nothing while someone else holds it. */
function tryLock(path: string): (() => void) | undefined {
  if (isAbandoned(path)) rmSync(path, { force: true });
  try {
    writeFileSync(path, String(process.pid), { flag: "wx" });
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code === "EEXIST") return undefined;
    throw error;
  }
  const heartbeat = setInterval(() => utimes(path, new Date(), new Date(), () => {}), HEARTBEAT_MS).unref();
  return () => {
    clearInterval(heartbeat);
    rmSync(path, { force: true });
  };
}

/** Whether its holder has ended, or has stopped touching it, as when its pid has been reused. */
function isAbandoned(path: string): boolean {
  try {
    if (Date.now() - statSync(path).mtimeMs > STALE_MS) return true;
    const holder = Number(readFileSync(path, "utf8"));
    if (holder > 0) process.kill(holder, 0);
    return false;
  } catch (error) {
    return (error as NodeJS.ErrnoException).code === "ESRCH";
  }
}
