import { createHash } from "node:crypto";
import { once } from "node:events";
import {
  cpSync,
  existsSync,
  mkdirSync,
  mkdtempSync,
  readdirSync,
  readFileSync,
  realpathSync,
  rmSync,
  writeFileSync,
} from "node:fs";
import { createServer } from "node:http";
import { connect } from "node:net";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { text } from "node:stream/consumers";
import { FAILURES, MODEL_CASES, WIRE_CASES } from "@pi2/testkit";
import { publint } from "publint";
import { formatMessage } from "publint/utils";
import { afterAll, beforeAll, describe, expect, onTestFinished, test } from "vitest";
import { atOnce, call, collect, needs, scratch, serve } from "#test-support";
import { launch, MAIN } from "../../apps/cli/test/harness.ts";
import { dryRun } from "../release/dry-run.mjs";
import { publishCommands } from "../release/main.mjs";
import { pack } from "../release/pack.mjs";
import { entriesOf, libraries, publicPackages } from "../release/packages.mjs";
import { output, startRegistry } from "../release/registry.mjs";
import { manifest, root, tool } from "../workspace.mjs";

const SLOW = 600_000;
const LIBRARIES = libraries();
const EXAMPLES = ["embedding", "provider"];
const CORE = ["agent-core", "ai"];
const SESSION = [
  ...CORE,
  "tools",
  "session",
  "goal",
  "extensions",
  "provider-google",
  "provider-bedrock",
  "provider-local",
];

/** All that a library may bring of ours, and of the packages that are native or large. */
const BRINGS = {
  ai: [],
  tui: ["blessed"],
  pods: [],
  "agent-core": ["ai"],
  testkit: ["ai"],
  "provider-google": ["ai"],
  "provider-bedrock": ["ai"],
  "provider-local": ["ai"],
  tools: [...CORE, "@vscode/ripgrep"],
  session: CORE,
  goal: CORE,
  extensions: CORE,
  sdk: [...SESSION, "@vscode/ripgrep", "keytar"],
  host: [...SESSION, "sdk", "@vscode/ripgrep", "keytar"],
  client: [...SESSION, "host", "sdk", "@vscode/ripgrep", "keytar"],
  "web-ui": [...SESSION, "client", "host", "sdk", "@vscode/ripgrep", "keytar"],
  rpc: [...SESSION, "client", "host", "sdk", "@vscode/ripgrep", "keytar"],
};
const WATCHED = /^(@pi2\/.*|blessed|@vscode\/ripgrep|keytar|node-llama-cpp|@aws-sdk\/.*|@google\/genai)$/;

let outside;
let registry;
const at = (...path) => join(outside, ...path);
const short = (name) => name.replace("@pi2/", "");
const npm = (cwd, ...args) => output("npm", args, { cwd, env: registry.env });
const pnpm = (cwd, ...args) => output("npx", ["--yes", manifest().packageManager, ...args], { cwd, env: registry.env });

/** The name of a package that pnpm has installed, and of all that came with it, by folder. */
function reachableFrom(folder, found = new Map()) {
  const manifest = JSON.parse(readFileSync(join(folder, "package.json"), "utf8"));
  found.set(folder, manifest.name);
  const { dependencies, optionalDependencies, peerDependencies } = manifest;
  for (const name of Object.keys({ ...dependencies, ...optionalDependencies, ...peerDependencies })) {
    const link = join(folder.slice(0, folder.lastIndexOf("node_modules")), "node_modules", name);
    if (existsSync(link) && !found.has(realpathSync(link))) reachableFrom(realpathSync(link), found);
  }
  return found;
}

/** Runs an `npm publish` line, once npm has confirmed that it would go to the test's registry. */
async function publishWithNpm(cwd, scope, line) {
  // npm will not publish without a token, though this registry asks for none.
  const env = { ...registry.env, [`npm_config_${registry.url.slice("http:".length)}:_authToken`]: "none" };
  expect(await output("npm", ["config", "get", `${scope}:registry`], { cwd, env })).toBe(`${registry.url}\n`);
  await output("npm", [...line.split(" ").slice(1), "--registry", registry.url], { cwd, env });
}

