// A mask is made when a sandbox starts, so a secret file that appears later takes a new sandbox.
import { lstatSync } from "node:fs";
import { basename, dirname } from "node:path";
import { orNothing } from "@pi2/ai/internal";
import type { ToolboxContext } from "../context.ts";
import { askGit } from "../host-programs.ts";
import { realPath } from "../paths.ts";
import { folderIndexOf } from "../secrets/folder-index.ts";
import { KnownSecrets } from "../secrets/known-secrets.ts";
import { mayBeSecret, secretTest } from "../secrets/secret-files.ts";

/** File times lag behind the clock by a tick. */
const TICK_MS = 10;
/** A search costs a look at each folder. Beyond this many, commands in quick succession share one. */
const FREE_FOLDERS = 100;
const PAUSE_MS_PER_FOLDER = 0.2;
/** A server that makes a key for itself does so while it starts. */
const JOB_START_MS = 10_000;
/** These are binary, so their secrets cannot be listed. */
const KEY_STORE = /\.(p12|pfx|jks|keystore|kdbx)$/i;

export class NewSecrets {
  readonly #toolbox: ToolboxContext;
  readonly #since = Date.now() - TICK_MS;
  readonly #commands: { from: number; to: number }[] = [];
  readonly #jobStarts: number[] = [];
  #due = 0;
  #appeared: string[] = [];

  /** Make it before the workspace is searched for masks. */
  constructor(toolbox: ToolboxContext) {
    this.#toolbox = toolbox;
  }

  /** What a command makes until the returned function is called is its own, such as a key for a test, and stays usable. */
  beginCommand(): () => void {
    const span = { from: Date.now() - TICK_MS, to: Number.POSITIVE_INFINITY };
    this.#commands.push(span);
    return () => {
      span.to = Date.now() + 1;
    };
  }

  /** Also for input to a job, which in a shell or a REPL starts a command. */
  beginJob(at = Date.now()): void {
    this.#jobStarts.push(at - TICK_MS);
  }

  /** The secret files that somebody else has written, and that are not among `masked`. */
  appeared(masked: string[]): string[] {
    if (performance.now() >= this.#due) this.#appeared = this.#search(masked);
    return this.#appeared;
  }

  /** Whether masking `path` is worth the end of every job. A certificate or a copy of a template is not. */
  isUrgent(path: string): boolean {
    const name = basename(path);
    const written = orNothing(() => lstatSync(path).mtimeMs) ?? 0;
    const isJobs = !/^\.env/i.test(name) && this.#jobStarts.some((at) => written >= at && written <= at + JOB_START_MS);
    if (isJobs || this.#toolbox.allowed.admits("read", path)) return false;
    const known = new KnownSecrets();
    known.readFile(path, /\.pem$/i.test(name) ? "other" : "secrets");
    const holdsSecret = KEY_STORE.test(name) || known.hasSecrets(path);
    return holdsSecret && !this.#isInGit(path);
  }

  /** Tracked, or a copy of what is, as a build makes of a key for tests. Any command can read that from git. */
  #isInGit(path: string): boolean {
    const git = (...args: string[]) => String(askGit(this.#toolbox, dirname(path), args)).trim();
    if (git("ls-files", "--", basename(path))) return true;
    const object = git("hash-object", "--no-filters", "--", basename(path));
    return object !== "" && git("cat-file", "-t", object) === "blob";
  }

  #search(masked: string[]): string[] {
    const isSecret = secretTest(this.#toolbox);
    const files: string[] = [];
    let folders = 0;
    for (const root of this.#toolbox.workspace) {
      folders += folderIndexOf(this.#toolbox).walk(realPath(root), (path, entry) => {
        if (!entry.isDirectory() && mayBeSecret(entry.name)) files.push(path);
      });
    }
    this.#due = performance.now() + (folders - FREE_FOLDERS) * PAUSE_MS_PER_FOLDER;
    return files.filter((path) => {
      const time = orNothing(() => lstatSync(path).ctimeMs) ?? 0;
      const isOthers = time >= this.#since && !this.#commands.some(({ from, to }) => time >= from && time <= to);
      return isOthers && !masked.includes(path) && isSecret(path);
    });
  }
}
