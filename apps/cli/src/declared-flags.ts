// The flags of the settings and goal options that the sdk declares.
import { type Choices, type Command, type FlagDeclaration, GOAL_OPTIONS, type SETTINGS } from "@pi2/sdk";
import { anyText, count, countOrList, duration, each, list, on, oneWordOf, onOrOff, word } from "./flag-values.ts";
import type { Flag } from "./flags.ts";

interface Declaration {
  schema: Record<string, unknown>;
  flag?: FlagDeclaration & { group?: string };
}

type Kebab<Name> = Name extends `${infer First}${infer Rest}`
  ? `${First extends "_" ? "-" : First extends Lowercase<First> ? First : `-${Lowercase<First>}`}${Kebab<Rest>}`
  : Name;

type FlagsOf<Table, Values extends Partial<Record<keyof Table, unknown>>> = {
  [Name in keyof Table as Table[Name] extends { flag: infer Declared }
    ? Declared extends { name: infer Own }
      ? Own & string
      : Kebab<Name> & string
    : never]?: Values[Name];
};

export type DeclaredFlags = FlagsOf<typeof SETTINGS, Choices> & FlagsOf<typeof GOAL_OPTIONS, Command<"goal">>;

export const RESUMABLE_GOAL_OPTIONS: Record<string, Declaration> = Object.fromEntries(
  Object.entries(GOAL_OPTIONS).filter(([, option]) => "resumable" in option),
);

const flagName = (name: string, { flag }: Declaration) =>
  flag?.name ?? name.replace(/[A-Z]/g, "-$&").replaceAll("_", "-").toLowerCase();

/** The table's flags, or those under one heading of the help. */
export function flagsOf(table: Record<string, Declaration>, group?: string): Record<string, Flag> {
  const flags = Object.entries(table).flatMap(([name, { schema, flag }]) => {
    if (!flag || flag.group !== group) return [];
    const { short, value, help } = flag;
    return [[flagName(name, { schema, flag }), { short, value, help, ...readerOf(schema, flag) }]];
  });
  return Object.fromEntries(flags);
}

/** What the flags say, under the table's own names. */
export function valuesOf(table: Record<string, Declaration>, flags: Record<string, unknown>): object {
  return Object.fromEntries(Object.entries(table).map(([name, row]) => [name, flags[flagName(name, row)]]));
}

/** The sdk checks the value against the whole schema later. */
function readerOf(
  schema: Declaration["schema"],
  { value, repeatable, noun }: FlagDeclaration,
): Pick<Flag, "read" | "choices"> {
  if (!value) return { read: on };
  if (Array.isArray(schema.anyOf) && schema.anyOf.some(({ type }) => type === "array")) return { read: countOrList };
  if (Array.isArray(schema.anyOf))
    return oneWordOf(
      schema.anyOf.map((choice) => String(choice.const)),
      noun,
    );
  switch (schema.type) {
    case "boolean":
      return onOrOff;
    case "integer":
      return { read: schema.minimum === 1 ? count : Number };
    case "number":
      return { read: value === "S" ? (text, name) => duration(text, name) / 1000 : Number };
    case "array":
      return { read: repeatable ? each : list };
    default:
      return { read: schema.minLength || schema.pattern ? word : anyText };
  }
}