/** A project for each library and each example. One run of pnpm serves all, and lets none see what it has not declared. */
async function installProjects() {
  const write = (name, content) => writeFileSync(at(name), JSON.stringify(content));
  for (const library of LIBRARIES) {
    const name = short(library.name);
    const imports = entriesOf(library).map((entry, index) => `export * as entry${index} from "${entry}";\n`);
    mkdirSync(at("alone", name), { recursive: true });
    write(`alone/${name}/package.json`, { name, type: "module", dependencies: { [library.name]: library.version } });
    writeFileSync(at("alone", name, "index.ts"), imports.join(""));
  }
  for (const name of EXAMPLES)
    cpSync(join(root, "examples", name), at(name), {
      recursive: true,
      filter: (path) => !/(node_modules|dist)$/.test(path),
    });
  write("package.json", {
    private: true,
    devDependencies: { "@types/node": manifest().devDependencies["@types/node"] },
  });
  write("pnpm-workspace.yaml", { packages: ["alone/*", ...EXAMPLES], hoist: false, hoistWorkspacePackages: false });
  // On its way through npx, a shell may drop the variable that says the same.
  writeFileSync(at(".npmrc"), `@pi2:registry=${registry.url}\n`);
  await pnpm(outside, "install", "--ignore-scripts", "--prefer-offline", "--no-frozen-lockfile");
}

/** The environment for a pi2 that has this config and nothing else. */
function homeWith(config) {
  const home = mkdtempSync(at("home-"));
  writeFileSync(join(home, "config.yaml"), JSON.stringify(config));
  return {
    home,
    env: {
      ...registry.env,
      PI_CONFIG_HOME: home,
      PI_DATA_HOME: join(home, "data"),
      PI_CACHE_HOME: join(home, "cache"),
    },
  };
}

async function listen(listener) {
  const server = createServer(listener);
  await once(server.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => void server.close().closeAllConnections());
  return `http://127.0.0.1:${server.address().port}`;
}

beforeAll(async () => {
  outside = realpathSync(mkdtempSync(join(tmpdir(), "pi2-packed-")));
  registry = await startRegistry(at("registry"), ["@pi2", "@acme"]);
  await output(process.execPath, [join(root, "scripts/pack-libraries.mjs"), at("tarballs")], { env: registry.env });
  const [first, ...others] = LIBRARIES.map(({ tarball }) => ({ path: at("tarballs", tarball) }));
  await publishWithNpm(root, "@pi2", publishCommands([first], manifest().version)[0]);
  for (const { path } of others) await registry.publish(path);
  await installProjects();
}, SLOW);

afterAll(async () => {
  await registry?.stop();
  rmSync(outside, { recursive: true, force: true });
}, SLOW);

// With few libraries, since the tests below install all. The cluster's package has its own tests.
test("a release's dry run installs pi2 from the registry, and works with it", { timeout: SLOW }, async () => {
  const chosen = (...names) => publicPackages().filter(({ name }) => names.includes(name));
  const [command] = pack(chosen("pi2"), at("tarballs"));
  await registry.publish(command.path);
  const passed = [];
  // keytar would be compiled.
  const quick = { ...registry, env: { ...registry.env, npm_config_ignore_scripts: "true" } };
  await dryRun([...chosen("@pi2/testkit"), command], quick, at("dry-run"), (line) => passed.push(line));
  expect(passed.join("\n")).toMatch(/every entry loads\npi2 \S+ installs and starts\npi2 installs a provider/);
  await expect(registry.publish(command.path)).rejects.toThrow("The local registry refused pi2");
});

