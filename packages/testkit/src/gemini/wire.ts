import { canonical, object, objects, string } from "../json.ts";
import { OPENCODE_RULES } from "../opencode-rules.ts";
import { JSON_RULES } from "../rule.ts";
import { bearer, type Wire } from "../wire.ts";
import { CONTENT_RULES, SIGNATURE_RULES } from "./content-rules.ts";
import { frames } from "./frames.ts";
import { PARAMETER_RULES } from "./parameter-rules.ts";

/** Gemini's errors are scripted as its Chat endpoint sends them, in an array. */
const unwrapped = (body: unknown): unknown => (Array.isArray(body) ? body[0] : body);

export const gemini: Wire = {
  name: "gemini",
  path: ":streamGenerateContent",
  modelInPath: /([^/]+):streamGenerateContent$/,
  rules: { ...JSON_RULES, ...OPENCODE_RULES.gemini, ...PARAMETER_RULES, ...CONTENT_RULES, ...SIGNATURE_RULES },
  keys: ({ headers, service }) => [headers["x-goog-api-key"], service === "vertex" && bearer(headers)],
  frames,
  failure: (failure) => ({ ...failure, body: unwrapped(failure.body) }),
  errorFrame: ({ status, body }) => ({
    data: { error: { message: string(body), ...object(object(unwrapped(body)).error), code: status } },
  }),
  prompt: (body) => [
    JSON.stringify([body.tools, body.systemInstruction]),
    ...objects(body.contents).flatMap(({ role, parts }) => objects(parts).map((part) => `${role} ${canonical(part)}`)),
  ],
};
