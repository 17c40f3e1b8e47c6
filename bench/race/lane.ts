import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { closeSync, mkdirSync, openSync, readFileSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { sum } from "../support/measure.ts";
import { scratch } from "../support/places.ts";
import { cpuMs, megabytes } from "../support/proc.ts";
import { AGENTS, type Agent, type AgentName, type Setting } from "./agents.ts";
import { agentCpuMs, agentPids, endAgent } from "./namespace.ts";

const SAMPLE_MS = 15;
const LIMIT_SECONDS = 300;

/** An agent with a throw-away home, an empty repository to work in, and nothing of the user's environment. */
export interface Lane {
  name: AgentName;
  agent: Agent;
  setting: Omit<Setting, "home" | "work">;
  work: string;
  tmp: string;
  env: Record<string, string>;
}

export function openLane(name: AgentName, setting: Lane["setting"]): Lane {
  const [home, work, tmp] = [scratch(), scratch(), scratch()];
  const agent = AGENTS[name]({ ...setting, home, work });
  for (const [path, text] of Object.entries(agent.files ?? {})) {
    mkdirSync(dirname(join(home, path)), { recursive: true });
    writeFileSync(join(home, path), text);
  }
  const PATH = `${dirname(process.execPath)}:/usr/local/bin:/usr/bin:/bin`;
  const env = { PATH, HOME: home, TMPDIR: tmp, SHELL: "/bin/bash", LANG: "C.UTF-8", TERM: "xterm-256color" };
  execFileSync("git", ["init", "-q"], { cwd: work, env, stdio: "ignore" });
  return { name, agent, setting, work, tmp, env: { ...env, ...agent.env } };
}

export interface Run {
  /** By `performance.now()`. */
  started: number;
  exited: number;
  /** Both of the whole process tree. Pages that its processes share count once for each. */
  cost: { cpuMs: number; rssMb: number };
  output: string;
}

/** Runs the agent to its end. Throws if it fails. */
export async function run({ agent, work, tmp, env }: Lane, args: string[]): Promise<Run> {
  // A file, since the race would have to read a pipe while it serves the model.
  const path = join(tmp, "output");
  const file = openSync(path, "w");
  const spent = () => agentCpuMs() + cpuMs(process.pid).reaped;
  const before = spent();
  const started = performance.now();
  const child = spawn(agent.program, args, {
    cwd: work,
    env,
    stdio: ["ignore", file, file],
    timeout: LIMIT_SECONDS * 1000,
    killSignal: "SIGKILL",
  });

  let rssMb = 0;
  let known = [child.pid];
  const sampler = setInterval(() => {
    // Until it starts its program a fork looks as large as its parent, so it counts only when seen twice.
    const pids = agentPids();
    rssMb = Math.max(rssMb, sum(pids.filter((pid) => known.includes(pid)).map((pid) => megabytes(pid, "VmHWM"))));
    known = pids;
  }, SAMPLE_MS);

  try {
    const [code, signal] = await once(child, "exit");
    const exited = performance.now();
    const cost = { cpuMs: spent() - before, rssMb };
    const output = readFileSync(path, "utf8");
    if (child.killed) throw new Error(`It had not finished after ${LIMIT_SECONDS} s.`);
    if (code !== 0) throw new Error(`It exited with ${code ?? signal}: ${output.slice(-300)}`);
    return { started, exited, cost, output };
  } finally {
    clearInterval(sampler);
    closeSync(file);
    await endAgent();
  }
}
