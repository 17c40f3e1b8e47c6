import { randomUUID } from "node:crypto";
import type { SessionPool } from "@pi2/host/pool";
import { COMMANDS, MODES, type Mode } from "@pi2/sdk";
import type { Setup } from "@pi2/sdk/manage";
import type { Context } from "hono";
import { admit, isUrgent, refusedIn } from "./admission.ts";
import type { BodySchema, Fields } from "./body.ts";
import { chatFile } from "./chat-files.ts";
import { chatDialect, commandDialect } from "./dialects.ts";
import { exchange } from "./exchange.ts";
import { followSession } from "./follow.ts";
import type { Env } from "./guards.ts";
import { Refusal } from "./refusal.ts";
import { detachRequest, runRequest } from "./requests.ts";

/** What the routes act on. */
export interface Parts {
  pool: SessionPool;
  setup: Setup;
  /** The most that a request can have. */
  mode: Mode;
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

const CHAT_BODY: BodySchema = {
  type: "object",
  properties: {
    session_id: { type: "string" },
    message: { type: "string" },
    images: COMMANDS.prompt.parameters.properties.images,
    attachments: COMMANDS.prompt.parameters.properties.attachments,
    stream: { type: "boolean" },
  },
  required: ["message"],
  additionalProperties: false,
};

/** Its other fields are those that `ADMITTED` lists for its `type`. */
const COMMAND_BODY: BodySchema = {
  type: "object",
  properties: {
    type: { type: "string" },
    id: { type: ["string", "number"] },
    stream: { type: "boolean" },
    detach: { type: "boolean" },
  },
  required: ["type"],
  additionalProperties: true,
};

const sessionIn = (c: Context<Env>) => c.req.param("id") ?? "";

/** Every route of the server. */
export const ROUTES: readonly Route[] = [
  {
    method: "POST",
    path: "/v1/chat",
    token: true,
    body: CHAT_BODY,
    answer(c, { pool, mode }, { session_id = randomUUID(), message: text, images, attachments, stream }) {
      const id = String(session_id);
      const command = admit(
        {
          type: "prompt",
          text,
          ...(images !== undefined && { images }),
          ...(attachments !== undefined && { attachments }),
        },
        mode,
      );
      return exchange(c, stream === true, chatDialect(id), (options) => runRequest(pool, id, command, options));
    },
  },
  {
    method: "POST",
    path: "/v1/sessions/:id/commands",
    token: true,
    body: COMMAND_BODY,
    uncounted: (c, { pool }, { type }) => isUrgent(String(type)) && pool.isBusy(sessionIn(c)),
    async answer(c, { pool, mode }, { id: _, stream, detach, type, ...fields }) {
      const command = admit({ ...fields, type: String(type) }, mode);
      if (detach && stream) throw new Refusal(400, 'Give "detach" or "stream", not both.');
      if (detach) return c.json(await detachRequest(pool, sessionIn(c), command, c.var.requestId), 202);
      const dialect = commandDialect(c.var.requestId);
      return exchange(c, stream === true, dialect, (options) => runRequest(pool, sessionIn(c), command, options));
    },
  },
  {
    method: "GET",
    path: "/v1/sessions",
    token: true,
    async answer(c, { pool, mode, setup }) {
      const sessions = (await pool.list()).map(
        ({ id, title, time, model, messages, cost_usd, busy, waiting, problem }) => ({
          session_id: id,
          title,
          time,
          model,
          messages,
          cost_usd,
          busy,
          waiting,
          problem,
        }),
      );
      return c.json({
        sessions,
        modes: MODES.slice(0, MODES.indexOf(mode) + 1),
        refused: refusedIn(mode),
        cwd: setup.places.cwd,
      });
    },
  },
  {
    method: "GET",
    path: "/v1/sessions/:id/history",
    token: true,
    async answer(c, { pool }) {
      const id = sessionIn(c);
      if (!(await pool.exists(id))) throw new Refusal(404, `There is no session "${id}". GET /v1/sessions lists them.`);
      return exchange(c, false, commandDialect(), (options) => runRequest(pool, id, { type: "history" }, options));
    },
  },
  {
    method: "GET",
    path: "/v1/sessions/:id/events",
    token: true,
    answer: (c, { pool }) => pool.watch(sessionIn(c), (feed) => followSession(c, feed)),
  },
  { method: "GET", path: "/health", token: false, answer: (c) => c.json({ status: "ok" }) },
  {
    method: "GET",
    path: "/chat",
    token: false,
    answer: (c, { chatFolders }) => chatFile(c, chatFolders, "index.html"),
  },
  {
    method: "GET",
    path: "/chat/:name",
    token: false,
    answer: (c, { chatFolders }) => chatFile(c, chatFolders, c.req.param("name") ?? ""),
  },
  // Relative, so that they also hold behind a proxy that adds a prefix.
  { method: "GET", path: "/", token: false, answer: (c) => c.redirect("chat") },
  { method: "GET", path: "/chat/", token: false, answer: (c) => c.redirect("../chat") },
];
