import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { Keyring } from "@pi2/ai/keys";
import { describe, expect, test } from "vitest";
import { deadUrl, freePort, scratch } from "#test-support";
import { Issuer } from "../src/mcp/oauth/issuer.ts";
import { authorisationServer, browse, guarded } from "./mcp-issuer.ts";
import { http, start, stdio } from "./mcp-rig.ts";
import { remote } from "./mcp-support.ts";

const LOGIN = "Run: pi2 mcp login s (in a session: /mcp login s)";
const OWN = { clientId: "own", clientSecret: "own-secret-0001" };

/** As one process has it. Those with the same `folder` share their keys. */
async function open(spec, folder = scratch()) {
  const rig = await start(spec, { keyring: await Keyring.open(folder) });
  const pages = [];
  const visit = (url) => pages.push(new URL(url)) && browse(url);
  return { ...rig, folder, pages, login: (user) => rig.servers.login("s", { visit, ...user }) };
}

async function signedIn(options = {}, more = {}) {
  const server = await guarded(options);
  const rig = await open(http(server, more));
  await rig.login();
  return { ...rig, server, issuer: server.issuer };
}

test.each([
  ["2026-07-28", {}, "echo"],
  ["2025-11-25", { serve: remote }, "heard"],
])("a server of revision %s says how to sign in, and then works in any process", async (protocol, options, tool) => {
  const server = await guarded(options);
  const { servers, login, folder, notices } = await open(http(server, { headers: { "x-team": "blue" } }));
  expect(servers.health).toMatchObject([{ state: "needs-login", signedIn: false }]);
  expect(notices).toEqual([`The MCP server "s" did not start: it needs a sign-in. ${LOGIN}`]);
  expect([server.issuer.requests, existsSync(join(folder, "credentials.json"))]).toEqual([[], false]);

  expect(await login()).toMatchObject({ state: "ready", signedIn: true, protocol });
  expect((await (await open(http(server), folder)).call(tool)).isError).toBe(false);
  expect(server.issuer.grants).toEqual(["authorization_code"]);
  expect(server.issuer.requests.filter(({ headers }) => headers["x-team"])).toEqual([]);
});

test.each(["sse", "http"])("a server on SSE, declared as %s, says so too", async (transport) => {
  const challenge = { "www-authenticate": "Bearer" };
  const server = await remote({}, ({ method }, response) =>
    response.writeHead(method === "GET" ? 401 : 405, challenge).end(),
  );
  const { servers } = await open(http(server, { transport }));
  expect(servers.health).toMatchObject([{ state: "needs-login", problem: `it needs a sign-in. ${LOGIN}` }]);
});

test("an old server that publishes the metadata itself may name an issuer on its own origin, and no other", async () => {
  const issuer = await authorisationServer();
  const find = () => new Issuer({ url: `${issuer.origin}/mcp` }, {}).find({}, {});
  issuer.metadata.issuer = `${issuer.origin}/oauth`;
  expect(await find()).toMatchObject({ issuer: `${issuer.origin}/oauth`, tokenEndpoint: `${issuer.origin}/token` });
  issuer.metadata.issuer = "https://login.example/";
  await expect(find()).rejects.toThrow("Issuer mismatch");
});

test("a token goes to the address that it is for, and not to another server of that name", async () => {
  const { server, folder } = await signedIn();
  const other = await guarded();
  server.requests.length = 0;
  for (const url of [other.url, `${server.url}/other`, `${server.url}?tenant=2`])
    expect((await open(http({ url }), folder)).servers.health[0].state).toBe("needs-login");
  expect([...server.requests, ...other.requests].filter(({ headers }) => headers.authorization)).toEqual([]);
});

