import { execFile, execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { lstatSync, readdirSync, readFileSync, readlinkSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { promisify } from "node:util";
import { build } from "tsup";
import { onTestFinished } from "vitest";
import { scratch } from "#test-support";
import { SessionStore } from "../src/index.ts";

export const origin = (model = "small") => ({ provider: "test", wire: "chat", model });
const usage = { input: 10, output: 2, cacheRead: 0, cacheWrite: 0 };
export const said = (text, more = {}) => ({
  type: "message",
  message: { role: "user", content: [{ type: "text", text }], ...more },
});
export const replied = (text) => said(text, { role: "assistant", origin: origin(), stopReason: "stop", usage });
export const spent = (cost, model = "small") => ({ type: "spend", model: origin(model), usage, cost });
export const compacted = (text, turns = 1) => ({
  type: "compaction",
  method: "summarised",
  messages: [said(text, { injected: true }).message],
  turns,
});

export const linesOf = (path) => readFileSync(path, "utf8").trimEnd().split("\n");
export const textsOf = (history) => history.flatMap((entry) => entry.message?.content[0].text ?? []);

export function saved(entries, store = new SessionStore(scratch(), "/work/app")) {
  const { journal } = store.create();
  for (const entry of entries) journal.append(entry);
  journal.close();
  return { store, path: journal.path };
}

/** Opens a session and closes it again. */
export async function reopened(store, path) {
  const session = await store.open(path);
  session.journal.close();
  return session;
}

/** Runs `code` in another process, with the package as `pi`, and resolves once it has printed something. */
export async function elsewhere(code, shell = 'exec "$@"') {
  const outDir = scratch({ "package.json": '{"type":"module"}' });
  const entry = { index: join(import.meta.dirname, "../src/index.ts") };
  const outExtension = () => ({ js: ".js" });
  await build({
    entry,
    outDir,
    outExtension,
    config: false,
    silent: true,
    format: "esm",
    noExternal: [/^@/],
    removeNodeProtocol: false,
    target: "node20",
  });
  const script = `import * as pi from "${pathToFileURL(join(outDir, "index.js"))}"; ${code}`;
  const child = spawn("sh", ["-c", shell, "sh", process.execPath, "--input-type=module", "-e", script], {
    stdio: ["pipe", "pipe", "inherit"],
  });
  const exited = once(child, "exit");
  const kill = () => child.kill("SIGKILL") && exited;
  onTestFinished(kill);
  const [printed] = await once(child.stdout, "data");
  return { printed: JSON.parse(printed), pid: child.pid, kill };
}

const IDENTITY = { GIT_AUTHOR_NAME: "T", GIT_COMMITTER_NAME: "T", EMAIL: "t@example.com", GIT_CONFIG_NOSYSTEM: "1" };
const inFolder = (cwd) =>
  ({ cwd, env: { PATH: process.env.PATH, ...IDENTITY }, encoding: "utf8", stdio: "pipe" }) as const;

export const sh = (cwd, command) => execFileSync("sh", ["-ec", command], inFolder(cwd));

/** Lets timers and watches go on meanwhile, as the real tool does. */
export const shInBackground = async (cwd, command) =>
  (await promisify(execFile)("sh", ["-ec", command], inFolder(cwd))).stdout;

/** Every file and link under `root`, with its mode and bytes. */
export function filesIn(root, { withGit = false } = {}, prefix = "") {
  const entries = readdirSync(Buffer.from(join(root, prefix), "latin1"), "latin1").flatMap((name) => {
    const path = Buffer.from(join(root, prefix, name), "latin1");
    const stats = lstatSync(path);
    if (stats.isDirectory()) {
      return name === ".git" && !withGit ? [] : Object.entries(filesIn(root, { withGit }, `${prefix}${name}/`));
    }
    const content = stats.isSymbolicLink() ? `-> ${readlinkSync(path)}` : readFileSync(path, "latin1");
    return [[prefix + name, `${stats.mode.toString(8)} ${content}`]];
  });
  return Object.fromEntries(entries);
}
