import type { Rules } from "./rule.ts";

function wellFormed(value: unknown): boolean {
  if (typeof value === "string") return value.isWellFormed();
  if (typeof value !== "object" || value === null) return true;
  return Object.entries(value).every(([key, child]) => key.isWellFormed() && wellFormed(child));
}

/** What holds on every wire. */
export const JSON_RULES: Rules = {
  json: { check: ({ body }) => Object.keys(body).length === 0 && "The request body is not valid JSON." },
  surrogates: {
    check: ({ body }) => !wellFormed(body) && "The request body is not valid JSON: no low surrogate in string",
  },
};

/** For the wires whose path says neither which model is wanted nor that it should stream. */
export const BODY_RULES: Rules = {
  ...JSON_RULES,
  model: { check: ({ model }) => !model && "model: Field required" },
  stream: { check: ({ body }) => body.stream !== true && "Stream must be set to true" },
};
