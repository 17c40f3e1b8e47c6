import { isJsonObject, type Json, type JsonObject } from "@pi2/ai";
import { FileError, type Parsed } from "../fields.ts";

const TYPES = ["string", "number", "integer", "boolean", "array", "object", "null"];
const MAX_DEPTH = 8;

/**
 * A JSON Schema for an object, from one or from its properties alone. A provider refuses a whole request for one bad
 * schema, so what they are known to refuse is refused here, where the line can be named.
 */
export function inputSchema({ value, lineOf }: Parsed): JsonObject {
  function check(given: Json | undefined, path: string[]): JsonObject {
    const fail = (problem: string, ...more: string[]): never => {
      throw new FileError(`${["input_schema", ...path, ...more].join(".")} ${problem}`, lineOf(...path, ...more));
    };
    if (path.length > 2 * MAX_DEPTH) fail(`is nested more than ${MAX_DEPTH} levels deep`);
    const written = typeof given === "string" ? { type: given } : (given ?? {});
    if (!isJsonObject(written)) return fail("must be a type, or a schema such as { type: string }");
    const { required, ...schema } = Object.fromEntries(
      Object.entries(written).map(([key, item]) => [
        /^[A-Z][a-z]+$|^[A-Z]+$/.test(key) ? key.toLowerCase() : key,
        item,
      ]),
    );
    const types = [schema.type ?? []].flat().map((type) => String(type).toLowerCase());
    if (types.some((type) => !TYPES.includes(type))) fail(`has an unknown type. The types are: ${TYPES.join(", ")}`);
    if (types.length > 0) schema.type = types.length > 1 ? types : types[0];
    if (types.includes("array")) schema.items = check(schema.items ?? "string", [...path, "items"]);
    if (schema.enum !== undefined && !Array.isArray(schema.enum)) fail("must be a list", "enum");
    if (schema.description !== undefined) schema.description = String(schema.description ?? "");
    for (const key of ["minimum", "maximum", ...(/number|integer/.test(types.join()) ? ["default"] : [])]) {
      if (schema[key] === undefined) continue;
      schema[key] = Number(schema[key]);
      if (!Number.isFinite(schema[key])) fail("must be a number", key);
    }
    if (schema.properties === undefined) return schema;

    const properties = schema.properties ?? {};
    if (!isJsonObject(properties)) return fail("must give each input's name and type", "properties");
    const names = Object.keys(properties);
    const listed = (typeof required === "boolean" ? [] : [required ?? []].flat()).map(
      (wanted) =>
        names.find((name) => name.toLowerCase() === String(wanted).toLowerCase()) ??
        fail(`names ${wanted}, which is not among the properties`, "required"),
    );
    return { ...schema, ...object(properties, [...path, "properties"], (name) => listed.includes(name)) };
  }

  /** An input's own `required: true` is not JSON Schema, but is what many people write. */
  function object(properties: JsonObject, path: string[], byDefault: (name: string, schema: JsonObject) => boolean) {
    const inputs = Object.entries(properties).map(([name, given]) => {
      if (!/^[\w-]{1,64}$/.test(name))
        throw new FileError(`the input "${name}" must be named with letters, digits, _ or -`, lineOf(...path, name));
      const schema = check(given, [...path, name]);
      const own = isJsonObject(given) ? given.required : undefined;
      return { name, schema, required: typeof own === "boolean" ? own : byDefault(name, schema) };
    });
    return {
      type: "object",
      properties: Object.fromEntries(inputs.map(({ name, schema }) => [name, schema])),
      required: inputs.flatMap(({ name, required }) => (required ? name : [])),
    };
  }

  const top = value ?? {};
  if (!isJsonObject(top)) throw new FileError("input_schema must give each input's name and type", lineOf());
  const isWhole = Object.entries(top).some(
    ([key, item]) => /^properties$/i.test(key) || /^type:object$/i.test(`${key}:${item}`),
  );
  return isWhole
    ? { properties: {}, ...check(top, []), type: "object" }
    : object(top, [], (_, schema) => schema.default === undefined);
}
