import { execFileSync } from "node:child_process";
import { once } from "node:events";
import { existsSync, mkdirSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { createServer } from "node:net";
import { join } from "node:path";
import { beforeEach, describe, expect, onTestFinished, test } from "vitest";
import { call, deadUrl, needs, scratch } from "#test-support";
import { sandboxCause } from "../src/goal/sandbox-causes.ts";
import { loaders } from "../src/loaders.ts";
import { inFreshSandbox } from "../src/permissions/fresh-sandbox.ts";
import { checkoutRuntime, closeRuntime, startRuntime } from "../src/runtime/lifecycle.ts";
import { CONFIG, LAB, setUp } from "./harness.ts";

beforeEach((context) => needs(context, "bwrap", "git"));

const sh = (cwd, script) => execFileSync("sh", ["-ec", script], { cwd, encoding: "utf8" });
const COMMIT = "git -c user.name=A -c user.email=a@b commit -qm first";
const HIDDEN = "# Hidden by the pi2 sandbox.\n";

/** A runtime in a repository. `files` are relative to the home, which has the repository as `app`. */
async function project(files = {}, { cwd = "app", env = {}, ...options } = {}) {
  const { home } = await setUp([], { ...LAB, "app/code": "original", "app/.gitignore": ".env*\n*.pem", ...files });
  const root = join(home, "app");
  sh(root, `rm -r .git; git init -q; git add .; ${COMMIT}; git worktree add -q ../linked`);
  const environment = { HOME: home, PATH: process.env.PATH, ...env };
  const runtime = await startRuntime({ cwd: join(home, cwd), env: environment, mode: "auto", ...options }, loaders());
  onTestFinished(() => closeRuntime(runtime));
  const folder = scratch();

  const checksIn = (runtime) => {
    const run = (command) => inFreshSandbox(runtime, folder, (exec) => exec(command));
    return {
      runtime,
      root: runtime.setup.places.root,
      output: async (command) => (await run(command)).output,
      async diagnose(command, secret = false) {
        const { output, exitCode } = await run(command);
        expect(exitCode).not.toBe(0);
        let runs = 0;
        const doesBetter = async (exec) => ++runs > 0 && (await exec(command)).exitCode === 0;
        const failure = { output, secret, doesBetter };
        return { cause: await sandboxCause(runtime, folder, failure, new AbortController().signal), runs };
      },
    };
  };
  async function checkout(make = `git clone -q --shared ${join(home, cwd)} .`) {
    const path = join(home, ".local/share/pi2/checkouts", String(Math.random()));
    mkdirSync(path, { recursive: true });
    sh(path, make);
    const child = checkoutRuntime(runtime, path);
    onTestFinished(() => closeRuntime(child));
    return checksIn(child);
  }
  return { ...checksIn(runtime), home, folder, checkout };
}

async function listening(where = { port: 0, host: "127.0.0.1" }) {
  const server = createServer((socket) => socket.destroy()).listen(where);
  onTestFinished(() => void server.close());
  await once(server, "listening");
  return server.address().port;
}

describe("a fresh sandbox", () => {
  test.each(["app", "linked"])("hides the original %s from a checkout, whose history can be read", async (cwd) => {
    const { home, checkout } = await project({}, { cwd });
    const { output, root } = await checkout();
    const look = `cat ${home}/${cwd}/code 2>&- || echo hidden; git show HEAD:code`;
    expect(await output(look)).toBe("hidden\noriginal");
    const task = await checkout(`git clone -q --no-local --reference ${home}/app ${root} .`);
    expect(await task.output(look)).toBe("hidden\noriginal");
    expect(await output(`git repack -qa; rm .git/objects/info/alternates`)).toBe("");
    expect(await output(look)).toBe("hidden\noriginal");
  });

  test("hides nothing of a folder that the checkout is no clone of", async () => {
    const { root, checkout } = await project();
    expect(await (await checkout("git init -q")).output(`cat ${root}/code`)).toBe("original");
  });

  test.each([true, false])("gives the overrides to commands, and not to pi2's own programs (%s)", async (sandbox) => {
    const { home, checkout } = await project({}, { sandbox });
    const { runtime, root, output } = await checkout();
    for (const name of ["bwrap", "mkfifo", "git", "mine"])
      writeFileSync(join(root, name), `#!/bin/sh\necho ${name} $ADDED; touch ${home}/${name} 2>&-`, { mode: 0o755 });
    Object.assign(runtime.checkout.env, { PATH: `${root}:${process.env.PATH}`, ADDED: "yes" });
    expect(await output("mine")).toBe("mine yes\n");
    expect(["bwrap", "mkfifo", "git"].filter((name) => existsSync(join(home, name)))).toEqual([]);
  });

  test.for([true, false])("ends what it has started, and leaves nothing (%s)", async (sandbox, context) => {
    needs(context, "flock");
    const { root, folder, output } = await project({}, { sandbox });
    await output("flock lock sh -c 'touch held; exec sleep 600' >&- 2>&- & until [ -e held ]; do :; done");
    expect([sh(root, "flock -w 20 lock echo free"), readdirSync(folder)]).toEqual(["free\n", []]);
  });

  test("and the model's own outlast each other", async () => {
    const { runtime, root, folder } = await project();
    const { exec } = runtime.toolbox;
    const guarded = "cat /tmp/own; touch .pi2/x 2>&- || echo guarded";
    await inFreshSandbox(runtime, folder, async (fresh) => {
      await fresh("true");
      await exec("echo model >/tmp/own");
    });
    expect((await exec(guarded)).output).toBe("model\nguarded\n");
    await inFreshSandbox(runtime, folder, async (fresh) => {
      await fresh("echo fresh >>/tmp/own");
      await runtime.toolbox.dispose();
      expect((await fresh(guarded)).output).toBe("fresh\nguarded\n");
    });
    expect(existsSync(join(root, ".pi2"))).toBe(false);
  });
});

describe("a secret file", () => {
  const files = { "app/.env.test": "test\n", "app/.env": "real\n", ".aws/config": "region\n", ".aws/key": "key\n" };
  test.each([
    [{ allow: ["read(.env.test)"] }, `test\n${HIDDEN}`],
    [{ allow: ["read(**)", "read(~/**)"] }, HIDDEN + HIDDEN],
    [{ allow: ["read(.env*)"], deny: ["read(.env)"] }, "test\n"],
    [{ allow: ["read(~/.aws/config)"] }, `${HIDDEN}${HIDDEN}region\n`],
    [{ allow: ["read(~/.aws/**)"], deny: ["read(~/.aws/k*)"] }, `${HIDDEN}${HIDDEN}region\n`],
    [{ allow: [`read(~/${CONFIG})`] }, HIDDEN + HIDDEN],
  ])("can be read only by a rule that names it: %j", async (rules, seen) => {
    const { output } = await project(files, rules);
    expect(await output(`cat .env.test .env ~/.aws/* ~/${CONFIG} 2>&-`)).toBe(seen);
  });

  test("stays masked behind a link under a broad rule", async () => {
    const { root, output } = await project({}, { allow: ["read(**)"] });
    sh(root, "echo real >local; ln -s local .env");
    expect(await output("cat .env")).toBe(HIDDEN);
  });

  test.each(["read(.env.test)", "read(~/app/.env.test)"])("is read-only in a checkout with %s", async (rule) => {
    const { root, checkout } = await project(files, { allow: [rule] });
    const { output } = await checkout(`git clone -q --shared ${root} .; cp ${root}/.env* .; rm .gitignore`);
    const script = "echo x 2>&- >.env.test; cat .env.test .env; git add -A; git ls-files";
    expect(await output(script)).toBe(`test\n${HIDDEN}code\n`);
  });
});

describe("the model hears of a restart", () => {
  async function results(script, act) {
    const { open, home, server } = await setUp(script, { ...LAB, "app/.git/config": "" });
    await act(await open({ unattended: true, noSession: true }), home);
    return JSON.stringify(server.requests.at(-1).body);
  }
  const work = [call("bash", { command: "cat ~/.local/share/pi2/* 2>&-; touch made" }), "Done."];

  test("not when pi2's own folders and files come into being", async () => {
    const sent = await results([...work, ...work], async (session, home) => {
      await session.execute({ type: "goal", goal: "Make it.", until: ["test -e made"] });
      writeFileSync(join(home, ".local/share/pi2/approvals.jsonl"), "for pi2 alone");
      await session.say();
    });
    expect(sent).not.toMatch(/afresh|for pi2 alone/);
  });

  test("only if something still ran in the old sandbox", async () => {
    const { runtime, root } = await project();
    const bash = runtime.toolbox.tools.find(({ name }) => name === "bash");
    const context = { signal: new AbortController().signal, model: {}, progress() {} };
    await runtime.toolbox.exec("true");
    for (const expected of [/^ran$/, /started afresh/]) {
      sh(root, "git config user.name B");
      expect((await bash.execute({ command: "sleep 600 &>/dev/null & echo ran" }, context)).content).toMatch(expected);
    }
  });
});

describe("the cause of a failing check", () => {
  const NONE = { cause: undefined, runs: 0 };
  const connect = (port) => `node -e 'require("net").connect(${port}, "127.0.0.1")'`;

  test("is not looked for without a sandbox, and costs no run where only the code is wrong", async () => {
    const { diagnose, checkout } = await project();
    const missing = "node -e 'require(\"./feature\")'";
    expect([await diagnose(missing), await (await checkout()).diagnose(missing)]).toEqual([NONE, NONE]);
    expect(await (await project({ "app/.env": "" }, { sandbox: false })).diagnose("false")).toEqual(NONE);
  });

  test("is the one masked file that it needs, and the remedy works", async () => {
    const files = { "app/.env": "A=1", "app/.env.test": "B=1", "app/a.pem": "" };
    const { diagnose } = await project(files);
    const check = "grep -q B=1 .env.test";
    expect((await diagnose(check)).cause).toMatch(/file \.env\.test, .* add --allow 'read\(\.env\.test\)'\.$/);
    expect((await diagnose(`${check} && grep -q A=1 .env`)).cause).toMatch(/read\(\.env\).*read\(\.env\.test\)/);
    expect(await diagnose("false")).toEqual({ cause: undefined, runs: 1 });
    expect(await (await project(files, { allow: ["read(.env.test)"] })).output(`${check} && echo ok`)).toBe("ok\n");
  });

  test("is never found by giving it secrets and the network together", async () => {
    const port = await listening();
    const { diagnose } = await project({ "app/.env": "A=1" }, { sandboxNetwork: true });
    expect(await diagnose(`grep -q A=1 .env && : <>/dev/tcp/127.0.0.1/${port}`)).toEqual({ cause: undefined, runs: 1 });
  });

  test("is the hidden original, named outright or by an editable install", async (context) => {
    needs(context, "python3");
    const { root, checkout } = await project({ "app/src/calc.py": "" });
    const { diagnose, root: copy } = await checkout();
    const found = { cause: expect.stringContaining(`uses files in ${root}, `), runs: 1 };
    expect(await diagnose(`cat ${root}/code`)).toEqual(found);
    sh(copy, `python3 -m venv --without-pip env; cd env/lib/*/site-packages; echo ${root}/src >calc.pth`);
    expect(await diagnose("env/bin/python -c 'import calc'")).toEqual(found);
  });

  test("is a download, from a mirror on this machine", async (context) => {
    needs(context, "npm");
    const check = `npm view a --fetch-retries 0 --registry http://127.0.0.1:${await listening()}`;
    expect((await (await project()).diagnose(check)).cause).toMatch(/^npm could not download.*--sandbox-network on/);
    expect(await (await project({}, { sandboxNetwork: false })).diagnose(check)).toEqual(NONE);
  });

  test("is a host that the proxy refuses, or the user's own registry", async (context) => {
    needs(context, "curl", "npm");
    const { diagnose } = await project({}, { sandboxNetwork: "packages" });
    expect((await diagnose("curl -sf https://api.acme.com")).cause).toContain("Add --allow 'network(api.acme.com)'");
    const own = await project({ ".npmrc": `registry=http://127.0.0.1:${await listening()}` });
    expect((await own.diagnose("npm view a --fetch-retries 0")).cause).toContain("Add --sandbox-network packages");
  });

  test.each([
    ["Error: getaddrinfo EAI_AGAIN api.acme.com", true],
    ["E   socket.gaierror: [Errno -3] Temporary failure in name resolution", true],
    ["Error: getaddrinfo EAI_AGAIN api.acme.com\nAssertionError: 3 is not 4", false],
    ["Error: getaddrinfo EAI_AGAIN nowhere.invalid", false],
    ["Error: getaddrinfo ENOTFOUND api.acme.com", true],
    ["java.net.UnknownHostException: api.acme.com", true],
    ["> Unknown host 'api.acme.com'.", true],
    ["E   FileNotFoundError: [Errno 2] No such file or directory: 'out.csv'", false],
    ["ModuleNotFoundError: No module named 'export'", false],
    ["A.java:3: error: unreported exception UnknownHostException; must be caught", false],
    ["ValueError: unknown host type", false],
    ["Error: could not resolve hostile input", false],
    ["  if (error.code === 'ENOTFOUND') retry();", false],
    ["✔ retries after ENOTFOUND (2ms)\nnot ok 2 - says that the network is unreachable", false],
  ])("is the network, by the text %j: %s", async (text, expected) => {
    const { diagnose } = await project({ "app/log": text });
    const { cause = "" } = await diagnose("cat log; false");
    expect(cause.includes("--sandbox-network on")).toBe(expected);
  });

  test("is a service on this machine, if one listens there", async () => {
    const [{ diagnose }, port] = [await project(), await listening()];
    expect((await diagnose(connect(port))).cause).toMatch(new RegExp(`port ${port} .*--sandbox-network on`));
    expect((await diagnose(connect(port), true)).cause).toMatch(/^\D+$/);
    expect(await diagnose(connect(new URL(await deadUrl()).port))).toEqual(NONE);
  });

  test("is a file out of reach, unless the sandbox was asked for", async () => {
    const files = { "out/kept": "", ".aws/config": "", "app/private/a": "" };
    const { diagnose, home, root } = await project(files, { deny: ["read(private/**)"] });
    const socket = join(scratch(), "socket");
    await listening(socket);
    for (const [check, words] of [
      ["touch ~/out/new", `Add \`sandbox: { writable: ["${home}/out"] }\``],
      ["mkdir -p ~/.tool/cache", `Create ${home}/.tool, and add`],
      ["mkdir ~/.wrap-22-74081a5e", "`export HOME=/tmp;` before the check"],
      ["cat ~/.aws/config", `--allow 'read(${home}/.aws/config)'`],
      ["cat private/a", `${root}/private, which a read rule denies`],
      [`node -e 'require("net").connect("${socket}")'`, `writable: ["${socket}"]`],
    ]) {
      expect((await diagnose(check)).cause).toContain(words);
    }
    expect((await diagnose("touch ~/out/new", true)).cause).not.toContain("out/");
    expect([await diagnose("cat /tmp/absent/file"), await diagnose("touch /absent")]).toEqual([NONE, NONE]);
    expect(await (await project(files, { sandbox: true })).diagnose("touch ~/out/new")).toEqual(NONE);
  });

  test("is not read out of the middle of a word, for the user or the model", async () => {
    const { diagnose, runtime } = await project(
      { "out/kept": "", "app/private/a": "" },
      { deny: ["read(private/**)"] },
    );
    const bash = runtime.toolbox.tools.find(({ name }) => name === "bash");
    const context = { signal: new AbortController().signal, model: {}, progress() {} };
    const command = "echo numberOfSteps ~/out/new; echo fileAccess private/a; echo deviceBusy FileNotFoundError; false";
    expect(await diagnose(command)).toEqual(NONE);
    expect((await bash.execute({ command }, context)).content).not.toContain("may have blocked");
  });

  test("is a virtual environment in /tmp that PATH leads to, and the remedy works", async (context) => {
    needs(context, "python3");
    const venv = scratch();
    if (!venv.startsWith("/tmp/")) context.skip();
    sh(venv, "python3 -m venv --without-pip .; cd lib/*/site-packages; echo 'print(1)' >tool.py");
    writeFileSync(join(venv, "bin/tool"), `#!${venv}/bin/python3\nimport tool\n`, { mode: 0o755 });
    const env = { PATH: `${venv}/bin:${process.env.PATH}` };
    const { diagnose } = await project({}, { env });
    const remedy = `sandbox: { writable: ["${venv}"] }`;
    expect((await diagnose("tool")).cause).toContain(`a /tmp and a /run of its own. Add \`${remedy}\``);
    expect(await diagnose("python3 -c 'import feature'")).toEqual(NONE);
    const mended = await project({ [CONFIG]: `${LAB[CONFIG]}${remedy}\n` }, { env });
    expect(await mended.output("tool")).toBe("1\n");
  });

  test("is mended by listing a file of this machine's /tmp as writable", async () => {
    const file = join(scratch({ data: "seen" }), "data");
    const { output } = await project({ [CONFIG]: `${LAB[CONFIG]}sandbox: { writable: ["${file}"] }\n` });
    expect(await output(`cat ${file}`)).toBe(readFileSync(file, "utf8"));
  });
});
