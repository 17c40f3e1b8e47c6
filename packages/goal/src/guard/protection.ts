import { mkdirSync, mkdtempSync, readdirSync, rmSync, writeFileSync } from "node:fs";
import { basename, dirname, join, relative } from "node:path";
import type { Hooks } from "@pi2/agent-core";
import type { Restored } from "../checks/result.ts";
import { GoalError } from "../worker.ts";
import { areSame, clearWay, copy, move, orNothing, realPath, statOf, textOf } from "./disk.ts";
import { pacer } from "./pacer.ts";
import { formatOf } from "./settings/formats.ts";
import { type GuardedFile, type GuardState, originalOf } from "./state.ts";

export const SECRET_NAME = "(a file of a holdout)";

/** Holds the protected files of one tree to their copies. */
export class Protection {
  readonly #root: string;
  readonly #folder: string;
  readonly #state: GuardState;
  readonly #whole: Set<string>;

  constructor(root: string, folder: string, state: GuardState) {
    this.#root = root;
    this.#folder = folder;
    this.#state = state;
    this.#whole = new Set(state.files.filter(({ settings }) => !settings).map(({ path }) => path));
  }

  readonly hooks: Hooks = {
    name: "tamper guard",
    beforeToolCall: ({ effects }) => {
      for (const effect of effects) {
        if (effect.kind !== "write") continue;
        const real = realPath(effect.path);
        if (real.startsWith(`${this.#folder}/`) && !real.startsWith(`${this.#root}/`)) {
          return { block: "That folder holds the goal's own records, and cannot be changed." };
        }
        const path = [real, effect.path]
          .map((each) => relative(this.#root, each))
          .find((each) => this.#whole.has(each));
        if (!path) continue;
        return {
          block: `${path} is protected: the goal is judged by it as it was at the start, and any change is undone. Change the code under test instead. To add tests, put them in a new file.`,
        };
      }
    },
  };

  /** Undoes every change to a protected file, keeping what it replaces. */
  async restore(applies: (file: GuardedFile) => boolean = () => true): Promise<Restored[]> {
    try {
      return await this.#restore(applies);
    } catch (error) {
      // The path is left out, since it may be a holdout's.
      const { code } = error as NodeJS.ErrnoException;
      if (!code) throw error;
      throw new GoalError(
        `A protected file could not be put back (${code}). Check permissions and free space in ${this.#root} and ${this.#folder}, then resume.`,
      );
    }
  }

  async #restore(applies: (file: GuardedFile) => boolean): Promise<Restored[]> {
    const restored: Restored[] = [];
    const pause = pacer();
    const folders = new Map<string, string | undefined>();
    let attic: string | undefined;
    const evict = (path: string, name = path) => {
      attic ??= newAttic(this.#folder);
      move(join(this.#root, path), join(attic, name));
      return join(attic, name);
    };

    for (const [index, file] of this.#state.files.entries()) {
      await pause();
      if (!applies(file) || file.settings?.length === 0) continue;
      const { path, settings, secret } = file;
      const [target, original] = [join(this.#root, path), originalOf(this.#folder, index)];
      if (!folders.has(dirname(path))) {
        folders.set(dirname(path), undefined);
        clearWay(this.#root, path, (obstacle) => folders.set(dirname(path), evict(obstacle)));
      }
      if (areSame(target, original)) continue;
      const stats = statOf(target);
      const text =
        settings && stats?.isFile() ? this.#withSettingsBack(file, textOf(target), textOf(original)) : undefined;
      if (text === textOf(target)) continue;
      const savedAs = stats ? evict(path, secret ? `holdout-${index}` : path) : folders.get(dirname(path));
      if (text === undefined) copy(original, target);
      else writeFileSync(target, text, { flag: "wx", mode: stats?.mode });
      restored.push({ path: secret ? SECRET_NAME : path, ...(savedAs && { savedAs }) });
    }
    this.#dropBytecode();
    return restored;
  }

  /** Nothing, if the file has become too malformed to take apart. */
  #withSettingsBack({ path, settings = [] }: GuardedFile, text: string, original: string): string | undefined {
    return orNothing(() => {
      const format = formatOf(path, this.#state.usage);
      if (!format || !text) return undefined;
      const then = format.read(original);
      const changedIn = (version: string) => {
        const now = format.read(version);
        return settings.filter((key) => now.get(key) !== then.get(key));
      };
      let result = text;
      // Putting a rule back can bring a variable that it uses into view, so look again.
      for (let pass = 0; pass < 3; pass++) {
        const changed = changedIn(result);
        if (changed.length === 0) return result;
        result = format.revert(result, original, changed);
      }
      return undefined;
    });
  }

  /** Python would run the cached bytecode of a changed test in place of the restored one. */
  #dropBytecode(): void {
    const modules = [...this.#whole].filter((path) => path.endsWith(".py"));
    for (const folder of new Set(modules.map((path) => dirname(path)))) {
      const cache = join(this.#root, folder, "__pycache__");
      if (realPath(cache) !== cache) continue;
      for (const name of orNothing(() => readdirSync(cache)) ?? []) {
        const source = join(folder, `${basename(name).split(".", 1)[0]}.py`);
        if (this.#whole.has(source)) orNothing(() => rmSync(join(cache, name)));
      }
    }
  }
}

/** A new folder for versions that are taken out of the tree. */
export function newAttic(folder: string): string {
  mkdirSync(join(folder, "replaced"), { recursive: true });
  return mkdtempSync(join(folder, "replaced", "v"));
}
