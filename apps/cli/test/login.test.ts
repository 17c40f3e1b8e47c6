import { createHash } from "node:crypto";
import { once } from "node:events";
import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { createServer } from "node:http";
import { join } from "node:path";
import { text } from "node:stream/consumers";
import { setTimeout as sleep } from "node:timers/promises";
import { expect, onTestFinished, test } from "vitest";
import { call } from "#test-support";
import { CONFIG, setUp } from "./harness.ts";

const STORE = ".config/pi2/credentials.json";

/** An authorisation server with OpenAI's and OpenRouter's routes. It checks PKCE, and a refresh token works once. */
async function authServer({ expiresIn = 3600, scope, deny } = {}) {
  const seen = { refreshes: 0 };
  const proves = (verifier = "") =>
    createHash("sha256").update(verifier).digest("base64url") === seen.asked.code_challenge;
  const tokens = (expires_in) => ({
    access_token: `access-token-${seen.refreshes}`,
    refresh_token: `refresh-token-${seen.refreshes}`,
    id_token: `e30.${Buffer.from(JSON.stringify({ nonce: seen.asked.nonce })).toString("base64url")}.x`,
    scope: scope ?? seen.asked.scope,
    expires_in,
  });
  const routes = {
    async "/api/accounts/oauth/token"(body) {
      const form = Object.fromEntries(new URLSearchParams(body));
      if (form.client_id !== "issued-id") return undefined;
      if (form.grant_type === "authorization_code")
        return proves(form.code_verifier) && form.redirect_uri === seen.asked.redirect_uri && tokens(expiresIn);
      if (form.refresh_token !== `refresh-token-${seen.refreshes}`) return undefined;
      seen.refreshes++;
      return sleep(300, tokens(3600));
    },
    "/api/v1/auth/keys": (body) => proves(JSON.parse(body).code_verifier) && { key: "sk-or-permanent" },
  };
  const server = createServer(async (request, response) => {
    const url = new URL(request.url, "http://localhost");
    if (request.method === "GET") {
      seen.asked = Object.fromEntries(url.searchParams);
      const { redirect_uri, callback_url, state = "" } = seen.asked;
      // OpenAI takes only a URI for the host: @earendil-works/pi-ai 1.11, auth/oauth/openai-chatgpt.js.
      const refused = deny || (redirect_uri && !/^urn:uuid:[\da-f-]{36}$/.test(seen.asked.ext_agent_host_id));
      const answer = refused ? { error: "access_denied" } : { code: "the-code", client_id: "issued-id" };
      return response
        .writeHead(302, { location: `${redirect_uri ?? callback_url}?${new URLSearchParams({ ...answer, state })}` })
        .end();
    }
    seen.userAgent = request.headers["user-agent"];
    const answer = await routes[url.pathname](await text(request));
    response.writeHead(answer ? 200 : 400).end(JSON.stringify(answer || { error: "invalid_grant" }));
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => void server.close().closeAllConnections());
  return Object.assign(seen, { url: `http://127.0.0.1:${server.address().port}` });
}

async function signIn(provider, script = [], options = {}) {
  const auth = await authServer(options);
  const all = await setUp(
    script,
    { [CONFIG]: "", ...options.files },
    { service: provider === "openai" ? "chatgpt" : provider },
  );
  writeFileSync(
    join(all.home, CONFIG),
    JSON.stringify({ provider, providers: { [provider]: { baseUrl: all.server.url, authUrl: auth.url } } }),
  );
  const login = all.bare(["login", provider]);
  await login.prints("stderr", "code_challenge");
  const page = new URL(/http:\S+/.exec(login.seen.stderr)[0]);
  const callback = page.searchParams.get("redirect_uri") ?? new URL("/callback", page.searchParams.get("callback_url"));
  expect((await fetch(`${callback}?code=forged&state=wrong`)).status).toBe(400);
  expect(await (await fetch(page)).text()).toContain("go back to pi2");
  return { ...all, auth, login: await login };
}

test("signing in with ChatGPT, under pi2's own name, serves a tool loop until logout", async () => {
  const { login, auth, bare, server, home } = await signIn("openai", [
    { thinking: "Hm.", ...call("glob", { pattern: "*" }) },
    "Done.",
  ]);
  expect(login.code).toBe(0);
  expect(login.stdout + login.stderr).not.toContain("-token-");
  expect(auth.asked).toMatchObject({
    client_id: "dynamic_agent_client",
    agent_name_hint: "pi2",
    code_challenge_method: "S256",
  });
  expect((await bare(["-p", "go"])).stdout).toBe("Done.\n");
  expect(server.requests[1].headers.authorization).toBe("Bearer access-token-0");
  expect((await bare(["logout", "openai"])).code).toBe(0);
  expect(readFileSync(join(home, STORE), "utf8")).not.toContain("token");
});

test("an installation keeps the id that it has stored", async () => {
  const id = "3f2b8c1e-5a47-4d09-9b6e-7c1d2e3f4a5b";
  const { auth } = await signIn("openai", [], { files: { ".local/share/pi2/installation-id": `${id}\n` } });
  expect(auth.asked.ext_agent_host_id).toBe(`urn:uuid:${id}`);
  expect(auth.userAgent).toMatch(/^pi2\/\d/);
});

test("of several processes with an expired token, one refreshes it and all go on", async () => {
  const { auth, bare, server } = await signIn("openai", Array(4).fill("ok"), { expiresIn: 1 });
  const runs = await Promise.all([1, 2, 3, 4].map(() => bare(["-p", "go"])));
  expect([runs.map(({ code }) => code), auth.refreshes]).toEqual([[0, 0, 0, 0], 1]);
  expect(new Set(server.requests.map(({ headers }) => headers.authorization))).toEqual(
    new Set(["Bearer access-token-1"]),
  );
});

test("a sign-in that can no longer be refreshed says to sign in again", async () => {
  const { auth, bare } = await signIn("openai", [], { expiresIn: 1 });
  auth.refreshes = 9;
  expect(await bare(["-p", "go"])).toMatchObject({ code: 1, stderr: expect.stringContaining("pi2 login openai") });
});

test.each([
  [{ deny: true }, "access_denied"],
  [{ scope: "openid" }, "not allowed to use your ChatGPT plan"],
])("a sign-in with %j stores nothing", async (options, words) => {
  const { login, home } = await signIn("openai", [], options);
  expect([login.code, existsSync(join(home, STORE))]).toEqual([1, false]);
  expect(login.stderr).toContain(words);
});

test("signing in to OpenRouter stores a permanent key", async () => {
  const { bare, server } = await signIn("openrouter", ["ok"]);
  await bare(["-p", "go"]);
  expect(server.requests[0].headers.authorization).toBe("Bearer sk-or-permanent");
});
