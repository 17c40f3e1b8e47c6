import { canonical, object, string } from "../json.ts";
import { openaiKeys } from "../openai-rules.ts";
import { OPENCODE_RULES } from "../opencode-rules.ts";
import { BODY_RULES } from "../rule.ts";
import { typed, type Wire } from "../wire.ts";
import { frames } from "./frames.ts";
import { itemsOf } from "./request.ts";
import { ITEM_RULES, PARAMETER_RULES } from "./rules.ts";

export const responses: Wire = {
  name: "responses",
  path: "/responses",
  rules: { ...BODY_RULES, ...OPENCODE_RULES.responses, ...PARAMETER_RULES, ...ITEM_RULES },
  keys: openaiKeys,
  frames,
  errorFrame({ status, body }, answer) {
    const inner: unknown = Array.isArray(body) ? body[0] : body;
    const cause = object(inner).error ?? inner;
    const { code, type, message } = object(cause);
    const error = { code: String(code ?? type ?? status), message: string(message ?? cause) };
    return answer.has("failedResponse")
      ? typed("response.failed", { response: { object: "response", status: "failed", output: [], error } })
      : typed("error", { ...error, param: null });
  },
  prompt: (body) => [JSON.stringify([body.tools, body.instructions]), ...itemsOf(body).map(canonical)],
};
