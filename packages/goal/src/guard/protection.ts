import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { dirname, join, relative } from "node:path";
import type { Effect } from "@pi2/agent-core";
import { quote } from "@pi2/agent-core/internal";
import { orNothing } from "@pi2/ai/internal";
import type { Restored } from "../checks/result.ts";
import { areSame, copy, makeRealFolders, move, realPath, statOf, textOf } from "../disk.ts";
import { GoalError } from "../errors.ts";
import { pacer } from "../pacer.ts";
import { isInstalledPath } from "./installed/files.ts";
import type { Guard } from "./options.ts";
import { formatOf } from "./settings/formats.ts";
import { type GuardedFile, type GuardState, originalOf } from "./state.ts";
import { bytecodeOf, type Swap } from "./swap.ts";

export const SECRET_NAME = "(a file of a holdout)";

export const shownPath = ({ path, secret }: Pick<GuardedFile, "path" | "secret">) => (secret ? SECRET_NAME : path);

/** Refuses writes to the locked files of one tree, and puts files back. */
export class Protection {
  readonly #root: string;
  readonly #folder: string;
  readonly #records: string;
  readonly #state: GuardState;
  readonly #locked = new Map<string, GuardedFile>();
  readonly #isReleased: Guard["isReleased"];
  #replaced?: string;

  constructor(root: string, { folder, goalFolder = folder, state, isReleased }: Guard) {
    this.#root = root;
    this.#folder = folder;
    this.#records = realPath(goalFolder);
    this.#state = state;
    this.#isReleased = isReleased;
    this.add(state.files);
  }

  /** Locks those of these files that the model may not change. */
  add(files: readonly GuardedFile[]): void {
    for (const file of files) if (!file.editable && !this.#isReleased(file.path)) this.#locked.set(file.path, file);
  }

  /** Why a tool may not have this effect, if so, and the flag that would let it. */
  refusalOf(effect: Effect): { reason: string; remedy?: string } | undefined {
    if (effect.kind !== "write") return undefined;
    const real = realPath(effect.path);
    if (real.startsWith(`${this.#records}/`))
      return { reason: "That folder holds the goal's own records, and cannot be changed." };
    const paths = [real, effect.path].map((path) => relative(this.#root, path));
    // By its real path, since a package of the workspace is linked into node_modules.
    const [own = ""] = paths;
    if (!own.startsWith("../") && isInstalledPath(own) && !this.#isReleased(own)) {
      const reason = `${own} belongs to an installed package, and the next install would lose the change. Change the project's own code.`;
      return { reason, remedy: `--unprotect ${quote(own)}` };
    }
    const file = paths.map((path) => this.#locked.get(path)).find((each) => each && !each.settings);
    if (!file) return undefined;
    return {
      reason: `${file.path} is locked: the checks use it as it was at the start, and any change is undone.`,
      remedy: `--unprotect ${quote(file.path)}`,
    };
  }

  /** Puts these versions in place for good, keeping what they replace. */
  replace(versions: readonly Swap[]): Restored[] {
    this.#replaced = undefined;
    return versions.map(({ path, from, text = "" }) => {
      const target = join(this.#root, path);
      let savedAs: string | undefined;
      makeRealFolders(this.#root, path, (obstacle) => {
        savedAs = this.#save(obstacle);
      });
      const stats = statOf(target);
      if (stats) savedAs = this.#save(path);
      if (from) copy(from, target);
      else writeFileSync(target, text, { flag: "wx", mode: stats?.isFile() ? stats.mode : undefined });
      this.#dropBytecode(path);
      return { path, ...(savedAs && { savedAs }) };
    });
  }

  /** Undoes every change to a locked file, keeping what it replaces. */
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
    this.#replaced = undefined;

    for (const [index, file] of this.#state.files.entries()) {
      await pause();
      if (!this.#locked.has(file.path) || !applies(file) || file.settings?.length === 0) continue;
      const { path, settings, secret } = file;
      const [target, original] = [join(this.#root, path), originalOf(this.#folder, index)];
      if (!folders.has(dirname(path))) {
        folders.set(dirname(path), undefined);
        makeRealFolders(this.#root, path, (obstacle) => folders.set(dirname(path), this.#save(obstacle)));
      }
      if (areSame(target, original)) continue;
      const stats = statOf(target);
      const text =
        settings && stats?.isFile() ? this.#withSettingsBack(file, textOf(target), textOf(original)) : undefined;
      if (text === textOf(target)) continue;
      const savedAs = stats ? this.#save(path, secret ? `holdout-${index}` : path) : folders.get(dirname(path));
      if (text === undefined) copy(original, target);
      else writeFileSync(target, text, { flag: "wx", mode: stats?.mode });
      this.#dropBytecode(path);
      restored.push({ path: shownPath(file), ...(savedAs && { savedAs }) });
    }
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

  /** Moves a version out of the tree, and returns where it is. */
  #save(path: string, name = path): string {
    mkdirSync(join(this.#folder, "replaced"), { recursive: true });
    this.#replaced ??= mkdtempSync(join(this.#folder, "replaced", "v"));
    move(join(this.#root, path), join(this.#replaced, name));
    return join(this.#replaced, name);
  }

  #dropBytecode(path: string): void {
    for (const cached of bytecodeOf(this.#root, path)) orNothing(() => rmSync(join(this.#root, cached)));
  }
}
