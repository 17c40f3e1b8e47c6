// From revision 2026-07-28 on, a schema can ask for arguments to be repeated as HTTP headers, for gateways to route by.
// The SDK does this only in its own listing and calls, which refuse a whole list or result for one odd part.
import { isJsonObject, type Json, type JsonObject } from "@pi2/ai";

const MARK = "x-mcp-header";
const HEADER_NAME = /^[\w!#$%&'*+.^`|~-]+$/;
const TYPES: (Json | undefined)[] = ["string", "integer", "boolean"];
/** What a header carries unchanged, and cannot be taken for the encoded form. */
const PLAIN = /^(?!=\?base64\?.*\?=$)[!-~]([ -~]*[!-~])?$/;
/** These hold values, and not schemas. */
const DATA = ["default", "const", "enum", "examples"];

interface Marked {
  schema: JsonObject;
  /** Absent if more than `properties` leads there. */
  path?: string[];
}

/** The function that gives a call's headers, or why the tool must be left out. */
export function paramHeaders(inputSchema: Json | undefined): ((input: JsonObject) => Record<string, string>) | string {
  const paths = new Map<string, string[]>();
  for (const { schema, path } of marked(inputSchema, [])) {
    const name = schema[MARK];
    if (typeof name !== "string" || !HEADER_NAME.test(name)) return `an ${MARK} is not the name of a header`;
    if (!path?.length || !TYPES.includes(schema.type))
      return `an ${MARK} is not on a plain property that is a string, an integer or a boolean`;
    const header = `mcp-param-${name.toLowerCase()}`;
    if (paths.has(header)) return `two properties have the same ${MARK}`;
    paths.set(header, path);
  }
  return (input) =>
    Object.fromEntries(
      [...paths].flatMap(([header, path]) => {
        const value = path.reduce<Json | undefined>((part, key) => (isJsonObject(part) ? part[key] : undefined), input);
        return ["string", "number", "boolean"].includes(typeof value) ? [[header, encoded(String(value))]] : [];
      }),
    );
}

function marked(schema: Json | undefined, path?: string[]): Marked[] {
  if (Array.isArray(schema)) return schema.flatMap((each) => marked(each));
  if (!isJsonObject(schema)) return [];
  return Object.entries(schema).flatMap(([keyword, value]) => {
    if (keyword === MARK) return { schema, path };
    if (keyword !== "properties" || !isJsonObject(value)) return DATA.includes(keyword) ? [] : marked(value);
    return Object.entries(value).flatMap(([name, property]) => marked(property, path && [...path, name]));
  });
}

const encoded = (text: string) => (PLAIN.test(text) ? text : `=?base64?${Buffer.from(text).toString("base64")}?=`);
