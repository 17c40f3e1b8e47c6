// From a server as someone wrote it, for whichever client, to what is started.
import { validateHeaderName, validateHeaderValue } from "node:http";
import { resolve } from "node:path";
import type { Static } from "@pi2/agent-core";
import { isJsonObject, type Json, type JsonObject } from "@pi2/ai";
import { didYouMean, UsageError } from "@pi2/ai/text";
import { HANDSHAKE_REVISIONS, STATELESS_REVISION } from "@pi2/extensions/internal/mcp";
import type { ServerSpec } from "@pi2/extensions/mcp";
import { McpOAuth, McpServer } from "../config/mcp-servers.ts";
import { expandHome } from "../config/places.ts";
import { validate } from "../config/validate.ts";
import type { Setup } from "../setup/setup.ts";
import { oauthOf } from "./oauth-spec.ts";
import type { Declaration } from "./sources.ts";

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
type Context = Pick<Setup, "env" | "places">;

const fold = (word: string) => word.toLowerCase().replace(/[\s_-]/g, "");

/** Nothing for a disabled server. A mistake is a `UsageError`, which quotes no value, since any may be a secret. */
export async function specOf(
  { name, source, entry: written, hasVariables }: Declaration,
  context: Context,
  notify: (message: string) => void,
): Promise<ServerSpec | undefined> {
  const entry = await validate(McpServer, withOurKeys(isJsonObject(written) ? written : {}), source);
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
function filled(text: string, { env, places }: Context, fail: (problem: string) => never): string {
  const known: Context["env"] = { workspaceFolder: places.root, userHome: places.home, ...env };
  return text.replace(/\$\{(env:|input:)?(\w[\w-]*)(?::-([^}]*))?\}/g, (_, kind, name: string, fallback?: string) => {
    if (kind === "input:") fail(`nobody is asked for \${input:${name}}. Use an environment variable, as \${NAME}`);
    const value = (Object.hasOwn(known, name) && known[name]?.trim()) || fallback;
    return value ?? fail(`it needs the environment variable ${name}, which is not set`);
  });
}

function mapValues(words: JsonObject = {}, change: (value: Json) => string): Record<string, string> {
  return Object.fromEntries(Object.entries(words).map(([name, value = ""]) => [name, change(value)]));
}
