import { isJsonObject, type Json, type JsonObject, parseModelJson } from "@pi2/ai";

const fold = (name: string) => name.toLowerCase().replace(/[\s_-]/g, "");

/** `wanted` itself, else the only name that differs from it in letter case and separators alone. */
export function resolveName(wanted: string, names: readonly string[]): string | undefined {
  if (names.includes(wanted)) return wanted;
  const alike = names.filter((name) => fold(name) === fold(wanted));
  return alike.length === 1 ? alike[0] : undefined;
}

/** With YAML 1.1's words, which people write in a config and flags take. */
const BOOLEANS = new Map(Object.entries({ true: true, on: true, yes: true, false: false, off: false, no: false }));

/** Each takes a value of the wrong type, and gives the same information in the right one if it can. */
const CONVERSIONS: Record<string, (value: Json) => Json | undefined> = {
  number: (value) =>
    typeof value === "string" && /^\s*-?\d{1,15}(\.\d+)?\s*$/.test(value) ? Number(value) : undefined,
  integer: (value) => CONVERSIONS.number?.(value),
  boolean: (value) => (typeof value === "string" ? BOOLEANS.get(value.toLowerCase()) : undefined),
  string: (value) => (Number.isSafeInteger(value) ? String(value) : undefined),
  array: (value) => [typeof value === "string" ? parseModelJson(value) : undefined].find(Array.isArray),
  object: (value) => [typeof value === "string" ? parseModelJson(value) : undefined].find(isJsonObject),
};

/**
 * Brings a value nearer to its JSON Schema wherever that loses nothing: "2" for 2, a list inside a string,
 * `replaceAll` for `replace_all`, null for what is left out. `onUnlisted` hears of each key that a schema
 * neither lists nor rules on.
 */
export function repairValue(schema: object, value: Json, onUnlisted: (path: string) => void = () => {}): Json {
  function repair(schema: Json | undefined, given: Json, path: string): Json {
    if (!isJsonObject(schema)) return given;
    const value = (typeof schema.type === "string" ? CONVERSIONS[schema.type]?.(given) : undefined) ?? given;
    if (typeof value === "string") return resolveName(value, choicesOf(schema)) ?? value;
    if (Array.isArray(value)) return value.map((item, index) => repair(schema.items, item, `${path}[${index}]`));
    return isJsonObject(value) ? repairObject(schema, value, path) : value;
  }

  function repairObject(schema: JsonObject, value: JsonObject, path: string): JsonObject {
    const properties = isJsonObject(schema.properties) ? schema.properties : {};
    const names = Object.keys(properties);
    const others = schema.additionalProperties ?? Object.values(schema.patternProperties ?? {})[0];
    const seen = new Set(Object.keys(value));
    const entries = Object.entries(value).flatMap(([key, item = null]): [string, Json][] => {
      const resolved = resolveName(key, names) ?? key;
      // Two spellings of one name stay two, and so an error.
      const name = seen.has(resolved) ? key : resolved;
      seen.add(name);
      const listed = names.includes(name);
      const at = path ? `${path}.${name}` : name;
      const required = Array.isArray(schema.required) && schema.required.includes(name);
      if (item === null && listed && !required && !allowsNull(properties[name])) return [];
      if (!listed && names.length > 0 && others === undefined) onUnlisted(at);
      return [[name, repair(listed ? properties[name] : others, item, at)]];
    });
    return Object.fromEntries(entries);
  }

  return repair(schema as JsonObject, value, "");
}

function branchesOf(schema: Json | undefined): JsonObject[] {
  return isJsonObject(schema) ? [schema.anyOf ?? schema.oneOf ?? schema].flat().filter(isJsonObject) : [];
}

function allowsNull(schema: Json | undefined): boolean {
  return branchesOf(schema).some(({ type }) => type === undefined || [type].flat().includes("null"));
}

/** The strings that a schema allows, if it allows only a fixed few. */
function choicesOf(schema: JsonObject): string[] {
  const choices = branchesOf(schema).flatMap((branch) => branch.enum ?? branch.const);
  return choices.every((choice) => typeof choice === "string") ? choices : [];
}
