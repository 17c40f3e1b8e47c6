// The fields of a form that a server asks the user to fill in. The SDK has checked their schemas.
import type { ElicitRequestFormParams, PrimitiveSchemaDefinition } from "@modelcontextprotocol/client";

type Value = string | number | boolean | string[];

interface Choice {
  label: string;
  value: string | boolean;
}

export interface Field {
  name: string;
  label: string;
  description: string;
  required: boolean;
  schema: PrimitiveSchemaDefinition;
  /** Absent if the answer is typed. */
  choices?: Choice[];
  /** The default, until the user changes it. */
  value?: Value;
}

const isDate = (text: string) => /^\d{4}-\d\d-\d\d$/.test(text) && new Date(text).toJSON()?.startsWith(text);

const FORMATS = {
  email: { example: "name@example.com", fits: (text: string) => /^[^\s@]+@[^\s@]+$/.test(text) },
  uri: { example: "https://example.com", fits: (text: string) => URL.canParse(text) },
  date: { example: "2026-12-31", fits: isDate },
  "date-time": {
    example: "2026-12-31T09:00:00Z",
    fits: (text: string) =>
      isDate(text.slice(0, 10)) && /^T\d\d:\d\d:\d\d(\.\d+)?(Z|[+-]\d\d:\d\d)$/.test(text.slice(10)),
  },
};

/** `line` makes one short line of a server's text. No label of a choice is the same as another, or as one of `taken`. */
export function fieldsOf(
  { properties, required = [] }: ElicitRequestFormParams["requestedSchema"],
  line: (text: string) => string,
  taken: string[],
): Field[] {
  return Object.entries(properties).map(([name, schema]) => {
    const labels = new Set(taken.map((label) => label.toLowerCase()));
    const choices = choicesOf(schema)?.map(({ label: given, value }) => {
      let label = line(given) || "(empty)";
      for (let count = 2; labels.has(label.toLowerCase()); count++) label = `${line(given)} (${count})`;
      labels.add(label.toLowerCase());
      return { label, value };
    });
    return {
      name,
      label: line(schema.title || name),
      description: line(schema.description ?? ""),
      required: required.includes(name),
      schema,
      choices,
      value: schema.default,
    };
  });
}

export function choicesOf(schema: PrimitiveSchemaDefinition): Choice[] | undefined {
  if (schema.type === "boolean") return [true, false].map((value) => ({ label: value ? "Yes" : "No", value }));
  const list = schema.type === "array" ? schema.items : schema;
  const names = "enumNames" in list && Array.isArray(list.enumNames) ? list.enumNames.map(String) : [];
  if ("enum" in list) return list.enum.map((value, index) => ({ label: names[index] ?? value, value }));
  const titled = "oneOf" in list ? list.oneOf : "anyOf" in list ? list.anyOf : undefined;
  return titled?.map((option) => ({ label: option.title, value: option.const }));
}

/** What an answer must be, such as "a whole number, at least 1". Empty if any will do. */
export function ruleOf({ schema }: Field): string {
  const [least, most] = boundsOf(schema);
  const unit = schema.type === "string" ? " characters" : "";
  const format = "format" in schema && schema.format;
  return [
    schema.type === "integer" ? "a whole number" : schema.type === "number" && "a number",
    format && `such as ${FORMATS[format].example}`,
    least !== undefined && `at least ${least}${unit}`,
    most !== undefined && `at most ${most}${unit}`,
  ]
    .filter(Boolean)
    .join(", ");
}

/** The value that a typed text stands for, if the field takes it. */
export function parsed(field: Field, text: string): Value | undefined {
  const value = field.schema.type === "string" ? text : Number(text);
  return fits(field, value) ? value : undefined;
}

export function fits({ schema }: Field, value: Value): boolean {
  const [least = -Infinity, most = Infinity] = boundsOf(schema);
  const size = typeof value === "number" ? value : typeof value === "boolean" ? 0 : [...value].length;
  if (!Number.isFinite(size) || size < least || size > most) return false;
  if ("format" in schema && schema.format) return Boolean(FORMATS[schema.format].fits(String(value)));
  return schema.type !== "integer" || Number.isSafeInteger(value);
}

function boundsOf(schema: PrimitiveSchemaDefinition): [least?: number, most?: number] {
  if (schema.type === "array") return [schema.minItems, schema.maxItems];
  if (schema.type === "number" || schema.type === "integer") return [schema.minimum, schema.maximum];
  return ["minLength" in schema ? schema.minLength : undefined, "maxLength" in schema ? schema.maxLength : undefined];
}

export function shownValue({ value, choices }: Field): string {
  return [value ?? []]
    .flat()
    .map((each) => choices?.find((choice) => choice.value === each)?.label ?? String(each))
    .join(", ");
}
