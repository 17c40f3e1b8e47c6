import { Type } from "@pi2/agent-core";
import type { TObject } from "@sinclair/typebox";
import { COMMANDS } from "../commands/table.ts";

export const RequestId = Type.Union([Type.String(), Type.Number()]);

const shutdown = { help: "Exit, once the requests before this are done", parameters: Type.Object({}) };

/** The very schemas that the command table checks against, each with its `type` and `id`. */
export function requestSchemas(): Record<string, TObject> {
  const requests = Object.entries({ ...COMMANDS, shutdown }).map(([name, { help, parameters }]) => {
    const properties = { type: Type.Literal(name), ...parameters.properties, id: Type.Optional(RequestId) };
    return [name, Type.Object(properties, { description: help, additionalProperties: false })];
  });
  return Object.fromEntries(requests);
}
