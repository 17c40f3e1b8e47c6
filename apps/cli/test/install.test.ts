import { execFileSync } from "node:child_process";
import { cpSync, existsSync, readdirSync, rmSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { call, needs, scratch } from "#test-support";
import { restoreUserEnvironment } from "../../../scripts/user-environment.mjs";
import { launch, setUp } from "./harness.ts";

const ROOT = join(import.meta.dirname, "../../..");
const SLOW = { timeout: 600_000 };

/** The environment of whoever ran `npm test`, for its registry and its caches. */
const userEnv = { ...process.env };
restoreUserEnvironment(userEnv);

/** The working tree as a new repository, with nothing installed or built. */
function freshClone() {
  const clone = scratch();
  const files = execFileSync("git", ["ls-files", "-z", "--cached", "--others", "--exclude-standard"], {
    cwd: ROOT,
    encoding: "utf8",
  });
  for (const file of files.split("\0"))
    if (file && existsSync(join(ROOT, file))) cpSync(join(ROOT, file), join(clone, file));
  const commit =
    "git init -q && git add -A && git -c user.name=t -c user.email=t@example.com -c commit.gpgsign=false commit -qm all";
  execFileSync("sh", ["-c", commit], { cwd: clone });
  return clone;
}

async function npm(args, cwd, variables = {}) {
  const ended = await launch("npm", args, { cwd, env: { ...userEnv, ...variables } });
  expect(ended.code, ended.stderr).toBe(0);
}

/** Runs the main job with `command`, and returns what the agent's own command printed. */
async function mainJob(command, ...args) {
  const script = [
    call("grep", { pattern: "bug" }),
    call("edit_file", { path: "a.txt", old_string: "bug", new_string: "fix" }),
    call("bash", { command: "cat a.txt; env" }),
    "Fixed.",
  ];
  const { server, cwd, home, sent } = await setUp(script, { "app/a.txt": "a bug\n", "app/.env": "DB=prod\n" });
  const env = { ...userEnv, PI_CONFIG_HOME: home, PI_DATA_HOME: home, PI_CACHE_HOME: home };
  const ended = await launch(command, [...args, "-e", server.url, "--mode", "yolo", "-p", "fix it"], { cwd, env });
  expect(ended, ended.stderr).toMatchObject({ code: 0, stdout: "Fixed.\n" });
  const [found, , printed] = sent()
    .messages.filter(({ role }) => role === "tool")
    .map(({ content }) => content);
  expect([found, printed]).toEqual(["a.txt:1:a bug", expect.stringMatching(/^a fix\n/)]);
  return { printed, stderr: ended.stderr };
}

test("npm start sets up a fresh clone once, and the clone packs to a tarball that installs", SLOW, async (context) => {
  needs(context, "git", "npm", "bash");
  const clone = freshClone();
  const start = () => mainJob("npm", "--prefix", clone, "start", "-s", "--");
  expect((await start()).stderr).toContain("pi2: installing");
  const { printed, stderr } = await start();
  expect(stderr).not.toMatch(/installing|building/);
  expect(printed).not.toMatch(/^(DB|INIT_CWD|NODE|npm_(?!config_(registry|.*proxy|cafile|update_notifier))\w+)=/m);
  expect(printed.split("\n")).toContain(`PATH=${userEnv.PATH}`);

  const prefix = scratch();
  await npm(["pack", "--pack-destination", prefix], clone);
  rmSync(clone, { recursive: true });
  await npm(["install", "--global", "--prefix", prefix, `./${readdirSync(prefix)[0]}`], prefix);
  await mainJob(join(prefix, "bin/pi2"));
});

// With a compiler, npm would build the optional keytar several times. The test above builds it.
test("pi2 installs from a git URL, also without a C++ compiler", SLOW, async (context) => {
  needs(context, "git", "npm", "bash");
  const prefix = scratch();
  await npm(["install", "--global", "--prefix", prefix, "--allow-git=root", `git+file://${freshClone()}`], prefix, {
    CXX: "false",
  });
  await mainJob(join(prefix, "bin/pi2"));
});
