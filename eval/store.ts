// The folder of results. Each record is written whole or not at all, so a run can be killed at any time.
import { appendFileSync, existsSync, mkdirSync, readdirSync, readFileSync, renameSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { acquireLock } from "../packages/ai/src/internal.ts";
import { messageOf, shortList, UsageError } from "../packages/ai/src/text/index.ts";
import type { Task } from "./sources/task.ts";

/** It also marks a folder as ours to write in, so no other program may have a file of this name. */
const SETTINGS = "pi2-eval.json";
/** Long enough for the lock of a run that was killed to go stale. */
const LOCK = { staleMs: 5000, waitMs: 7000 };

export function readJson<Shape>(file: string): Shape | undefined {
  try {
    return existsSync(file) ? JSON.parse(readFileSync(file, "utf8")) : undefined;
  } catch (error) {
    throw new UsageError(`Cannot read ${file} (${messageOf(error)}). Remove it, or choose another --out.`);
  }
}

export function writeJson(file: string, value: unknown): void {
  writeFileSync(`${file}.new`, `${JSON.stringify(value, null, 2)}\n`);
  renameSync(`${file}.new`, file);
}

export class Store {
  readonly folder: string;
  readonly close: () => Promise<void>;
  /** In USD, over all runs in this folder, also on trials that were not scored. */
  spent: number;

  private constructor(folder: string, close: () => Promise<void>) {
    this.folder = folder;
    this.close = close;
    const file = join(folder, "spent.txt");
    const lines = existsSync(file) ? readFileSync(file, "utf8").split("\n") : [];
    this.spent = lines.reduce((total, line) => total + (Number(line) || 0), 0);
  }

  static async open(folder: string): Promise<Store> {
    const settings = join(folder, SETTINGS);
    try {
      mkdirSync(folder, { recursive: true });
    } catch (error) {
      throw new UsageError(`Cannot make the folder ${folder} (${messageOf(error)}). Choose another --out.`);
    }
    if (!existsSync(settings) && readdirSync(folder).some((name) => !name.startsWith(SETTINGS))) {
      throw new UsageError(`${folder} holds other files than results. Give --out a new folder.`);
    }
    const release = await acquireLock(settings, LOCK).catch(() => {
      throw new UsageError(`Another eval is running in ${folder}. Wait for it, or choose another --out.`);
    });
    if (!existsSync(settings)) writeJson(settings, {});
    // It may lie in a repository.
    writeFileSync(join(folder, ".gitignore"), "*\n");
    return new Store(folder, release);
  }

  /** Throws if results that were got with other settings would be mixed in. A new task or variant is no change. */
  adopt(settings: Record<string, string>): void {
    const file = join(this.folder, SETTINGS);
    // Until a trial has been kept, a mistake can be mended in the same folder.
    const earlier = existsSync(join(this.folder, "in-use")) ? (readJson<Record<string, string>>(file) ?? {}) : {};
    const changed = Object.keys(settings).filter((name) => name in earlier && earlier[name] !== settings[name]);
    if (changed.length > 0) {
      throw new UsageError(
        `The results in ${this.folder} were got with another ${shortList(changed)}. ` +
          `Go back to what ${file} has, or choose another --out.`,
      );
    }
    writeJson(file, { ...earlier, ...settings });
  }

  spend(cost: number): void {
    this.spent += cost;
    appendFileSync(join(this.folder, "spent.txt"), `\n${cost}`);
  }

  taskFolder = ({ name, digest }: Task) => join(this.folder, "tasks", `${name}@${digest.slice(0, 8)}`);
  homeFolder = ({ home }: Task) => join(this.folder, "homes", home);
  trialFolder = ({ name }: Task, variant: string, repeat: number) =>
    join(this.folder, "trials", name, `${variant}.${repeat}`);

  /** From now on the settings are fixed. */
  markInUse(): void {
    writeFileSync(join(this.folder, "in-use"), "");
  }
}
