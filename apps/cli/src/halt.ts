import type { Session, Stop } from "@pi2/sdk";
import { EXIT, signalExit } from "./exit-codes.ts";
import type { Flags } from "./flags.ts";
import type { FrontEnd } from "./front-end.ts";
import type { Output } from "./output.ts";
import { OUT_OF_TIME, onEndingSignal } from "./signals.ts";

export interface Ending {
  code: number;
  stop?: Stop;
}

/**
 * Resolves when something outside the conversation ends the run: a signal, the clock, or a reader that has gone. A goal
 * outlasts its terminal and its reader.
 */
export function watchForHalt(session: Session, flags: Flags, output: Output, front: FrontEnd): Promise<Ending> {
  process.on("exit", () => session.kill());
  const isGoalCommand = Boolean(flags.goal || flags["resume-goal"]);
  let lastWasGoal = false;
  session.on((event) => {
    if (event.type === "goal_status") lastWasGoal = true;
    else if (event.type === "message" && event.role === "user" && !event.generated && !event.injected)
      lastWasGoal = false;
  });

  return new Promise((resolve) => {
    let outlasting = false;
    /** False if no goal is running. */
    const outlast = () => {
      if (outlasting) return true;
      if (!isGoalCommand && !(lastWasGoal && session.busy)) return false;
      outlasting = true;
      output.holdForLog();
      import("./goal-log.ts").then(async ({ startLog, finishGoalUnattended }) => {
        startLog(output);
        if (!isGoalCommand) resolve({ code: await finishGoalUnattended(session, output, front) });
      });
      return true;
    };
    onEndingSignal(
      (code) => resolve({ code }),
      (signal) => {
        if (signal === "SIGHUP") return outlast();
        const stopsTurn = signal === "SIGINT" && front.interactive === true && session.busy && !outlasting;
        if (stopsTurn) session.execute({ type: "abort" });
        return stopsTurn;
      },
    );
    output.onClosed = (error, stream) => {
      if (outlast() || stream !== process.stdout) return;
      const readerLeft = error.code === "EPIPE" || error.code === "ECONNRESET";
      if (readerLeft) output.mute();
      else output.problem(`Cannot write to stdout: ${error.message}`);
      resolve({ code: readerLeft ? signalExit("SIGPIPE") : EXIT.failed });
    };
    if (flags["max-time"]) setTimeout(resolve, flags["max-time"], { code: EXIT.limit, stop: OUT_OF_TIME });
  });
}
