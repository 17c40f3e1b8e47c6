// Nothing here blocks, because the scripted models of all the running jobs answer from this process.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { buffer, text } from "node:stream/consumers";

interface RunOptions {
  cwd: string;
  env?: NodeJS.ProcessEnv;
  /** Keeps Ctrl-C from it. */
  detached?: boolean;
}

const TIMEOUT_MS = 15 * 60_000;

/** The user's environment, less their keys and whatever would configure pi2 or redirect git. */
const userEnv = () =>
  Object.fromEntries(Object.entries(process.env).filter(([name]) => !/^(PI|GIT)_|_API_KEY$/.test(name)));

/** Runs a program to its end, whatever its exit code. `env` is added to the user's. */
export async function execute(program: string, args: string[], { cwd, env, detached }: RunOptions) {
  const child = spawn(program, args, {
    cwd,
    detached,
    env: { ...userEnv(), PWD: cwd, ...env },
    stdio: ["ignore", "pipe", "pipe"],
    timeout: TIMEOUT_MS,
  });
  const [stdout, stderr] = await Promise.all([buffer(child.stdout), text(child.stderr), once(child, "close")]);
  return { exitCode: child.exitCode, stdout, stderr };
}

/** The program's stdout. Throws if it fails. */
export async function outputOf(program: string, args: string[], options: RunOptions): Promise<Buffer> {
  const { exitCode, stdout, stderr } = await execute(program, args, options);
  if (exitCode !== 0) throw new Error(`${program} ${args.join(" ")} failed in ${options.cwd}: ${stderr.trim()}`);
  return stdout;
}

export const git = async (cwd: string, ...args: string[]) =>
  (await outputOf("git", args, { cwd })).toString().trimEnd();

export async function shell(cwd: string, command: string) {
  const { exitCode, stdout } = await execute("bash", ["-c", `exec 2>&1; ${command}`], { cwd });
  return { ok: exitCode === 0, output: stdout.toString().trim() };
}

export const quoted = (word: string) => `'${word.replaceAll("'", "'\\''")}'`;
