// Masks a stretch of a secret by itself, as when `cut`, `tail -c` or a wrapped line has split it.
import type { Match } from "../text/redactor.ts";
import { MIN_SHARED, type Shared, SubstringIndex } from "../text/substring-index.ts";
import { isDummyValue } from "./tokens.ts";
import { type Secret, turnsIn } from "./values.ts";

/** By name, since a random password may also have a stretch between two dollar signs. */
const HASH_ALGORITHM = /\$+(?:\d[a-z]?|g?y|apr1|md5|sha1|argon2(?:id?|d)|[bs]crypt|(?:pbkdf2|bcrypt)(?:-sha\d{1,3})?)/;
const HASH_COSTS = /(?:[$:,]+(?:[a-z]{1,6}=?)?\d{1,7})*\$+/;
/** What all of a kind begin with, perhaps after a label such as `admin:`. */
const PUBLIC_STARTS = [
  // A web token, up to its signature.
  /eyJ.*\./,
  // A password hash, up to its salt: the algorithm and its costs.
  new RegExp(String.raw`(?:${HASH_ALGORITHM.source}|(?:pbkdf2|scrypt)\w{0,8})${HASH_COSTS.source}`),
  // A signed query, up to its signature.
  /sv=\d.*&sig=/,
];
const LABEL = /(?:\{?[A-Za-z_]{1,12}[.=:}])?/;
const WORD_PREFIX = /(?:[A-Za-z]{1,8}\d{0,2}[-_.]){0,3}/;
const PUBLIC_START = new RegExp(
  `^${LABEL.source}(?:${PUBLIC_STARTS.map(({ source }) => source).join("|")})|^${WORD_PREFIX.source}`,
);
/** Encoded JSON and keys, which have much in common with unrelated ones. */
const STRUCTURED = /^(eyJ[^.]*(\.eyJ[^.]*)?$|MI[A-Z]|MC4C|MHcC|b3BlbnNz|LS0tLS1|AAAA)/;
const WORDS = /[A-Z]?[a-z]{3,}|[-_. ]/g;
const TIMES = /\d{4}-\d\d-\d\dT?|\d\d:\d\d(:\d\d)?Z?/g;

interface Entry {
  prefix: string;
  mask: string;
  /** Whether its start counts. */
  hasStart: boolean;
  /** Whether its middle and its end count too. */
  isRandom: boolean;
}

function split(value: string): [prefix: string, body: string] {
  const prefix = PUBLIC_START.exec(value)?.[0] ?? "";
  return [prefix, value.slice(prefix.length)];
}

export class SecretParts {
  /** By what follows the public start. */
  readonly #entries = new Map<string, Entry>();
  #built?: SubstringIndex;

  /** `mask` is called only if the secret has parts. */
  add({ value, onlyWhole, onlyStart }: Secret, mask: () => string): void {
    const [prefix, body] = split(value);
    if (onlyWhole || body.length <= MIN_SHARED || STRUCTURED.test(value) || this.#entries.has(body)) return;
    const hasStart = isTellingStart(body.slice(0, MIN_SHARED));
    const isRandom = !onlyStart && turnsIn(body) >= body.length / 5 && isMoreThanWords(body);
    // Live output that ends in one of its words would be held back for nothing.
    if (!hasStart && !isRandom) return;
    this.#entries.set(body, { prefix, mask: mask(), hasStart, isRandom });
    this.#built = undefined;
  }

  delete(value: string): void {
    if (this.#entries.delete(split(value)[1])) this.#built = undefined;
  }

  find(text: string): Match[] {
    return this.#index.find(text).flatMap((shared) => {
      const { index, length, source, offset } = shared;
      const entry = this.#entries.get(source);
      if (!entry) return [];
      const { prefix, mask, hasStart, isRandom } = entry;
      const isStart = offset === 0 && text.endsWith(prefix, index);
      // The whole has a mask of its own.
      if (isStart && length === source.length) return [];
      const counts = (isStart && hasStart) || (isRandom && isTelling(text, shared));
      return counts ? { start: isStart ? index - prefix.length : index, end: index + length, mask } : [];
    });
  }

  unfinishedAt(text: string): number {
    return this.#index.unfinishedAt(text);
  }

  get #index(): SubstringIndex {
    this.#built ??= new SubstringIndex(this.#entries.keys());
    return this.#built;
  }
}

const isTellingStart = (start: string) =>
  start.replace(WORDS, "").length >= MIN_SHARED / 3 && new Set(start).size >= 6 && !isDummyValue(start);

function isMoreThanWords(text: string): boolean {
  const rest = text.replace(TIMES, "").replace(WORDS, "");
  return rest.length >= MIN_SHARED / 2 && /[A-Za-z]/.test(rest);
}

/** Whether the stretch is unlikely to stand in `text` for another reason. */
function isTelling(text: string, { index, length }: Shared): boolean {
  // A longer token can have the same stretch, as the publishable key of the same account does.
  if (/^\w\w$/.test(text.charAt(index - 1) + text.charAt(index + length))) return false;
  const part = text.slice(index, index + length);
  return isMoreThanWords(part) && !isDummyValue(part);
}
