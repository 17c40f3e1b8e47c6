// A toolbox in a process of its own, so that it can run as another user.
import { execFile, execFileSync, fork } from "node:child_process";
import { once } from "node:events";
import { chmodSync, readdirSync, readFileSync } from "node:fs";
import { createServer } from "node:http";
import { dirname, join } from "node:path";
import { promisify } from "node:util";
import { onTestFinished } from "vitest";
import { scratch } from "#test-support";
import { bundle } from "./bundle.ts";

const NOBODY = 65534;
/** Root also runs it as nobody, who needs the programs to be installed outside root's home. */
export const USERS = process.getuid?.() === 0 ? [0, NOBODY] : [process.getuid?.()];

const HOST = `
import { createTools } from "@pi2/tools";
const { mode, answers, sandbox, minimal, reserved = [], ...options } = JSON.parse(process.argv[2]);
const [questions, notices] = [[], []];
const answerOf = (given) => (given.decision ? given : { decision: given });
const permission = async (question) => (questions.push(question), answerOf(answers.shift() ?? "no"));
const box = createTools({
  ...options, mode, env: process.env, prompter: answers && { permission },
  sandbox: {
    enabled: () => mode === "auto", confinesUnasked: () => true, forwardPorts: () => true, reservedPorts: () => reserved,
    notify: (message) => notices.push(message), ...sandbox,
  },
});
async function judged({ name, input }) {
  const tool = (minimal ? box.minimalTools : box.tools).find((tool) => tool.name === name);
  const { signal } = new AbortController();
  const verdict = await box.policy.check({ id: "1", name, input, effects: await tool.effects(input) }, signal);
  if (!verdict.allowed) return "Refused: " + verdict.reason + " " + verdict.remedy;
  const output = await tool.execute(input, { signal, model: {}, progress() {}, grant: verdict.grant });
  return output.content ?? output;
}
process.on("message", async (call) => {
  const text = call.name ? await judged(call).catch(({ message }) => "Error: " + message) : "";
  process.send({ text, questions, notices });
});
process.on("disconnect", () => box.dispose());`;

let built: Promise<Record<string, Buffer>> | undefined;

async function build() {
  const folder = dirname((await bundle(HOST)).entry);
  const names = readdirSync(folder).filter((name) => name.endsWith(".mjs"));
  return Object.fromEntries(names.map((name) => [name, readFileSync(join(folder, name))]));
}

/** Built once, and written for each test where any user can read it. */
async function hostProgram() {
  built ??= build();
  const folder = scratch(await built);
  chmodSync(folder, 0o755);
  return join(folder, "main.mjs");
}

/** A home with a repository `app`. `files` are relative to the repository, or start with `~/`. */
export function projectOf(uid: number | undefined, files: Record<string, string> = {}, variables = {}) {
  const named = Object.entries(files).map(([name, text]) => [
    name.startsWith("~/") ? name.slice(2) : `app/${name}`,
    text,
  ]);
  const identity = "[user]\nname = A\nemail = a@b\n[init]\ndefaultBranch = main\n";
  const home = scratch({ ".gitconfig": identity, "app/README": "", ...Object.fromEntries(named) });
  // Go makes its modules read-only.
  onTestFinished(() => void execFileSync("chmod", ["-R", "u+rwX", home]));
  const user = uid === NOBODY ? { uid, gid: uid } : {};
  if (uid === NOBODY) execFileSync("chown", ["-R", `${uid}:${uid}`, home]);
  const cwd = join(home, "app");
  const PATH = process.env.PATH?.split(":")
    .filter((path) => !path.startsWith("/root/"))
    .join(":");
  const env = { PATH, HOME: home, ...variables };
  /** As the user would, outside. */
  const sh = (script: string) =>
    execFileSync("sh", ["-ec", script], { cwd, env, encoding: "utf8", stdio: "pipe", ...user });
  /** The same, for a script that talks to a server of this process. */
  const run = (script: string) => promisify(execFile)("sh", ["-ec", script], { cwd, env, ...user });
  sh("git init -q; git add -A; git commit -qm first");

  async function open(options = {}) {
    const settings = JSON.stringify({ cwd, home, cacheDir: join(home, ".cache/pi2"), mode: "auto", ...options });
    const host = fork(await hostProgram(), [settings], { cwd, env, execArgv: [], ...user });
    const exited = once(host, "exit");
    const close = async () => {
      if (host.connected) host.disconnect();
      await exited;
    };
    onTestFinished(close);
    const ask = async (call: object) => {
      host.send(call);
      return (await once(host, "message"))[0];
    };
    const call = async (name: string, input: object) => (await ask({ name, input })).text;
    const bash = (command: string, rest = {}) => call("bash", { command, ...rest });
    return {
      call,
      bash,
      close,
      /** As the kernel would. Resolves before what it leaves has been cleared up. */
      kill: () => host.kill("SIGKILL") && exited,
      /** Runs `script` where the parser cannot see it. */
      unseen: (script: string, rest = {}) =>
        bash(
          `/usr/bin/python3 -c 'import os; os.execlp("bash", "bash", "-c", bytes.fromhex("${Buffer.from(script).toString("hex")}"))'`,
          rest,
        ),
      questions: async () => (await ask({})).questions,
      notices: async () => (await ask({})).notices,
    };
  }
  return { home, cwd, env, sh, run, open, text: (name: string) => readFileSync(join(cwd, name), "utf8") };
}

/** An HTTP server of the test's own, outside any sandbox. */
export async function loopbackServer(answer = (_request, reply) => reply.end("reached"), where?: string) {
  const server = createServer(answer).listen(where ?? { port: 0, host: "127.0.0.1" });
  onTestFinished(() => void server.close().closeAllConnections());
  await once(server, "listening");
  if (where) chmodSync(where, 0o777);
  const { port } = server.address();
  return { server, port, url: `http://127.0.0.1:${port}` };
}
