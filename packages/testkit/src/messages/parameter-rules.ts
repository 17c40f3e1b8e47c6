import { deepseekRules, deepseekThinks } from "../deepseek-rules.ts";
import { type Json, object, objects, oneOf, string, unknownKey } from "../json.ts";
import { each, eachOf, only, type Rules, uniqueNames } from "../rule.ts";
import { ANTHROPIC_HOSTS, allBlocks, claude, eachMessage } from "./request.ts";

const SAMPLING = ["temperature", "top_p", "top_k"];
const FIELDS = `model messages max_tokens cache_control container diagnostics inference_geo metadata output_config
  service_tier speed stop_sequences stream system thinking tool_choice tools user_profile_id workspace_id`.split(/\s+/);
const FIRST_VERSION_WITHOUT_SAMPLING = "2026-10-21";

const toolsOf = (body: Json) => objects(body.tools);
const eachTool = eachOf((body) => toolsOf(body).entries());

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
  maxTokens: ({ body }) =>
    !(Number.isInteger(body.max_tokens) && Number(body.max_tokens) > 0) && "max_tokens: Field required",
  ...only(ANTHROPIC_HOSTS, {
    outputLimit: ({ body, model }) =>
      claude(model).version > 0 &&
      Number(body.max_tokens) > 128_000 &&
      `max_tokens: ${body.max_tokens} > 128000, which is the maximum allowed number of output tokens for ${model}`,
    sampling: ({ body, headers, model }) =>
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
  }),
  toolName: eachTool(
    ({ name }, index) =>
      !/^[a-zA-Z0-9_-]{1,128}$/.test(string(name)) &&
      `tools.${index}.custom.name: String should match pattern '^[a-zA-Z0-9_-]{1,128}$'`,
  ),
  duplicateTool: uniqueNames(toolsOf, () => "tools: Tool names must be unique."),
  schemaRoot: eachTool(
    (tool, index) =>
      ["oneOf", "allOf", "anyOf"].some((key) => key in object(tool.input_schema)) &&
      `tools.${index}.custom.input_schema: input_schema does not support oneOf, allOf, or anyOf at the top level`,
  ),
  schemaType: eachTool(
    (tool, index) =>
      object(tool.input_schema).type !== "object" &&
      `tools.${index}.custom.input_schema.type: Input should be 'object'`,
  ),
  forcedTool: {
    only: ANTHROPIC_HOSTS,
    check: ({ body, model }) =>
      oneOf(object(body.tool_choice).type, ["any", "tool"]) &&
      (claude(model).alwaysThinks || object(body.thinking).type === "enabled") &&
      'tool_choice: type "tool" and "any" are not supported for this model or with thinking enabled.',
  },
  cacheMarks: ({ body }) => {
    const places = [body, ...objects(body.tools), ...allBlocks(body).map(([, block]) => block)];
    const marks = places.filter((place) => place.cache_control).length;
    return marks > 4 && `A maximum of 4 blocks with cache_control may be provided. Found ${marks}.`;
  },
};

const BINDING_BETA = "thinking-binding-controls-2026-08-01";

const modeOf = (body: Json) => object(body.thinking).type;
const effortOf = (body: Json) => object(body.output_config).effort;

export const THINKING_RULES: Rules = {
  ...only(ANTHROPIC_HOSTS, {
    thinkingType: ({ body }) =>
      body.thinking !== undefined &&
      !oneOf(modeOf(body), ["enabled", "disabled", "adaptive", "between_tools"]) &&
      `thinking: Input tag '${modeOf(body)}' does not match any of the expected tags`,
    adaptiveOnOldModel: ({ body, model }) =>
      modeOf(body) === "adaptive" && claude(model).version < 4.6 && "adaptive thinking is not supported on this model",
    budgetOnNewModel: ({ body, model }) =>
      modeOf(body) === "enabled" &&
      claude(model).version >= 4.7 &&
      '"thinking.type.enabled" is not supported for this model. Use "thinking.type.adaptive" and "output_config.effort" to control thinking behavior.',
    thinkingOff: ({ body, model }) =>
      modeOf(body) === "disabled" &&
      claude(model).alwaysThinks &&
      '"thinking.type.disabled" is not supported for this model.',
    budgetFloor: ({ body }) =>
      modeOf(body) === "enabled" &&
      !(Number(object(body.thinking).budget_tokens) >= 1024) &&
      "thinking.enabled.budget_tokens: Input should be greater than or equal to 1024",
    budgetCeiling: ({ body }) =>
      Number(object(body.thinking).budget_tokens) >= Number(body.max_tokens) &&
      "`max_tokens` must be greater than `thinking.budget_tokens`.",
    effort: ({ body }) =>
      !oneOf(effortOf(body) ?? "high", ["low", "medium", "high", "xhigh", "max"]) &&
      "output_config.effort: Input should be 'low', 'medium', 'high', 'xhigh' or 'max'",
    bindingControl: ({ body, headers }) =>
      object(body.thinking).block_binding !== undefined &&
      (modeOf(body) === "disabled" || !string(headers["anthropic-beta"]).includes(BINDING_BETA)) &&
      `thinking.${modeOf(body)}.block_binding: Extra inputs are not permitted`,
  }),

  ...deepseekRules(effortOf, /^claude/),
  deepseekReplay: {
    only: ["deepseek"],
    check: eachMessage(
      ({ blocks }, _, { body }) =>
        deepseekThinks(body) &&
        blocks.some(({ type }) => type === "tool_use") &&
        !blocks.some(({ type }) => type === "thinking") &&
        "The `content[].thinking` in the thinking mode must be passed back to the API.",
    ),
  },
};
