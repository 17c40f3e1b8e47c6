import { anthropicBody } from "../error-bodies.ts";
import { isObject, objects, string } from "../json.ts";
import { OPENCODE_RULES } from "../opencode-rules.ts";
import { BODY_RULES } from "../rule.ts";
import { bearer, marksAmong, serverSentEvents, typed, type Wire } from "../wire.ts";
import { CONTENT_RULES } from "./content-rules.ts";
import { frames } from "./frames.ts";
import { PARAMETER_RULES, THINKING_RULES } from "./parameter-rules.ts";
import { blocksOf, preamble, promptPart } from "./request.ts";
import { SIGNATURE_RULES } from "./signatures.ts";

export const messages: Wire = {
  name: "messages",
  path: "/v1/messages",
  framing: serverSentEvents(typed("ping")),
  rules: {
    ...BODY_RULES,
    ...OPENCODE_RULES.messages,
    ...PARAMETER_RULES,
    ...CONTENT_RULES,
    ...THINKING_RULES,
    ...SIGNATURE_RULES,
  },
  keys: ({ headers }) => [headers["x-api-key"], bearer(headers)],
  frames,
  errorFrame: ({ status, body }) => {
    const inner: unknown = Array.isArray(body) ? body[0] : body;
    return { event: "error", data: isObject(inner) ? inner : anthropicBody(status, string(inner)) };
  },
  prompt: (body) => [
    preamble(body),
    ...objects(body.messages).flatMap(({ role, content }) => blocksOf(content).map((block) => promptPart(role, block))),
  ],
  marks: ({ body }) =>
    marksAmong(
      [blocksOf(body.system).at(-1) ?? {}, ...objects(body.messages).flatMap(({ content }) => blocksOf(content))],
      body.cache_control,
    ),
};
