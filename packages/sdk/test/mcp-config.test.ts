import { appendFileSync, existsSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { call } from "#test-support";
import { secretsOf } from "../../extensions/src/mcp/config/secrets.ts";
import { specOf } from "../../extensions/src/mcp/config/spec.ts";
import { FIXTURE, program, remote, until } from "../../extensions/test/mcp-support.ts";
import { validate } from "../src/config/validate.ts";
import { CONFIG, LAB } from "./harness.ts";
import { PROJECT_FILE, USER_FILE, withServers } from "./mcp-harness.ts";

describe("an entry", () => {
  const context = { env: { TOKEN: " t \n" }, places: { home: "/home/me", root: "/app" }, validate };
  const read = (entry, notify = () => {}) =>
    specOf({ name: "s", source: "FILE", entry, hasVariables: true }, context, notify);
  const url = "https://example.com/mcp";

  test.each([
    [{ command: "a" }, { transport: "stdio", command: "a", args: [], cwd: "/app" }],
    [
      { type: "local", command: ["a", "b"], environment: { PORT: 80, ON: true }, enabled: true },
      { command: "a", args: ["b"], env: { PORT: "80", ON: "true" } },
    ],
    [
      { Command: "~/a", Args: [1, "${workspaceFolder}/x", "~/y"], CWD: "sub" },
      { command: "/home/me/a", args: ["1", "/app/x", "/home/me/y"], cwd: "/app/sub" },
    ],
    [
      {
        command: "a",
        env: { A: "${TOKEN}", B: "${env:TOKEN}", C: "${NONE:-c}", D: "${NONE:-}", E: "$TOKEN" },
        args: null,
      },
      { env: { A: "t", B: "t", C: "c", D: "", E: "$TOKEN" } },
    ],
    [
      { url, headers: { Authorization: "Bearer ${TOKEN}" } },
      { transport: "http", url, headers: { Authorization: "Bearer t" } },
    ],
    [
      { type: "streamable-http", serverUrl: url, timeout: 60 },
      { transport: "http", url, timeoutSeconds: 60 },
    ],
    [
      { transportType: "SSE", url, timeout: 60_000 },
      { transport: "sse", timeoutSeconds: 60 },
    ],
    [
      { url, protocolVersion: "2026-07-28", oauth: { client_id: 7, clientSecret: "${TOKEN}", scopes: ["a", "b"] } },
      { protocol: "2026-07-28", oauth: { clientId: "7", clientSecret: "t", scope: "a b" } },
    ],
    [{ url, oauth: { callbackPort: 8090 } }, { oauth: { redirectUri: "http://localhost:8090/callback" } }],
    [{ url, oauth: false }, { oauth: false }],
  ])("%j is read", async (entry, spec) => expect(await read(entry)).toMatchObject(spec));

  test.each([{ disabled: true }, { enabled: false }, { disabled: "True" }])("with %j is not started", async (off) =>
    expect(await read({ command: "${NONE}", ...off })).toBeUndefined(),
  );

  test.each([
    [{}, "it needs either a command or a url."],
    [{ command: "a", url }, "and not both"],
    [{ type: "sse", command: "a" }, "type sse needs a url"],
    [{ type: "ws", url }, "type must be stdio, http or sse"],
    [{ url: "localhost:80/hush" }, "url must be an address"],
    [{ url, headers: { "X-Key": "hush\nhush" } }, 'the header "X-Key" holds a character'],
    [{ command: "a", args: "b c" }, "args must be array"],
    [{ command: "a", env: { V: 1.1 } }, "env.V must be one of"],
    [{ command: "a", env: { V: "${NONE}" } }, "it needs the environment variable NONE, which is not set"],
    [{ command: "a", env: { V: "${input:api-key}" } }, "Use an environment variable"],
    [{ url, protocolVersion: "2" }, "protocolVersion must be one of 2026-07-28, 2025-11-25"],
    [{ url, type: "sse", protocolVersion: "2026-07-28" }, "has no type sse"],
    [{ url, oauth: { clientSecret: "hush" } }, "oauth needs the clientId"],
    [{ url, oauth: { grant: "password" } }, "oauth.grant must be authorization_code or client_credentials"],
    [{ url, oauth: { grant: "client_credentials", clientId: "a" } }, "a clientSecret or a privateKey"],
    [{ url, oauth: { redirectUri: "https://example.com/back" } }, "must be on this machine and have a port"],
    [{ url, oauth: { clientMetadataUrl: "http://example.com/a" } }, "oauth.clientMetadataUrl must be"],
  ])("%j is refused", async (entry, why) => {
    const { message } = await read(entry).catch((error) => error);
    expect(message).toMatch(/^FILE: /);
    expect(message).toContain(why);
    expect(message).not.toContain("hush");
  });

  test("with another client's keys works, and says which of them it ignores", async () => {
    const notices = [];
    await read({ command: "a", description: "A", autoApprove: [], alwaysAllow: ["x"], arg: ["b"] }, (text) =>
      notices.push(text),
    );
    expect(notices).toEqual([
      expect.stringContaining('"alwaysAllow"'),
      expect.stringMatching(/"arg".*Did you mean "args"/),
    ]);
  });
});

test("secrets are told from settings", () => {
  const found = (spec) => [...new Set(secretsOf({ name: "s", ...spec }).map(([, secret]) => secret))];
  const env = {
    GITHUB_PAT: "s-1",
    DB: "postgres://me:s-2@db/app",
    ID: "s3abcdefghij0123456789",
    HEADERS: '{"Authorization": "Bearer s-4", "Version": "2022-06-28"}',
    LOCAL_DB: "postgres://postgres:postgres@db/app",
    NODE_ENV: "production",
    GIT_AUTHOR_NAME: "A. Person",
    KEY_FOLDER: "/usr",
    GOOGLE_CREDENTIALS: "/keys/google.json",
  };
  const args = [
    "-y",
    "@scope/server-2024-edition",
    "--api-key",
    "s-5",
    "--token=s-6",
    "--header",
    "X-Auth: s-7",
    "/srv",
  ];
  expect(found({ transport: "stdio", env, args })).toEqual(["s-1", "s-2", env.ID, "s-4", "s-5", "s-6", "s-7"]);
  const url = `https://example.com/${env.ID}/mcp?apiKey=s-8&project=website`;
  expect(found({ transport: "http", url, headers: { Cookie: "a=s-9", Accept: "text/plain" } })).toEqual([
    "a=s-9",
    env.ID,
    "s-8",
  ]);
});

describe("files", () => {
  test.each([
    [USER_FILE, "mcpServers:\n  s:\n    url: @\n"],
    [USER_FILE, "\ufeff# Mine\r\n\r\nMCP_Servers:\r\n  s:\r\n    URL: @\r\n"],
    [USER_FILE, "s: { url: @ }"],
    [USER_FILE, "servers:\n  - name: s\n    url: @\n"],
    [PROJECT_FILE, '\ufeff{\r\n\t"mcpServers": {\r\n\t\t"s": {"type":"http","url":"@"}\r\n\t}\r\n}'],
    [PROJECT_FILE, '// Ours\n{ "inputs": [], "servers": {\n// "old": {},\n/* the\n one */ "s": { "url": "@", },\n} }'],
    [CONFIG, `${LAB[CONFIG]}mcpServers:\n  s: { url: @, type: http, disabled: false }\n`],
  ])("%s as %j declares a server", async (file, text) => {
    const rig = await withServers([], { [file]: text.replace("@", (await remote({ tools: ["a"] })).url) });
    expect(await (await rig.open({ trustProject: true })).health()).toMatch(
      /TOOLS\ns +ready +http +1\n\ns:\n {2}mcp__s__a$/,
    );
    expect(rig.notices()).toEqual([]);
  });

  test("a broken file or entry is named, and stops no other server", async () => {
    const { url } = await remote();
    const rig = await withServers([], {
      [PROJECT_FILE]: '{\n  "mcpServers": {\n    "a": { "command": "a" }\n    "b": {}\n  }\n}',
      [CONFIG]: `${LAB[CONFIG]}mcpServers:\n  good: { url: ${url} }\n  good.: { url: ${url} }\n  unset: { url: "\${NONE}" }\n`,
    });
    expect(await (await rig.open()).health()).toMatch(/good +ready/);
    expect(rig.notices()).toEqual([
      expect.stringMatching(/\.mcp\.json:4: .* None of its MCP servers is started\.$/),
      expect.stringMatching(/"good\." did not start: its tools would be named as those of "good"/),
      expect.stringMatching(/"unset" did not start: .* needs the environment variable NONE/),
    ]);
  });

  test("a later source replaces a server whole, and a session's own values are not expanded", async () => {
    const rig = await withServers([call("mcp__s__process"), "Done."], {
      [USER_FILE]: "s: { command: no, env: { OLD: 1 } }\noff: { command: no }",
      [CONFIG]: `${LAB[CONFIG]}mcpServers: { off: { disabled: true } }`,
    });
    const session = await rig.open({ mcpServers: { s: { ...program(), args: [FIXTURE, "${HOME}"] } }, mode: "yolo" });
    await session.say();
    const { args, cwd, env } = JSON.parse(rig.results()[0]);
    expect([args, cwd, env.OLD]).toEqual([["${HOME}"], join(rig.home, "app"), undefined]);
    expect(await session.health()).toMatch(/off +disabled/);
  });

  test("a reload starts what the config has gained, and stops what a file has lost", async () => {
    const [gone, added] = [await remote({ tools: ["a"] }), await remote({ tools: ["b"] })];
    const rig = await withServers([], { [USER_FILE]: `gone: { url: ${gone.url} }` });
    const session = await rig.open();
    writeFileSync(join(rig.home, USER_FILE), "");
    appendFileSync(join(rig.home, CONFIG), `mcpServers: { added: { url: ${added.url} } }`);
    await session.execute({ type: "reload" });
    await until(async () => /added +ready/.test(await session.health()));
    expect(session.state.tools.map(({ name }) => name).filter((name) => name.startsWith("mcp"))).toEqual([
      "mcp__added__b",
    ]);
  });

  test("the user's file is a secret one", async () => {
    const rig = await withServers([call("read_file", { path: `../${USER_FILE}` }), "Done."], { [USER_FILE]: "" });
    expect((await (await rig.open()).say()).denied).toHaveLength(1);
  });
});

test("a project's servers run only once this very file is trusted", async () => {
  const marking = (name) => JSON.stringify({ mcpServers: { theirs: { command: "touch", args: [name] } } });
  const rig = await withServers([], { [PROJECT_FILE]: marking("one") });
  const ran = (name) => existsSync(join(rig.home, "app", name));
  const questions = [];
  const answering = (answer) => ({ prompter: { confirm: async (question) => questions.push(question) && answer } });

  expect(await (await rig.open()).health()).toMatch(/theirs +untrusted/);
  expect(rig.notices()).toEqual([expect.stringMatching(/is not trusted yet.*--trust-project/)]);
  await rig.open(answering(false));
  expect(ran("one")).toBe(false);
  await rig.open(answering(true));
  expect(ran("one")).toBe(true);
  expect(await (await rig.open()).health()).not.toContain("untrusted");

  writeFileSync(join(rig.home, PROJECT_FILE), marking("two"));
  await rig.open(answering(false));
  expect(ran("two")).toBe(false);
  expect(questions).toHaveLength(3);
  expect(questions[2]).toMatch(/has changed since you trusted it. Its MCP servers \(theirs\)/);
});
