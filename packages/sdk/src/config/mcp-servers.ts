import { Type } from "@pi2/agent-core";

/** YAML reads `PORT: 3000` and `DEBUG: true` as a number and a switch. */
const Word = Type.Union([Type.String(), Type.Integer(), Type.Boolean()]);
const Words = Type.Record(Type.String(), Word);

/** In the shape that other MCP clients use. Each has keys of its own, so an unknown one gets only a notice. */
export const McpServer = Type.Partial(
  Type.Object({
    type: Type.String(),
    command: Type.Union([Type.String(), Type.Array(Type.String())]),
    args: Type.Array(Word),
    env: Words,
    cwd: Type.String(),
    url: Type.String(),
    headers: Words,
    timeout: Type.Number({ exclusiveMinimum: 0, maximum: 2 ** 31 - 1 }),
    protocol: Type.String(),
    disabled: Type.Boolean(),
    enabled: Type.Boolean(),
  }),
);

export const McpServers = Type.Record(Type.String(), McpServer);
