import { Type } from "@pi2/agent-core";

/** YAML reads `PORT: 3000` and `DEBUG: true` as a number and a switch. */
const Word = Type.Union([Type.String(), Type.Integer(), Type.Boolean()]);
const Words = Type.Record(Type.String(), Word);

export const McpOAuth = Type.Partial(
  Type.Object({
    clientId: Word,
    clientSecret: Word,
    privateKey: Type.String(),
    clientMetadataUrl: Type.String(),
    scopes: Type.Union([Type.String(), Type.Array(Type.String())]),
    callbackPort: Type.Integer({ minimum: 1, maximum: 65_535 }),
    redirectUri: Type.String(),
    issuer: Type.String(),
    grant: Type.String(),
  }),
);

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
    protocolVersion: Type.String(),
    oauth: Type.Union([Type.Boolean(), McpOAuth]),
    disabled: Type.Boolean(),
    enabled: Type.Boolean(),
  }),
);

export const McpServers = Type.Record(Type.String(), McpServer);
