import { randomUUID } from "node:crypto";
import type { ToolboxContext } from "../context.ts";
import { helperEnv } from "../host-programs.ts";
import { type Exit, processesOf } from "../processes/processes.ts";
import { sandboxFor, sandboxState } from "../sandbox/confinement.ts";
import { drainsSoon, leaveRunning } from "./clean-output.ts";
import { firstEnding } from "./run-command.ts";

export interface ScriptOptions {
  input: string;
  env: Record<string, string>;
  seconds: number;
  signal: AbortSignal;
  /**
   * `usual` is where the model's commands run. `confined` is the sandbox even in a mode that would ask first, if there
   * is one and it is not turned off, and `only-confined` is that or nowhere.
   */
  place: "unconfined" | "usual" | "confined" | "only-confined";
}

export interface ScriptResult extends Exit {
  stdout: string;
  stderr: string;
  timedOut: boolean;
  confined: boolean;
}

const MAX_BYTES = 16 * 1024 * 1024;

/** A sandbox has one stream of output and never closes its input, so this ends the input and puts stderr after a mark. */
const WRAPPER = `size=$1 mark=$2; shift 2
{ errors=$(head -c "$size" 2>/dev/null | { "$@" 2>&1 >&3 3>&-; code=$?; cat >/dev/null; exit $code; }); code=$?; } 3>&1
printf %s "$mark$errors"; exit $code`;

/** Runs a user's own program, with its input given and its two outputs apart. Nothing if it had nowhere to run. */
export async function runScript(
  toolbox: ToolboxContext,
  argv: string[],
  { input, env, seconds, signal, place }: ScriptOptions,
): Promise<ScriptResult | undefined> {
  const insists = (place === "confined" || place === "only-confined") && (await sandboxState(toolbox));
  const sandbox = await sandboxFor(toolbox, insists ? { sandbox: "full" } : { unconfined: place === "unconfined" });
  if (!sandbox && place === "only-confined") return undefined;
  signal.throwIfAborted();

  const mark = randomUUID();
  // Outside, no program may be found in a folder that the model can write to.
  const overrides = { ...toolbox.envOverrides, ...env, ...(!sandbox && { PATH: helperEnv(toolbox).PATH ?? "" }) };
  const wrapped = ["/bin/sh", "-c", WRAPPER, "sh", String(Buffer.byteLength(input)), mark, ...argv];
  const options = { cwd: toolbox.cwd, merged: true, input: true, overrides, role: "harness" as const };
  const child = await (sandbox ?? processesOf(toolbox)).start(wrapped, options);
  child.send(input);

  const chunks: Buffer[] = [];
  let size = 0;
  for (const stream of child.output) {
    stream.on("data", (chunk: Buffer) => {
      if (size > MAX_BYTES) return;
      size += chunk.length;
      chunks.push(chunk);
      if (size > MAX_BYTES) child.stop();
    });
  }
  const ending = await firstEnding(child.exited, seconds, signal);
  if (ending !== "exit") await child.stop();
  const exit = await child.exited;
  if (!(await drainsSoon(child))) leaveRunning(child);
  await sandbox?.settle();
  const [stdout = "", stderr = ""] = Buffer.concat(chunks).toString().split(mark);
  return { ...exit, stdout, stderr, timedOut: ending === "timeout", confined: sandbox !== undefined };
}
