import { readFileSync, statSync } from "node:fs";
import { basename } from "node:path";
import { decode } from "../files/encoding.ts";
import { orNothing, realPath } from "../paths.ts";
import { type Masks, maskOf } from "../text/redactor.ts";
import { MIN_LENGTH } from "../text/string-set.ts";
import type { Workbench } from "../workbench.ts";
import { filesInHome, filesInWorkspace } from "./sources.ts";
import { type Secret, secretsInFile, secretsInVariable } from "./values.ts";

/** A larger file is data, and no settings. */
const MAX_FILE_BYTES = 1024 * 1024;
/** The whole workspace is searched again once this many times the last search's duration has passed. */
const SEARCH_PAUSE = 100;

/** The secrets of the environment, the workspace and the home folder. One that was seen once stays known. */
export class KnownSecrets {
  /** A change makes a new map. */
  masks: Masks = new Map();
  readonly #bench: Workbench;
  /** By real path. */
  readonly #files = new Map<string, { stamp: string; secrets: Secret[] }>();
  readonly #paths = new Set<string>();
  /** Each value's mask, which no other value has. */
  readonly #names = new Map<string, string>();
  readonly #counts = new Map<string, number>();
  readonly #shown = new Set<string>();
  #nextSearch = 0;

  constructor(bench: Workbench) {
    this.#bench = bench;
    const variables = Object.entries({ ...bench.env, ...bench.envOverrides });
    this.#add(variables.flatMap(([name, value = ""]) => secretsInVariable(name, value)));
  }

  /** Reads the files that are new or have changed. */
  refresh(): void {
    const { workspace, cwd, home } = this.#bench;
    const began = performance.now();
    if (began >= this.#nextSearch) {
      for (const path of [...filesInWorkspace(workspace, true), ...filesInHome(home)]) this.#paths.add(path);
      this.#nextSearch = began + (performance.now() - began) * SEARCH_PAUSE;
    }
    for (const path of filesInWorkspace([...new Set([...workspace, cwd])], false)) this.#paths.add(path);
    this.#add([...this.#paths].flatMap((path) => this.#readIfChanged(path)));
  }

  /** The user has let the model read this file, so its secrets are no longer masked. */
  reveal(path: string): void {
    const { secrets = [] } = this.#files.get(realPath(path)) ?? {};
    for (const { value } of secrets) this.#shown.add(value);
    const texts = new Set(secrets.map(textOf));
    if (texts.size > 0) this.masks = new Map([...this.masks].filter(([text]) => !texts.has(text)));
  }

  #readIfChanged(path: string): Secret[] {
    const stats = orNothing(() => statSync(path, { throwIfNoEntry: false }));
    if (!stats?.isFile() || stats.size > MAX_FILE_BYTES) return [];
    const [real, stamp] = [realPath(path), `${stats.ino} ${stats.size} ${stats.ctimeMs}`];
    if (this.#files.get(real)?.stamp === stamp) return [];
    const text = orNothing(() => decode(readFileSync(real))) ?? "";
    const secrets = text.includes("\0") ? [] : secretsInFile(basename(path), text.replaceAll("\r", ""));
    this.#files.set(real, { stamp, secrets });
    return secrets;
  }

  #add(secrets: readonly Secret[]): void {
    const fresh = secrets.filter(
      (secret) =>
        !this.#shown.has(secret.value) && textOf(secret).length >= MIN_LENGTH && !this.masks.has(textOf(secret)),
    );
    if (fresh.length > 0) this.masks = new Map([...this.masks, ...fresh.map((secret) => this.#entryOf(secret))]);
  }

  #entryOf(secret: Secret): [string, string] {
    const { name, value, between: [before, after] = ["", ""] } = secret;
    let mask = this.#names.get(value);
    if (!mask) {
      const count = (this.#counts.get(name) ?? 0) + 1;
      mask = maskOf(count > 1 ? `${name} ${count}` : name);
      this.#counts.set(name, count);
      this.#names.set(value, mask);
    }
    return [textOf(secret), before + mask + after];
  }
}

const textOf = ({ value, between: [before, after] = ["", ""] }: Secret) => before + value + after;
