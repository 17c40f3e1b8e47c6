import type { SessionPool } from "@pi2/host/pool";
import type { Setup } from "@pi2/sdk/manage";
import type { Context } from "hono";
import type { BodySchema, Fields } from "./body.ts";
import type { Env } from "./guards.ts";
import type { Powers } from "./runs/bounds.ts";
import type { Hosts } from "./runs/hosts.ts";

/** What the routes act on. */
export interface Parts {
  pool: SessionPool;
  setup: Setup;
  hosts: Hosts;
  /** The most that a request can have. */
  powers: Powers;
  /** Aborted when the server stops. */
  closing: AbortSignal;
  chatFolders: string[];
}

export interface Route {
  method: "GET" | "POST";
  path: string;
  /** Whether it needs the token. Only those that do count towards the rate limit. */
  token: boolean;
  body?: BodySchema;
  /** A request for which this holds passes the rate limit. */
  uncounted?(c: Context<Env>, parts: Parts, body: Fields): boolean;
  /** `body` has passed the schema. */
  answer(c: Context<Env>, parts: Parts, body: Fields): Response | Promise<Response>;
}
