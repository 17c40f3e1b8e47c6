// What the work does once its terminal, or the reader of its output, has gone.
import { mkdirSync, openSync, readdirSync, rmSync, writeSync } from "node:fs";
import { join } from "node:path";
import { stripVTControlCharacters } from "node:util";
import { watchGoal } from "@pi2/goal-runner";
import type { LiveSession } from "@pi2/host";
import type { RunHost } from "@pi2/host/runs";
import { findPlaces } from "@pi2/sdk/manage";
import { EXIT } from "./exit-codes.ts";
import type { FrontEnd } from "./front-end.ts";
import { screenOn } from "./goal.ts";
import { notify } from "./notify.ts";
import type { Output } from "./output.ts";
import { textPrinter } from "./printers.ts";
import { exitCodeOf } from "./run-state.ts";
import { moveToBackground, ownTerminal, type Terminal } from "./terminal.ts";

const LOGS_KEPT = 20;

interface Situation {
  session: LiveSession;
  output: Output;
  front: FrontEnd;
  /** With `/detach`, so the terminal is still there. */
  asked: boolean;
}

/** Resolves to the exit code once the work is over and nobody is attached. */
export async function goOnUnattended({ session, output, front, asked }: Situation): Promise<number> {
  const { busy, inGoal } = session;
  front.close?.();
  if (!busy && !session.state.turns) return EXIT.done;
  if (front.askByEvents && !asked) {
    // The console drew on the terminal itself, so nothing of it would reach the log.
    session.on(textPrinter(output, { footers: false }));
    watchGoal(session, screenOn(output));
  }
  if (!asked && inGoal) startLog(output);
  const host = await session.runHost();
  const run = await host.start();
  const terminal = asked && busy ? ownTerminal() : undefined;
  if (terminal) {
    const name = run ? ` ${run.id}` : "";
    output.note(`The run${name} goes on, even if your shell calls it stopped. To come back: pi2 attach${name}`);
    await output.drained();
    if (!(await moveToBackground())) output.note("No shell takes this terminal back. You can close it.");
    await output.drained();
  }
  if (asked || !inGoal) output.mute();
  if (busy) leaveAlone(host, terminal);
  await host.idle();
  return host.run ? exitCodeOf(host.run) : EXIT.failed;
}

/** From now on the user is told when the run ends or waits, and a shutdown leaves it `interrupted`. */
export function leaveAlone(host: RunHost, terminal?: Terminal): void {
  host.detached = true;
  host.onState((run) => host.watched || notify(run, terminal));
  process.on("SIGTERM", () => host.interrupt());
}

/** Copies all further output to a file in the data home. */
function startLog(output: Output): void {
  const folder = join(findPlaces("/", [], process.env).data, "logs");
  const path = join(folder, `goal-${new Date().toISOString().replace(/\W/g, "")}-${process.pid}.log`);
  let file: number | undefined;
  const open = () => {
    mkdirSync(folder, { recursive: true, mode: 0o700 });
    const logs = readdirSync(folder).filter((name) => name.startsWith("goal-"));
    for (const old of logs.sort().slice(0, 1 - LOGS_KEPT)) rmSync(join(folder, old), { force: true });
    return openSync(path, "a", 0o600);
  };
  output.logTo((text) => {
    try {
      file ??= open();
      writeSync(file, stripVTControlCharacters(text));
    } catch {
      // A goal must not end for want of a log. The report and --on-finish still tell how it went.
    }
  });
  output.note(`The terminal or the reader has gone. The goal goes on, and logs to ${path}`, "yellow");
}
