// What a goal does once its terminal, or the reader of its output, has gone.
import { mkdirSync, openSync, readdirSync, rmSync, writeSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { stripVTControlCharacters } from "node:util";
import { watchGoal } from "@pi2/goal-runner";
import type { Session } from "@pi2/sdk";
import { findPlaces } from "@pi2/sdk/manage";
import { EXIT } from "./exit-codes.ts";
import type { FrontEnd } from "./front-end.ts";
import { screenOn } from "./goal.ts";
import type { Output } from "./output.ts";
import { textPrinter } from "./printers.ts";

const LOGS_KEPT = 20;
const POLL_MS = 100;

/** Copies all further output to a file in the data home. */
export function startLog(output: Output): void {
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

/** For a goal that was started in a conversation. Resolves to its exit code. */
export async function finishGoalUnattended(session: Session, output: Output, front: FrontEnd): Promise<number> {
  let code: number = EXIT.failed;
  session.on((event) => {
    if (event.type === "goal_end") code = EXIT[event.outcome];
  });
  if (front.close) {
    // The console drew on the terminal itself, so nothing of it would reach the log.
    front.close();
    session.on(textPrinter(output, { footers: false }));
    watchGoal(session, screenOn(output));
  }
  while (session.busy) await sleep(POLL_MS);
  return code;
}
