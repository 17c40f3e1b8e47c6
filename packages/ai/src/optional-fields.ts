import { isJsonObject } from "./messages.ts";
import { ProviderError } from "./provider-error.ts";

/** A part of a request that a server may refuse, and that the request can do without. */
export interface OptionalField {
  /** Matches the message of the refusal. */
  refusal: RegExp;
  /** Where it is in the body. Keys are separated by dots, and `*` is each item of a list. */
  paths: readonly string[];
  /** Fields to send in its place. */
  instead?(body: Readonly<Record<string, unknown>>): object;
  /** What a refusal holds for, if not the field itself: only the values that were sent, or only that request. */
  scope?: "value" | "request";
}

/** Sends a request again without the fields that its server refuses, and remembers them. Make one for each model. */
export class OptionalFields {
  readonly #fields: readonly OptionalField[];
  readonly #refused = new Set<string>();

  /** Of the `fields` that match a refusal, the first is tried first. */
  constructor(fields: readonly OptionalField[]) {
    this.#fields = fields;
  }

  /** Calls `send` until the server takes the body, or refuses it for another reason. `body` is not changed. */
  async send<Body extends object, Result>(body: Body, send: (body: Body) => Promise<Result>): Promise<Result> {
    const suspects = new Set<OptionalField>();
    for (;;) {
      const keys: string[] = [];
      let sent = body;
      for (const [index, field] of this.#fields.entries()) {
        const key = `${index} ${field.scope === "value" && JSON.stringify(valuesOf(field, sent))}`;
        if (!suspects.has(field) && !this.#refused.has(key)) continue;
        if (field.scope !== "request") keys.push(key);
        sent = without(field, sent);
      }
      try {
        const result = await send(sent);
        // Only now is it known that they were the cause.
        for (const key of keys) this.#refused.add(key);
        return result;
      } catch (error) {
        const named = this.#fields.find(
          (field) => !suspects.has(field) && refuses(error, field) && (field.instead || without(field, sent) !== sent),
        );
        if (!named) throw error;
        suspects.add(named);
      }
    }
  }
}

function refuses(error: unknown, { refusal }: OptionalField): boolean {
  if (!ProviderError.is(error) || error.rejected || error.notServed) return false;
  // Bedrock says 403 of a feature that a model lacks.
  return (error.kind === "other" || (error.kind === "auth" && error.status === 403)) && refusal.test(error.message);
}

function valuesOf({ paths }: OptionalField, body: object): unknown[] {
  const child = (value: unknown, key: string) => (isJsonObject(value) ? value[key] : undefined);
  return paths.map((path) => path.split(".").reduce<unknown>(child, body));
}

function without<Body extends object>({ paths, instead }: OptionalField, body: Body): Body {
  const rest = paths.reduce<unknown>((value, path) => omit(value, path.split(".")), body) as Body;
  return instead ? { ...rest, ...instead(body as Record<string, unknown>) } : rest;
}

/** Copies only what changes, so a value without that path comes back as the same object. */
function omit(value: unknown, [key = "", ...deeper]: string[]): unknown {
  if (key === "*" && Array.isArray(value)) {
    const items = value.map((item) => omit(item, deeper));
    if (items.every((item, index) => item === value[index])) return value;
    // An item that held nothing else, as Bedrock's cache point, goes with it.
    return items.filter((item) => JSON.stringify(item) !== "{}");
  }
  if (!isJsonObject(value) || value[key] === undefined) return value;
  const child = deeper.length > 0 ? omit(value[key], deeper) : undefined;
  return child === value[key] ? value : { ...value, [key]: child };
}
