import type { Effect } from "@pi2/agent-core";
import { MIN_LENGTH, StringSet } from "./string-set.ts";

interface RedactingStream {
  push(chunk: string): string;
  end(): string;
}

/** A secret in a text, from `start` to `end`. */
export interface Match {
  start: number;
  end: number;
  mask: string;
  /** The stretch by which it was recognised, if that is wider. A stream is not cut there. */
  context?: [start: number, end: number];
}

/** What is masked besides keys. */
export interface Secrets {
  /** Grows with each one that is found. */
  readonly count: number;
  /** In any order, and they may overlap. */
  find(text: string): Match[];
  /** The first place from which the rest of `text` could grow into a secret. */
  unfinishedAt(text: string): number;
  isMask(text: string): boolean;
}

/** Keeps the secrets up to date for one set of tools. */
export interface SecretSource {
  /** Nothing in `yolo`, or before the first call. */
  current(): (Secrets & { readFile(path: string): void }) | undefined;
  /** Finds the secrets that a call with these effects could show: before it runs, and again for those it has made. */
  findFor(effects: readonly Effect[], when: "before" | "after"): Promise<void>;
}

export const maskOf = (name: string) => `[REDACTED:${name}]`;

/** Replaces known keys, and any other secrets, with `[REDACTED:NAME]`. */
export class Redactor {
  /** Common to a redactor and all that are based on it. `secrets` are those that any of their sources has found. */
  readonly shared: { keys: Map<string, string>; set?: StringSet; secrets?: Secrets };
  readonly source?: SecretSource;
  #secrets = (): Secrets | undefined => this.source?.current();

  constructor(base?: Redactor, source?: SecretSource) {
    this.shared = base?.shared ?? { keys: new Map() };
    this.source = source;
  }

  /** For logs and traces, which are of no one set of tools: it masks the secrets that any of them has found. */
  withSecrets(): Redactor {
    const redactor = new Redactor(this);
    redactor.#secrets = () => this.shared.secrets;
    return redactor;
  }

  /** Ignores a short value: it is a dummy key such as `ollama`, and masking it would mangle ordinary text. */
  add(name: string, value: string): void {
    const key = value.trim();
    if (key.length < MIN_LENGTH || this.shared.keys.has(key)) return;
    this.shared.keys.set(key, maskOf(name));
    this.shared.set = undefined;
  }

  /** Text that was masked while this was lower may hold a secret that is known now. */
  get count(): number {
    return this.shared.keys.size + (this.#secrets()?.count ?? 0);
  }

  /** Whether `redact` may have put this in a text. */
  isMask(text: string): boolean {
    return [...this.shared.keys.values()].includes(text) || (this.#secrets()?.isMask(text) ?? false);
  }

  redact(text: string): string {
    return masked(text, this.#matches(text));
  }

  /** For text that is to be written to `file`: the masks of the secrets which that file holds become those again. */
  restore(text: string, file: string): string {
    if (!text.includes("[REDACTED:")) return text;
    const held = new Map<string, string | undefined>();
    for (const { start, end, mask } of this.#matches(file)) {
      const value = file.slice(start, end);
      const isAmbiguous = held.has(mask) ? held.get(mask) !== value : file.includes(mask);
      held.set(mask, isAmbiguous || this.shared.keys.has(value) ? undefined : value);
    }
    return text.replace(MASKS, (mask) => held.get(mask) ?? mask);
  }

  /** `redact` for text that arrives in pieces. It holds back only an ending that could grow into a secret. */
  stream(): RedactingStream {
    let held = "";
    return {
      push: (chunk) => {
        const text = held + chunk;
        const matches = this.#matches(text);
        let settled = Math.min(
          this.#keys()?.unfinishedAt(text) ?? text.length,
          this.#secrets()?.unfinishedAt(text) ?? text.length,
        );
        const stretches = matches.map(({ start, end, context }) => context ?? ([start, end] as const));
        for (const [start, end] of stretches.sort((a, b) => b[0] - a[0])) {
          if (start < settled && settled < end) settled = start;
        }
        held = text.slice(settled);
        return masked(
          text.slice(0, settled),
          matches.filter(({ end }) => end <= settled),
        );
      },
      end: () => {
        const rest = this.redact(held);
        held = "";
        return rest;
      },
    };
  }

  #keys(): StringSet | undefined {
    const { shared } = this;
    if (shared.keys.size > 0) shared.set ??= new StringSet(shared.keys.keys());
    return shared.set;
  }

  /** From the left. One that lies within another is left out, and one that overlaps another is shortened. */
  #matches(text: string): Match[] {
    const keys = (this.#keys()?.find(text) ?? []).map(
      ({ index, found }): Match => ({
        start: index,
        end: index + found.length,
        mask: this.shared.keys.get(found) ?? "",
      }),
    );
    const all = keys.concat(this.#secrets()?.find(text) ?? []).sort((a, b) => a.start - b.start || b.end - a.end);
    let free = 0;
    return all.filter((match) => {
      if (match.end <= free) return false;
      match.context ??= [match.start, match.end];
      match.start = Math.max(match.start, free);
      free = match.end;
      return true;
    });
  }
}

export const MASKS = /\[REDACTED:(?:[^[\]\n]|\[[^[\]\n]*\]){1,300}\]/g;

function masked(text: string, matches: Match[]): string {
  let [result, from] = ["", 0];
  for (const { start, end, mask } of matches) {
    result += text.slice(from, start) + mask;
    from = end;
  }
  return result + text.slice(from);
}
