import { canonical, isObject, object, objects } from "../json.ts";
import { openaiKeys } from "../openai-rules.ts";
import { OPENCODE_RULES } from "../opencode-rules.ts";
import { BODY_RULES } from "../rule.ts";
import { marksAmong, type Wire } from "../wire.ts";
import { frames } from "./frames.ts";
import { partsOf } from "./request.ts";
import { CHAT_RULES } from "./rules.ts";
import { SERVICE_RULES } from "./service-rules.ts";

export const chat: Wire = {
  name: "chat",
  path: "/chat/completions",
  rules: { ...BODY_RULES, ...OPENCODE_RULES.chat, ...CHAT_RULES, ...SERVICE_RULES },
  keys: openaiKeys,
  frames,
  errorFrame({ status, body }) {
    const inner: unknown = Array.isArray(body) ? body[0] : body;
    const error = isObject(inner) ? (inner.error ?? inner) : { code: status, message: inner ?? "" };
    return { data: { error } };
  },
  prompt: (body) => [
    JSON.stringify(objects(body.tools).map((tool) => object(tool.function))),
    ...objects(body.messages).flatMap((message) => [
      canonical({ ...message, content: undefined, cache_control: undefined }),
      ...partsOf(message).map((part) => canonical({ ...part, cache_control: undefined })),
    ]),
  ],
  // Of the gateways, only OpenRouter documents a mark at the top, and only for Claude.
  marks: ({ body, service, model }) =>
    marksAmong(
      [{}, ...objects(body.messages).flatMap((message) => [{}, ...partsOf(message)])],
      service === "openrouter" && model.includes("claude") && body.cache_control,
    ),
};
