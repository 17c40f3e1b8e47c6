import { parseModelJson } from "@pi2/ai";
import { CALL_END, type CallFormat } from "./call-format.ts";
import { either, type Grammar, literal, repeated } from "./grammar.ts";
import { type Field, Schema } from "./schema.ts";
import type { Parser, StreamedText } from "./streamed-text.ts";

const FUNCTION = "<function=";
const FUNCTION_END = "</function>";
const PARAMETER = "<parameter=";
const PARAMETER_END = "\n</parameter>\n";
const NAME_END = ">\n";

/** `<function=…><parameter=…>`: Qwen 3.5, Qwen3-Coder, Nemotron 3. Strings are written raw, and the rest as JSON. */
export const XML_CALLS: CallFormat = {
  probe: /<tool_call>\s*<function=probe>\s*<parameter=key>/,

  rule(name, parameters, grammar) {
    const parameter = ({ name, schema }: Field) => {
      const key = name === undefined ? "[^>\\n]+" : literal(name);
      return `${literal(PARAMETER)} ${key} ${literal(NAME_END)} ${valueRule(schema, grammar)}`;
    };
    const { required, optional, most } = parameters.fields();
    const rest = optional.length > 0 ? repeated(grammar.rule(either(optional.map(parameter))), most) : "";
    return [literal(FUNCTION + name + NAME_END), ...required.map(parameter), rest, literal(FUNCTION_END)].join(" ");
  },

  *read(text, reply, tools) {
    yield* text.until([FUNCTION]);
    const name = yield* text.before(NAME_END);
    if (name === undefined) return;
    const parameters = Schema.ofTool(tools.find((tool) => tool.name === name)?.parameters ?? {});
    const call = reply.begin("tool_call", { name });
    const write = (json: string) => reply.append(call, json);
    write("{");
    for (let comma = ""; (yield* text.until([PARAMETER, FUNCTION_END + CALL_END])) === PARAMETER; comma = ",") {
      const key = yield* text.before(NAME_END);
      if (key === undefined) return;
      write(`${comma}${JSON.stringify(key)}:`);
      yield* readValue(text, parameters.property(key), write);
    }
    write("}");
  },
};

function valueRule(schema: Schema, grammar: Grammar): string {
  const choices = schema.choices()?.map((value) => literal(typeof value === "string" ? value : JSON.stringify(value)));
  if (choices) return `${either(choices)} ${literal(PARAMETER_END)}`;
  if (schema.types().has("string")) return grammar.textThrough(PARAMETER_END);
  return `${grammar.json(schema)} ${literal(PARAMETER_END)}`;
}

function* readValue(text: StreamedText, schema: Schema, write: (json: string) => void): Parser {
  const types = schema.types();
  if (types.has("string") && types.size === 1) {
    write('"');
    yield* text.until([PARAMETER_END], (piece) => write(JSON.stringify(piece).slice(1, -1)));
    return write('"');
  }
  const raw = (yield* text.before(PARAMETER_END)) ?? "";
  // Where a string would do too, `7` is a number only if the schema takes one.
  const value = parseModelJson(raw);
  const isJson = value !== undefined && typeof value !== "string" && schema.takes(value);
  write(JSON.stringify(isJson ? value : raw));
}
