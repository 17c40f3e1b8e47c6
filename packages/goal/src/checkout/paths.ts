import { readdirSync, readFileSync } from "node:fs";
import { dirname, isAbsolute, join, relative } from "node:path";
import { quote } from "@pi2/agent-core/internal";
import { orNothing } from "@pi2/ai/internal";
import { realPath, statOf } from "../disk.ts";

const MAX_TEXT_BYTES = 64 * 1024 * 1024;

export const isWithin = (folder: string, path: string) => `${path}/`.startsWith(folder.replace(/\/?$/, "/"));

export const namesIn = (folder: string) => orNothing(() => readdirSync(folder).sort()) ?? [];

const escapeRegExp = (text: string) => text.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&");

/** `command`, to be started from the root and run in `folder`. */
export const inFolder = (folder: string, command: string) =>
  folder === "." || folder === "" ? command : `cd ${quote(`./${folder}`)} && ${command}`;

/** `path` and the folders above it, innermost first. */
export const upFrom = (path: string): string[] => (dirname(path) === path ? [path] : [path, ...upFrom(dirname(path))]);

/** The text of a regular file to which no link leads, else "". */
export function ownText(path: string): string {
  const stats = statOf(path);
  const isPlain = stats?.isFile() && stats.size <= MAX_TEXT_BYTES && realPath(path) === path;
  return (isPlain && orNothing(() => readFileSync(path, "utf8"))) || "";
}

/** A work tree and its checkout, with the translation of paths from the one to the other. */
export class Roots {
  readonly source: string;
  readonly target: string;
  /** Finds the source's path in a text. The target's is matched too, since it may begin with the source's. */
  readonly #pattern: RegExp;
  readonly #replacements = new Map<string, string>();

  constructor(source: string, target: string) {
    this.source = realPath(source);
    this.target = realPath(target);
    for (const root of [source, this.source, this.target]) {
      this.#replacements.set(root, this.target).set(`file://${encodeURI(root)}`, `file://${encodeURI(this.target)}`);
    }
    const spellings = [...this.#replacements.keys()].sort((a, b) => b.length - a.length).map(escapeRegExp);
    this.#pattern = new RegExp(`(?<=^|[^\\w.~})-]|-[IL])(?:${spellings.join("|")})(?![\\w.+@~-])`, "g");
  }

  /** The checkout's counterpart of an absolute path that is in the source, or leads there through links. */
  counterpart(path: string): string | undefined {
    if (!isAbsolute(path)) return undefined;
    const inside = [path, realPath(path)].find((one) => isWithin(this.source, one) && !isWithin(this.target, one));
    return inside && join(this.target, relative(this.source, inside));
  }

  relocate(text: string): string {
    return text.replace(this.#pattern, (found) => this.#replacements.get(found) ?? found);
  }

  namesSource(text: string): boolean {
    return this.relocate(text) !== text;
  }
}
