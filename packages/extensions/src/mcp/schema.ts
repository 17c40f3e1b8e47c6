// One schema that a service refuses fails every request, so only what all of them take is passed on. That can only
// widen what a schema admits, and the server still checks its own input.
import { unescape as unescapeUrl } from "node:querystring";
import { isJsonObject, type Json, type JsonObject, withoutRootUnion } from "@pi2/ai";
import { nestsDeeperThan } from "@pi2/ai/internal";
import { MAX_MESSAGE_DEPTH, TOO_DEEP } from "./contract.ts";
import { parameterName } from "./names.ts";

const TYPES = ["string", "number", "integer", "boolean", "array", "object", "null"];
const BOUNDS = ["minimum", "maximum", "exclusiveMinimum", "exclusiveMaximum"];
const COUNTS = ["minLength", "maxLength", "minItems", "maxItems"];
/** Each service knows its own few formats and its own dialect of patterns, so the model reads these as prose. */
const TOLD = ["format", "pattern"];
const MAX_DEPTH = 12;
/** References that fan out could otherwise make a small schema huge. */
const MAX_REFERENCES = 200;
/** Every request would carry it, and could fail for its size. */
const MAX_KB = 256;

interface AdaptedSchema {
  parameters: JsonObject;
  /** Gives each argument the name that the server knows it by. */
  restore(input: JsonObject): JsonObject;
}

/** The adapted schema, or a clause that says which limit it is past. */
export function adaptWithinLimits(schema: Json | undefined): AdaptedSchema | string {
  if (nestsDeeperThan(MAX_MESSAGE_DEPTH, schema)) return `its schema ${TOO_DEEP}`;
  const fits = (value: Json = {}) => JSON.stringify(value).length <= MAX_KB * 1024;
  const adapted = fits(schema) && adaptSchema(schema);
  return adapted && fits(adapted.parameters) ? adapted : `its schema is over ${MAX_KB} KB, with references written out`;
}

export function adaptSchema(schema: Json | undefined): AdaptedSchema {
  const portable = portableSchema(schema);
  const { properties, required, description } = withoutRootUnion(portable);
  const entries = Object.entries(isJsonObject(properties) ? properties : {});
  const originals = new Map(entries.map(([name]) => [parameterName(name), name]));
  const isUnion = portable.anyOf !== undefined || portable.allOf !== undefined;
  return {
    parameters: defined({
      type: "object",
      description,
      properties: Object.fromEntries(entries.map(([name, value]) => [parameterName(name), value])),
      required: Array.isArray(required) ? required.map((name) => parameterName(String(name))) : undefined,
      additionalProperties: isUnion ? undefined : portable.additionalProperties,
    }),
    restore: (input) =>
      Object.fromEntries(Object.entries(input).map(([name, value]) => [originals.get(name) ?? name, value])),
  };
}

function portableSchema(root: Json | undefined): JsonObject {
  let references = 0;

  /** `open` holds the references that are being written out, since one that recurs cannot be. */
  function adapt(schema: Json | undefined, depth: number, open: string[]): JsonObject {
    if (!isJsonObject(schema) || depth > MAX_DEPTH) return {};
    const { $ref, ...own } = schema;
    if (typeof $ref === "string") {
      const target = open.includes($ref) || ++references > MAX_REFERENCES ? undefined : pointedAt(root, $ref);
      return target ? adapt({ ...target, ...own }, depth, [...open, $ref]) : annotations(own);
    }
    const inner = (child: Json | undefined) => adapt(child, depth + 1, open);
    const each = (list: Json | undefined) => (Array.isArray(list) && list.length > 0 ? list.map(inner) : undefined);
    const type = typeOf(own);
    return defined({
      type,
      ...annotations(own),
      ...limits(own),
      ...objectKeywords(own, inner),
      // OpenAI refuses an array without `items`, and the drafts disagree on how a tuple is written.
      items: [type].flat().includes("array") ? inner(own.prefixItems ? {} : own.items) : undefined,
      // Once widened, two branches may both fit.
      anyOf: each(own.anyOf ?? own.oneOf),
      allOf: each(own.allOf),
    });
  }

  return adapt(root, 0, ["#"]);
}

function typeOf({ type, nullable }: JsonObject): Json | undefined {
  const named = [type, ...(nullable === true ? ["null"] : [])].flat();
  const types = [...new Set(named.map((name) => (typeof name === "string" ? name.toLowerCase() : "")))];
  if (types.length === 0 || !types.every((name) => TYPES.includes(name))) return undefined;
  return types.length === 1 ? types[0] : types;
}

function annotations(schema: JsonObject): JsonObject {
  const told = TOLD.flatMap((key) => (typeof schema[key] === "string" ? `(${key}: ${schema[key]})` : []));
  const given = schema.const === undefined ? schema.enum : [schema.const];
  const choices = Array.isArray(given) && given.length > 0 ? [...new Set(given)] : undefined;
  // Gemini takes only strings as choices.
  const areWords = choices?.every((choice) => typeof choice === "string");
  if (choices && !areWords) told.push(`(one of: ${JSON.stringify(choices)})`);
  const description = [typeof schema.description === "string" ? schema.description : "", ...told].join(" ").trim();
  return defined({
    description: description || undefined,
    // A wire refuses the whole request for one schema that nests too deeply.
    default: nestsDeeperThan(MAX_DEPTH, schema.default) ? undefined : schema.default,
    enum: areWords ? choices : undefined,
  });
}

function limits(schema: JsonObject): JsonObject {
  const kept = (keys: string[], fits: (value: number) => boolean) =>
    keys.flatMap((key) => (typeof schema[key] === "number" && fits(schema[key]) ? [[key, schema[key]]] : []));
  return {
    ...Object.fromEntries(kept(BOUNDS, Number.isFinite)),
    ...Object.fromEntries(kept(COUNTS, (count) => Number.isInteger(count) && count >= 0)),
  };
}

function objectKeywords(schema: JsonObject, inner: (child: Json | undefined) => JsonObject): JsonObject {
  const properties = isJsonObject(schema.properties) ? schema.properties : undefined;
  const asked = Array.isArray(schema.required) ? schema.required : [];
  // Gemini refuses a required name that is not described.
  const required = Object.keys(properties ?? {}).filter((name) => asked.includes(name));
  const others = schema.patternProperties ? true : schema.additionalProperties;
  const described = Object.entries(properties ?? {}).map(([name, value]) => [name, inner(value)]);
  return {
    properties: properties && Object.fromEntries(described),
    required: required.length > 0 ? required : undefined,
    additionalProperties: typeof others === "boolean" ? others : isJsonObject(others) ? inner(others) : undefined,
  };
}

/** Only a pointer into the same schema is followed; nothing is fetched. */
function pointedAt(root: Json | undefined, reference: string): JsonObject | undefined {
  if (!reference.startsWith("#/")) return undefined;
  let found = root;
  for (const step of reference.split("/").slice(1)) {
    const key = unescapeUrl(step).replaceAll("~1", "/").replaceAll("~0", "~");
    found = Array.isArray(found) ? found[Number(key)] : isJsonObject(found) ? found[key] : undefined;
  }
  return isJsonObject(found) ? found : undefined;
}

function defined(object: JsonObject): JsonObject {
  return Object.fromEntries(Object.entries(object).filter(([, value]) => value !== undefined));
}
