import { randomBytes } from "node:crypto";
import { isIPv4 } from "node:net";
import { type SessionOptions, UsageError } from "@pi2/sdk";
import type { Setup } from "@pi2/sdk/manage";
import { serverConfig } from "@pi2/sdk/manage";

export interface ServerOptions {
  /** What every session is opened with. Its mode is the most that a request can have, and its budget is for all together. */
  session?: SessionOptions;
  host?: string;
  port?: number;
  /** Ask for no token. On loopback only. */
  noAuth?: boolean;
  /** The built files of the web chat. */
  chatFolder: string;
  /** How long a session stays in memory after its last request. */
  idleMs?: number;
  /** Hears what the operator should know: notices at the start, and failures of the server's own. */
  log?(message: string): void;
}

export interface Settings {
  host: string;
  port: number;
  /** Absent with `noAuth`. */
  token?: string;
  /** Nobody knows the token until it is shown. */
  generated: boolean;
  /** Requests a minute. */
  rateLimit: number;
  origins: URL[];
}

const MIN_PUBLIC_TOKEN = 16;

export const unbracketed = (host: string) => host.replace(/^\[(.*)\]$/, "$1");

export const isLoopback = (host: string) =>
  host === "localhost" || host === "::1" || (isIPv4(host) && host.startsWith("127."));

/** From the options, then the environment, then the config. */
export function readSettings(options: ServerOptions, setup: Setup): Settings {
  const server = serverConfig(setup);
  const host = unbracketed((options.host ?? server.host ?? "127.0.0.1").trim().toLowerCase());
  // Node would take an empty one for every address.
  if (!host) throw new UsageError("The host is empty. Give an address, such as 127.0.0.1.");
  if (options.noAuth && !isLoopback(host))
    throw new UsageError(`--no-auth works on loopback only: on ${host}, others could run commands as you.`);

  const given = options.noAuth ? undefined : setup.env.PI_AGENT_TOKEN?.trim() || server.token?.trim() || undefined;
  if (given && !/^[!-~]+$/.test(given))
    throw new UsageError("The token goes in a header, so it must be ASCII with no spaces.");
  if (given && given.length < MIN_PUBLIC_TOKEN && !isLoopback(host))
    throw new UsageError(
      `On ${host} the token needs at least ${MIN_PUBLIC_TOKEN} characters. Without one of yours, pi2 makes one.`,
    );

  const generated = !options.noAuth && !given;
  return {
    host,
    port: options.port ?? server.port,
    token: generated ? randomBytes(24).toString("base64url") : given,
    generated,
    rateLimit: server.rateLimit ?? 600,
    origins: (server.origins ?? []).map(originOf),
  };
}

function originOf(text: string): URL {
  if (/^\s*https?:\/\/[^*]+$/i.test(text) && URL.canParse(text)) return new URL(text);
  throw new UsageError(`server.origins in the config: "${text}" is not an origin such as https://agent.example.`);
}