describe("each library, installed by name into a project of its own", { timeout: SLOW }, () => {
  describe.for(LIBRARIES.map((library) => [library.name, library]))("%s", ([name, library]) => {
    const project = () => at("alone", short(name));
    const installed = () => realpathSync(join(project(), "node_modules", name));

    test("passes publint, and publishes every entry", async () => {
      const bytes = new Uint8Array(readFileSync(at("tarballs", library.tarball)));
      const { messages, pkg } = await publint({ pack: { tarball: bytes.buffer }, level: "warning", strict: true });
      expect(messages.map((message) => formatMessage(message, pkg))).toEqual([]);
      expect(Object.keys(pkg.exports)).toEqual(
        typeof library.exports === "string" ? ["."] : Object.keys(library.exports),
      );
    });

    test("brings only the layers beneath it", () => {
      const brought = [...reachableFrom(installed()).values()].filter((name) => WATCHED.test(name));
      expect([...new Set(brought.map(short))].sort()).toEqual([short(name), ...BRINGS[short(name)]].sort());
    });

    test("loads, with all that it would import later", async () => {
      // A worker's file works only as one.
      const modules = readdirSync(join(installed(), "dist"), { recursive: true })
        .filter((file) => file.endsWith(".js") && !file.endsWith("worker.js"))
        .map((file) => join(installed(), "dist", file));
      const load = "for (const specifier of process.argv.slice(1)) await import(specifier); console.log('loaded');";
      const args = ["--input-type=module", "--eval", load, ...entriesOf(library), ...modules];
      expect(await output(process.execPath, args, { cwd: project() })).toBe("loaded\n");
    });
  });

  test("has declarations that hold up without skipLibCheck", async () => {
    const compilerOptions = { module: "NodeNext", target: "ES2023", types: ["node"], strict: true, noEmit: true };
    writeFileSync(at("alone/tsconfig.json"), JSON.stringify({ compilerOptions, include: ["*/index.ts"] }));
    expect(await output(tool("tsc"), ["--listFiles"], { cwd: at("alone") })).toContain(
      "@pi2/sdk/dist/create-session.d.ts",
    );
  });

  test("the sdk runs a plugin in TypeScript, and one in the sandbox's worker", async () => {
    const server = await serve([call("trusted"), call("sandboxed"), "Done."]);
    const tool = { name: "sandboxed", description: "Answers.", parameters: { type: "object", properties: {} } };
    const cwd = scratch({
      "plugins/a.ts": `import { Type } from "@pi2/agent-core";
        import { definePlugin } from "@pi2/sdk";
        const execute = (): string => "from the process";
        export default definePlugin({ tools: [{ name: "trusted", description: "Answers.", parameters: Type.Object({}), execute }] });`,
      "plugins/b.sandbox.json": JSON.stringify({ tools: [tool] }),
      "plugins/b.sandbox.js": 'export const sandboxed = () => "from the worker";',
    });
    const options = { cwd, endpoint: server.url, mode: "yolo", plugins: ["plugins"], trustPlugins: true };
    writeFileSync(
      at("alone/sdk/plugins.js"),
      `const session = await (await import("@pi2/sdk")).createSession(${JSON.stringify(options)});
      for await (const event of session.prompt("go")) if (event.type === "tool_end") console.log(event.content);
      await session.close();`,
    );
    const printed = await output(process.execPath, [at("alone/sdk/plugins.js")], { env: homeWith({}).env });
    expect(printed).toBe("from the process\nfrom the worker\n");
  });
});

