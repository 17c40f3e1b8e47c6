import { Kind, type TSchema } from "@sinclair/typebox";
import { Check } from "@sinclair/typebox/value";
import type { ErrorObject, ValidateFunction } from "ajv";

export interface SchemaProblem {
  /** Such as `edits[1].old_string`; empty for the value itself. */
  path: string;
  /** Reads on from the path: "must be string". */
  message: string;
  /** For a name or value that is not one of a fixed few: what was given, and those few. */
  given?: unknown;
  choices?: string[];
}

const validators = new WeakMap<object, ValidateFunction>();

/** How `value` fails a JSON Schema. Ajv is slow to load, so a plain schema needs it only to word a failure. */
export async function schemaProblems(schema: object, value: unknown): Promise<SchemaProblem[]> {
  if (isPlain(schema) && Check(schema, value)) return [];
  let validate = validators.get(schema);
  if (!validate) {
    const { Ajv } = (await import("ajv")).default;
    // Checking the schema itself would double the cost, and refuse the dialects that other people's tools use.
    const options = {
      allErrors: true,
      verbose: true,
      strict: false,
      meta: false,
      validateSchema: false,
      logger: false,
    } as const;
    validate = new Ajv(options).compile(schema);
    validators.set(schema, validate);
  }
  if (validate(value)) return [];
  // Each branch of a union reports its own error; only the union's is kept.
  return (validate.errors ?? []).filter((error) => !/\/(anyOf|oneOf)\/\d/.test(error.schemaPath)).map(describe);
}

const PLAIN_KINDS = ["Object", "Array", "String", "Integer", "Number", "Boolean"];
const PLAIN_KEYWORDS = ["type", "description", "properties", "required", "items"];

/** Made by TypeBox, and with no keyword that its own check might pass over. */
function isPlain(schema: object): schema is TSchema {
  const { [Kind]: kind, properties = {}, items } = schema as TSchema;
  return (
    PLAIN_KINDS.includes(kind) &&
    Object.keys(schema).every((keyword) => PLAIN_KEYWORDS.includes(keyword)) &&
    [...Object.values(properties), ...(items ? [items] : [])].every(isPlain)
  );
}

function describe({
  instancePath,
  keyword,
  params,
  message = "is not valid",
  schema,
  parentSchema,
  data,
}: ErrorObject): SchemaProblem {
  const pathTo = (...more: string[]) =>
    [
      ...instancePath
        .split("/")
        .slice(1)
        .map((step) => step.replaceAll("~1", "/").replaceAll("~0", "~")),
      ...more,
    ]
      .map((step) => (/^\d+$/.test(step) ? `[${step}]` : `.${step}`))
      .join("")
      .replace(/^\./, "");

  if (keyword === "required") return { path: pathTo(params.missingProperty), message: "is missing" };
  if (keyword === "additionalProperties") {
    const given: string = params.additionalProperty;
    return {
      path: pathTo(given),
      message: "is not known",
      given,
      choices: Object.keys(parentSchema?.properties ?? {}),
    };
  }
  if (Array.isArray(schema) && ["enum", "anyOf", "oneOf"].includes(keyword)) {
    const choices = schema.map((branch) => String(keyword === "enum" ? branch : (branch.const ?? branch.type)));
    return { path: pathTo(), message: `must be one of: ${choices.join(", ")}`, given: data, choices };
  }
  if (/^min(Length|Items)$/.test(keyword) && params.limit === 1)
    return { path: pathTo(), message: "must not be empty" };
  return {
    path: pathTo(),
    message: message.replace(/NOT have (more|fewer) than|[<>]=?(?= -?\d)/, (terse) => PLAINLY[terse] ?? terse),
  };
}

const PLAINLY: Record<string, string> = {
  "NOT have more than": "have at most",
  "NOT have fewer than": "have at least",
  "<=": "at most",
  ">=": "at least",
  "<": "under",
  ">": "over",
};
