// Formats that are parsed into a tree, in which a setting is a path.
import { isDeepStrictEqual } from "node:util";
import { orNothing } from "@pi2/ai/internal";
import * as toml from "smol-toml";
import { withLineEndingsOf } from "../line-endings.ts";
import type { Format } from "./formats.ts";
import { withValueOf } from "./json-text.ts";

type Tree = Record<string, unknown>;
type Paths = (tree: Tree) => string[][];

const isTree = (value: unknown): value is Tree => typeof value === "object" && value !== null;
const withoutBom = (text: string) => text.replace(/^\uFEFF/, "");

/** An array of tables, like Cargo's `[[test]]`, is indexed by their names. */
function slotOf(parent: Tree, key: string): string {
  if (!Array.isArray(parent)) return key;
  const at = parent.findIndex((item) => item?.name === key);
  return String(at < 0 ? parent.length : at);
}

const valueAt = (tree: unknown, path: readonly string[]) =>
  path.reduce((node, key) => (isTree(node) ? node[slotOf(node, key)] : undefined), tree);

function copyValue(to: Tree, from: unknown, [key = "", ...rest]: readonly string[]): void {
  const slot = slotOf(to, key);
  const value = valueAt(from, [key]);
  if (rest.length > 0) {
    if (!isTree(to[slot])) to[slot] = Array.isArray(value) ? [] : {};
    copyValue(to[slot] as Tree, value, rest);
    if (value === undefined && Object.keys(to[slot] as Tree).length === 0) delete to[slot];
  } else if (value !== undefined) to[slot] = value;
  else if (Array.isArray(to)) to.splice(Number(slot), 1);
  else delete to[slot];
}

/** A formatter may sort keys, which changes nothing. */
const canonical = (value: unknown) =>
  JSON.stringify(value, (_, each) =>
    isTree(each) && !Array.isArray(each) ? Object.entries(each).sort(([a], [b]) => (a < b ? -1 : 1)) : each,
  );

function treeFormat(
  parse: (text: string) => Tree,
  paths: Paths,
  /** Ways to write the tree, those that keep most of the file's layout first. */
  drafts: (tree: Tree, text: string, original: string, paths: string[][]) => string[],
): Format {
  return {
    read(text) {
      const tree = parse(text);
      const present = paths(tree).filter((path) => valueAt(tree, path) !== undefined);
      return new Map(present.map((path) => [JSON.stringify(path), canonical(valueAt(tree, path))]));
    },
    revert(text, original, keys) {
      const [tree, source] = [parse(text), parse(original)];
      const changed = keys.map((key): string[] => JSON.parse(key));
      for (const path of changed) copyValue(tree, source, path);
      const fits = (draft: string) =>
        isDeepStrictEqual(
          orNothing(() => canonical(parse(draft))),
          canonical(tree),
        );
      const bom = text.startsWith("\uFEFF") ? "\uFEFF" : "";
      const written = drafts(tree, withoutBom(text), withLineEndingsOf(text, withoutBom(original)), changed);
      return [original, ...written.map((draft) => bom + withLineEndingsOf(text, draft))].find(fits) ?? original;
    },
  };
}

export const jsonFormat = (paths: Paths) =>
  treeFormat(
    (text) => JSON.parse(withoutBom(text)),
    paths,
    (tree, text, original, changed) => [
      changed.reduce((draft, path) => withValueOf(draft, original, path), text),
      `${JSON.stringify(tree, null, /^[ \t]+/m.exec(text)?.[0])}\n`,
    ],
  );

export const tomlFormat = (paths: Paths) =>
  treeFormat(
    (text) => toml.parse(withoutBom(text)),
    paths,
    (tree, text, original, changed) => {
      const tablesOf = (source: string) => source.split(/^(?=\[)/m);
      const settingOf = (table: string) =>
        changed.find((path) => `${/^\[+([^\]]*)/.exec(table)?.[1]}.`.startsWith(`${path.join(".")}.`));
      const pending = new Set(changed);
      // The tables of a setting go where its first one stands, or else at the end.
      const take = (path: string[]) =>
        pending.delete(path) ? tablesOf(original).filter((table) => settingOf(table) === path) : [];
      const kept = tablesOf(text).flatMap((table) => {
        const path = settingOf(table);
        return path ? take(path) : table;
      });
      const ended = (table: string) => (table.endsWith("\n") ? table : table + withLineEndingsOf(text, "\n"));
      const tables = [...kept, ...changed.flatMap(take)];
      return [[...tables.slice(0, -1).map(ended), ...tables.slice(-1)].join(""), toml.stringify(tree)];
    },
  );

/** The keys of an object, or the names in an array of tables. */
export function keysAt(tree: Tree, key: string): string[] {
  const value = tree[key];
  if (Array.isArray(value)) return value.map((item) => String(item?.name));
  return isTree(value) ? Object.keys(value) : [];
}
