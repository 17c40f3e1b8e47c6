import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync, mkdirSync, readdirSync, readFileSync, symlinkSync, writeFileSync } from "node:fs";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { join } from "node:path";
import { beforeEach, describe, expect, onTestFinished, test } from "vitest";
import { needs, scratch } from "#test-support";
import type { SandboxOptions, ToolOptions } from "../src/index.ts";
import { loopbackServer } from "./as-user.ts";
import { bundle } from "./bundle.ts";
import { PATIENTLY, toolsIn } from "./harness.ts";

const BLOCKED = "The sandbox may have blocked this";
const COMMIT = "git -c user.name=A -c user.email=a@b commit -q";
const sh = (cwd: string, script: string) => execFileSync("sh", ["-ec", script], { cwd, encoding: "utf8" });

/** Mode auto, with a user who says yes. */
function confined(files = {}, options: Partial<ToolOptions> = {}, more: Partial<SandboxOptions> = {}, minimal = false) {
  const prompts: string[] = [];
  const prompter = {
    async permission({ prompt }: { prompt: string }) {
      prompts.push(prompt);
      return { decision: "yes" as const };
    },
  };
  const sandbox = { enabled: () => true, required: true, ...more };
  const all = { mode: () => "auto" as const, prompter, sandbox, ...options };
  const kit = toolsIn(files, all, (box) => (minimal ? box.minimalTools : box.tools));
  const bash = async (command: string, rest = {}) => (await kit.judged("bash", { command, ...rest })).text;
  /** Runs `script` from a file, where the parser cannot see it. */
  const unseen = (script: string) => {
    writeFileSync(kit.path("script.sh"), script);
    return bash("bash script.sh");
  };
  return { ...kit, prompts, bash, unseen };
}

async function outsideServer(listenOn: string | { port: 0; host: string } = { port: 0, host: "127.0.0.1" }) {
  const server = createServer((_, reply) => reply.end("reached")).listen(listenOn);
  onTestFinished(() => void server.close());
  await once(server, "listening");
  return (server.address() as AddressInfo).port;
}

const request = (port: number | string) =>
  `exec 3<>/dev/tcp/127.0.0.1/${port} && printf 'GET / HTTP/1.0\\r\\n\\r\\n' >&3 && cat <&3`;

