import { existsSync } from "node:fs";
import { basename, isAbsolute, resolve } from "node:path";
import { realPath } from "../paths.ts";
import type { CommandCategory, Finding } from "./programs/finding.ts";
import type { Sweep } from "./sweeps.ts";
import { type Arg, UNKNOWN } from "./words.ts";

/** One command of a line. */
export interface Step {
  category: CommandCategory;
  /** Absent for what belongs to the line as a whole, such as a syntax error. */
  text?: string;
  /** The same without the program's folder or git's leading options, for deny rules. */
  plainText?: string;
  /** Whether `text` says all that it does. Not so when a variable or stdin completes it. */
  complete?: boolean;
  hosts?: string[];
  onlyHosts?: boolean;
  /** Whether its arguments say which files it changes, as those of `cp` and `sed -i` do. */
  isFileUtility?: boolean;
}

export interface PathAccess {
  kind: "list" | "read" | "write";
  path: string;
  tree?: boolean;
  /** By a redirection, and so no part of any step. */
  redirected?: boolean;
  /** Set if it goes through the files under the path. */
  sweep?: Sweep["reach"];
  /** The globs that limit the sweep. One that leaves files out begins with `!`. */
  filters?: string[];
}

const STREAMS = /^\/dev\/(null|zero|u?random|tty|std(in|out|err)|fd\/\d+)$/;
/** A longer word cannot be a path. */
const MAX_PATH = 4096;
export const MAX_LOOK_UPS = 50_000;

const spell = (words: Arg[]) => words.flatMap(({ text }) => text || []).join(" ");

/** What a command line would do, as far as its text shows. */
export class LineAnalysis {
  readonly steps: Step[] = [];
  readonly touches: PathAccess[] = [];
  /** Each git command, from its subcommand on, with the folders that it may run in. */
  readonly gitCalls: { words: Arg[]; folders: string[] }[] = [];
  /** Each folder that a command may run in. */
  readonly folders = new Set<string>();
  /** Whether it reads a file whose name cannot be told, as `xargs cat` does. */
  readsUnnamed = false;
  #spent = 0;
  readonly #seen = new Map<string, Set<string>>();

  /**
   * Counts against a budget, since wildcards, variables and folders multiply the paths that a short line stands for.
   */
  readonly afford = (lookUps: number): boolean => {
    if (this.#spent > MAX_LOOK_UPS) return false;
    this.#spent += lookUps;
    if (this.#spent > MAX_LOOK_UPS) this.note("vast");
    return this.#spent <= MAX_LOOK_UPS;
  };

  note(category: CommandCategory, text?: string, complete = false): void {
    this.steps.push({ category, text, complete });
  }

  addCommand(words: Arg[], finding: Finding, folders: string[], fed: boolean): void {
    const [program, ...args] = words;
    const { hosts, onlyHosts, reads = args, lists = [], writes = [], removes = [], plainly = args } = finding;
    for (const folder of folders) if (!folder.includes(UNKNOWN)) this.folders.add(folder);
    this.touch("list", lists, folders);
    this.touch("read", reads, folders);
    const placed = [this.touch("write", writes, folders), this.touch("write", removes, folders, { tree: true })];
    if (basename(program?.value ?? "") === "git") this.gitCalls.push({ words: plainly, folders });
    this.steps.push({
      category: finding.category === "git" && placed.includes(false) ? "run" : finding.category,
      text: spell(words),
      plainText: `${basename(program?.value ?? "")} ${spell(plainly)}`,
      complete: !fed && words.every(({ value, text }) => value !== undefined || /^[^$`{]+$/.test(text)),
      hosts,
      onlyHosts,
      isFileUtility: writes.length + removes.length > 0,
    });
  }

  /** For the end of the line: names that one command lists may be what another reads. */
  settle(): this {
    for (const touch of this.touches) if (this.readsUnnamed && touch.sweep === "names") touch.sweep = "all";
    return this;
  }

  /** False if some path cannot be told. */
  touch(kind: PathAccess["kind"], args: Arg[], folders: string[], more: Partial<PathAccess> = {}): boolean {
    const guesses = args.flatMap((arg) => arg.guesses).filter((guess) => guess.length < MAX_PATH);
    // A loop's body often names each of its files several times, which costs one look.
    const circumstances = JSON.stringify([kind, folders, more]);
    const seen = this.#seen.get(circumstances) ?? new Set<string>();
    this.#seen.set(circumstances, seen);
    const fresh = [...new Set(guesses)].filter((guess) => !seen.has(guess));
    if (!this.afford(fresh.length * folders.length)) return false;
    for (const guess of fresh) seen.add(guess);
    const paths = fresh.flatMap((guess) => locate(guess, folders)).filter((path) => !STREAMS.test(path));
    for (const path of paths) {
      // Any word could be a file's name, so only those count that are. `/etc/$x` says enough about a write.
      if (kind !== "write" ? existsSync(path) : !path.startsWith(`/${UNKNOWN}`)) {
        this.touches.push({ kind, path: path.replaceAll(UNKNOWN, "…"), ...more });
      }
    }
    if (kind === "read") {
      this.readsUnnamed ||= guesses.some((guess) => guess.includes(UNKNOWN));
      // As in `--env-file=.env`, `-d @.env` and `HEAD:.env`.
      const inner = fresh.flatMap((guess) => /^(?!--exclude)[^\s=:@]*[=:@]+(?!\/\/)([^\s]+)$/.exec(guess)?.[1] ?? []);
      for (const path of inner.flatMap((guess) => locate(guess, folders))) {
        if (!STREAMS.test(path) && existsSync(path)) this.touches.push({ kind, path });
      }
    }
    const isFromUnknown = folders.some((folder) => folder.includes(UNKNOWN));
    return !guesses.some((guess) => guess.includes(UNKNOWN) || (isFromUnknown && !isAbsolute(guess)));
  }
}

/** Where a word leads from each folder. A path that begins with an unknown part is `/` and `UNKNOWN`. */
export function locate(guess: string, folders: string[]): string[] {
  if (guess.startsWith(UNKNOWN)) return [`/${UNKNOWN}`];
  return (isAbsolute(guess) ? [guess] : folders.map((folder) => `${folder}/${guess}`)).map((path) => {
    if (path.startsWith(`/${UNKNOWN}`)) return `/${UNKNOWN}`;
    // `link/..` is the folder above the link's target, which `resolve` would not see.
    return /\/\.\.(\/|$)/.test(path) ? realPath(path) : resolve(path);
  });
}
