import { isJsonObject, type Json, type JsonObject, parseModelJson } from "@pi2/ai";
import { schemaProblems } from "./schema.ts";
import type { Tool } from "./tool.ts";

const fold = (name: string) => name.toLowerCase().replace(/[^a-z0-9]/g, "");

/** `wanted` itself, else the only name that differs from it in case and punctuation alone. */
function resolveName(wanted: string, names: string[]): string | undefined {
  if (names.includes(wanted)) return wanted;
  const alike = names.filter((name) => fold(name) === fold(wanted));
  return alike.length === 1 ? alike[0] : undefined;
}

export function toolNamed(tools: readonly Tool[], wanted: string): Tool | undefined {
  const names = tools.map((tool) => tool.name);
  // OpenAI's models sometimes write the namespace in which they were shown the tools.
  return tools[names.indexOf(resolveName(wanted.replace(/^functions\./, ""), names) ?? "")];
}

export function findTool(tools: readonly Tool[], wanted: string): Tool {
  const tool = toolNamed(tools, wanted);
  if (tool) return tool;
  const names = tools.map(({ name }) => name).join(", ") || "none";
  throw new Error(`There is no tool ${JSON.stringify(wanted.slice(0, 80))}. The tools are: ${names}.`);
}

/** The input, repaired where that loses nothing. Throws what was expected if it is still not valid. */
export async function checkInput(tool: Tool, input: JsonObject): Promise<JsonObject> {
  const schema = tool.parameters as JsonObject;
  const problems: string[] = [];
  const repaired = repair(input, schema, "", problems) as JsonObject;
  problems.push(
    ...(await schemaProblems(schema, repaired)).map(({ path, message }) => `${path || "the input"} ${message}`),
  );
  if (problems.length === 0) return repaired;
  throw new Error(`Invalid input: ${problems.slice(0, 8).join("; ")}. Expected ${tool.name}(${signature(schema)}).`);
}

/** Each takes a value of the wrong type, and gives the same information in the right one if it can. */
const CONVERSIONS: Record<string, (value: Json) => Json | undefined> = {
  number: (value) => (typeof value === "string" && String(Number(value)) === value.trim() ? Number(value) : undefined),
  integer: (value) => CONVERSIONS.number?.(value),
  boolean: (value) => (typeof value === "string" && /^(true|false)$/i.test(value) ? value.length === 4 : undefined),
  string: (value) => (Number.isSafeInteger(value) ? String(value) : undefined),
  array: (value) => [typeof value === "string" ? parseModelJson(value) : undefined].find(Array.isArray),
  object: (value) => [typeof value === "string" ? parseModelJson(value) : undefined].find(isJsonObject),
};

function repair(given: Json, schema: Json | undefined, path: string, problems: string[]): Json {
  if (!isJsonObject(schema)) return given;
  const value = (typeof schema.type === "string" ? CONVERSIONS[schema.type]?.(given) : undefined) ?? given;
  if (Array.isArray(value))
    return value.map((item, index) => repair(item, schema.items, `${path}[${index}]`, problems));
  const { properties, required } = schema;
  if (!isJsonObject(value) || !isJsonObject(properties)) return value;

  const names = Object.keys(properties);
  const entries = Object.entries(value).flatMap(([key, item = null]): [string, Json][] => {
    const resolved = resolveName(key, names);
    const name = resolved && (resolved === key || !Object.hasOwn(value, resolved)) ? resolved : undefined;
    const at = path ? `${path}.${name ?? key}` : (name ?? key);
    // Models write null for what they mean to leave out.
    const optional = !(Array.isArray(required) && required.includes(name ?? key));
    if (item === null && optional && !JSON.stringify(properties[name ?? ""] ?? "").includes('"null"')) return [];
    // To ignore an argument, such as a `cwd`, would be to do something other than what was asked.
    if (!name && names.length > 0 && schema.additionalProperties === undefined)
      problems.push(`${at} is not a parameter`);
    return [[name ?? key, name ? repair(item, properties[name], at, problems) : item]];
  });
  return Object.fromEntries(entries);
}

/** Such as `path: string, limit?: integer`. */
function signature({ properties, required }: JsonObject): string {
  const typeOf = (schema: Json | undefined): string => {
    if (!isJsonObject(schema)) return "any";
    if (schema.type === "array") return `${typeOf(schema.items)}[]`;
    return schema.properties ? `{${signature(schema)}}` : String(schema.type ?? "any");
  };
  return Object.entries(isJsonObject(properties) ? properties : {})
    .map(
      ([name, schema]) => `${name}${Array.isArray(required) && required.includes(name) ? "" : "?"}: ${typeOf(schema)}`,
    )
    .join(", ");
}