describe("in the sandbox", () => {
  beforeEach((context) => needs(context, "bwrap", "git"));

  test("a pool keeps four idle sandboxes and all that have a job, and /tmp outlasts the others", async () => {
    const [withJob, oldest, ...rest] = Array.from({ length: 6 }, () => confined({}, {}, { pooled: true }));
    // When the sandbox's first process was started.
    const born = "cut -d ' ' -f 22 /proc/1/stat";
    await withJob.bash("sleep 60 >/dev/null 2>&1 &");
    const before: string[] = [];
    for (const { bash } of [withJob, oldest, ...rest]) before.push(await bash(`echo kept > /tmp/note; ${born}`));
    const after = await Promise.all([withJob, oldest, rest[3]].map(({ bash }) => bash(born)));
    expect(after.map((time) => before.includes(time))).toEqual([true, false, true]);
    expect(await oldest.bash("cat /tmp/note")).toContain("kept");
  });

  test("a script that the parser passes writes only to the workspace, its own /tmp and what was listed", async () => {
    const [home, listed] = [scratch({ kept: "old" }), scratch()];
    const { unseen, bash, prompts, text, judged } = confined({}, { home }, { writable: [listed] });
    expect(await unseen(`echo a >inside; echo b >${listed}/b; echo c >/tmp/pi2-own; cat /tmp/pi2-own`)).toBe("c");
    expect([text("inside"), readdirSync(listed), existsSync("/tmp/pi2-own")]).toEqual(["a\n", ["b"], false]);
    expect((await judged("read_file", { path: "/tmp/pi2-own" })).text).toBe("1\tc");

    expect(await unseen("echo new >~/kept")).toMatch(/Read-only file system.*may have blocked.*unconfined: true/s);
    await unseen("ln -s ~ link; echo new >link/kept; ln ~/kept hard && echo new >hard; rm ~/kept");
    expect([readFileSync(join(home, "kept"), "utf8"), prompts]).toEqual(["old", []]);
    expect([await bash("echo d >/tmp/pi2-own; cat /tmp/pi2-own"), prompts]).toEqual(["d", []]);
    expect(await unseen("grep CapEff /proc/self/status")).toMatch(/\s0+$/);
  });

  test("a script reaches no server that was started outside, unless the network is on", async () => {
    const port = await outsideServer();
    const socket = join(scratch(), "socket");
    await outsideServer(socket);
    const { unseen, prompts } = confined();
    expect(await unseen(request(port))).toMatch(/Connection refused.*may have blocked.*no network/s);
    expect(await unseen(`test -S ${socket} || echo absent`)).toBe("absent");
    expect(prompts).toEqual([]);
    expect(await confined({}, {}, { network: true }).unseen(request(port))).toMatch(/reached$/);
  });

  test("a server started in one call serves the next, until its job is stopped", async () => {
    const { bash, box } = confined({
      "server.cjs": `const server = require("http").createServer((_, reply) => reply.end("up"))
        .listen(0, "127.0.0.1", () => require("fs").writeFileSync("port", String(server.address().port)));`,
    });
    await bash("node server.cjs", { background: true });
    await bash("until [ -s port ]; do sleep 0.01; done");
    expect(await bash(request("$(cat port)"))).toMatch(/up$/);
    expect(await box.stopJob(1)).toBe(true);
    expect([await bash(request("$(cat port)")), box.jobs()]).toEqual([expect.stringContaining("refused"), []]);
  });

  test("commands behave as they do outside", async () => {
    const { bash, box, call } = confined();
    expect(await bash("echo a; echo b >/dev/stderr; cat; exit 3")).toBe("a\nb\n[Exit code 3.]");
    expect(await bash("kill -KILL $$")).toBe("[Killed by SIGKILL.]");
    expect((await call("bash", { command: "a\0b" })).text).toContain("NUL");
    const controller = new AbortController();
    const stopping = { signal: controller.signal, progress: () => controller.abort() };
    const { text } = await call("bash", { command: "sleep 600 & echo $!; wait" }, stopping);
    expect(text).toMatch(/^\d+\n\[Interrupted.\]$/);
    expect(await bash(`grep -s '^State:.*[RS] ' /proc/${Number.parseInt(text, 10)}/status`)).toBe("[Exit code 2.]");
    expect((await box.exec("touch ~/x")).output).toContain("Read-only");
    expect((await box.exec("touch ~/x", { unconfined: true })).exitCode).toBe(0);
  });

  test.each([
    "echo x >.git/hooks/pre-commit",
    "git config core.fsmonitor x",
    "mv .git moved",
    "mv .git/hooks moved",
    "mkdir -p .pi2/plugins",
    "rmdir .pi2",
  ])("%s fails", async (script) => {
    const { unseen, cwd } = confined();
    sh(cwd, "git init -q --template=");
    expect(await unseen(script)).toContain(BLOCKED);
  });

  test("secrets, pi2's homes and denied paths are masked, and no mask is ever committed", async () => {
    const home = scratch({ ".ssh/id_rsa": "SECRET", "data/session": "SECRET" });
    const files = { "app/.env": "SECRET", "test.pem": "fixture", "secrets/a": "SECRET", "db/fixed/1": "old" };
    const deny = ["read(secrets/**)", "write(db/fixed/**)"];
    const { unseen, cwd, text } = confined(files, { home, deny }, { hidden: [join(home, "data")] });
    sh(cwd, `git init -q; git add test.pem secrets; ${COMMIT} -m first`);
    const seen = await unseen("cat app/.env test.pem secrets/a ~/.ssh/* ~/data/*; echo new >db/fixed/1; mv db moved");
    expect(seen).toMatch(/^# Hidden by the pi2 sandbox.\nfixture/);
    expect([seen.includes("SECRET"), text("db/fixed/1")]).toEqual([false, "old"]);
    await unseen(`git add -A; ${COMMIT} -am second`);
    expect(sh(cwd, "git show --name-status --format=")).toBe("A\tdb/fixed/1\nA\tscript.sh\n");
  });

  test("a file that would point git at other settings does not outlast the command, the shell's or a job's", async () => {
    for (const minimal of [false, true]) {
      const { unseen, cwd, path, box } = confined({}, {}, {}, minimal);
      sh(cwd, "git init -q");
      expect(await unseen("echo ../elsewhere >.git/commondir && echo wrote")).toBe("wrote");
      if (minimal) await expect.poll(() => existsSync(path(".git/commondir")), PATIENTLY).toBe(false);
      expect(existsSync(path(".git/commondir"))).toBe(false);
      await unseen(
        "(trap 'echo .. >.git/commondir; exit' TERM; touch ready; sleep 600 & wait) &\nuntil [ -e ready ]; do :; done",
      );
      await box.dispose();
      expect(sh(cwd, "git rev-parse --git-common-dir")).toBe(".git\n");
    }
  });

  test("the settings of each checkout and each submodule are read-only, and a submodule's tracked key is not masked", async () => {
    const library = scratch({ "test.pem": "fixture" });
    const { unseen, cwd } = confined();
    sh(library, `git init -q; git add .; ${COMMIT} -m first`);
    sh(cwd, `git init -q; git -c protocol.file.allow=always submodule -q add ${library} libs/a`);
    // By its name, this one makes `modules/libs` look like a repository.
    sh(cwd, `git -c protocol.file.allow=always submodule -q add ${library} libs/config`);
    sh(cwd, "git config core.repositoryFormatVersion 1; git config extensions.worktreeConfig true");
    const files = ".git/config.worktree .git/modules/libs/a/config .git/modules/libs/a/hooks/post-checkout";
    expect(await unseen(`for at in ${files}; do touch $at 2>&- && echo $at; done; cat libs/a/test.pem`)).toBe(
      "fixture",
    );
  });

  test("a cache home that cannot be written is named, and no command runs", async () => {
    const cacheDir = join(scratch({ file: "" }), "file/cache");
    const { bash, path } = confined({}, { cacheDir });
    expect(await bash("touch made").catch(String)).toContain(`${cacheDir}, which cannot be written (ENOTDIR). Repair`);
    expect(existsSync(path("made"))).toBe(false);
  });

  test("git's variables do not decide which secrets are masked", async () => {
    const other = scratch({ ".env": "" });
    sh(other, "git init -q; git add .env");
    const { unseen } = confined({ ".env": "SECRET" }, { env: { PATH: process.env.PATH, GIT_DIR: `${other}/.git` } });
    expect(await unseen("cat .env")).toMatch(/^# Hidden/);
  });

  test("a workspace with too much to mask runs no command, rather than run it unconfined", async () => {
    const keys = Object.fromEntries(Array.from({ length: 3000 }, (_, n) => [`certs/${n}.pem`, ""]));
    const told: string[] = [];
    const { box, call, cwd } = confined(keys, {}, { required: false, notify: (message) => told.push(message) });
    const refusal = /would not start in this workspace.*more than bubblewrap takes.*read\(certs/;
    expect(await box.probeSandbox()).toMatch(refusal);
    expect(await call("bash", { command: "echo ran" })).toMatchObject({
      isError: true,
      text: expect.stringMatching(refusal),
    });
    expect(told).toEqual([expect.stringMatching(refusal)]);
    expect(await confined({}, { cwd, deny: ["read(certs/**)"] }).bash("echo ran")).toBe("ran");

    const sandbox = { enabled: () => false, confinesUnasked: () => true };
    const { judged } = toolsIn({}, { cwd, sandbox, deny: ["read(1.pem)"] });
    expect((await judged("bash", { command: "grep -r '' ." })).text).toMatch(refusal);
    expect((await judged("bash", { command: "grep -r '' ." })).text).toContain("The deny rule read(1.pem)");
    expect((await judged("bash", { command: "echo ran" })).text).toBe("ran");
  });

  test("a workspace may hold a hidden folder, or lie in one", async () => {
    const home = scratch({ ".config/pi2/config.yaml": "SECRET", "data/task/a": "mine", "data/session": "SECRET" });
    const hidden = [join(home, ".config/pi2"), join(home, "data"), join(home, "absent/pi2")];
    const around = confined({}, { home, cwd: home }, { hidden });
    const script = "cat .config/pi2/* 2>&-; for at in .config/pi2 absent/pi2; do touch $at/x 2>&- && echo wrote; done";
    expect(await around.unseen(`${script}; mv .config moved 2>&- || echo pinned`)).toBe("pinned");
    const within = confined({}, { home, cwd: join(home, "data/task") }, { hidden });
    expect(await within.unseen("ls ..; touch b && cat a")).toBe("task\nmine");
  });

  test("a guarded file that is replaced from outside is guarded again", async () => {
    const { unseen, cwd } = confined();
    sh(cwd, "git init -q");
    await unseen("sleep 600 >&- 2>&- &");
    sh(cwd, "git config user.name A");
    expect(await unseen("echo x >>.git/config")).toMatch(/Read-only.*started afresh, because \.git\/config,/s);
  });

  test("a restart that ends a job names the new socket or secret file that caused it", async () => {
    const { unseen, cwd } = confined();
    await unseen("sleep 600 >&- 2>&- &");
    await loopbackServer(undefined, join(cwd, "late.sock"));
    expect(await unseen("sleep 600 >&- 2>&- &")).toContain("because it had to hide a new Unix socket, late.sock.");
    sh(cwd, "sleep 0.05; echo API_KEY=Zq81xLm40TvRw7Kc2 >.env");
    expect(await unseen("true")).toContain("because it had to mask a new secret file, .env.");
  });

  test("a .git file opens no folder that does not point back", async () => {
    const home = scratch({ "other/config": "" });
    const { unseen } = confined({ ".git": `gitdir: ${home}/other` }, { home });
    expect(await unseen("touch ~/other/x")).toContain("Read-only");
  });

  test("what the user approves runs outside, that once", async () => {
    const { bash, unseen, prompts, home } = confined({ "out.sh": "touch ~/asked" });
    await bash("touch ~/named");
    await bash("sh out.sh", { unconfined: true });
    expect(await unseen("touch ~/later")).toContain(BLOCKED);
    expect(["named", "asked", "later"].map((name) => existsSync(join(home, name)))).toEqual([true, true, false]);
    expect(prompts).toEqual([
      `bash wants to run touch ~/named\nIt would write ${home}/named (outside the workspace).\nIt would run outside the sandbox.`,
      "bash wants to run sh out.sh (outside the sandbox)",
    ]);
  });

  test("a yes to an ordinary command keeps it inside", async () => {
    const { unseen, prompts } = confined({}, { mode: () => "normal" });
    expect([await unseen("touch ~/x"), prompts]).toEqual([expect.stringContaining(BLOCKED), [expect.any(String)]]);
  });

  test("an allow rule can open the network, but never the file system", async () => {
    const port = await outsideServer();
    const allow = ["bash", "write(~/**)"];
    const { bash, judged, home, path } = confined({}, { allow, prompter: undefined });
    // Stands for a program that the parser knows to use the network.
    writeFileSync(path("gh"), `#!/bin/bash\n${request(port)}; touch ~/x`, { mode: 0o755 });
    expect(await bash("./gh")).toMatch(/reached.*Read-only/s);
    expect(await bash("touch ~/x")).toContain(BLOCKED);
    expect(await judged("bash", { command: "touch ~/x", unconfined: true })).toMatchObject({
      verdict: { remedy: "--sandbox off" },
    });
    expect(existsSync(join(home, "x"))).toBe(false);
  });

  test("the persistent shell lives in it, and follows the mode", async () => {
    let on = true;
    const { bash, home, path } = confined({ "sub/out.sh": "touch ~/x" }, {}, { enabled: () => on }, true);
    await bash("cd sub; x=kept");
    expect(await bash("sh out.sh")).toMatch(/"# unconfined" as its first line.\]\n\[exit code: 1\]$/);
    await bash("# unconfined\nsh out.sh");
    expect([existsSync(join(home, "x")), await bash("echo $x")]).toEqual([true, "kept"]);
    on = false;
    expect(await bash("sh out.sh; pwd")).toBe(
      `[This ran in a fresh shell, without the earlier variables and jobs.]\n${path("sub")}`,
    );
  });

  test("jobs are asked to end, and nothing is left behind", async () => {
    const { bash, box, cwd, cacheDir } = confined();
    await bash("(trap 'touch asked; exit' TERM; touch ready; sleep 600 & wait) & until [ -e ready ]; do :; done");
    await box.dispose();
    expect([readdirSync(cwd), readdirSync(join(cacheDir, "sandbox"))]).toEqual([["asked", "ready"], []]);
  });

  test("it ends and is cleared up with its host, even after SIGKILL", async (context) => {
    needs(context, "flock");
    const { entry } = await bundle(`
      import { createTools } from "@pi2/tools";
      const [cwd, home, last] = process.argv.slice(2);
      const sandbox = { enabled: () => true, required: true };
      const { exec } = createTools({ cwd, home, cacheDir: home, env: { PATH: process.env.PATH }, sandbox });
      await exec("flock lock sh -c 'touch held; exec sleep 600' & until [ -e held ]; do :; done; " + last);`);
    for (const killed of [false, true]) {
      const [cwd, home] = [scratch(), scratch()];
      const host = spawn(process.execPath, [entry, cwd, home, killed ? "sleep 600" : ""], { stdio: "inherit" });
      onTestFinished(() => void host.kill("SIGKILL"));
      const exited = once(host, "exit");
      await expect.poll(() => existsSync(join(cwd, "held")), PATIENTLY).toBe(true);
      if (killed) host.kill("SIGKILL");
      expect(await exited).toEqual(killed ? [null, "SIGKILL"] : [0, null]);
      sh(cwd, "flock -w 20 lock true");
      await expect
        .poll(() => [...readdirSync(cwd), ...readdirSync(join(home, "sandbox"))], PATIENTLY)
        .toEqual(["held", "lock"]);
    }
  });
});

describe.each([
  ["is missing", undefined, "bubblewrap is not installed"],
  ["will not start", "#!/bin/sh\necho 'bwrap: No permissions to create a namespace' >&2; exit 1", "No permissions"],
])("where bubblewrap %s", (_, fake, words) => {
  function env() {
    const bin = join(scratch(), "bin");
    mkdirSync(bin);
    symlinkSync("/bin/bash", join(bin, "bash"));
    if (fake) writeFileSync(join(bin, "bwrap"), fake, { mode: 0o755 });
    return { PATH: bin };
  }

  test("auto says so once, runs what only reads, and asks about the rest", async () => {
    const told: string[] = [];
    const notify = (message: string) => told.push(message);
    const { bash, cwd } = confined(
      { "a.sh": ">ran" },
      { env: env(), prompter: undefined },
      { required: false, notify },
    );
    expect([await bash("echo a"), await bash("echo b")]).toEqual(["a", "b"]);
    expect(await bash("bash a.sh")).toContain("Without a sandbox, mode auto needs approval");
    expect(readdirSync(cwd)).toEqual(["a.sh"]);
    expect(told).toEqual([expect.stringMatching(new RegExp(`There is no sandbox.*--sandbox off.*${words}`))]);
  });

  test("auto runs all unasked once the user has turned the sandbox off", async () => {
    const { bash, prompts } = confined(
      { "a.sh": "echo ran" },
      { env: env() },
      { required: false, enabled: () => false },
    );
    expect([await bash("bash a.sh"), prompts]).toEqual(["ran", []]);
  });

  test("a required sandbox fails its probe, and runs nothing", async () => {
    const { box, call } = confined({}, { env: env() });
    expect(await box.probeSandbox()).toContain(words);
    expect((await call("bash", { command: "echo a" })).text).toContain("The sandbox is required");
  });
});