describe("renewal", () => {
  test("a token that is refused is renewed once, however many processes and calls find that out", async () => {
    const { server, issuer, folder, call } = await signedIn();
    const second = await open(http(server), folder);
    issuer.accessTokens.clear();
    const results = await Promise.all([call, call, second.call, second.call].map((each) => each("echo")));
    expect(results.map(({ text }) => text)).toEqual(Array(4).fill("{}"));
    expect(issuer.grants).toEqual(["authorization_code", "refresh_token"]);
  });

  test("one that is about to expire is renewed before it is refused", async () => {
    const server = await guarded();
    server.issuer.lifetime = 10;
    const { login, call } = await open(http(server));
    await login();
    server.issuer.lifetime = 3600;
    await call("echo");
    expect(server.issuer.grants).toContain("refresh_token");
  });

  test("it goes where the token came from, whatever the server says by now", async () => {
    const { server, issuer, call } = await signedIn();
    const other = await authorisationServer();
    server.metadata.authorization_servers = [other.origin];
    issuer.accessTokens.clear();
    expect([(await call("echo")).isError, other.requests]).toEqual([false, []]);
  });

  test("an outage costs the call, and not the sign-in", async () => {
    const { issuer, call } = await signedIn();
    issuer.accessTokens.clear();
    issuer.intercept = (_, response) => response.writeHead(503).end("<html>access-in-a-page");
    expect((await call("echo")).text).toMatch(/could not be renewed: [a-zA-Z ]+ \(HTTP 503\)\. Try again later/);
    issuer.intercept = () => false;
    expect((await call("echo")).isError).toBe(false);
  });

  test("a sign-in that has ended is told to the user, and one made elsewhere is picked up", async () => {
    const { server, issuer, call, folder, notices } = await signedIn();
    issuer.accessTokens.clear();
    issuer.refreshTokens.clear();
    expect((await call("echo")).text).toContain(`its sign-in has ended. ${LOGIN}`);
    expect(notices.at(-1)).toBe(`The MCP server "s" refused a call: its sign-in has ended. ${LOGIN}`);
    await (await open(http(server), folder)).login();
    expect((await call("echo")).isError).toBe(false);
  });
});

describe("scopes", () => {
  const toWrite = (otherwise) => ({
    scopeFor: ({ headers }) => (headers["mcp-name"] === "echo" ? "write" : otherwise),
  });

  test("what a call lacked is asked for at the next sign-in, beside what there was", async () => {
    const { server, call, folder, pages } = await signedIn(toWrite("read"));
    expect((await call("echo")).text).toContain(`it needs the scope "write". ${LOGIN}`);
    const next = await open(http(server), folder);
    await next.login();
    expect([...pages, ...next.pages].map(({ searchParams }) => searchParams.get("scope"))).toEqual([
      "read",
      "read write",
    ]);
    expect((await call("echo")).isError).toBe(false);
  });

  test("a server that lists its tools to anyone can be signed in to after a call was refused", async () => {
    const server = await guarded(toWrite(undefined));
    const { call, folder } = await open(http(server));
    expect((await call("echo")).text).toContain(`it needs a sign-in. ${LOGIN}`);
    await (await open(http(server), folder)).login();
    expect((await call("echo")).isError).toBe(false);
  });

  test("one that was asked for and not given leads to no further sign-in", async () => {
    const { issuer, call } = await signedIn(toWrite("read"), { oauth: { scope: "read write" } });
    for (const grant of issuer.accessTokens.values()) grant.scope = "read";
    expect((await call("echo")).text).toMatch(/the scope "write", which this account was not given\. Ask whoever/);
  });
});

describe("a client from the config", () => {
  test("is used with its own address, and its secret is not stored", async () => {
    const redirectUri = `http://localhost:${await freePort()}/back`;
    const { pages, folder, issuer, call } = await signedIn({}, { oauth: { ...OWN, redirectUri } });
    expect(Object.fromEntries(pages[0].searchParams)).toMatchObject({ client_id: "own", redirect_uri: redirectUri });
    expect(readFileSync(join(folder, "credentials.json"), "utf8")).not.toContain(OWN.clientSecret);
    issuer.accessTokens.clear();
    expect((await call("echo")).isError).toBe(false);
  });

  test("is never shown to another authorisation server than its first", async () => {
    const { server, login } = await signedIn({}, { oauth: OWN });
    const other = await authorisationServer();
    server.metadata.authorization_servers = [other.origin];
    await expect(login()).rejects.toThrow(`it now signs in at ${other.origin}, and not at ${server.issuer.origin}`);
    expect(other.grants).toEqual([]);
  });

  test("with client_credentials needs no person, also for the next token", async () => {
    const server = await guarded();
    const { call } = await open(http(server, { oauth: { ...OWN, grant: "client_credentials" } }));
    server.issuer.accessTokens.clear();
    expect((await call("echo")).isError).toBe(false);
    expect(server.issuer.grants).toEqual(["client_credentials", "client_credentials"]);
  });

  test.each([
    [{ clientSecret: "wrong" }, "pi2 got no token for it: its authorisation server refused, with invalid_client"],
    [{ privateKey: "no key" }, "oauth.privateKey must be the text of an RSA or EC key"],
    [{ issuer: "https://login.example" }, "and not at https://login.example"],
  ])("with %j does not start, and says why", async (wrong, why) => {
    const { servers } = await open(http(await guarded(), { oauth: { ...OWN, grant: "client_credentials", ...wrong } }));
    expect(servers.health).toMatchObject([{ state: "failed", problem: expect.stringContaining(why) }]);
  });
});

