import type { Prompter } from "@pi2/agent-core";
import type { Environment } from "@pi2/ai";
import type { Keyring } from "@pi2/ai/keys";

export interface ProgramSpec {
  transport: "stdio";
  command: string;
  args: string[];
  /** Overrides the host's variables. */
  env: Record<string, string>;
  cwd: string;
}

export interface RemoteSpec {
  /** `http` is streamable HTTP, and falls back to SSE for a server that knows only that. */
  transport: "http" | "sse";
  url: string;
  headers: Record<string, string>;
  /** Most servers need none of it. `false` rules a sign-in out. */
  oauth?: OAuthSpec | false;
}

export interface OAuthSpec {
  /** Of a client that was registered beforehand. Without it, one is registered at each sign-in. */
  clientId?: string;
  clientSecret?: string;
  /** In PEM. The client signs with it, in place of a secret. */
  privateKey?: string;
  /** The https address of a client ID metadata document, for an authorisation server that reads those. */
  clientMetadataUrl?: string;
  /** Separated by spaces. It replaces those that the server suggests. */
  scope?: string;
  /** Where the browser comes back: plain http, on this machine, with a port. */
  redirectUri?: string;
  /** The only authorisation server that may be used. */
  issuer?: string;
  /** `client_credentials` signs the client itself in, without a person. */
  grant?: "authorization_code" | "client_credentials";
}

/** Whoever has asked to sign in. */
export interface LoginUser {
  /** Sends them to the page on which they approve. */
  visit(url: string): void;
  signal?: AbortSignal;
}

export type ServerSpec = (ProgramSpec | RemoteSpec) & {
  name: string;
  /** How long the server may take to start, and a call may go without an answer or progress. */
  timeoutSeconds?: number;
  /** The revision to offer, such as `2026-07-28`. Without it, the server is asked which it has. */
  protocol?: string;
};

/** What servers need from whoever runs them. */
export interface ServerHost {
  /** How the client introduces itself. */
  client: { name: string; version: string };
  /** For programs, and for finding proxies. */
  env: Environment;
  /** Takes secrets and escape sequences out of what a server said. */
  clean(text: string): string;
  /** Keeps a result that is too long for the model. Returns the file, if it could. */
  saveResult?(text: string): string | undefined;
  /** Keeps what a program last printed besides its messages. Returns the file, if it could. */
  saveLog?(server: string, text: string): string | undefined;
  /** @internal Asked before each start, which true refuses. */
  codeHasChanged?(spec: ServerSpec): boolean;
  notify(message: string): void;
  /** The tools are no longer the same. */
  changed(): void;
  /** Whom a server may ask during a call. Without it, servers are told that they cannot ask. */
  user?: ServerUser;
  /** Where sign-ins are kept. Without it, there are none. */
  keyring?: Keyring;
}

/** Without `select` nobody is there, and a server's request is declined at once. */
export interface ServerUser extends Pick<Prompter, "select" | "input"> {
  /** Opens a page that the user has agreed to open. */
  visit?(url: string): void;
}

/** The first revision without `initialize`: each request stands alone. */
export const STATELESS_REVISION = "2026-07-28";
/** The latest first. */
export const HANDSHAKE_REVISIONS = ["2025-11-25", "2025-06-18", "2025-03-26", "2024-11-05", "2024-10-07"];

/** A larger message ends the connection, so that no server can fill our memory. */
export const MAX_MESSAGE_BYTES = 32 * 1024 * 1024;
export const TOO_LARGE = `it sent a message of more than ${MAX_MESSAGE_BYTES / 1024 / 1024} MB`;

/** Of a result, or of one tool in a list. */
export const MAX_MESSAGE_DEPTH = 256;
export const TOO_DEEP = `is nested more than ${MAX_MESSAGE_DEPTH} levels deep`;
