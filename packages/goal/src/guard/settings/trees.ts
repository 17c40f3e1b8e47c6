// Formats that are parsed into a tree, in which a setting is a path.

import { isDeepStrictEqual } from "node:util";
import { orNothing } from "@pi2/ai/internal";
import * as toml from "smol-toml";
import { spansOf } from "../../matches.ts";
import { withLineEndingsOf } from "../line-endings.ts";
import type { Format } from "./formats.ts";

export type Tree = Record<string, unknown>;
type Paths = (tree: Tree) => string[][];

export const isTree = (value: unknown): value is Tree => typeof value === "object" && value !== null;
const withoutBom = (text: string) => text.replace(/^\uFEFF/, "");

/** An array of tables, like Cargo's `[[test]]`, is indexed by their names. */
function slotOf(parent: Tree, key: string): string {
  if (!Array.isArray(parent)) return key;
  const at = parent.findIndex((item) => item?.name === key);
  return String(at < 0 ? parent.length : at);
}

export const valueAt = (tree: unknown, path: readonly string[]) =>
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

const tablesOf = (text: string) => text.split(/^(?=\[)/m);
const nameOfTable = (table: string) => /^\[+([^\]]*)/.exec(table)?.[1];
/** A key with its value, which may go on over indented lines up to a closing bracket. */
const TOML_ENTRY = /^["']?([\w:-]+)["']? *=.*(?:\r?\n[ \t\]].*)*/gm;

/** `text` with the entry of a table at `path` as `original` has it, so that the file's comments stay. */
function withEntryOf(text: string, original: string, path: readonly string[]): string {
  const isParent = (table: string) => nameOfTable(table) === path.slice(0, -1).join(".");
  const wanted = spansOf(tablesOf(original).find(isParent) ?? "", TOML_ENTRY).find(({ key }) => key === path.at(-1));
  const reverted = (entry: string, key: string) => (key === path.at(-1) ? (wanted?.text ?? "") : entry);
  return tablesOf(text)
    .map((table) => (isParent(table) ? table.replace(TOML_ENTRY, reverted) : table))
    .join("");
}

export const tomlFormat = (paths: Paths) =>
  treeFormat(
    (text) => toml.parse(withoutBom(text)),
    paths,
    (tree, text, original, changed) => {
      const settingOf = (table: string) =>
        changed.find((path) => `${nameOfTable(table)}.`.startsWith(`${path.join(".")}.`));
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
      const draft = [...tables.slice(0, -1).map(ended), ...tables.slice(-1)].join("");
      return [draft, changed.reduce((rest, path) => withEntryOf(rest, original, path), draft), toml.stringify(tree)];
    },
  );

/** The keys of an object, or the names in an array of tables. */
export function keysAt(tree: Tree, ...path: string[]): string[] {
  const value = valueAt(tree, path);
  if (Array.isArray(value)) return value.map((item) => String(item?.name));
  return isTree(value) ? Object.keys(value) : [];
}

// Edits valid JSON as text, so that all around the edit keeps its layout.

interface Member {
  key: string;
  /** Just after the brace or comma before it. */
  start: number;
  valueStart: number;
  end: number;
}

const TOKEN = /"[^"\\]*(?:\\.[^"\\]*)*"|[{}[\],:]|[^\s"{}[\],:]+/g;

/** The members of the object that opens at `open`. */
function membersAt(text: string, open: number): Member[] {
  const members: Member[] = [];
  let [depth, start] = [0, open + 1];
  let member: Member | undefined;
  for (const { 0: token, index } of text.slice(open + 1).matchAll(TOKEN)) {
    const at = open + 1 + index;
    if (depth === 0 && token === "}") break;
    if (depth === 0 && token === ",") [member, start] = [undefined, at + 1];
    else if (!member) {
      member = { key: JSON.parse(token), start, valueStart: 0, end: 0 };
      members.push(member);
    } else if (token !== ":") {
      member.valueStart ||= at;
      member.end = at + token.length;
      depth += Number(/^[{[]/.test(token)) - Number(/^[}\]]/.test(token));
    }
  }
  return members;
}

/** `text` with the value at `path` as `original` has it, or without it. */
function withValueOf(
  text: string,
  original: string,
  [key, ...rest]: readonly string[],
  [open, originalOpen] = [text.indexOf("{"), original.indexOf("{")],
): string {
  const [ours, theirs] = [
    membersAt(text, open),
    original[originalOpen] === "{" ? membersAt(original, originalOpen) : [],
  ];
  const [own, wanted] = [ours, theirs].map((members) => members.findLast((member) => member.key === key));
  const splice = (from: number, to: number, part = "") => text.slice(0, from) + part + text.slice(to);
  if (own && rest.length > 0 && text[own.valueStart] === "{")
    return withValueOf(text, original, rest, [own.valueStart, wanted?.valueStart ?? -1]);
  if (own && wanted) return splice(own.valueStart, own.end, original.slice(wanted.valueStart, wanted.end));
  if (own) {
    const at = ours.indexOf(own);
    return splice(ours[at - 1]?.end ?? own.start, at === 0 ? (ours[1]?.start ?? own.end) : own.end);
  }
  if (!wanted) return text;
  const member = original.slice(wanted.start, wanted.end);
  const earlier = theirs.slice(0, theirs.indexOf(wanted)).map((each) => each.key);
  const previous = ours.findLast((each) => earlier.includes(each.key));
  if (previous) return splice(previous.end, previous.end, `,${member}`);
  return splice(open + 1, open + 1, ours.length > 0 ? `${member},` : member);
}
