import { execFileSync } from "node:child_process";
import { once } from "node:events";
import { chmodSync, existsSync, mkdirSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { createServer } from "node:http";
import { dirname, join } from "node:path";
import { describe, expect, onTestFinished, test } from "vitest";
import { call, scratch } from "#test-support";
import { CONFIG, setUp } from "./harness.ts";

const SLOW = { timeout: 180_000 };
const KEY = "echo-0123456789abcdef";

/** A provider without dependencies, as a bundler would leave one. It says what it was given, and logs each load. */
const source = ({ contract = 1, profile = "echo", before = "" } = {}) => `
import { appendFileSync } from "node:fs";
appendFileSync(process.env.HOME + "/loads", "x");
${before}
export default {
  contract: ${contract},
  profiles: { ${profile}: { model: "big", keyVariable: "ECHO_KEY", models: [{ id: "big", contextWindow: 50000 }, { id: "small" }] } },
  prices: { big: { input: 2, output: 4 } },
  createModel({ instance, model = "big", contextWindow, getCredential }) {
    const origin = { provider: instance, wire: "echo", model };
    return {
      contract: ${contract},
      info: { ...origin, contextWindow, images: false },
      async *stream() {
        const part = { type: "text", text: [instance, model, contextWindow, (await getCredential()).key.length].join(" ") };
        yield { type: "start", index: 0, kind: "text" };
        yield { type: "delta", index: 0, kind: "text", text: part.text };
        yield { type: "end", index: 0, part };
        const usage = { input: 1e6, output: 0, cacheRead: 0, cacheWrite: 0 };
        yield { type: "done", message: { role: "assistant", content: [part], origin, stopReason: "stop", usage } };
      },
    };
  },
};`;

/** Every local server and npm's registry are the test's own server. */
async function setUpPackages(script = []) {
  const all = await setUp(script, { loads: "", [CONFIG]: "" });
  const { server, home, cwd } = all;
  const local = ["lmstudio", "ollama", "llamacpp", "vllm"].map((name) => [name, { baseUrl: server.url }]);
  writeFileSync(join(home, CONFIG), JSON.stringify({ providers: Object.fromEntries(local) }));
  Object.assign(all.env, { npm_config_registry: server.origin, npm_config_update_notifier: "false" });
  return {
    ...all,
    providers: join(home, ".local/share/pi2/providers"),
    loads: () => readFileSync(join(home, "loads"), "utf8").length,
    /** Writes a package into a folder of the project, and returns the path to give pi2. */
    write(folder, code = source(), manifest = {}) {
      const fields = {
        name: "@test/echo",
        version: "1.0.0",
        type: "module",
        exports: { import: "./index.js" },
        ...manifest,
      };
      mkdirSync(join(cwd, folder), { recursive: true });
      // As an editor on Windows saves it.
      writeFileSync(
        join(cwd, folder, "package.json"),
        `\ufeff${JSON.stringify(fields, null, 2).replaceAll("\n", "\r\n")}`,
      );
      writeFileSync(join(cwd, folder, "index.js"), code);
      return `./${folder}`;
    },
  };
}

test("a folder installs without its scripts, and is then like a built-in provider", SLOW, async () => {
  const { bare, pi2, write, home, loads, sent } = await setUpPackages([call("bash", { command: "env" }), "Done."]);
  const scripts = Object.fromEntries(
    ["preinstall", "postinstall", "prepare", "prepack"].map((name) => [name, `touch ${home}/ran`]),
  );
  write("word", 'export default "word";', { name: "word", scripts });
  const folder = write("my #1 provider", source({ before: 'import "word";' }), {
    scripts,
    dependencies: { word: "file:../word" },
  });
  expect(await bare(["install", folder])).toMatchObject({
    code: 0,
    stdout: "Installed @test/echo 1.0.0.\n  pi2 --provider echo    # first set ECHO_KEY, or run: pi2 --set-key echo\n",
  });
  expect(existsSync(join(home, "ran"))).toBe(false);

  const [unchosen, keys, keyless] = await Promise.all([
    pi2(["--mode", "yolo", "-p", "hi"], { env: { ECHO_KEY: KEY } }),
    bare(["--list-keys"]),
    bare(["--provider", "echo", "-p", "hi"]),
    bare(["--set-key", "echo[work]"], { input: "four" }),
  ]);
  expect(unchosen.code).toBe(0);
  expect(JSON.stringify(sent())).toMatch(/^(?!.*ECHO_KEY).*HOME=/);
  expect(keys.stdout).toMatch(/^echo +- +not set \(ECHO_KEY\)$/m);
  expect(keyless).toMatchObject({ code: 2, stderr: expect.stringContaining("echo needs a key: set ECHO_KEY") });
  expect(loads(), "only the install has run its code").toBe(1);

  await bare(["--set-key", "echo_key"], { input: KEY });
  const [first, work, models, doctor] = await Promise.all([
    bare(["--provider", "Echo", "-p", "hi"]),
    bare(["--provider", "echo[work]", "-m", "small", "--context-window", "90000", "-p", "hi"]),
    bare(["models"]),
    bare(["doctor"]),
  ]);
  expect(first).toMatchObject({ code: 0, stdout: "echo big 50000 21\n", stderr: expect.stringContaining("~$2.00") });
  expect(work).toMatchObject({ code: 0, stdout: "echo[work] small 90000 4\n" });
  expect(models.stdout).toMatch(/^echo +big \* +50k +2 +4\necho +small +\? +n\/a +n\/a\necho\[work\] +big/m);
  expect(doctor.stdout).toContain("Provider packages\n  ✓ @test/echo 1.0.0: echo\n");
});

test("a tarball replaces the earlier version only if it loads, and uninstall leaves nothing", SLOW, async () => {
  const { bare, write, cwd, providers } = await setUpPackages();
  const tarball = (version, code) => {
    write("package", code, { version });
    execFileSync("tar", ["czf", `${version}.tgz`, "package"], { cwd });
    return `${version}.tgz`;
  };
  const say = () => bare(["--provider", "echo", "-p", "hi"], { env: { ECHO_KEY: KEY } });
  await bare(["install", tarball("1.0.0", source())]);
  expect(await bare(["install", tarball("2.0.0", source({ contract: 2 }))])).toMatchObject({
    code: 2,
    stderr: expect.stringMatching(
      /@test\/echo\. .* version 2 of the provider contract, .* version 1\. Update pi2\.\n$/,
    ),
  });
  const clash = await bare(["install", write("other", source(), { name: "other" })]);
  expect(clash).toMatchObject({ code: 2, stderr: expect.stringContaining("@test/echo already has the profile echo") });
  expect((await say()).code).toBe(0);

  const updated = await bare(["install", "--json", tarball("1.1.0", source())]);
  expect(JSON.parse(updated.stdout)).toMatchObject({ name: "@test/echo", version: "1.1.0", profiles: ["echo"] });
  expect((await bare(["uninstall", "@test/eco"])).stderr).toContain('Did you mean "@test/echo"?');
  expect(await bare(["uninstall", "ECHO"])).toMatchObject({ code: 0, stdout: "Removed @test/echo.\n" });
  expect(readdirSync(providers)).toEqual([]);
  expect(await say()).toMatchObject({ code: 2, stderr: expect.stringContaining('Unknown provider "echo"') });
});

test("a package that has gone stale or been damaged is named, and stops nothing else", SLOW, async () => {
  const { bare, pi2, write, providers } = await setUpPackages(["Fine."]);
  await bare(["install", write("echo")]);
  const folder = join(providers, "@test+echo");
  writeFileSync(join(folder, "node_modules/@test/echo/index.js"), source({ contract: 0 }));
  const [chosen, doctor] = await Promise.all([
    bare(["--provider", "echo", "-p", "hi"], { env: { ECHO_KEY: KEY } }),
    bare(["doctor"]),
  ]);
  expect(chosen).toMatchObject({ code: 2, stderr: expect.stringMatching(/version 0 .* Update the provider\.\n$/) });
  expect(doctor.stdout).toMatch(/! Cannot use the package @test\/echo.*\n.*pi2 uninstall @test\/echo/);

  writeFileSync(join(folder, "provider.json"), "{");
  writeFileSync(join(dirname(folder), ".DS_Store"), "");
  const other = await pi2(["-p", "hi"]);
  expect(other).toMatchObject({ code: 0, stdout: "Fine.\n" });
  expect(other.stderr.match(/\S+ is left out/g)).toEqual(["@test/echo is left out"]);
  expect((await bare(["uninstall", "@test/echo"])).code).toBe(0);
});

test("a package may await at its top level, and is still loaded only when it is used", SLOW, async () => {
  const { bare, write, loads, providers } = await setUpPackages();
  const env = { ECHO_KEY: KEY };
  await bare(["install", write("echo", source({ before: "await new Promise(setImmediate);" }))]);
  expect((await bare(["models"], { env })).stdout).toMatch(/^echo +big \* +50k +2 +4$/m);
  expect(loads()).toBe(1);
  const say = () => bare(["--provider", "echo", "--budget", "9", "-p", "hi"], { env });
  expect(await say()).toMatchObject({ code: 0, stdout: "echo big 50000 21\n" });

  writeFileSync(join(providers, "@test+echo/node_modules/@test/echo/index.js"), source({ contract: 0 }));
  const stale = await bare(["--provider", "echo", "-p", "hi"], { env });
  expect(stale).toMatchObject({ code: 1, stderr: expect.stringContaining("Update the provider.") });
});

test("a package that a newer pi2 installed is not replaced", SLOW, async () => {
  const { bare, write, providers } = await setUpPackages();
  const record = join(providers, "@test+echo/provider.json");
  mkdirSync(dirname(record), { recursive: true });
  writeFileSync(record, '{"version":2}');
  expect(await bare(["install", write("echo")])).toMatchObject({
    code: 2,
    stderr: expect.stringContaining("A newer pi2 installed @test/echo."),
  });
  expect(readFileSync(record, "utf8")).toBe('{"version":2}');
});

test("an interrupted install ends npm, and leaves nothing", SLOW, async () => {
  const { bare, providers } = await setUpPackages();
  const silent = createServer();
  await once(silent.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => void silent.close().closeAllConnections());
  const env = { npm_config_registry: `http://127.0.0.1:${silent.address().port}` };
  const installing = bare(["install", "slow-provider"], { env });
  const [request] = await once(silent, "request");
  const hungUp = new Promise((resolve) => request.socket.on("close", resolve));
  installing.child.kill("SIGTERM");
  expect((await installing).code).toBe(143);
  await hungUp;
  expect(readdirSync(providers)).toEqual([]);
});

test("an npm that fetches no tarball from a URL is obeyed, and the way out is named", SLOW, async () => {
  const { bare } = await setUpPackages();
  // What npm 12 says by default, and earlier ones cannot be made to say.
  const bin = scratch({ npm: "#!/bin/sh\necho 'npm error code EALLOWREMOTE' >&2; exit 1\n" });
  chmodSync(join(bin, "npm"), 0o755);
  const ended = await bare(["install", "https://example.invalid/p.tgz"], { env: { PATH: bin } });
  expect(ended).toMatchObject({
    code: 1,
    stderr: expect.stringContaining("Give a file, or set npm_config_allow_remote"),
  });
});

describe("what cannot be installed is refused with its cause", SLOW, () => {
  test.for([
    ["no default export", ({ write }) => write("p", "export const provider = {};"), /no default export/],
    [
      "a package that throws",
      ({ write }) => write("p", 'throw new Error("No luck.");'),
      /Loading it failed: No luck\./,
    ],
    [
      "a package that throws after an await",
      ({ write }) => write("p", 'await 0; throw new Error("No luck.");'),
      /Loading it failed: No luck\./,
    ],
    [
      "profiles of over 1 MB",
      ({ write }) => write("p", source().replace('"small"', '"x".repeat(2 ** 20)')),
      /take over 1 MB/,
    ],
    [
      "a module that npm init has called CommonJS",
      ({ write }) => write("p", source(), { type: "commonjs" }),
      /put "type": "module"/,
    ],
    ["one that was not built", ({ write }) => write("p", "", { exports: "./dist/index.js" }), /was not built/],
    [
      "one without a name",
      ({ write }) => write("p", source(), { name: undefined }),
      /package\.json: it needs a "name"/,
    ],
    [
      "a manifest that nests too deeply",
      ({ write }) => write("p", source(), { more: JSON.parse(`${"[".repeat(64)}${"]".repeat(64)}`) }),
      /package\.json: it is nested more than 64 levels/,
    ],
    ["a name that is also a folder", ({ write }) => write("p").slice(2), /Say \.\/p for the folder, or p@latest/],
    ["a folder without a package", () => ".", /neither a folder with a package\.json nor a tarball/],
    ["a missing file", () => "gone.tgz", /There is no .*gone\.tgz/],
    ["a git repository", () => "git+file:///gone.git", /clone it, build it and give its folder/],
    ["a name that the registry lacks", () => "@test/absent", /Cannot install @test\/absent: .*404/s],
  ])("%s", async ([, specOf, message]) => {
    const all = await setUpPackages();
    const { code, stdout, stderr } = await all.bare(["install", specOf(all)]);
    expect({ failed: code > 0, stdout, stderr }).toEqual({
      failed: true,
      stdout: "",
      stderr: expect.stringMatching(message),
    });
    expect(stderr).not.toMatch(/^\s+at /m);
    expect(existsSync(all.providers) ? readdirSync(all.providers) : []).toEqual([]);
  });
});
