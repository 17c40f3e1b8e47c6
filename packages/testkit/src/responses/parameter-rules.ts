import { object, objects, unknownKey } from "../json.ts";
import { badName, badSchema, modelRules } from "../openai-rules.ts";
import { each, type Rules, repeats } from "../rule.ts";
import { functionsOf, itemsOf } from "./request.ts";

const FIELDS = `background context_management conversation include input instructions max_output_tokens metadata model
  moderation parallel_tool_calls previous_response_id prompt prompt_cache_key prompt_cache_options
  prompt_cache_retention reasoning safety_identifier service_tier store stream stream_options temperature text
  tool_choice tools top_logprobs top_p truncation user`.split(/\s+/);
const NOT_BY_SUBSCRIPTION = ["max_output_tokens", "temperature", "metadata", "previous_response_id"];

export const PARAMETER_RULES: Rules = {
  input: { check: ({ body }) => itemsOf(body).length === 0 && "Missing required parameter: 'input'." },
  field: {
    only: ["openai", "azure", "chatgpt"],
    code: "unknown_parameter",
    check: ({ body }) => {
      const key = unknownKey(body, FIELDS);
      return key && `Unknown parameter: '${key}'.`;
    },
  },
  outputFloor: {
    code: "integer_below_min_value",
    check: ({ body }) =>
      Number(body.max_output_tokens ?? 16) < 16 &&
      `Invalid 'max_output_tokens': integer below minimum value. Expected a value >= 16, but got ${body.max_output_tokens} instead.`,
  },
  toolName: {
    check: ({ body }) => each(functionsOf(body), ({ name }, index) => badName(`tools[${index}].name`, name)),
  },
  duplicateTool: {
    check: ({ body }) => {
      const seen = repeats();
      return each(
        functionsOf(body),
        ({ namespace, name }) => seen(`${namespace}.${name}`) && "Tool names must be unique.",
      );
    },
  },
  toolSchema: { code: "invalid_function_parameters", check: ({ body }) => each(functionsOf(body), badSchema) },
  ...modelRules("reasoning.effort", (body) => object(body.reasoning).effort),

  chatgptStore: { only: ["chatgpt"], check: ({ body }) => body.store !== false && "Store must be set to false" },
  chatgptField: {
    only: ["chatgpt"],
    check: ({ body }) => each(NOT_BY_SUBSCRIPTION, (key) => key in body && `Unsupported parameter: ${key}`),
  },
  chatgptSystemRole: {
    only: ["chatgpt"],
    check: ({ body }) => itemsOf(body).some(({ role }) => role === "system") && "System messages are not allowed",
  },
  chatgptBareTool: {
    only: ["chatgpt"],
    check: ({ body }) =>
      objects(body.tools).some(({ type }) => type === "function") &&
      "Function tools must be in a namespace or an `additional_tools` input item.",
  },
};
