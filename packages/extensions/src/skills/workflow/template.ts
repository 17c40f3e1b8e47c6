import { isJsonObject, type Json } from "@pi2/ai";

/** What the inputs and the steps so far have given, by name in lower case. */
export type Values = Map<string, Json | undefined>;

/** `{{name}}` or `{{name.field}}`. After a backslash it stands for itself. */
const PLACEHOLDER = /(\\?)\{\{ *([a-z_][\w-]*(?:\.[\w-]+)*) *\}\}/gi;

/** The text before, between and after the placeholders, and the reference in each. */
export function splitTemplate(template: string): { texts: string[]; references: string[] } {
  const [texts, references]: [string[], string[]] = [[], []];
  let [text, done] = ["", 0];
  for (const { 0: whole, 1: escaped, 2: reference = "", index } of template.matchAll(PLACEHOLDER)) {
    text += template.slice(done, index) + (escaped ? whole.slice(1) : "");
    done = index + whole.length;
    if (escaped) continue;
    texts.push(text);
    references.push(reference);
    text = "";
  }
  return { texts: [...texts, text + template.slice(done)], references };
}

/** The names that a template, or any text inside it, refers to. */
export function namesIn(template: Json | undefined): string[] {
  if (typeof template === "string") return splitTemplate(template).references.map((each) => each.replace(/\..*/, ""));
  return typeof template === "object" && template ? Object.values(template).flatMap(namesIn) : [];
}

/** A value is put in once, and never searched for placeholders itself. `write` gets its text and its number. */
export function fillText(template: string, values: Values, write = (text: string, _index: number) => text): string {
  const { texts, references } = splitTemplate(template);
  return references.reduce(
    (filled, reference, index) => filled + write(asText(lookUp(reference, values)), index) + texts[index + 1],
    texts[0] ?? "",
  );
}

/**
 * Fills every text inside `template`. A placeholder that stands alone keeps its value's type, unless `schema` wants
 * text there; if it is an input that was not given, it is left out.
 */
export function fill(template: Json, values: Values, schema?: Json): Json | undefined {
  const { type, items, properties } = isJsonObject(schema) ? schema : {};
  if (Array.isArray(template))
    return template.map((item) => fill(item, values, items)).filter((item) => item !== undefined);
  if (isJsonObject(template)) {
    const entries = Object.entries(template).map(([key, item = null]) => [
      key,
      fill(item, values, isJsonObject(properties) ? properties[key] : undefined),
    ]);
    return Object.fromEntries(entries.filter(([, item]) => item !== undefined));
  }
  const value = typeof template === "string" ? substitute(template, values) : template;
  return type === "string" && value !== undefined && value !== null ? asText(value) : value;
}

function substitute(template: string, values: Values): Json | undefined {
  const { texts, references } = splitTemplate(template);
  const [only] = references.length === 1 && texts.join("") === "" ? references : [];
  return only ? lookUp(only, values) : fillText(template, values);
}

function lookUp(reference: string, values: Values): Json | undefined {
  const [name = "", ...fields] = reference.split(".");
  const whole = values.get(name.toLowerCase());
  if (fields.length === 0) return whole;
  // An input's fields may be optional. A step's result is text, which has fields only if it is JSON.
  const isResult = typeof whole === "string";
  const value = fields.reduce(
    (outer, field) =>
      typeof outer === "object" && outer && Object.hasOwn(outer, field)
        ? (outer as Record<string, Json>)[field]
        : undefined,
    isResult ? parseJson(whole) : whole,
  );
  if (isResult && value === undefined)
    throw new Error(`{{${reference}}} has no value, since ${name} is not JSON with that field.`);
  return value;
}

/** Models like to put JSON in a code fence. */
function parseJson(text: string): Json | undefined {
  try {
    return JSON.parse(text.trim().replace(/^```\w*\n|```$/g, ""));
  } catch {
    return undefined;
  }
}

export function asText(value: Json | undefined): string {
  return typeof value === "string" ? value : (JSON.stringify(value ?? undefined) ?? "");
}
