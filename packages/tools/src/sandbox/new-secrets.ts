// A mask is made when a sandbox starts, so a secret file that appears later takes a new sandbox.
import { lstatSync } from "node:fs";
import { orNothing } from "@pi2/ai/internal";
import type { ToolboxContext } from "../context.ts";
import { realPath } from "../paths.ts";
import { folderIndexOf } from "../secrets/folder-index.ts";
import { mayBeSecret, secretTest } from "../secrets/secret-files.ts";

/** File times lag behind the clock by a tick. */
const TICK_MS = 10;
/** A search costs a look at each folder. Beyond this many, commands in quick succession share one. */
const FREE_FOLDERS = 100;
const PAUSE_MS_PER_FOLDER = 0.2;

export class NewSecrets {
  readonly #toolbox: ToolboxContext;
  readonly #since = Date.now() - TICK_MS;
  readonly #commands: { from: number; to: number }[] = [];
  #due = 0;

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

  /** Whether somebody else has written a secret file that is not among `masked`. */
  appeared(masked: string[]): boolean {
    if (performance.now() < this.#due) return false;
    const isSecret = secretTest(this.#toolbox);
    const files: string[] = [];
    let folders = 0;
    for (const root of this.#toolbox.workspace) {
      folders += folderIndexOf(this.#toolbox).walk(realPath(root), (path, entry) => {
        if (!entry.isDirectory() && mayBeSecret(entry.name)) files.push(path);
      });
    }
    this.#due = performance.now() + (folders - FREE_FOLDERS) * PAUSE_MS_PER_FOLDER;
    return files.some((path) => {
      const time = orNothing(() => lstatSync(path).ctimeMs) ?? 0;
      const isOthers = time >= this.#since && !this.#commands.some(({ from, to }) => time >= from && time <= to);
      return isOthers && !masked.includes(path) && isSecret(path);
    });
  }
}
