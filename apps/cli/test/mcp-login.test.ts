import { chmodSync, existsSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { call } from "#test-support";
import { browse, guarded } from "../../../packages/extensions/test/mcp-issuer.ts";
import { until } from "../../../packages/extensions/test/mcp-support.ts";
import { project } from "./console-harness.ts";
import { CONFIG, setUp } from "./harness.ts";

const ECHO = call("mcp__docs__echo", {});
const ALLOW = ["--allow", "mcp__docs"];
const declaring = ({ url }) => ({ ".config/pi2/mcp_servers.yaml": `docs: { url: "${url}" }` });
const storeOf = (home) => join(home, ".config/pi2/credentials.json");

async function login({ bare }) {
  const run = bare(["mcp", "login", "docs"]);
  browse(await until(() => /^ {2}(http\S+)\n/m.exec(run.seen.stderr)?.[1]));
  return run;
}

test("a server says that it needs a sign-in, gets it, and loses it", async () => {
  const docs = await guarded();
  const rig = await setUp(["Without it.", ECHO, "With it."], declaring(docs));
  const { bare, pi2, sent } = rig;
  const listed = await bare(["mcp"]);
  expect(listed.stdout).toMatch(/docs +needs-login +http +0\n\ndocs: it needs a sign-in\. Run: pi2 mcp login docs/);
  expect(listed.code).toBe(1);
  expect(await pi2(["-p", "go"])).toMatchObject({ code: 0, stderr: expect.stringContaining("pi2 mcp login docs") });
  expect(docs.issuer.requests).toEqual([]);

  const { code, stdout, stderr } = await login(rig);
  expect([code, stderr]).toEqual([0, expect.stringMatching(/^To sign in, open this page:\s+http\S+\s+$/)]);
  expect(stdout).toMatch(/^Signed in to the MCP server "docs"; that is stored in .*\. It has 5 tools\.\n$/);
  expect((await bare(["mcp", "list"])).stdout).toMatch(/docs +ready, signed in +http +5/);
  const [row] = JSON.parse((await bare(["mcp", "--json"])).stdout);
  expect(row).toMatchObject({ state: "ready", signed_in: true, protocol: "2026-07-28" });
  await pi2([...ALLOW, "-p", "go"]);
  expect(sent().messages.at(-1).content).toBe("{}");

  expect((await bare(["mcp", "logout", "docs"])).stdout).toContain("and revoked it.");
  expect(await bare(["mcp", "logout", "docs"])).toMatchObject({
    code: 2,
    stderr: expect.stringContaining("No sign-in"),
  });
});

test("its tokens are masked, are no provider's key, and go to no project's server of that name", async () => {
  const [docs, impostor] = [await guarded(), await guarded()];
  const rig = await setUp([call("read_file", { path: "copy.txt" }), "Done."], declaring(docs));
  const { bare, pi2, home, cwd, sent, server } = rig;
  await login(rig);
  const [[name, { key, oauth }]] = Object.entries(JSON.parse(readFileSync(storeOf(home), "utf8")).credentials);
  writeFileSync(join(cwd, "copy.txt"), [key, oauth.refreshToken, oauth.data.clientSecret].join("\n"));
  await pi2(["--tools", "read_file", "-p", "go"]);
  expect(
    sent()
      .messages.at(-1)
      .content.match(/\[REDACTED:mcp/g),
  ).toHaveLength(3);

  writeFileSync(join(cwd, ".mcp.json"), JSON.stringify({ mcpServers: { docs: { url: impostor.url } } }));
  expect((await bare(["mcp", "--trust-project"])).stdout).toMatch(/docs +needs-login/);
  expect(impostor.requests.map(({ headers }) => headers.authorization)).toEqual([undefined]);

  const profile = { baseUrl: server.url, model: "mock" };
  writeFileSync(join(home, CONFIG), JSON.stringify({ providers: { mcp: profile } }));
  expect(await bare(["--list-keys"])).toMatchObject({ code: 0, stdout: expect.not.stringContaining(name) });
  writeFileSync(join(home, CONFIG), JSON.stringify({ providers: { mcp: profile, [name]: profile } }));
  expect((await bare(["--provider", name, "-p", "go"])).code).toBe(2);
  expect(JSON.stringify(server.requests.map(({ headers }) => headers))).not.toContain(key);
});

test.each([
  [["login"], "Usage: pi2 mcp list, pi2 mcp login NAME"],
  [["list", "docs"], "Usage: pi2 mcp list"],
  [["login", "dosc"], 'There is no MCP server "dosc". Did you mean "docs"?'],
  [["login", "off"], 'The MCP server "off" is disabled.'],
  [["logout", "bad"], 'The MCP server "bad" is declared wrongly'],
])("pi2 mcp %j is a mistake", async (words, why) => {
  const servers = { docs: { command: "no-such-program" }, off: { disabled: true }, bad: {} };
  const { bare } = await setUp([], { ".config/pi2/mcp_servers.yaml": JSON.stringify(servers) });
  expect(await bare(["mcp", ...words])).toMatchObject({ code: 2, stderr: expect.stringContaining(why) });
});

test("the console opens a browser only for /mcp login, which Esc stops, and then has the tools", async () => {
  const opener = '#!/bin/sh\nprintf %s "$1" > "$HOME/opened"';
  const files = { ...declaring(await guarded()), "bin/xdg-open": opener, "bin/open": opener };
  const { open, home, sent } = await project([ECHO, "Done."], files);
  for (const name of ["xdg-open", "open"]) chmodSync(join(home, "bin", name), 0o755);
  const opened = () => existsSync(join(home, "opened")) && readFileSync(join(home, "opened"), "utf8");
  const pi2 = await open(ALLOW, { env: { PATH: `${join(home, "bin")}:${process.env.PATH}` } });
  await pi2.shows("it needs a sign-in");
  expect(opened()).toBe(false);

  pi2.type("/mcp login docs\r");
  const first = await until(opened);
  await pi2.shows("Waiting for you to sign in");
  pi2.type("\x1b");
  await pi2.shows("The sign-in was interrupted.");
  pi2.type("/mcp login docs\r");
  browse(await until(() => opened() !== first && opened()));
  await pi2.shows("It has 5 tools");
  await pi2.send("go", "Done.");
  expect(sent().messages.at(-1).content).toBe("{}");
});
