import { randomUUID } from "node:crypto";
import { MODES, type Mode } from "@pi2/sdk";
import { Hono } from "hono";
import { ADMITTED, admit, requireFields } from "./admission.ts";
import { readBody } from "./body.ts";
import { chatFile } from "./chat-files.ts";
import { chatDialect, commandDialect } from "./dialects.ts";
import { exchange } from "./exchange.ts";
import { checkHost, checkOrigin, checkToken, type Env, safetyHeaders } from "./guards.ts";
import { rateLimit } from "./rate-limit.ts";
import { Refusal } from "./refusal.ts";
import type { SessionPool } from "./session-pool.ts";
import type { Settings } from "./settings.ts";

interface Parts {
  settings: Settings;
  pool: SessionPool;
  mode: Mode;
  chatFolders: string[];
  log(message: string): void;
}

const ROUTES = "POST /v1/chat, GET /v1/sessions, GET /v1/sessions/ID/history, POST /v1/sessions/ID/commands";

export function routes({ settings, pool, mode, chatFolders, log }: Parts): Hono<Env> {
  const app = new Hono<Env>();
  const countRequest = rateLimit(settings.rateLimit);

  app.use(safetyHeaders, checkHost(settings), checkOrigin(settings));
  app.get("/health", (c) => c.json({ status: "ok" }));
  // Relative, so that they also hold behind a proxy that adds a prefix.
  app.get("/", (c) => c.redirect("chat"));
  app.get("/chat/", (c) => c.redirect("../chat"));
  app.get("/chat", () => chatFile(chatFolders, "index.html"));
  app.get("/chat/:name", (c) => chatFile(chatFolders, c.req.param("name")));

  // Only what passes here is counted, so a stranger cannot use up the owner's allowance.
  app.use(checkToken(settings));

  app.post("/v1/chat", async (c) => {
    countRequest();
    const body = await readBody(c.env.incoming);
    requireFields("/v1/chat", body, ["session_id", "message", "stream", "images"]);
    const { session_id: id = randomUUID(), message: text, stream, images } = body;
    if (typeof id !== "string") throw new Refusal(400, '"session_id" must be a string.');
    if (typeof text !== "string") throw new Refusal(400, '"message" must be a string.');
    const command = admit({ type: "prompt", text, ...(images !== undefined && { images }) }, mode);
    return exchange(c, stream, chatDialect(id), (client) => pool.run(id, command, client));
  });

  app.get("/v1/sessions", async (c) => {
    countRequest();
    return c.json({ sessions: await pool.list(), modes: MODES.slice(0, MODES.indexOf(mode) + 1) });
  });

  app.get("/v1/sessions/:id/history", async (c) => {
    countRequest();
    const id = c.req.param("id");
    if (!(await pool.exists(id))) throw new Refusal(404, `There is no session "${id}". GET /v1/sessions lists them.`);
    return exchange(c, false, commandDialect(), (client) => pool.run(id, { type: "history" }, client));
  });

  app.post("/v1/sessions/:id/commands", async (c) => {
    const id = c.req.param("id");
    const { id: requestId, stream, ...fields } = await readBody(c.env.incoming);
    if (requestId !== undefined && typeof requestId !== "string" && typeof requestId !== "number")
      throw new Refusal(400, 'The "id" of a request must be a string or a number.');
    c.set("requestId", requestId);
    const command = admit(fields, mode);
    if (!(command.type !== "shutdown" && ADMITTED[command.type]?.urgent && pool.isBusy(id))) countRequest();
    return exchange(c, stream, commandDialect(requestId), (client) => pool.run(id, command, client));
  });

  app.notFound(() => {
    throw new Refusal(404, `There is no such route. The routes are: ${ROUTES}.`);
  });
  app.onError((error, c) => {
    const refusal = Refusal.of(error);
    if (refusal.status === 500 && !c.env.outgoing.destroyed) log(`A request failed: ${refusal.message}`);
    return c.json(refusal.answerTo(c.var.requestId), refusal.status, refusal.headers);
  });
  return app;
}
