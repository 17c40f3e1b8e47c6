// What commands and jobs share: where one runs, for how long, and how its end is told.
import type { ToolContext } from "@pi2/agent-core";
import type { ToolboxContext } from "../context.ts";
import { type Child, type Exit, processesOf } from "../processes/processes.ts";
import { type Grant, sandboxFor } from "../sandbox/confinement.ts";
import type { Sandbox, SandboxStart } from "../sandbox/sandbox.ts";
import type { RunningJob } from "./running-job.ts";

export const DEFAULT_TIMEOUT_SECONDS = 120;
/** Other agents' tools count milliseconds, and so do the models that learned from them. */
const MAX_SECONDS = 3600;
/** A timer set any later would fire at once. */
const MAX_DELAY_MS = 2 ** 31 - 1;

export interface Launch extends Pick<SandboxStart, "permit" | "role"> {
  argv: string[];
  /** As a list of jobs shows it. */
  command: string;
  cwd: string;
  sandbox: Sandbox | undefined;
  /** How the model asks to leave the sandbox, if not by the usual parameter. */
  howToAsk?: string;
}

/** Without `--norc`, a bash whose stdin is a socket would take us for sshd, and read .bashrc. */
export const inBash = (command: string) => ["bash", "--norc", "-c", "--", command];
export const delayOf = (seconds: number) => Math.min(seconds * 1000, MAX_DELAY_MS);

export function secondsOf(timeout = 0): number | undefined {
  if (timeout < 0) throw new Error("timeout is negative. Give a number of seconds, or leave it out.");
  // Some models send 0 for a field that they mean to leave out.
  return timeout > MAX_SECONDS ? timeout / 1000 : timeout || undefined;
}

/** A list of tools may name `bash` without `job`. */
export const hasJobTool = ({ turn }: ToolContext) => turn?.setup.tools?.some(({ name }) => name === "job") ?? true;

export const howToGoOn = ({ child }: RunningJob, context: ToolContext) =>
  hasJobTool(context) ? "Use job to read it, wait for it or stop it." : `Stop it with: kill -- -${child.pid}`;

/** Where the model's command runs, and what it may reach, by what the policy has granted. */
export async function confinementFor(toolbox: ToolboxContext, command: string, { grant = {} }: ToolContext) {
  const ask = (host: string, isRegistry: boolean, signal: AbortSignal) =>
    toolbox.askToConnect({ command, host, isRegistry }, signal);
  return { command, sandbox: await sandboxFor(toolbox, grant), permit: { packages: (grant as Grant).packages, ask } };
}

export function launch(
  toolbox: ToolboxContext,
  { argv, command, cwd, sandbox, permit, role }: Launch,
  input = false,
): Promise<Child> {
  // Into a pipe, Python would hold back a server's "listening on" for good.
  const overrides = { ...(role === "job" && { PYTHONUNBUFFERED: "1" }), ...toolbox.envOverrides };
  const options = { cwd, merged: true, input, overrides, permit, role, ...(role !== "harness" && { command }) };
  return (sandbox ?? processesOf(toolbox)).start(argv, options);
}

/** Cleans up after a sandboxed command, and returns notes on what the sandbox blocked. */
export async function afterSandboxedCommand(
  toolbox: ToolboxContext,
  { sandbox, cwd, howToAsk, role }: Launch,
  output: string,
  failed: boolean,
) {
  if (!sandbox) return { notes: [], refused: [] };
  return (await import("../sandbox/notes.ts")).afterCommand(toolbox, sandbox, {
    output,
    failed,
    cwd,
    howToAsk,
    isJob: role === "job",
  });
}

export function describeExit({ exitCode, signal }: Exit): string {
  return signal ? `[Killed by ${signal}.]` : `[Exit code ${exitCode}.]`;
}
