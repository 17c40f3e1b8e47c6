import {
  closeSync,
  fstatSync,
  mkdirSync,
  openSync,
  readdirSync,
  readFileSync,
  renameSync,
  rmSync,
  statfsSync,
  statSync,
  writeFileSync,
} from "node:fs";
import { basename, dirname, join } from "node:path";
import { Script } from "node:vm";

/** Long enough for a new chunk to have done its work, and too short for V8 to have discarded the start's code. */
const SAVE_AFTER_MS = 2000;
const BUILDS_KEPT = 4;
/** The last of a disk's space is needed for sessions, reports and undo. */
const MIN_FREE_BYTES = 64 * 1024 * 1024;

/**
 * Keeps what V8 has compiled of each chunk for later starts. Node's own cache is written before a module runs, so it
 * lacks the functions, which are most of the work.
 */
export class CodeCache {
  readonly #folder?: string;
  readonly #scripts: { script: Script; path: string; savedBytes: number }[] = [];
  #timer?: NodeJS.Timeout;

  constructor(build: string, { PI_CACHE_HOME, XDG_CACHE_HOME, HOME }: NodeJS.ProcessEnv) {
    const home = PI_CACHE_HOME || (XDG_CACHE_HOME ? `${XDG_CACHE_HOME}/pi2` : `${HOME}/.cache/pi2`);
    // A relative path would make every project a place that code is loaded from.
    if (home.startsWith("/")) this.#folder = `${home}/compiled/${process.version}-${process.arch}-${build}`;
  }

  compile(source: string, filename: string): Script {
    if (!this.#folder) return new Script(source, { filename });
    const path = `${this.#folder}/${basename(filename)}.bin`;
    const cachedData = readOwn(path);
    const script = new Script(source, { filename, cachedData });
    const savedBytes = script.cachedDataRejected ? 0 : (cachedData?.length ?? 0);
    this.#scripts.push({ script, path, savedBytes });
    if (savedBytes === 0 && !this.#timer) {
      this.#timer = setTimeout(this.#save, SAVE_AFTER_MS).unref();
      process.on("exit", this.#save);
    }
    return script;
  }

  /** A chunk that is used for the first time also calls new functions of the others, so all are saved. */
  readonly #save = () => {
    clearTimeout(this.#timer);
    process.off("exit", this.#save);
    this.#timer = undefined;
    const folder = this.#folder ?? "";
    try {
      if (mkdirSync(folder, { recursive: true, mode: 0o700 })) removeOldBuilds(dirname(folder));
      const { bavail, bsize } = statfsSync(folder);
      if (bavail * bsize < MIN_FREE_BYTES) return;
      for (const entry of this.#scripts) {
        const data = entry.script.createCachedData();
        if (data.length <= entry.savedBytes) continue;
        const draft = `${entry.path}.${process.pid}`;
        // V8 checks only the header, so a file that a power cut left with holes would crash every start.
        writeFileSync(draft, data, { mode: 0o600, flush: true });
        renameSync(draft, entry.path);
        entry.savedBytes = data.length;
      }
    } catch {
      // A cache that cannot be written only makes the next start slower.
    }
  };
}

/** Under sudo, the home folder can be that of a user whose code must not run as root. */
function readOwn(path: string): Buffer | undefined {
  let file: number | undefined;
  try {
    file = openSync(path, "r");
    return fstatSync(file).uid === process.geteuid?.() ? readFileSync(file) : undefined;
  } catch {
    return undefined;
  } finally {
    if (file !== undefined) closeSync(file);
  }
}

function removeOldBuilds(parent: string): void {
  const newestFirst = readdirSync(parent)
    .map((name) => ({ path: join(parent, name), changed: statSync(join(parent, name)).mtimeMs }))
    .sort((a, b) => b.changed - a.changed);
  for (const { path } of newestFirst.slice(BUILDS_KEPT)) rmSync(path, { recursive: true, force: true });
}
