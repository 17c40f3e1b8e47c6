// The side of --detach that the user starts. It stays until the run is known to work.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { fstatSync } from "node:fs";
import type { RunInfo } from "@pi2/host/runs";
import { UsageError } from "@pi2/sdk";
import { jsonLine } from "@pi2/sdk/protocol";
import { EXIT } from "../exit-codes.ts";
import { DETACHED, type Flags } from "../flags.ts";
import { completeGoal } from "../goal-command.ts";
import { Keyboard } from "../lines/keyboard.ts";
import type { Output } from "../output.ts";
import { standing } from "../run-state.ts";
import { ownTerminal, type Terminal } from "../terminal.ts";

export interface Work {
  flags: Flags;
  /** The run to go on with. */
  id?: string;
}

export type ToRun = (Work & { terminal?: Terminal }) | { confirmed: boolean };
export type FromRun = { confirm: string } | { started: RunInfo };

/** Starts the work in a process of its own, prints its id, and resolves to the exit code. */
export async function detach(work: Work, output: Output): Promise<number> {
  const { flags } = work;
  if (flags["no-session"] && flags.print !== undefined)
    throw new UsageError("With --no-session, a detached turn would leave nothing to read. Leave one of them out.");
  const keyboard = process.stdin.isTTY && process.stderr.isTTY && !flags.json ? new Keyboard(output) : undefined;
  await completeGoal(flags, keyboard);

  const child = spawn(process.execPath, [...process.execArgv, process.argv[1] ?? "", DETACHED], {
    detached: true,
    stdio: ["pipe", "pipe", "pipe", "ipc"],
  });
  const send = (message: ToRun) => child.send(message, () => {});
  send({ ...work, flags: { ...flags, json: undefined }, terminal: ownTerminal() });
  const readsStdin =
    flags.goal === "-" ||
    flags.print === "-" ||
    (flags.print !== undefined && !work.id && !fstatSync(0).isCharacterDevice());
  child.stdin?.on("error", () => {});
  if (readsStdin && child.stdin) process.stdin.pipe(child.stdin);
  else child.stdin?.end();
  for (const stream of [child.stdout, child.stderr])
    stream?.setEncoding("utf8").on("data", (text: string) => output.note(text, undefined, ""));

  const started = new Promise<RunInfo>((resolve) =>
    child.on("message", async (message: FromRun) => {
      if ("started" in message) resolve(message.started);
      else send({ confirmed: (await keyboard?.confirm(message.confirm)) ?? false });
    }),
  );
  const run = await Promise.race([started, once(child, "close").then(([code]): number => code || EXIT.failed)]);
  if (typeof run === "number") return run;
  output.note(standing(run), "dim");
  output.out(flags.json ? jsonLine(run) : `${run.id}\n`);
  return EXIT.done;
}