describe("the embedding examples, built against the packed libraries", { timeout: SLOW }, () => {
  beforeAll(() => npm(at("embedding"), "run", "build"), SLOW);

  async function runExample(name, script, { args = () => [], files = {}, input = "" }) {
    const server = await serve(script);
    const { env } = homeWith({ provider: "lab", providers: { lab: { baseUrl: server.url, model: "mock" } } });
    const cwd = scratch(files);
    const ended = await launch(process.execPath, [at("embedding/dist", name), ...args(server)], { cwd, env, input });
    const results = server.requests.at(-1)?.body.messages.filter(({ role }) => role === "tool");
    return { ...ended, cwd, results: results?.map(({ content }) => content) };
  }

  test("the bare core runs its tool", async () => {
    const script = [call("clock", { zone: "Tokyo" }), call("clock", { zone: "Asia/Tokyo" }), "It is not."];
    const ran = await runExample("bare-core.js", script, { args: ({ url }) => [url] });
    expect(ran).toMatchObject({ code: 0, stderr: "", stdout: expect.stringMatching(/\nIt is not\.\n$/) });
    expect(ran.results).toEqual([
      expect.stringContaining("Invalid time zone"),
      expect.stringContaining("Japan Standard Time"),
    ]);
  });

  test("a session asks, and does only what is approved", async () => {
    const write = (path) => call("write_file", { path, content: "text\n" });
    const script = [write("a.txt"), write("b.txt"), call("grep", { pattern: "text" }), "Wrote one."];
    const ran = await runExample("approvals.js", script, { input: "y\nOne is enough.\n" });
    expect(ran).toMatchObject({
      code: 0,
      stderr: "",
      stdout: expect.stringMatching(/a\.txt.*b\.txt.*\nWrote one\.\n$/s),
    });
    expect(readdirSync(ran.cwd)).toEqual(["a.txt"]);
    expect(ran.results.slice(1)).toEqual([expect.stringContaining("One is enough."), "a.txt:1:text"]);
  });

  test("a front end shares a turn and its question between two clients", async () => {
    const server = await serve([call("bash", { command: "./deploy" }), "Not deployed."]);
    const cwd = scratch();
    const program = [at("embedding/dist/socket-chat.js"), server.url];
    const chat = launch(process.execPath, program, { cwd, env: homeWith({}).env });
    await chat.prints("stdout", "Listening");
    const visit = async (wanted, line) => {
      const socket = connect(join(cwd, "chat.sock")).setEncoding("utf8");
      if (line) socket.write(line);
      let heard = "";
      for await (const text of socket) {
        heard += text;
        if (heard.includes(wanted)) break;
      }
      return heard;
    };
    await visit("Allow?", "deploy it\n");
    expect(await visit("[done]", "no\n")).toMatch(
      /^user: deploy it\n.*Allow\?.*assistant: Not deployed\.\n\[done\]\n$/s,
    );
    chat.child.kill("SIGTERM");
    expect(await chat).toMatchObject({ code: 0, stderr: "" });
  });

  test("a goal goes on until its check passes", async (context) => {
    needs(context, "bwrap", "git");
    const script = ["Done, I think.", call("bash", { command: "echo yes > answer.txt" }), "Done."];
    const ran = await runExample("goal.js", script, {
      files: { "answer.txt": "no\n" },
      args: () => ["Answer yes", "grep -qx yes *.txt"],
    });
    expect(ran).toMatchObject({ code: 0, stderr: "", stdout: expect.stringMatching(/done after round 2\n$/) });
    expect(readFileSync(join(ran.cwd, "answer.txt"), "utf8")).toBe("yes\n");
  });

  test("a goal runs without the sdk, and is proved by the model's new test", async (context) => {
    needs(context, "bwrap", "git");
    const write = (path, content) => call("write_file", { path, content });
    const testOf = (name) => `require("node:test")("${name}", () => require("./calc.js").${name}());\n`;
    const script = [
      write("calc.js", "exports.one = exports.two = () => {};\n"),
      write("two.test.js", testOf("two")),
      "Done.",
    ];
    const ran = await runExample("bare-goal.js", [call("read_file", { path: "calc.js" }), ...script], {
      files: { "calc.js": "exports.one = () => {};\n", "one.test.js": testOf("one") },
      args: ({ url }) => [url, scratch(), "Add two", "node --test"],
    });
    expect(ran).toMatchObject({ code: 0, stderr: "", stdout: expect.stringMatching(/: done\..* Proof: two\n$/) });
  });
});

