import { request } from "node:http";
import { join } from "node:path";
import { text as readText } from "node:stream/consumers";
import { onTestFinished } from "vitest";
import { scratchHome, serve } from "#test-support";
import { startServer } from "../src/index.ts";

export const TOKEN = "a-token-for-the-tests";
export const CONFIG = ".config/pi2/config.yaml";

/** A server in a project of a new home, in front of a scripted model. `files` are relative to the home. */
export async function setUp(script = [], { files = {}, config = "", session = {}, env = {}, ...options } = {}) {
  const model = await serve(script);
  const home = scratchHome({
    "app/.git/HEAD": "",
    [CONFIG]: `provider: lab\nproviders:\n  lab: { baseUrl: ${model.url}, model: mock }\n${config}`,
    ...files,
  });
  const place = { cwd: join(home, "app"), env: { HOME: home, PATH: process.env.PATH, PI_AGENT_TOKEN: TOKEN, ...env } };
  const chatFolder = join(import.meta.dirname, "../../cli/dist/chat");
  async function start(port, changes) {
    const server = await startServer({ port, chatFolder, session: { ...place, ...session, ...changes }, ...options });
    onTestFinished(() => server.close(0));
    return server;
  }
  const server = await start(0);
  let latest = server;
  /** Stops the server, and starts another at its address. */
  async function restart(changes) {
    await latest.close(0);
    latest = await start(Number(new URL(server.url).port), changes);
  }
  return { model, home, place, server, restart, ...clientOf(server.url) };
}

export function clientOf(url, token = TOKEN) {
  /** On node:http, which lets a test choose any header and read as slowly as it likes. */
  const open = (path, { body, headers, method = body === undefined ? "GET" : "POST" } = {}) =>
    new Promise((resolve, reject) => {
      const all = { ...(token && { authorization: `Bearer ${token}` }), ...headers };
      request(url, { path, method, headers: all, agent: false }, resolve)
        .on("error", reject)
        .end(typeof body === "object" ? JSON.stringify(body) : body);
    });
  async function send(path, options) {
    const response = await open(path, options);
    const text = await readText(response);
    const { statusCode: status, headers } = response;
    return { status, headers, text, body: headers["content-type"]?.includes("json") ? JSON.parse(text) : undefined };
  }
  const commands = (id) => `/v1/sessions/${encodeURIComponent(id)}/commands`;
  return {
    open,
    send,
    chat: (session_id, message = "go") => send("/v1/chat", { body: { session_id, message } }),
    command: (id, type, fields) => send(commands(id), { body: { type, ...fields } }),
    stream: async (session_id, message = "go") =>
      eventsIn(await open("/v1/chat", { body: { session_id, message, stream: true } })),
    detach: (id, type, fields) => send(commands(id), { body: { type, ...fields, detach: true } }),
    follow: async (id, lastId, query = "") =>
      eventsIn(
        await open(`/v1/sessions/${encodeURIComponent(id)}/events${query}`, {
          headers: lastId === undefined ? {} : { "last-event-id": lastId },
        }),
      ),
    streamCommand: async (id, type, fields) =>
      eventsIn(await open(commands(id), { body: { type, ...fields, stream: true } })),
  };
}

function eventsIn(response) {
  const seen = [];
  const events = (async function* () {
    let text = "";
    for await (const chunk of response.setEncoding("utf8")) {
      const blocks = (text + chunk).split("\n\n");
      text = blocks.pop();
      for (const block of blocks.filter((one) => one !== ":")) {
        const [, id, name, data] = /^(?:id: (\d+)\n)?event: (\w+)\ndata: (.*)$/.exec(block);
        seen.push({ event: name, ...(id && { eventId: Number(id) }), ...JSON.parse(data) });
        yield seen.at(-1);
      }
    }
  })();
  return {
    response,
    seen,
    async until(name) {
      for (;;) {
        const { value, done } = await events.next();
        if (done) throw new Error(`The stream ended without "${name}": ${JSON.stringify(seen)}`);
        if (value.event === name) return value;
      }
    },
    /** Every event, once the stream has ended. */
    async all() {
      for await (const _ of events);
      return seen;
    },
    drop: () => response.destroy(),
  };
}

/** A step that waits, once it is reached, until the test lets it go on. */
export function held(step) {
  let [arrive, release] = [];
  const reached = new Promise((resolve) => (arrive = resolve));
  const released = new Promise((resolve) => (release = resolve));
  const wait = () => {
    arrive();
    return released.then(() => step);
  };
  return Object.assign(wait, { reached, release });
}

export const HANG = { text: "Half of a long reply", breakAfter: { frames: 3, how: "hang" } };
