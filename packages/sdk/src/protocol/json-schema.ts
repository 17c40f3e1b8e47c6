import { Type } from "@pi2/agent-core";
import type { TObject, TSchema } from "@sinclair/typebox";
import { COMMANDS } from "../commands/table.ts";
import { EVENT_SCHEMAS, RequestId } from "./event-schemas.ts";
import { PROTOCOL } from "./messages.ts";

/** The RPC protocol as one JSON Schema. `#/$defs/Request` is any request, and `#/$defs/Event` any event. */
export function jsonSchema(): object {
  const schema = {
    $schema: "https://json-schema.org/draft/2020-12/schema",
    title: `pi2 RPC, protocol ${PROTOCOL}`,
    anyOf: [refTo("Request"), refTo("Event")],
    $defs: { ...definitions("Request", requestSchemas()), ...definitions("Event", EVENT_SCHEMAS) },
  };
  return plainSchema(schema);
}

/** Plain JSON Schema, with enums in place of unions of literals. */
export function plainSchema(schema: object): object {
  return JSON.parse(JSON.stringify(schema, (_, value) => asEnum(value)));
}

const refTo = (name: string) => ({ $ref: `#/$defs/${name}` });

/** Under names such as `SetModelRequest`, which a code generator gives to its types. */
function definitions(kind: string, schemas: Record<string, TSchema>) {
  const named = Object.entries(schemas).map(
    ([name, schema]) => [name.replace(/(?:^|_)(\w)/g, (_, letter) => letter.toUpperCase()) + kind, schema] as const,
  );
  return { [kind]: { anyOf: named.map(([name]) => refTo(name)) }, ...Object.fromEntries(named) };
}

/** TypeBox writes a choice of words as a union, of which generators make a type for each word. */
function asEnum(value: { anyOf?: { const?: unknown }[] } | null): unknown {
  const words = value?.anyOf?.map((branch) => branch.const);
  return words?.every((word) => typeof word === "string")
    ? { ...value, anyOf: undefined, type: "string", enum: words }
    : value;
}

const shutdown = { help: "Exit, once the requests before this are done", parameters: Type.Object({}) };

/** The command table's own schemas, each with its `type` and `id`. */
function requestSchemas(): Record<string, TObject> {
  const requests = Object.entries({ ...COMMANDS, shutdown }).map(([name, { help, parameters }]) => {
    const properties = { type: Type.Literal(name), ...parameters.properties, id: Type.Optional(RequestId) };
    return [name, Type.Object(properties, { description: help, additionalProperties: false })];
  });
  return Object.fromEntries(requests);
}
