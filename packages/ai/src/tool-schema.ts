import { isJsonObject, type Json, type JsonObject } from "./messages.ts";

/** Services refuse a union at a schema's root, so its branches' properties are offered together. */
export function withoutRootUnion(schema: object): JsonObject & { type: "object" } {
  const { anyOf, oneOf, allOf, ...root } = schema as JsonObject;
  const branches = [anyOf, oneOf, allOf].flat().filter(isJsonObject);
  const properties: JsonObject = {};
  for (const source of [...branches, root]) Object.assign(properties, source.properties);
  return { ...root, type: "object", properties };
}

const OPENAPI_KEYWORDS = new Set(
  "type description enum format nullable required minimum maximum minItems maxItems minLength maxLength pattern".split(
    " ",
  ),
);

/** The OpenAPI subset that Gemini takes. What it leaves out is still checked when the call comes back. */
export function openApiSchema(schema: Json | undefined): JsonObject {
  if (!isJsonObject(schema)) return {};
  const subset = Object.fromEntries(Object.entries(schema).filter(([keyword]) => OPENAPI_KEYWORDS.has(keyword)));
  const { type, properties, items } = schema;
  const branches = schema.anyOf ?? schema.oneOf;
  if (Array.isArray(type))
    Object.assign(subset, { type: type.find((name) => name !== "null"), nullable: type.includes("null") });
  if (typeof schema.const === "string") subset.enum = [schema.const];
  if (Array.isArray(branches)) subset.anyOf = branches.map(openApiSchema);
  if (items) subset.items = openApiSchema(items);
  if (isJsonObject(properties)) {
    subset.properties = Object.fromEntries(
      Object.entries(properties).map(([name, value]) => [name, openApiSchema(value)]),
    );
  }
  return subset;
}
