import {
  chmodSync,
  chownSync,
  lstatSync,
  readFileSync,
  realpathSync,
  renameSync,
  rmSync,
  statSync,
  writeFileSync,
} from "node:fs";
import { messageOf, UsageError } from "./usage-error.ts";

/** A file that the user wrote. The text is the same however its lines end, so trust in it survives a checkout. */
export function readText(file: string, maxKb = 256): string {
  try {
    const stats = statSync(file);
    if (!stats.isFile() || stats.size > maxKb * 1024)
      throw new Error(`it must be a file of at most ${maxKb % 1024 ? `${maxKb} KB` : `${maxKb / 1024} MB`}`);
    return new TextDecoder("utf-8", { fatal: true }).decode(readFileSync(file)).replace(/\r\n?/g, "\n");
  } catch (error) {
    throw new UsageError(
      `${file}: ${error instanceof TypeError ? "it is not UTF-8. Save it as UTF-8" : messageOf(error)}.`,
    );
  }
}

/** For work that may fail in the normal course of things, such as reading a file that has gone. */
export function orNothing<Result>(work: () => Result): Result | undefined {
  try {
    return work();
  } catch {
    return undefined;
  }
}

interface WriteOptions {
  /** By default that of the old file, and 0o600 for a new one. */
  mode?: number;
  /** Also survives a power cut, at the cost of waiting for the disk. */
  flush?: boolean;
  /** Writes the target of a link, as for a file among a user's dotfiles. By default the link is replaced. */
  followLink?: boolean;
}

/** Readers, and a kill, find the old text or the new one. The folder must exist. */
export function writeAtomically(path: string, text: string, { mode, flush, followLink }: WriteOptions = {}): void {
  const target = (followLink && orNothing(() => realpathSync(path))) || path;
  const old = lstatSync(target, { throwIfNoEntry: false });
  const draft = `${target}.${process.pid}-${Math.random().toString(36).slice(2)}.part`;
  try {
    writeFileSync(draft, text, { flag: "wx", mode: 0o600, flush });
    // Under sudo, the file would otherwise pass to root. Some file systems have neither owners nor modes.
    if (old?.isFile()) orNothing(() => chownSync(draft, old.uid, old.gid));
    orNothing(() => chmodSync(draft, mode ?? (old?.isFile() ? old.mode : 0o600)));
    renameSync(draft, target);
  } catch (error) {
    orNothing(() => rmSync(draft));
    throw error;
  }
}
