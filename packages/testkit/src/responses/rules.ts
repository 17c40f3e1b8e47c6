import { isImageUrl } from "../images.ts";
import { type Json, object, objects, oneOf, string, unknownKey } from "../json.ts";
import { BAD_IMAGE, badArguments, badName, badSchema, modelRules, tooLong } from "../openai-rules.ts";
import { each, only, type Rules, repeated, uniqueNames } from "../rule.ts";
import { eachItem, eachOfType, functionsOf, itemsOf } from "./request.ts";

const REQUIRED: Record<string, string[]> = {
  message: ["role", "content"],
  reasoning: ["id", "summary"],
  function_call: ["call_id", "name", "arguments"],
  function_call_output: ["call_id", "output"],
  item_reference: ["id"],
  additional_tools: ["role", "tools"],
};
const ID_PREFIXES: Record<string, string> = { message: "msg", reasoning: "rs", function_call: "fc" };
const INPUT_PARTS = ["input_text", "input_image", "input_file"];

const partsOf = (item: Json) => objects(item.type === "message" ? item.content : item.output);

export const ITEM_RULES: Rules = {
  itemShape: eachItem((item, index) => {
    const required = REQUIRED[string(item.type)];
    if (!required) return `Invalid value for 'input[${index}].type': '${item.type}'.`;
    return each(required, (key) => item[key] == null && `Missing required parameter: 'input[${index}].${key}'.`);
  }),
  role: eachOfType(
    "message",
    ({ role }, path) =>
      !oneOf(role, ["system", "developer", "user", "assistant"]) && `Invalid value for '${path}.role': '${role}'.`,
  ),
  partType: {
    code: "invalid_value",
    check: eachItem((item) => {
      const allowed = item.role === "assistant" ? ["output_text", "refusal"] : INPUT_PARTS;
      return each(
        partsOf(item),
        ({ type }) =>
          !oneOf(type, allowed) && `Invalid value: '${type}'. Supported values are: '${allowed.join("', '")}'.`,
      );
    }),
  },
  image: {
    code: "invalid_image_format",
    check: ({ body }) =>
      each(
        itemsOf(body).flatMap(partsOf),
        (part) => part.type === "input_image" && !part.file_id && !isImageUrl(string(part.image_url)) && BAD_IMAGE,
      ),
  },
  idLength: {
    code: "string_above_max_length",
    check: eachItem(
      (item, index) =>
        tooLong(`input[${index}].id`, item.id, 64) || tooLong(`input[${index}].call_id`, item.call_id, 64),
    ),
  },
  idPrefix: eachItem(({ id, type }, index) => {
    const prefix = ID_PREFIXES[string(type)] ?? "";
    return (
      id != null &&
      !string(id).startsWith(prefix) &&
      `Invalid 'input[${index}].id': '${id}'. Expected an ID that begins with '${prefix}'.`
    );
  }),
  duplicateId: ({ body }) => {
    // Any other item is its own key.
    const keyOf = (item: Json) => (item.call_id == null ? item : `${item.type} ${item.call_id}`);
    const twice = repeated(itemsOf(body), (item) => item.id ?? item) ?? repeated(itemsOf(body), keyOf);
    return (
      twice &&
      `Duplicate item found with id ${twice.id ?? twice.call_id}. Remove duplicate items from your input and try again.`
    );
  },
  callName: eachOfType("function_call", ({ name }, path) => badName(`${path}.name`, name)),
  callArguments: eachOfType("function_call", (call, path) => badArguments(`${path}.arguments`, call.arguments)),
  orphanResult: ({ body }) => {
    const called = new Set<unknown>();
    return each(itemsOf(body), ({ type, call_id }) => {
      if (type === "function_call") called.add(call_id);
      const orphan = type === "function_call_output" && !called.has(call_id);
      return orphan && `No tool call found for function call output with call_id ${call_id}.`;
    });
  },
  unansweredCall(exchange) {
    const answered = new Set(
      itemsOf(exchange.body).map(({ type, call_id }) => type === "function_call_output" && call_id),
    );
    return eachOfType(
      "function_call",
      ({ call_id }) => !answered.has(call_id) && `No tool output found for function call ${call_id}.`,
    )(exchange);
  },
  notPersisted: {
    status: 404,
    check: eachItem(
      ({ type, id, encrypted_content }, _, { body }) =>
        body.store === false &&
        (type === "item_reference" || (type === "reasoning" && !encrypted_content)) &&
        `Item with id '${id}' not found. Items are not persisted when \`store\` is set to false. Try again with \`store\` set to true, or remove this item from your input.`,
    ),
  },
  encryptedContent: {
    code: "invalid_encrypted_content",
    check: eachOfType(
      "reasoning",
      ({ id, encrypted_content }, _, { signer }) =>
        encrypted_content != null &&
        signer.open(encrypted_content)?.id !== id &&
        `The encrypted content for item ${id} could not be verified.`,
    ),
  },
  reasoningWithoutItem: eachItem(
    ({ type, id }, index, { body, reasoningOf }) =>
      type === "reasoning" &&
      reasoningOf.get(string(Object(body.input)[index + 1]?.id)) !== id &&
      `Item '${id}' of type 'reasoning' was provided without its required following item.`,
  ),
  itemWithoutReasoning: ({ body, reasoningOf }) => {
    const before = new Set<unknown>();
    return each(itemsOf(body), ({ id, type }) => {
      before.add(id);
      const needed = reasoningOf.get(string(id));
      return (
        needed !== undefined &&
        !before.has(needed) &&
        `Item '${id}' of type '${type}' was provided without its required 'reasoning' item: '${needed}'.`
      );
    });
  },
};

const FIELDS = `background context_management conversation include input instructions max_output_tokens metadata model
  moderation parallel_tool_calls previous_response_id prompt prompt_cache_key prompt_cache_options
  prompt_cache_retention reasoning safety_identifier service_tier store stream stream_options temperature text
  tool_choice tools top_logprobs top_p truncation user`.split(/\s+/);
const NOT_BY_SUBSCRIPTION = ["max_output_tokens", "temperature", "metadata", "previous_response_id"];

export const PARAMETER_RULES: Rules = {
  input: ({ body }) => itemsOf(body).length === 0 && "Missing required parameter: 'input'.",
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
  toolName: ({ body }) => each(functionsOf(body), ({ name }, index) => badName(`tools[${index}].name`, name)),
  duplicateTool: uniqueNames(functionsOf, () => "Tool names must be unique."),
  toolSchema: { code: "invalid_function_parameters", check: ({ body }) => each(functionsOf(body), badSchema) },
  ...modelRules("reasoning.effort", (body) => object(body.reasoning).effort),

  ...only(["chatgpt"], {
    chatgptStore: ({ body }) => body.store !== false && "Store must be set to false",
    chatgptField: ({ body }) => each(NOT_BY_SUBSCRIPTION, (key) => key in body && `Unsupported parameter: ${key}`),
    chatgptSystemRole: ({ body }) =>
      itemsOf(body).some(({ role }) => role === "system") && "System messages are not allowed",
    chatgptBareTool: ({ body }) =>
      objects(body.tools).some(({ type }) => type === "function") &&
      "Function tools must be in a namespace or an `additional_tools` input item.",
  }),
};
