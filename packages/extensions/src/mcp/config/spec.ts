// Turns a server's entry, in the format of any common MCP client, into a `ServerSpec`.
import { validateHeaderName, validateHeaderValue } from "node:http";
import { resolve } from "node:path";
import type { Static } from "@pi2/agent-core";
import { isJsonObject, type Json, type JsonObject } from "@pi2/ai";
import { didYouMean, UsageError } from "@pi2/ai/text";
import type { TSchema } from "@sinclair/typebox";
import { expandHome } from "../../sandbox/scope.ts";
import { HANDSHAKE_REVISIONS, type OAuthSpec, type ServerSpec, STATELESS_REVISION } from "../contract.ts";
import { McpOAuth, McpServer } from "./schema.ts";

const KEYS = Object.keys(McpServer.properties);
/** What other clients call them. */
const ALIASES = new Map([
  ["transport", "type"],
  ["transporttype", "type"],
  ["environment", "env"],
  ["serverurl", "url"],
  ["httpurl", "url"],
  ["httpheaders", "headers"],
  ["clientid", "clientId"],
  ["clientsecret", "clientSecret"],
  ["scope", "scopes"],
]);
const TRANSPORTS = new Map<string, ServerSpec["transport"]>([
  ["stdio", "stdio"],
  ["local", "stdio"],
  ["http", "http"],
  ["streamablehttp", "http"],
  ["remote", "http"],
  ["sse", "sse"],
]);
const REVISIONS = [STATELESS_REVISION, ...HANDSHAKE_REVISIONS];
/** Keys that change nothing about a server. */
const LABELS = ["name", "description"];
/** Some clients count a timeout in seconds, up to this, and the others in milliseconds. */
const MAX_SECONDS = 3600;

type Entry = Static<typeof McpServer>;

export interface Declaration {
  name: string;
  /** A file, or what stands for one in a message. */
  source: string;
  entry: Json;
  /** Whether `${NAME}` in it is a variable. What a program hands over is taken literally. */
  hasVariables: boolean;
}

export interface SpecContext {
  env: Readonly<Record<string, string | undefined>>;
  places: { home: string; root: string };
  /** Checks a value as the application checks its own config. Its errors start with `source`. */
  validate<Schema extends TSchema>(schema: Schema, value: Json, source: string): Promise<Static<Schema>>;
}

const fold = (word: string) => word.toLowerCase().replace(/[\s_-]/g, "");

/** Nothing for a disabled server. A mistake is a `UsageError`, which quotes no value, since any may be a secret. */
export async function specOf(
  { name, source, entry: written, hasVariables }: Declaration,
  context: SpecContext,
  notify: (message: string) => void,
): Promise<ServerSpec | undefined> {
  const entry = await context.validate(McpServer, withOurKeys(isJsonObject(written) ? written : {}), source);
  if (entry.disabled || entry.enabled === false) return undefined;
  const tellUnknown = (given: object, known: string[], path = "") => {
    for (const [key, value] of Object.entries(given)) {
      const empty = !value || (Array.isArray(value) && value.length === 0);
      const ignored = `"${path}${key}" of the MCP server "${name}" is not known, and is ignored.`;
      if (!empty && ![...known, ...LABELS].includes(key)) notify(`${source}: ${ignored}${didYouMean(key, known)}`);
    }
  };
  tellUnknown(entry, KEYS);
  if (typeof entry.oauth === "object") tellUnknown(entry.oauth, Object.keys(McpOAuth.properties), "oauth.");
  const fail = (problem: string): never => {
    throw new UsageError(`${source}: ${problem}.`);
  };
  const fill = (value: Json) => (hasVariables ? filled(String(value), context, fail) : String(value));
  const { timeout, protocolVersion: protocol } = entry;
  const timeoutSeconds = timeout && (timeout > MAX_SECONDS ? timeout / 1000 : timeout);
  const transport = transportOf(entry, fail);
  if (protocol !== undefined && !REVISIONS.includes(protocol))
    fail(`protocolVersion must be one of ${REVISIONS.join(", ")}`);
  if (protocol === STATELESS_REVISION && transport === "sse") fail(`revision ${protocol} has no type sse`);
  if (transport !== "stdio") return { name, timeoutSeconds, protocol, transport, ...addressOf(entry, fill, fail) };

  const { home, root } = context.places;
  const path = (value: Json) => expandHome(fill(value), home);
  const [program = "", ...args] = [entry.command ?? [], entry.args ?? []].flat().map(path);
  const command = program.trim();
  const env = mapValues(entry.env, path);
  if ([command, ...args, ...Object.values(env)].some((word) => word.includes("\0"))) fail("it holds a NUL character");
  if (!command) fail("command is empty");
  return { name, timeoutSeconds, protocol, transport, command, args, env, cwd: resolve(root, path(entry.cwd ?? ".")) };
}