describe("the example provider", { timeout: SLOW }, () => {
  /** It checks PKCE, and its first token is about to expire. */
  function startIssuer() {
    let challenge;
    return listen(async (request, response) => {
      const fields = Object.fromEntries(new URLSearchParams(request.url.split("?")[1] ?? (await text(request))));
      if (request.method === "GET") {
        challenge = fields.code_challenge;
        return response.writeHead(302, { location: `${fields.redirect_uri}?code=code&state=${fields.state}` }).end();
      }
      const proven =
        createHash("sha256")
          .update(fields.code_verifier ?? "")
          .digest("base64url") === challenge;
      const first = proven && { access_token: "first-token", refresh_token: "refresh-token", expires_in: 1 };
      const second = fields.refresh_token === "refresh-token" && { access_token: "second-token", expires_in: 3600 };
      response.end(JSON.stringify(first || second || { error: "invalid_grant" }));
    });
  }

  test("passes the packed conformance suite", async () => {
    const [, passed] = /pass (\d+)\n. fail 0\n/.exec(await npm(at("provider"), "test"));
    expect(Number(passed)).toBe(WIRE_CASES.length);
  });

  test("is published, installed by name, and then retries, falls back, costs and signs in", async () => {
    await publishWithNpm(at("provider"), "@acme", "npm publish");
    const [server, authUrl] = await Promise.all([serve(), startIssuer()]);
    const { home, env } = homeWith({ providers: { acme: { baseUrl: server.url, authUrl } } });
    const cwd = scratch();
    const pi2 = (args, options) => launch(process.execPath, [MAIN, ...args], { cwd, env, ...options });
    const keysSent = () => server.requests.splice(0).map(({ headers, model }) => `${model} ${headers.authorization}`);

    expect(await pi2(["install", "@acme/pi2-provider"])).toMatchObject({
      code: 0,
      stdout: expect.stringMatching(/^Installed @acme\/pi2-provider 1\.0\.0\.\n {2}pi2 --provider acme .*ACME_API_KEY/),
    });
    expect(existsSync(join(home, "data/providers/@acme+pi2-provider/node_modules/@pi2/ai"))).toBe(true);

    await pi2(["--set-key", "acme[spare]"], { input: "spare-key" });
    const signingIn = pi2(["login", "acme"]);
    await signingIn.prints("stderr", "state=");
    await fetch(/http:\S+/.exec(signingIn.seen.stderr)[0]);
    expect(await signingIn).toMatchObject({ code: 0, stdout: expect.stringContaining("Signed in to acme") });

    server.play(atOnce(FAILURES["openai.rate"]), atOnce(FAILURES["openai.quota"]), {
      text: "Hello.",
      usage: { input: 1_000_000, output: 500_000 },
    });
    const ran = await pi2(["--provider", "acme", "--fallback", "acme-small@acme[spare]", "-p", "hi"]);
    expect(ran).toMatchObject({ code: 0, stdout: "Hello.\n", stderr: expect.stringContaining("~$0.6000") });
    expect(keysSent()).toEqual([
      "acme-large Bearer second-token",
      "acme-large Bearer second-token",
      "acme-small Bearer spare-key",
    ]);
  });
});

test("the wire that the docs write out keeps the contract", { timeout: SLOW }, async () => {
  const page = readFileSync(join(root, "docs/embedding/provider-packages.md"), "utf8");
  writeFileSync(at("provider/lines.mjs"), /### A wire of your own.*?```ts\n(.*?)```/s.exec(page)[1]);
  const { default: provider } = await import(at("provider/lines.mjs"));
  let finish = (response) => response.end('xt":"two"}\n{"usage":{"input":3,"output":2}}\n');
  const baseUrl = await listen((_, response) => response.write('{"text":"one"}\n{"te', () => finish(response)));
  const model = provider.createModel({ baseUrl, profile: "lines", instance: "lines" });
  for (const { run } of MODEL_CASES) await run(model);
  finish = (response) => response.destroy();
  expect((await collect(model.stream({ messages: [] }))).at(-1).error.kind).toBe("transient");
});
