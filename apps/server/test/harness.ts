import { request } from "node:http";
import { join } from "node:path";
import { text as readText } from "node:stream/consumers";
import { onTestFinished } from "vitest";
import { scratch, serve } from "#test-support";
import { startServer } from "../src/index.ts";

export const TOKEN = "a-token-for-the-tests";
export const CONFIG = ".config/pi2/config.yaml";

/** A server in a project of a new home, in front of a scripted model. `files` are relative to the home. */
export async function setUp(script = [], { files = {}, config = "", session = {}, env = {}, ...options } = {}) {
  const model = await serve(script);
  const home = scratch({
    "app/.git/HEAD": "",
    [CONFIG]: `provider: lab\nproviders:\n  lab: { baseUrl: ${model.url}, model: mock }\n${config}`,
    ...files,
  });
  const place = { cwd: join(home, "app"), env: { HOME: home, PATH: process.env.PATH, PI_AGENT_TOKEN: TOKEN, ...env } };
  const chatFolder = join(import.meta.dirname, "../../cli/dist/chat");
  const server = await startServer({ port: 0, chatFolder, session: { ...place, ...session }, ...options });
  onTestFinished(() => server.close(0));
  return { model, home, place, server, ...clientOf(server.url) };
}

export function clientOf(url, token = TOKEN) {
  /** On node:http, which lets a test choose any header and read as slowly as it likes. */
  const open = (path, { body, headers, method = body === undefined ? "GET" : "POST" } = {}) =>
    new Promise((resolve, reject) => {
      const all = { ...(token && { authorization: `Bearer ${token}` }), ...headers };
      request(url, { path, method, headers: all }, resolve)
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
        const [, name, data] = /^event: (\w+)\ndata: (.*)$/.exec(block);
        seen.push({ event: name, ...JSON.parse(data) });
        yield seen.at(-1);
      }
    }
  })();
  return {
    response,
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
