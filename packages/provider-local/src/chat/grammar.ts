// The engine can make a grammar from a schema too, but it demands every property, optional or not.
import type { JsonObject } from "@pi2/ai";
import type { Field, JsonType, Schema } from "./schema.ts";

/** White space is bounded, or a model that is kept from what it wanted to write would pad for ever. */
const JSON_RULES = String.raw`
ws ::= (" " | "\n"{1,2} [ \t]{0,24})?
value ::= object | array | string | number | boolean | null
object ::= "{" ws (string ":" ws value ("," ws string ":" ws value)* ws)? "}"
array ::= "[" ws (value ("," ws value)* ws)? "]"
string ::= "\"" ([^"\\\x00-\x1f] | "\\" (["\\/bfnrt] | "u" [0-9a-fA-F]{4}))* "\""
integer ::= "-"? ("0" | [1-9] [0-9]{0,18})
number ::= integer ("." [0-9]{1,18})? ([eE] [-+]? [0-9]{1,2})?
boolean ::= "true" | "false"
null ::= "null"
`;

/** The engine refuses a counted repetition that is long. */
const MAX_COUNTED = 100;

/** Builds a grammar in GBNF, llama.cpp's notation. Each method returns an expression to use in further rules. */
export class Grammar {
  readonly #rules: string[] = [];
  readonly #named = new Map<JsonObject | string, string>();

  rule(expression: string): string {
    return this.#once(expression, () => expression);
  }

  /** JSON in the shape of `schema`: the required properties in order, then optional ones in any order. */
  json(schema: Schema): string {
    return this.#once(schema.node, () =>
      either(
        schema.branches().flatMap((branch) => {
          const choices = branch.choices()?.map((value) => literal(JSON.stringify(value)));
          return choices ?? [...branch.types()].map((type) => this.#typed(type, branch));
        }),
      ),
    );
  }

  /** Any text up to and with the first `end`, whose first character may recur only as its last. */
  textThrough(end: string): string {
    const first = end.charAt(0);
    const after = (matched: number): string =>
      this.#once(`${matched} of ${end}`, () => {
        const next = end.charAt(matched);
        const onward = matched + 1 < end.length ? `${literal(next)} ${after(matched + 1)}` : literal(next);
        const anew = next === first ? [] : [`${literal(first)} ${after(1)}`];
        return either([onward, ...anew, `[^${escaped(next)}${escaped(first)}] ${after(0)}`]);
      });
    return after(0);
  }

  finish(root: string): string {
    return [`root ::= ${root}`, ...this.#rules, JSON_RULES].join("\n");
  }

  #typed(type: JsonType, schema: Schema): string {
    if (Object.keys(schema.node).length === 0 || (type !== "array" && type !== "object")) return type;
    if (type === "array") {
      const item = this.json(schema.items());
      return `"[" ws (${item} ("," ws ${item})* ws)? "]"`;
    }
    const pair = ({ name, schema }: Field) =>
      `${name === undefined ? "string" : literal(JSON.stringify(name))} ":" ws ${this.json(schema)}`;
    const { required, optional, most } = schema.fields();
    const extra = optional.length > 0 ? this.rule(either(optional.map(pair))) : undefined;
    const more = (count: number) => (extra ? repeated(this.rule(`"," ws ${extra}`), count) : "");
    if (required.length > 0) return `"{" ws ${required.map(pair).join(' "," ws ')} ${more(most)} ws "}"`;
    return extra ? `"{" ws (${extra} ${more(most - 1)} ws)? "}"` : '"{" ws "}"';
  }

  /** The rule has its name before it is built, so that it can refer to itself. */
  #once(key: JsonObject | string, build: () => string): string {
    let name = this.#named.get(key);
    if (!name) {
      name = `r${this.#named.size}`;
      this.#named.set(key, name);
      this.#rules.push(`${name} ::= ${build()}`);
    }
    return name;
  }
}

export function literal(text: string): string {
  return `"${text.replace(/["\\\p{Cc}]/gu, escaped)}"`;
}

export function either(expressions: readonly string[]): string {
  return `(${expressions.join(" | ")})`;
}

/** From none to `most` times. */
export function repeated(rule: string, most: number): string {
  return most === 0 ? "" : most > MAX_COUNTED ? `${rule}*` : `${rule}{0,${most}}`;
}

function escaped(character: string): string {
  return `\\x${character.charCodeAt(0).toString(16).padStart(2, "0")}`;
}
