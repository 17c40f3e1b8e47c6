// A request can hold anything, so rules read it through these, which never throw.

import { isJsonObject } from "@pi2/ai";
import { orNothing } from "@pi2/ai/internal";

export type Json = Record<string, unknown>;

export const isObject: (value: unknown) => value is Json = isJsonObject;

export const object = (value: unknown): Json => (isObject(value) ? value : {});

export const objects = (value: unknown): Json[] => (Array.isArray(value) ? value.map(object) : []);

export const string = (value: unknown): string => (typeof value === "string" ? value : "");

export const oneOf = (value: unknown, choices: readonly unknown[]): boolean => choices.includes(value);

export const unknownKey = (value: Json, known: readonly string[]): string | undefined =>
  Object.keys(value).find((key) => !known.includes(key));

export const parse = (text: string): unknown => orNothing(() => JSON.parse(text));

/** JSON text in which the order of the outer keys makes no difference. Deeper order does: it reaches the prompt. */
export const canonical = (value: Json): string =>
  JSON.stringify(Object.fromEntries(Object.entries(value).sort(([a], [b]) => (a < b ? -1 : 1))));
