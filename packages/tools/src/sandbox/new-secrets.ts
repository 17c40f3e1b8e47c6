// A mask is made when a sandbox starts, so a secret file that appears later takes a new sandbox. A command's own file,
// such as a key for a test, stays usable. That the command was running proves little, since the user works meanwhile.
import { createHash } from "node:crypto";
import { lstatSync, statSync } from "node:fs";
import { basename } from "node:path";
import { orNothing } from "@pi2/ai/internal";
import type { ToolboxContext } from "../context.ts";
import { realPath } from "../paths.ts";
import { folderIndexOf } from "../secrets/folder-index.ts";
import { mayBeSecret, secretTest } from "../secrets/secret-files.ts";
import { contentOf, isHarmless } from "./harmless-files.ts";
import { namedOutputs } from "./named-outputs.ts";

/** File times lag behind the clock by a tick. */
const TICK_MS = 10;
/** A search costs a look at each folder. Beyond this many, commands in quick succession share one. */
const FREE_FOLDERS = 100;
const PAUSE_MS_PER_FOLDER = 0.2;
/** A job writes the files that it names while it starts. A later change is the user's. */
const JOB_START_MS = 10_000;

interface Span {
  from: number;
  to: number;
}

/** What is written under these names in this span is a command's own. */
interface Claim extends Span {
  names: string[];
}

const fromNow = (ms = Number.POSITIVE_INFINITY): Span => ({ from: Date.now() - TICK_MS, to: Date.now() + ms });
const holds = ({ from, to }: Span, time: number) => time >= from && time <= to;
const changeTime = (path: string) => orNothing(() => lstatSync(path).ctimeMs) ?? 0;
const inodeOf = (path: string) => orNothing(() => lstatSync(path).ino);

export class NewSecrets {
  readonly #toolbox: ToolboxContext;
  readonly #since = Date.now() - TICK_MS;
  /** A file keeps its times when its folder is moved in. */
  readonly #inodesAtStart: Set<number | undefined>;
  readonly #claims: Claim[] = [];
  /** When anything ran. */
  readonly #busy: Span[] = [];
  /** Digests of the files that were left usable, so that they may be touched, moved and copied. */
  readonly #usable = new Set<string>();
  #due = 0;
  #appeared: string[] = [];

  /** Make it before the workspace is searched for masks. */
  constructor(toolbox: ToolboxContext) {
    this.#toolbox = toolbox;
    this.#inodesAtStart = new Set(candidates(toolbox).files.map(inodeOf));
  }

  /** Call the returned function when the command has ended. */
  beginCommand(command: string, cwd: string): () => void {
    const claim = this.#claim(fromNow(), command, cwd);
    return () => {
      claim.to = Date.now() + 1;
    };
  }

  /** Also for input to a job, which in a shell starts a command. */
  beginJob(command: string, cwd: string): void {
    this.#claim(fromNow(JOB_START_MS), command, cwd);
  }

  /** Nothing runs any more. */
  endAll(): void {
    const span = this.#busy.at(-1);
    if (span) span.to = Math.min(span.to, Date.now() + 1);
  }

  /** The secret files that somebody else may have written, and that are not among `masked`. */
  appeared(masked: string[]): string[] {
    if (performance.now() >= this.#due) this.#appeared = this.#search(masked);
    return this.#appeared;
  }

  /** Of those that were last found, the ones that a command may have written after all. */
  get doubtful(): string[] {
    return this.#appeared.filter((path) => this.#wasBusy(changeTime(path)));
  }

  /** Whether masking `path` is worth the end of every job. */
  isUrgent(path: string): boolean {
    if (this.#toolbox.allowed.admits("read", path)) return false;
    const content = contentOf(path);
    if (!content) return orNothing(() => statSync(path).isFile()) === true;
    return !isHarmless(this.#toolbox, path, content, this.#since);
  }

  #claim(span: Span, command: string, cwd: string): Claim {
    if (this.#busy.at(-1)?.to !== Number.POSITIVE_INFINITY) this.#busy.push(fromNow());
    const claim = { ...span, names: namedOutputs(command, cwd) };
    this.#claims.push(claim);
    return claim;
  }

  #wasBusy(time: number): boolean {
    return this.#busy.some((span) => holds(span, time));
  }

  #staysUsable(path: string): boolean {
    // The time is read last, so that a save in between cannot pass for the earlier write.
    const content = contentOf(path);
    const time = changeTime(path);
    if (!this.#wasBusy(time)) return false;
    const isClaimed = this.#claims.some((claim) => holds(claim, time) && claim.names.includes(basename(path)));
    if (!content) return isClaimed;
    const digest = createHash("sha256").update(content).digest("base64");
    if (isClaimed || this.#usable.has(digest) || isHarmless(this.#toolbox, path, content, this.#since))
      this.#usable.add(digest);
    return this.#usable.has(digest);
  }

  #search(masked: string[]): string[] {
    const isSecret = secretTest(this.#toolbox);
    const { files, folders } = candidates(this.#toolbox);
    this.#due = performance.now() + (folders - FREE_FOLDERS) * PAUSE_MS_PER_FOLDER;
    const isNew = (path: string) => changeTime(path) >= this.#since || !this.#inodesAtStart.has(inodeOf(path));
    return files.filter((path) => !masked.includes(path) && isNew(path) && isSecret(path) && !this.#staysUsable(path));
  }
}

/** The workspace's files that may be secret by their names, and how many folders were searched. */
function candidates(toolbox: ToolboxContext): { files: string[]; folders: number } {
  const files: string[] = [];
  let folders = 0;
  for (const root of toolbox.workspace) {
    folders += folderIndexOf(toolbox).walk(realPath(root), (path, entry) => {
      if (!entry.isDirectory() && mayBeSecret(entry.name)) files.push(path);
    });
  }
  return { files, folders };
}