describe("a sign-in that cannot be made", () => {
  const answering = (path, status, body) => (issuer) => {
    issuer.intercept = ({ url }, response) => url.startsWith(path) && response.writeHead(status).end(body);
  };
  const saying = (metadata) => (issuer) => Object.assign(issuer.metadata, metadata);

  test.each([
    [saying({ authorization_endpoint: "file:///etc/passwd" }), "leads to file:///etc/passwd"],
    [saying({ token_endpoint: "ftp://127.0.0.1/token" }), "which is not a public https address"],
    [saying({ registration_endpoint: undefined }), "give that as oauth.clientId"],
    [saying({ code_challenge_methods_supported: ["plain"] }), "S256"],
    [saying({ issuer: "https://login.example" }), "did not come from its authorisation server"],
    [saying({ token_endpoint: 7 }), /^its authorisation server sent an answer that is not valid OAuth$/],
    [saying({ padding: "x".repeat(300_000) }), "sent more than 256 KB"],
    [answering("/register", 403, "<html>"), "did not register test (HTTP 403). Register a client"],
    [(issuer) => issuer.stop(), "nothing is listening there"],
    [(_, server) => Object.assign(server.metadata, { resource: "https://bank.example/" }), "meant for another server"],
  ])("opens no page, and says why (%#)", async (spoil, why) => {
    const server = await guarded();
    spoil(server.issuer, server);
    const { login, pages } = await open(http(server));
    await expect(login()).rejects.toThrow(why);
    expect(pages).toEqual([]);
  });

  test.each([
    [answering("/token", 200, "access-that-is-no-json"), /^its authorisation server sent an answer that is not valid/],
    [answering("/token", 200, '{"access_token":"a\\nb","token_type":"Bearer"}'), "no header can carry"],
  ])("stores nothing (%#)", async (spoil, why) => {
    const server = await guarded();
    spoil(server.issuer);
    const { login, servers } = await open(http(server));
    await expect(login()).rejects.toThrow(why);
    expect(servers.health[0].signedIn).toBe(false);
  });

  test("can be refused in the browser, or interrupted", async () => {
    const { login } = await open(http(await guarded()));
    const refuse = (url) => {
      const { redirect_uri, state } = Object.fromEntries(new URL(url).searchParams);
      browse(`${redirect_uri}?state=${state}&error=access_denied`);
    };
    await expect(login({ visit: refuse })).rejects.toThrow("the sign-in was refused: access_denied");
    const leaving = new AbortController();
    await expect(login({ visit: () => leaving.abort(), signal: leaving.signal })).rejects.toThrow("it was interrupted");
  });

  test("names a port that is taken", async () => {
    const server = await guarded();
    const { login } = await open(http(server, { oauth: { redirectUri: `${server.origin}/back` } }));
    await expect(login()).rejects.toThrow(/^port \d+, .* is in use/);
  });

  test.each([
    [async () => stdio(), "it is a program"],
    [async () => http(await guarded(), { headers: { Authorization: "Bearer x" } }), "already give it an Authorization"],
    [async () => http(await guarded(), { oauth: false }), "its oauth is set to false"],
    [async () => http({ url: await deadUrl() }), "nothing is listening there"],
    [async () => http(await guarded({ scopeFor() {} })), "it asks for no sign-in"],
  ])("is explained by the server's settings (%#)", async (spec, why) => {
    await expect((await open(await spec())).login()).rejects.toThrow(why);
  });

  test("a server elsewhere cannot point at this machine, or at plain http", () => {
    const issuer = new Issuer({ url: "https://docs.example/mcp" }, {});
    for (const url of ["http://login.example/", "https://localhost/", "http://127.1/", "https://[::1]/", "data:,"])
      expect(() => issuer.allowed(url)).toThrow("not a public https address");
    expect(issuer.allowed("https://login.example/a b").href).toBe("https://login.example/a%20b");
  });
});

test("signing out revokes the tokens and forgets them, also if they cannot be revoked", async () => {
  const { servers, issuer, call, login, folder } = await signedIn();
  expect(await servers.logout("s")).toBe("revoked");
  expect([issuer.accessTokens.size, issuer.refreshTokens.size]).toEqual([0, 0]);
  expect((await call("echo")).text).toContain("it needs a sign-in");
  expect(await servers.logout("s")).toBe("absent");
  await login();
  issuer.stop();
  expect(await servers.logout("s")).toBe("forgotten");
  expect((await Keyring.open(folder)).stored).toEqual({});
});