function withOurKeys(entry: JsonObject): JsonObject {
  const renamed = Object.entries(entry).map(([key, value]) => [
    ALIASES.get(fold(key)) ?? key,
    key === "oauth" && isJsonObject(value) ? withOurKeys(value) : value,
  ]);
  return Object.fromEntries(renamed);
}

function transportOf({ type, command, url }: Entry, fail: (problem: string) => never): ServerSpec["transport"] {
  if (!type && !command === !url) return fail(`it needs either a command or a url${url ? ", and not both" : ""}`);
  const transport =
    TRANSPORTS.get(fold(type || (command ? "stdio" : "http"))) ?? fail("type must be stdio, http or sse");
  if (!(transport === "stdio" ? command : url))
    fail(`type ${transport} needs a ${transport === "stdio" ? "command" : "url"}`);
  return transport;
}

function addressOf(entry: Entry, fill: (value: Json) => string, fail: (problem: string) => never) {
  const url = fill(entry.url ?? "").trim();
  if (!/^https?:\/\//i.test(url) || !URL.canParse(url)) fail("url must be an address such as https://example.com/mcp");
  const headers = mapValues(entry.headers, (value) => fill(value).trim());
  for (const [name, value] of Object.entries(headers)) {
    try {
      validateHeaderName(name);
      validateHeaderValue(name, value);
    } catch {
      fail(`the header "${name.split(/[:\s]/)[0]}" holds a character that HTTP does not allow there`);
    }
  }
  return { url, headers, oauth: oauthOf(entry.oauth, fill, fail) };
}

/** `${NAME}` and `${NAME:-default}` as in the config, and the forms that editors use. */
function filled(text: string, { env, places }: SpecContext, fail: (problem: string) => never): string {
  const known: SpecContext["env"] = { workspaceFolder: places.root, userHome: places.home, ...env };
  return text.replace(/\$\{(env:|input:)?(\w[\w-]*)(?::-([^}]*))?\}/g, (_, kind, name: string, fallback?: string) => {
    if (kind === "input:") fail(`nobody is asked for \${input:${name}}. Use an environment variable, as \${NAME}`);
    const value = (Object.hasOwn(known, name) && known[name]?.trim()) || fallback;
    return value ?? fail(`it needs the environment variable ${name}, which is not set`);
  });
}

function mapValues(words: JsonObject = {}, change: (value: Json) => string): Record<string, string> {
  return Object.fromEntries(Object.entries(words).map(([name, value = ""]) => [name, change(value)]));
}

const GRANTS = ["authorization_code", "client_credentials"] as const;
const LOOPBACK = /^http:\/\/(localhost|127\.0\.0\.1):\d+\/[^?#]*$/;

/** A server's `oauth`, checked and with its variables filled in. */
function oauthOf(
  written: Static<typeof McpOAuth> | boolean | undefined,
  fill: (value: Json) => string,
  fail: (problem: string) => never,
): OAuthSpec | false | undefined {
  if (typeof written !== "object") return written === false ? false : undefined;
  const text = (value: Json | undefined) => (value === undefined ? undefined : fill(value).trim() || undefined);
  const { callbackPort, scopes = [] } = written;
  const oauth: OAuthSpec = {
    clientId: text(written.clientId),
    clientSecret: text(written.clientSecret),
    privateKey: text(written.privateKey),
    clientMetadataUrl: text(written.clientMetadataUrl),
    scope: text([scopes].flat().join(" ")),
    redirectUri: text(written.redirectUri ?? (callbackPort && `http://localhost:${callbackPort}/callback`)),
    issuer: text(written.issuer),
    grant: GRANTS.find((grant) => grant === written.grant),
  };
  const { clientId, clientMetadataUrl, redirectUri, grant } = oauth;
  const proof = oauth.clientSecret ?? oauth.privateKey;
  if (written.grant && !grant) fail(`oauth.grant must be ${GRANTS.join(" or ")}`);
  if (proof && !clientId) fail("oauth needs the clientId to which its secret or key belongs");
  if (grant === "client_credentials" && !proof)
    fail(`${grant} needs oauth.clientId, and a clientSecret or a privateKey`);
  if (redirectUri && !(LOOPBACK.test(redirectUri) && URL.canParse(redirectUri)))
    fail("oauth.redirectUri must be on this machine and have a port, as in http://localhost:8090/callback");
  if (clientMetadataUrl && !/^https:\/\/[^/]+\/./.test(clientMetadataUrl))
    fail("oauth.clientMetadataUrl must be an address such as https://example.com/client.json");
  return oauth;
}
