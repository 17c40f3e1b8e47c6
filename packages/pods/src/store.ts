import { randomUUID } from "node:crypto";
import { mkdirSync, readdirSync, readFileSync, renameSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { messageOf, PodError } from "./error.ts";
import type { SshTarget } from "./ssh/target.ts";
import { parseJson } from "./text.ts";

export interface Gpu {
  index: number;
  name: string;
  /** In bytes. */
  memory: number;
}

/** A machine on which vLLM has been installed. */
export interface Pod {
  name: string;
  ssh: SshTarget;
  /** A version, or `nightly`. */
  vllm: string;
  /** As they were when it was added. */
  gpus: Gpu[];
  modelsDir?: string;
  mount?: string;
}

/** A model that was started from here, and has not been stopped. */
export interface PodModel {
  name: string;
  pod: string;
  model: string;
  images: boolean;
  /** Known once it has answered. */
  contextWindow?: number;
}

const VERSION = 1;
const NAME = /^[a-z0-9][a-z0-9._-]{0,39}$/;

/** The name of a pod or a model, in lower case. */
export function checkedName(given: string): string {
  const name = given.trim().toLowerCase();
  if (NAME.test(name)) return name;
  throw new PodError(
    "usage",
    `The name "${given}" must be 1 to 40 letters, digits, dots, dashes or underscores, and start with a letter or a digit.`,
  );
}

/** A folder with a file for each record, so that processes need no lock and a failed write costs no other record. */
export class Records<Item extends { name: string }> {
  readonly #folder: string;
  readonly #isWhole: (item: Partial<Item>) => unknown;

  constructor(folder: string, isWhole: (item: Partial<Item>) => unknown) {
    this.#folder = folder;
    this.#isWhole = isWhole;
  }

  names(): string[] {
    const files = orMissing(() => readdirSync(this.#folder)) ?? [];
    return files.flatMap((file) => /^(.*)\.json$/.exec(file)?.[1]?.match(NAME)?.[0] ?? []).sort();
  }

  all(): Item[] {
    return this.names().flatMap((name) => this.get(name) ?? []);
  }

  get(name: string): Item | undefined {
    const file = this.#file(name);
    const text = orMissing(() => readFileSync(file, "utf8"));
    if (text === undefined) return undefined;
    const { version = 0, ...fields } = parseJson<{ version?: number }>(text) ?? {};
    if (version > VERSION) throw new PodError("failed", `${file} was written by a newer pi2. Update pi2.`);
    const item = { ...fields, name: checkedName(name) } as Item;
    if (!this.#isWhole(item)) throw new PodError("failed", `${file} is damaged. Mend it, or remove it.`);
    return item;
  }

  put(item: Item): void {
    const file = this.#file(item.name);
    const draft = `${file}.${randomUUID()}`;
    try {
      mkdirSync(this.#folder, { recursive: true, mode: 0o700 });
      writeFileSync(draft, `${JSON.stringify({ version: VERSION, ...item }, null, 2)}\n`, { mode: 0o600, flush: true });
      renameSync(draft, file);
    } catch (error) {
      rmSync(draft, { force: true });
      throw new PodError("failed", `Cannot write ${file}: ${messageOf(error)}`);
    }
  }

  remove(name: string): void {
    rmSync(this.#file(name), { force: true });
  }

  #file(name: string): string {
    return join(this.#folder, `${checkedName(name)}.json`);
  }
}

function orMissing<Value>(read: () => Value): Value | undefined {
  try {
    return read();
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code === "ENOENT") return undefined;
    throw new PodError("failed", messageOf(error));
  }
}
