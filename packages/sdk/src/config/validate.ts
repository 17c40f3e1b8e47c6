import { type Static, Type } from "@pi2/agent-core";
import { repairValue, schemaProblems } from "@pi2/agent-core/internal";
import type { Json } from "@pi2/ai";
import { didYouMean, UsageError } from "@pi2/ai/text";
import type { TSchema } from "@sinclair/typebox";
import { Check } from "@sinclair/typebox/value";

export const Name = Type.String({ minLength: 1 });
export const Count = Type.Integer({ minimum: 1 });

export function Choice<const Values extends readonly string[]>(values: Values) {
  return Type.Unsafe<Values[number]>(Type.Union(values.map((value) => Type.Literal(value))));
}

/** `value` as its schema wants it, in whatever letter case it was typed; else an error that starts with `source`. */
export async function validate<Schema extends TSchema>(
  schema: Schema,
  value: Json,
  source: string,
): Promise<Static<Schema>> {
  const repaired = repairValue(schema, value);
  // Ajv words the problems better, but takes longer to load than all the rest of start-up.
  if (Check(schema, repaired)) return repaired;
  const problems = (await schemaProblems(schema, repaired)).map(({ path, message, given, choices }) => {
    const hint = typeof given === "string" && choices ? didYouMean(given, choices) : "";
    const known = !hint && choices && message === "is not known" ? ` The keys here are: ${choices.join(", ")}.` : "";
    return `${source}: ${path || "the top level"} ${message}.${hint}${known}`;
  });
  throw new UsageError(problems.slice(0, 10).join("\n") || `${source}: a number is not finite.`);
}
