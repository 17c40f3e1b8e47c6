import { isImageUrl } from "../images.ts";
import { type Json, object, objects, oneOf, string } from "../json.ts";
import { BAD_IMAGE, badArguments, badName, badSchema, tooLong } from "../openai-rules.ts";
import { each, eachOf, type Rules, repeated, uniqueNames } from "../rule.ts";
import { callsIn, callsOf, eachCall, eachMessage, isBlank, partsOf } from "./request.ts";

const ROLES = ["system", "developer", "user", "assistant", "tool"];
const OPENAI = ["openai", "azure"] as const;

const functionsOf = (body: Json) => objects(body.tools).map((tool) => object(tool.function));
const eachTool = eachOf((body) => functionsOf(body).entries());

/** The first calls that are left without a `tool` message, and whether a `tool` message answers no call. */
function pairing(body: Json): { unanswered: unknown[]; orphan: boolean } {
  let open = new Set<unknown>();
  for (const message of objects(body.messages)) {
    if (message.role === "tool") {
      if (!open.delete(message.tool_call_id)) return { unanswered: [], orphan: true };
    } else if (open.size > 0) break;
    else open = new Set(callsOf(message).map((call) => call.id));
  }
  return { unanswered: [...open], orphan: false };
}

export const CHAT_RULES: Rules = {
  messages: ({ body }) =>
    objects(body.messages).length === 0 && "Invalid 'messages': empty array. Expected an array with minimum length 1.",
  role: eachMessage(({ role }, path) => !oneOf(role, ROLES) && `Invalid value for '${path}.role': '${role}'.`),
  content: eachMessage(
    (message, path) =>
      partsOf(message).length === 0 &&
      callsOf(message).length === 0 &&
      `Invalid value for '${path}.content': expected a string, got null.`,
  ),
  emptyCalls: eachMessage(
    (message, path) =>
      Array.isArray(message.tool_calls) &&
      message.tool_calls.length === 0 &&
      `Invalid '${path}.tool_calls': empty array. Expected an array with minimum length 1.`,
  ),
  callShape: eachCall(
    ({ id, type }, path) =>
      (!string(id) && `Missing required parameter: '${path}.id'.`) ||
      (type !== "function" && `Missing required parameter: '${path}.type'.`),
  ),
  callIdLength: eachCall(({ id }, path) => tooLong(`${path}.id`, id, 40)),
  duplicateCallId: ({ body }) => {
    const [path, call] = repeated(callsIn(body), ([, { id }]) => id) ?? [];
    return call && `Duplicate value for 'tool_call_id' of '${call.id}', in ${path}.`;
  },
  callName: eachCall((call, path) => badName(`${path}.function.name`, object(call.function).name)),
  callArguments: eachCall((call, path) => badArguments(`${path}.function.arguments`, object(call.function).arguments)),
  orphanResult: ({ body }) =>
    pairing(body).orphan &&
    "Invalid parameter: messages with role 'tool' must be a response to a preceeding message with 'tool_calls'.",
  unansweredCall: ({ body, service }) => {
    const { unanswered } = pairing(body);
    if (unanswered.length === 0) return false;
    return service === "gemini"
      ? "Please ensure that the number of function response parts is equal to the number of function call parts of the function call turn."
      : `An assistant message with 'tool_calls' must be followed by tool messages responding to each 'tool_call_id'. The following tool_call_ids did not have response messages: ${unanswered.join(", ")}`;
  },
  imageRole: eachMessage(
    (message, path) =>
      message.role !== "user" &&
      partsOf(message).some((part) => part.type === "image_url") &&
      `Invalid '${path}'. Image URLs are only allowed for messages with role 'user'.`,
  ),
  image: {
    code: "invalid_image_format",
    check: ({ body }) =>
      each(
        objects(body.messages).flatMap(partsOf),
        (part) => part.type === "image_url" && !isImageUrl(string(object(part.image_url).url)) && BAD_IMAGE,
      ),
  },
  toolName: eachTool(({ name }, index) => badName(`tools[${index}].function.name`, name)),
  duplicateTool: uniqueNames(functionsOf, () => "Tool names must be unique."),
  toolSchema: { code: "invalid_function_parameters", check: eachTool(badSchema) },
  emptyTools: ({ body }) =>
    Array.isArray(body.tools) &&
    body.tools.length === 0 &&
    "Invalid 'tools': empty array. Expected an array with minimum length 1.",
  toolChoiceWithoutTools: ({ body }) =>
    body.tool_choice !== undefined &&
    body.tools === undefined &&
    "Invalid value for 'tool_choice': 'tool_choice' is only allowed when 'tools' are specified.",

  // OpenAI takes the rest, but other hosts do not.
  developerRole: {
    except: OPENAI,
    check: eachMessage(({ role }, path) => role === "developer" && `${path}.role: unknown variant \`developer\``),
  },
  assistantContent: {
    except: [...OPENAI, "mistral"],
    check: eachMessage(
      ({ role, content }, path) =>
        role === "assistant" && typeof content !== "string" && `${path}.content: invalid type, expected a string`,
    ),
  },
  emptyAssistant: {
    except: OPENAI,
    check: eachMessage(
      (message, path) =>
        message.role === "assistant" &&
        isBlank(message) &&
        callsOf(message).length === 0 &&
        `${path}: Assistant message must have either content or tool_calls, but not none.`,
    ),
  },
  blankResult: {
    except: OPENAI,
    check: eachMessage(
      (message, path) => message.role === "tool" && isBlank(message) && `${path}: tool content must not be empty`,
    ),
  },
};
