// What Chat and Responses have in common.

import { isObject, type Json, object, oneOf, parse, string } from "./json.ts";
import { only, type Rules, type Verdict } from "./rule.ts";
import { bearer, type Exchange } from "./wire.ts";

/** The services that know OpenAI's models by name. */
export const OPENAI_HOSTS = ["generic", "openai", "azure", "chatgpt"] as const;

export const BAD_IMAGE = "You uploaded an unsupported image. Please make sure your image is valid.";

// The first match counts. A model that is not here does not reason, or is not OpenAI's.
const EFFORTS: [RegExp, string[]][] = [
  [/^o\d/, ["low", "medium", "high"]],
  [/^gpt-5(?![.\d])/, ["minimal", "low", "medium", "high"]],
  [/^gpt-5\.1\b/, ["none", "low", "medium", "high"]],
  [/^gpt-5\.[2-5]\b/, ["none", "low", "medium", "high", "xhigh"]],
  [/^gpt-(6\.2-sol|.*-astra)/, ["low", "medium", "high", "xhigh", "max"]],
  [/^gpt-[5-9]/, ["none", "low", "medium", "high", "xhigh", "max"]],
];
const ALL_EFFORTS = ["none", "minimal", "low", "medium", "high", "xhigh", "max"];

const effortsOf = (model: string) => EFFORTS.find(([pattern]) => pattern.test(model))?.[1];

export const reasons = (model: string): boolean => effortsOf(model) !== undefined;

export const gptVersion = (model: string): number => Number(/^gpt-(\d+(\.\d+)?)/.exec(model)?.[1] ?? 0);

export const openaiKeys = ({ headers, service }: Exchange): unknown[] =>
  service === "azure" ? [headers["api-key"], bearer(headers)] : [bearer(headers)];

export const unsupportedEffort = (field: string, effort: unknown, supported: string[]): Verdict =>
  effort != null &&
  !oneOf(effort, supported) &&
  `Unsupported value: '${field}' does not support '${effort}' with this model. Supported values are: '${supported.join("', '")}'.`;

/** Rules on the effort, which `read` finds at `field`, and on sampling. */
export const modelRules = (field: string, read: (body: Json) => unknown): Rules => ({
  ...only(OPENAI_HOSTS, {
    effort: {
      code: "unsupported_value",
      check: ({ body, model }) => unsupportedEffort(field, read(body), effortsOf(model) ?? ALL_EFFORTS),
    },
    effortWithoutReasoning: {
      code: "unsupported_parameter",
      check: ({ body, model }) =>
        /^gpt-[34]/.test(model) &&
        read(body) != null &&
        `Unsupported parameter: '${field}' is not supported with this model.`,
    },
  }),
  grokEffort: {
    only: ["grok"],
    check: ({ body }) => unsupportedEffort(field, read(body), ["low", "medium", "high", "xhigh"]),
  },
  temperature: {
    only: OPENAI_HOSTS,
    code: "unsupported_value",
    check: ({ body, model }) =>
      reasons(model) &&
      (body.temperature ?? 1) !== 1 &&
      `Unsupported value: 'temperature' does not support ${body.temperature} with this model. Only the default (1) value is supported.`,
  },
});

export const tooLong = (path: string, value: unknown, limit: number): Verdict =>
  string(value).length > limit &&
  `Invalid '${path}': string too long. Expected a string with maximum length ${limit}, but got a string with length ${string(value).length} instead.`;

export const badName = (path: string, name: unknown): Verdict =>
  /^[a-zA-Z0-9_-]+$/.test(string(name))
    ? tooLong(path, name, 64)
    : `Invalid '${path}': string does not match pattern. Expected a string that matches the pattern '^[a-zA-Z0-9_-]+$'.`;

/** Hosts that fill a chat template parse the arguments again. */
export const badArguments = (path: string, text: unknown): Verdict =>
  !isObject(parse(string(text))) && `Failed to parse tool call arguments as JSON: '${path}' must hold a JSON object.`;

export const badSchema = ({ name, parameters }: Json): Verdict =>
  parameters != null &&
  object(parameters).type !== "object" &&
  `Invalid schema for function '${name}': schema must be a JSON Schema of 'type: "object"'.`;
