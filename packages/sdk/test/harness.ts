import { join } from "node:path";
import { onTestFinished } from "vitest";
import { scratch, serve } from "#test-support";
import { createSession } from "../src/index.ts";

/** A home with a project in it, and a server. `files` are relative to the home; `$URL` in them is the server. */
export async function setUp(script = [], files = {}, serverOptions = {}) {
  const server = await serve(script, serverOptions);
  const filled = Object.entries(files).map(([name, text]) => [
    name,
    typeof text === "string" ? text.replaceAll("$URL", server.url) : text,
  ]);
  const home = scratch({ "app/.git/HEAD": "", ...Object.fromEntries(filled) });
  const events = [];
  return {
    server,
    home,
    events,
    notices: () => events.filter(({ type }) => type === "notice").map(({ message }) => message),
    sent: () => server.requests.at(-1).body,
    async open({ env, cwd = "app", ...options } = {}) {
      const session = await createSession({
        cwd: join(home, cwd),
        env: { HOME: home, PATH: process.env.PATH, ...env },
        onEvent: (event) => events.push(event),
        ...options,
      });
      onTestFinished(() => session.close());
      return Object.assign(session, { say: (text = "go") => session.execute({ type: "prompt", text }) });
    },
  };
}

export const CONFIG = ".config/pi2/config.yaml";
/** Makes the test's server the default provider. */
export const LAB = { [CONFIG]: "provider: lab\nproviders:\n  lab: { baseUrl: $URL, model: mock }\n" };
