import { createHash } from "node:crypto";
import { readFileSync, statSync } from "node:fs";
import { basename } from "node:path";
import { orNothing } from "@pi2/ai/internal";
import { decode } from "../files/encoding.ts";
import { realPath } from "../paths.ts";
import { type Match, maskOf, type Secrets } from "../text/redactor.ts";
import { MIN_LENGTH, StringSet } from "../text/string-set.ts";
import { secretsInConfig } from "./config-files.ts";
import { SecretParts } from "./parts.ts";
import { findShapes, isShapeMask, unfinishedShapeAt } from "./shapes.ts";
import { type FileKind, templatesOf } from "./sources.ts";
import { encodingsOf, spellingsOf, unwrapped } from "./spellings.ts";
import { privateKeysIn, type Secret, secretsInFile } from "./values.ts";

/** Of a larger secret file, such as Terraform's state, only the lines that speak of secrets are read. */
const MAX_PARSED_BYTES = 1024 * 1024;
export const MAX_BYTES: Record<FileKind, number> = {
  secrets: 16 * MAX_PARSED_BYTES,
  settings: MAX_PARSED_BYTES,
  config: MAX_PARSED_BYTES,
  other: 16 * 1024,
};

interface Entry {
  value: string;
  mask: string;
  /** How much of the text, at each end, is not the secret but tells it from an ordinary word. */
  margins?: [number, number];
  /** In base64 or hex, which programs break into lines. */
  isEncoded?: boolean;
}

/** The secrets that have been found, and the masks that stand for them. One that was seen once stays known. */
export class KnownSecrets implements Secrets {
  /** By the text to look for. */
  readonly #entries = new Map<string, Entry>();
  #set?: StringSet;
  readonly #parts = new SecretParts();
  /** By real path. */
  readonly #files = new Map<string, { stamp: string; secrets: Secret[] }>();
  /** By a digest of their text. */
  readonly #configs = new Map<string, Secret[]>();
  /** By value. No two values have the same. */
  readonly #masks = new Map<string, string>();
  readonly #counts = new Map<string, number>();
  readonly #used = new Set<string>();
  /** The secrets that are masked only beside their names, by name. */
  readonly #weak = new Map<string, Set<string>>();
  /** What the model has been shown, or has itself written. */
  readonly #shown = new Set<string>();

  /** Grows with each secret that is found. */
  get count(): number {
    return this.#used.size;
  }

