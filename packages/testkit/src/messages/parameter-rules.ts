import { object, objects, oneOf, string, unknownKey } from "../json.ts";
import { each, type Rules, repeats } from "../rule.ts";
import { ANTHROPIC_HOSTS, claude } from "./claude.ts";
import { allBlocks } from "./request.ts";

const SAMPLING = ["temperature", "top_p", "top_k"];
const FIELDS = `model messages max_tokens cache_control container diagnostics inference_geo metadata output_config
  service_tier speed stop_sequences stream system thinking tool_choice tools user_profile_id workspace_id`.split(/\s+/);
const FIRST_VERSION_WITHOUT_SAMPLING = "2026-10-21";

export const PARAMETER_RULES: Rules = {
  // The words are those that users of Bedrock Mantle and of Claude Platform on AWS report.
  awsKeyHeaders: {
    only: ["anthropic-aws"],
    status: 401,
    check: ({ headers }) =>
      "authorization" in headers &&
      "x-api-key" in headers &&
      "request must not include both 'authorization' and 'x-api-key' headers",
  },
  version: {
    only: ANTHROPIC_HOSTS,
    check: ({ headers }) => !headers["anthropic-version"] && "anthropic-version: header is required",
  },
  field: {
    only: ["anthropic"],
    check: ({ body }) => {
      const key = unknownKey(body, [...FIELDS, ...SAMPLING]);
      return key && `${key}: Extra inputs are not permitted`;
    },
  },
  maxTokens: {
    check: ({ body }) =>
      !(Number.isInteger(body.max_tokens) && Number(body.max_tokens) > 0) && "max_tokens: Field required",
  },
  outputLimit: {
    only: ANTHROPIC_HOSTS,
    check: ({ body, model }) =>
      claude(model).version > 0 &&
      Number(body.max_tokens) > 128_000 &&
      `max_tokens: ${body.max_tokens} > 128000, which is the maximum allowed number of output tokens for ${model}`,
  },
  sampling: {
    only: ANTHROPIC_HOSTS,
    check: ({ body, headers, model }) =>
      each(SAMPLING, (key) => {
        if (body[key] === undefined) return false;
        if (string(headers["anthropic-version"]) >= FIRST_VERSION_WITHOUT_SAMPLING) {
          return `${key}: Extra inputs are not permitted`;
        }
        if (key !== "top_k" && body[key] === 1) return false;
        if (claude(model).version >= 4.7) return `\`${key}\` is deprecated for this model.`;
        const thinks = oneOf(object(body.thinking).type, ["enabled", "adaptive"]);
        return thinks && `\`${key}\` may only be left at its default when thinking is enabled.`;
      }),
  },
  toolName: {
    check: ({ body }) =>
      each(
        objects(body.tools),
        ({ name }, index) =>
          !/^[a-zA-Z0-9_-]{1,128}$/.test(string(name)) &&
          `tools.${index}.custom.name: String should match pattern '^[a-zA-Z0-9_-]{1,128}$'`,
      ),
  },
  duplicateTool: {
    check: ({ body }) => {
      const seen = repeats();
      return each(objects(body.tools), ({ name }) => seen(name) && "tools: Tool names must be unique.");
    },
  },
  schemaRoot: {
    check: ({ body }) =>
      each(
        objects(body.tools),
        (tool, index) =>
          ["oneOf", "allOf", "anyOf"].some((key) => key in object(tool.input_schema)) &&
          `tools.${index}.custom.input_schema: input_schema does not support oneOf, allOf, or anyOf at the top level`,
      ),
  },
  schemaType: {
    check: ({ body }) =>
      each(
        objects(body.tools),
        (tool, index) =>
          object(tool.input_schema).type !== "object" &&
          `tools.${index}.custom.input_schema.type: Input should be 'object'`,
      ),
  },
  forcedTool: {
    only: ANTHROPIC_HOSTS,
    check: ({ body, model }) =>
      oneOf(object(body.tool_choice).type, ["any", "tool"]) &&
      (claude(model).alwaysThinks || object(body.thinking).type === "enabled") &&
      'tool_choice: type "tool" and "any" are not supported for this model or with thinking enabled.',
  },
  cacheMarks: {
    check: ({ body }) => {
      const places = [body, ...objects(body.tools), ...allBlocks(body).map(([block]) => block)];
      const marks = places.filter((place) => place.cache_control).length;
      return marks > 4 && `A maximum of 4 blocks with cache_control may be provided. Found ${marks}.`;
    },
  },
};
