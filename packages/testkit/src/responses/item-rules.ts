import { isImageUrl } from "../images.ts";
import { type Json, objects, oneOf, string } from "../json.ts";
import { BAD_IMAGE, badArguments, badName, tooLong } from "../openai-rules.ts";
import { each, type Rules, repeats } from "../rule.ts";
import { eachItem, itemsOf } from "./request.ts";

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
  itemShape: {
    check: ({ body }) =>
      each(itemsOf(body), (item, index) => {
        const required = REQUIRED[string(item.type)];
        if (!required) return `Invalid value for 'input[${index}].type': '${item.type}'.`;
        return each(required, (key) => item[key] == null && `Missing required parameter: 'input[${index}].${key}'.`);
      }),
  },
  role: {
    check: ({ body }) =>
      eachItem(
        body,
        "message",
        ({ role }, path) =>
          !oneOf(role, ["system", "developer", "user", "assistant"]) && `Invalid value for '${path}.role': '${role}'.`,
      ),
  },
  partType: {
    code: "invalid_value",
    check: ({ body }) =>
      each(itemsOf(body), (item) => {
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
    check: ({ body }) =>
      each(
        itemsOf(body),
        (item, index) =>
          tooLong(`input[${index}].id`, item.id, 64) || tooLong(`input[${index}].call_id`, item.call_id, 64),
      ),
  },
  idPrefix: {
    check: ({ body }) =>
      each(itemsOf(body), ({ id, type }, index) => {
        const prefix = ID_PREFIXES[string(type)] ?? "";
        return (
          id != null &&
          !string(id).startsWith(prefix) &&
          `Invalid 'input[${index}].id': '${id}'. Expected an ID that begins with '${prefix}'.`
        );
      }),
  },
  duplicateId: {
    check: ({ body }) => {
      const seen = repeats();
      return each(itemsOf(body), ({ id, type, call_id }) => {
        const twice = (id != null && seen(id)) || (call_id != null && seen(`${type} ${call_id}`));
        return (
          twice &&
          `Duplicate item found with id ${id ?? call_id}. Remove duplicate items from your input and try again.`
        );
      });
    },
  },
  callName: { check: ({ body }) => eachItem(body, "function_call", ({ name }, path) => badName(`${path}.name`, name)) },
  callArguments: {
    check: ({ body }) =>
      eachItem(body, "function_call", (call, path) => badArguments(`${path}.arguments`, call.arguments)),
  },
  orphanResult: {
    check: ({ body }) => {
      const called = new Set<unknown>();
      return each(itemsOf(body), ({ type, call_id }) => {
        if (type === "function_call") called.add(call_id);
        const orphan = type === "function_call_output" && !called.has(call_id);
        return orphan && `No tool call found for function call output with call_id ${call_id}.`;
      });
    },
  },
  unansweredCall: {
    check: ({ body }) => {
      const answered = new Set(itemsOf(body).map(({ type, call_id }) => type === "function_call_output" && call_id));
      return eachItem(
        body,
        "function_call",
        ({ call_id }) => !answered.has(call_id) && `No tool output found for function call ${call_id}.`,
      );
    },
  },
  notPersisted: {
    status: 404,
    check: ({ body }) =>
      body.store === false &&
      each(
        itemsOf(body),
        ({ type, id, encrypted_content }) =>
          (type === "item_reference" || (type === "reasoning" && !encrypted_content)) &&
          `Item with id '${id}' not found. Items are not persisted when \`store\` is set to false. Try again with \`store\` set to true, or remove this item from your input.`,
      ),
  },
  encryptedContent: {
    code: "invalid_encrypted_content",
    check: ({ body, signer }) =>
      eachItem(
        body,
        "reasoning",
        ({ id, encrypted_content }) =>
          encrypted_content != null &&
          signer.open(encrypted_content)?.id !== id &&
          `The encrypted content for item ${id} could not be verified.`,
      ),
  },
  reasoningWithoutItem: {
    check: ({ body, reasoningOf }) => {
      const items = itemsOf(body);
      return eachItem(
        body,
        "reasoning",
        ({ id }, _path, index) =>
          reasoningOf.get(string(items[index + 1]?.id)) !== id &&
          `Item '${id}' of type 'reasoning' was provided without its required following item.`,
      );
    },
  },
  itemWithoutReasoning: {
    check: ({ body, reasoningOf }) => {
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
  },
};