  find(text: string): Match[] {
    const matches = this.#strings()
      .find(text, true)
      .flatMap(({ index, found }) => matchOf(this.#entries.get(found), text, index, index + found.length) ?? []);
    return matches.concat(
      this.#parts.find(text),
      this.#acrossLines(text),
      findShapes(text).filter(({ start, end }) => !this.#shown.has(text.slice(start, end))),
    );
  }

  unfinishedAt(text: string): number {
    return Math.min(this.#strings().unfinishedAt(text), this.#parts.unfinishedAt(text), unfinishedShapeAt(text));
  }

  isMask(text: string): boolean {
    return this.#used.has(text) || isShapeMask(text);
  }

  /** For the output of `echo $PASSWORD`: finds the short secrets whose variables `line` names, wherever they stand. */
  mentionedIn(line: string): ((text: string) => Match[]) | undefined {
    const names = line.includes("printenv")
      ? line.match(/\w+/g)
      : line.match(/(?<=\$\{?|env\.|env(?:iron)?\W{1,3})\w+/g);
    const values = [...new Set(names)].flatMap((name) => [...(this.#weak.get(name) ?? [])]);
    const hidden = values.filter((value) => !this.#shown.has(value)).map((value) => value.replace(/\W/g, "\\$&"));
    if (hidden.length === 0) return undefined;
    const pattern = new RegExp(`(?<!\\w)(?:${hidden.join("|")})(?!\\w)`, "g");
    return (text) =>
      Array.from(text.matchAll(pattern), ({ 0: value, index: start }) => ({
        start,
        end: start + value.length,
        mask: this.#masks.get(value) ?? maskOf("secret"),
      }));
  }

  /** Does nothing if the file is as it was, or is no file. */
  readFile(path: string, kind: FileKind): void {
    const stats = orNothing(() => statSync(path, { throwIfNoEntry: false }));
    // The kernel's files have no size, and to read one may never end.
    if (!stats?.isFile() || stats.size === 0) return;
    if (stats.size > MAX_BYTES[kind]) return;
    const stamp = `${stats.ino} ${stats.size} ${stats.ctimeMs}`;
    const isRead = (name: string) =>
      [`${stamp} ${kind}`, `${stamp} secrets`].includes(this.#files.get(name)?.stamp ?? "");
    // Most paths are real already.
    if (isRead(path)) return;
    const real = realPath(path);
    if (isRead(real)) return;
    const secrets = this.addFile(path, orNothing(() => readFileSync(real)) ?? Buffer.of(), kind);
    this.#files.set(real, { stamp: `${stamp} ${kind}`, secrets });
  }

  /** For what the file at `path` holds, or once held. */
  addFile(path: string, bytes: Buffer, kind: FileKind): Secret[] {
    const [name, text] = [basename(path), textOf(bytes)];
    const templates = () => templatesOf(path).map(readTemplate).join("\n");
    const secrets =
      kind === "other"
        ? privateKeysIn(name, text)
        : kind === "config" || bytes.length > MAX_PARSED_BYTES
          ? this.#inConfig(name, text)
          : secretsInFile(name, text, kind, templates);
    this.add(secrets);
    return secrets;
  }

  add(secrets: readonly Secret[]): void {
    for (const secret of secrets) {
      const { name, value, between, onlyWhole } = secret;
      if (this.#shown.has(value)) continue;
      const mask = this.#maskOf(name, value);
      if (between) {
        this.#weak.set(name, (this.#weak.get(name) ?? new Set<string>()).add(value));
        for (const [lead, trail] of between)
          this.#enter(lead + value + trail, { value, mask, margins: [lead.length, trail.length] });
        continue;
      }
      this.#enter(value, { value, mask });
      // Each has a mask of its own, so that an edit puts back the very text that was there.
      for (const text of spellingsOf(value)) this.#enter(text, { value, mask: this.#maskOf(name, text) });
      for (const { form, text } of onlyWhole ? [] : encodingsOf(value))
        this.#enter(text, { value, mask: this.#maskOf(`${name} in ${form}`, text), isEncoded: true });
      this.#parts.add(secret, () => this.#maskOf(`part of ${name}`, `part of ${value}`));
    }
  }

  hasSecrets(path: string): boolean {
    return Boolean(this.#files.get(realPath(path))?.secrets.length);
  }

  /** The user has let the model read this file, so its secrets are no longer masked. */
  reveal(path: string): void {
    const { secrets = [] } = this.#files.get(realPath(path)) ?? {};
    for (const { value } of secrets) {
      this.#shown.add(value);
      this.#parts.delete(value);
    }
    for (const [text, { value }] of this.#entries) if (this.#shown.has(value)) this.#entries.delete(text);
    this.#set = undefined;
  }

  /** A token that the model has made up, as for a test, is not hidden from it. */
  noteWritten(input: unknown): void {
    if (typeof input === "object") for (const part of Object.values(input ?? {})) this.noteWritten(part);
    if (typeof input !== "string") return;
    for (const { start, end } of findShapes(input)) {
      const value = input.slice(start, end);
      if (!this.#entries.has(value)) this.#shown.add(value);
    }
  }

  /** Git has a second copy of each, which need not be parsed. */
  #inConfig(name: string, text: string): Secret[] {
    const digest = createHash("sha1").update(text).digest("base64");
    const secrets = this.#configs.get(digest) ?? secretsInConfig(name, text);
    this.#configs.set(digest, secrets);
    return secrets;
  }

  #acrossLines(text: string): Match[] {
    if (this.#entries.size === 0) return [];
    return unwrapped(text).flatMap(({ joined, place }) =>
      this.#strings()
        .find(joined, true)
        .flatMap(({ index, found }) => {
          const entry = this.#entries.get(found);
          return entry?.isEncoded
            ? { start: place(index), end: place(index + found.length - 1) + 1, mask: entry.mask }
            : [];
        }),
    );
  }

  #strings(): StringSet {
    this.#set ??= new StringSet(this.#entries.keys());
    return this.#set;
  }

  #enter(text: string, entry: Entry): void {
    if (text.length < MIN_LENGTH || this.#entries.has(text)) return;
    this.#entries.set(text, entry);
    this.#set = undefined;
  }

  #maskOf(given: string, value: string): string {
    const known = this.#masks.get(value);
    if (known) return known;
    const name = given.replace(/[[\]\n]/g, "_");
    const count = (this.#counts.get(name) ?? 0) + 1;
    const mask = maskOf(count > 1 ? `${name} ${count}` : name);
    this.#counts.set(name, count);
    this.#masks.set(value, mask);
    this.#used.add(mask);
    return mask;
  }
}

function matchOf(entry: Entry | undefined, text: string, start: number, end: number): Match | undefined {
  if (!entry) return undefined;
  const { mask, margins } = entry;
  if (!margins) return { start, end, mask };
  // `password: secretOf(user)` is code, though the password is `secret`.
  if (margins[1] === 0 && /[\w(]/.test(text[end] ?? "")) return undefined;
  return { start: start + margins[0], end: end - margins[1], mask, context: [start, Math.min(end + 1, text.length)] };
}

/** A command's output loses its NULs, so UTF-16 without a byte order mark would be as plain there as it is here. */
const textOf = (bytes: Buffer) => decode(bytes).replaceAll("\0", "").replace(/\r\n?/g, "\n");

function readTemplate(path: string): string {
  const stats = orNothing(() => statSync(path, { throwIfNoEntry: false }));
  return (stats?.isFile() && stats.size <= MAX_PARSED_BYTES && orNothing(() => textOf(readFileSync(path)))) || "";
}
