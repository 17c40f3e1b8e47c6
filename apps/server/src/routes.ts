import { randomUUID } from "node:crypto";
import { isUnderWay } from "@pi2/host/runs";
import { COMMANDS, MODES } from "@pi2/sdk";
import type { Context } from "hono";
import { admit, isUrgent, refusedIn } from "./admission.ts";
import type { BodySchema } from "./body.ts";
import { chatFile } from "./chat-files.ts";
import { chatDialect, commandDialect } from "./dialects.ts";
import { exchange } from "./exchange.ts";
import { followSession } from "./follow.ts";
import type { Env } from "./guards.ts";
import { Refusal } from "./refusal.ts";
import { answerCommand, COMMAND_BODY, runRequest } from "./requests.ts";
import type { Route } from "./route.ts";
import { RUN_ROUTES } from "./runs/routes.ts";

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

const sessionIn = (c: Context<Env>) => c.req.param("id") ?? "";

/** Every route of the server. */
export const ROUTES: readonly Route[] = [
  {
    method: "POST",
    path: "/v1/chat",
    token: true,
    body: CHAT_BODY,
    answer(c, { pool, powers: { mode } }, { session_id = randomUUID(), message: text, images, attachments, stream }) {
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
    answer: async (c, parts, body) => answerCommand(c, parts, await parts.hosts.ofSession(sessionIn(c)), body),
  },
  {
    method: "GET",
    path: "/v1/sessions",
    token: true,
    async answer(c, { pool, hosts, setup, powers: { mode } }) {
      const [stored, runs] = await Promise.all([pool.list(), hosts.runs.list()]);
      const states = new Map(runs.filter(isUnderWay).map(({ session, state }) => [session, state]));
      const sessions = stored.map(({ id, path, title, time, model, messages, cost_usd, busy, waiting, problem }) => ({
        session_id: id,
        title,
        time,
        model,
        messages,
        cost_usd,
        busy: busy || states.has(path),
        waiting: waiting || states.get(path) === "waiting",
        problem,
      }));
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
    answer: (c, { hosts }) => followSession(c, async (work) => hosts.watch(await hosts.ofSession(sessionIn(c)), work)),
  },
  ...RUN_ROUTES,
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
