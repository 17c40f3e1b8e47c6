import { type JsonObject, ProviderError } from "@pi2/ai";

/** What `extraBody` may say. The names are llama-server's, where it has one. */
export interface Tuning {
  top_k?: number;
  top_p?: number;
  min_p?: number;
  seed?: number;
  threads?: number;
  gpu?: boolean;
  tool_choice?: "auto" | "required";
}

type Rule = [expected: string, accepts: (value: unknown) => boolean];

const COUNT: Rule = ["a whole number", (value) => Number.isInteger(value) && Number(value) >= 0];
const SHARE: Rule = ["a number from 0 to 1", (value) => typeof value === "number" && value >= 0 && value <= 1];
const RULES: Record<keyof Tuning, Rule> = {
  top_k: COUNT,
  top_p: SHARE,
  min_p: SHARE,
  seed: COUNT,
  threads: COUNT,
  gpu: ["true or false", (value) => typeof value === "boolean"],
  tool_choice: ["auto or required", (value) => value === "auto" || value === "required"],
};

export function readTuning(extraBody: JsonObject = {}): Tuning {
  for (const [name, value] of Object.entries(extraBody)) {
    if (!Object.hasOwn(RULES, name)) {
      const known = Object.keys(RULES).join(", ");
      throw new ProviderError("other", `The local model has no extraBody.${name}. It takes ${known}.`);
    }
    const [expected, accepts] = RULES[name as keyof Tuning];
    if (!accepts(value)) throw new ProviderError("other", `The local model's extraBody.${name} must be ${expected}.`);
  }
  return extraBody;
}
