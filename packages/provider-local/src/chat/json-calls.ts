import { CALL_END, type CallFormat } from "./call-format.ts";
import { literal } from "./grammar.ts";

const NAME = '{"name": "';
const ARGUMENTS = '", "arguments":';

/** `{"name": …, "arguments": {…}}`: Hermes, Qwen 2.5 and 3, Granite 4, and any model that we tell to. */
export const JSON_CALLS: CallFormat = {
  probe: /<tool_call>\s*\{"name": "probe", "arguments": \{"key"/,

  rule: (name, parameters, grammar) => `${literal(NAME + name + ARGUMENTS)} " "? ${grammar.json(parameters)} "}"`,

  *read(text, reply) {
    yield* text.until([NAME]);
    const name = yield* text.before(ARGUMENTS);
    if (name === undefined) return;
    const call = reply.begin("tool_call", { name });
    // No JSON string holds a raw line break, so this marker cannot occur inside one.
    yield* text.until([`}${CALL_END}`], (json) => reply.append(call, json));
  },
};
