import { Type } from "@pi2/agent-core";

const Strings = Type.Record(Type.String(), Type.String());

/** In the shape that other MCP clients use. */
export const McpServers = Type.Record(
  Type.String(),
  Type.Partial(
    Type.Object({
      command: Type.String(),
      args: Type.Array(Type.String()),
      env: Strings,
      url: Type.String(),
      headers: Strings,
    }),
  ),
);
