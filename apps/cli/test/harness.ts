import { spawn } from "node:child_process";
import { once } from "node:events";
import { join } from "node:path";
import { onTestFinished, vi } from "vitest";
import { scratchHome, serve } from "#test-support";

export const MAIN = join(import.meta.dirname, "../dist/main.js");
export const CONFIG = ".config/pi2/config.yaml";

/** Starts a program, and gathers what it prints. `input: null` leaves its stdin open. */
export function launch(command, args, { input = "", ...options } = {}) {
  const child = spawn(command, args, options);
  onTestFinished(() => void child.kill("SIGKILL"));
  const seen = { stdout: "", stderr: "" };
  for (const name of ["stdout", "stderr"]) {
    child[name].setEncoding("utf8").on("data", (text) => {
      seen[name] += text;
    });
  }
  child.stdin.on("error", () => {});
  if (input !== null) child.stdin.end(input);
  const ended = once(child, "close").then(([code, signal]) => ({ code, signal, ...seen }));
  const prints = (name, text) => vi.waitUntil(() => seen[name].includes(text), { timeout: 20_000, interval: 10 });
  return Object.assign(ended, { child, seen, prints });
}

/** The built pi2, in a project of a new home, with a scripted server. `files` are relative to the home. */
export async function setUp(script = [], files = {}, serverOptions = {}) {
  const server = await serve(script, serverOptions);
  const home = scratchHome({ "app/.git/HEAD": "", ...files });
  const cwd = join(home, "app");
  const env = { HOME: home, PATH: process.env.PATH };
  const bare = (args, options = {}) =>
    launch(process.execPath, [MAIN, ...args], { cwd, ...options, env: { ...env, ...options.env } });
  return {
    server,
    home,
    cwd,
    env,
    bare,
    pi2: (args, options) => bare(["-e", server.url, ...args], options),
    /** Through a shell line, in which `pi2` is the command. */
    shell: (line, options) =>
      launch("bash", ["-c", `pi2() { "$0" '${MAIN}' -e ${server.url} "$@"; }; ${line}`, process.execPath], {
        cwd,
        env,
        ...options,
      }),
    /** On a pseudo-terminal that has no full screen. */
    onTerminal: (args) =>
      launch("script", ["-qefc", `exec '${process.execPath}' '${MAIN}' -e ${server.url} ${args}`, "/dev/null"], {
        cwd,
        env: { ...env, TERM: "dumb" },
        input: null,
      }),
    sent: () => server.requests.at(-1).body,
  };
}

export const eventsOf = (stdout) =>
  stdout
    .trimEnd()
    .split("\n")
    .map((line) => JSON.parse(line));
