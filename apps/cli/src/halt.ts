import type { LiveSession } from "@pi2/host";
import type { Stop } from "@pi2/sdk";
import { EXIT, signalExit } from "./exit-codes.ts";
import type { Flags } from "./flags.ts";
import type { Controls, FrontEnd } from "./front-end.ts";
import type { Output } from "./output.ts";
import { OUT_OF_TIME, onEndingSignal } from "./signals.ts";

export interface Ending {
  code: number;
  stop?: Stop;
}

/**
 * `halted` resolves when something outside the conversation ends the process: a signal, the clock, or a reader that has
 * gone. A goal outlasts its terminal and its reader, and so does any work in the console.
 */
export function watchForHalt(session: LiveSession, flags: Flags, output: Output, front: FrontEnd) {
  process.on("exit", () => session.kill());
  const isGoalCommand = Boolean(flags.goal || flags["resume-goal"]);
  let halt: (ending: Ending) => void = () => {};
  const halted = new Promise<Ending>((resolve) => {
    halt = resolve;
  });

  let unattended: Promise<number> | undefined;
  function goOn(asked: boolean): Promise<number> {
    if (!asked) output.holdForLog();
    unattended ??= import("./unattended.ts").then(({ goOnUnattended }) =>
      goOnUnattended({ session, output, front, asked }),
    );
    return unattended;
  }
  /** False if there is nothing to go on with. */
  function outlast(): boolean {
    if (unattended) return true;
    if (!isGoalCommand && !(session.busy && (session.inGoal || (front.askByEvents && front.interactive)))) return false;
    const ended = goOn(false);
    if (!isGoalCommand) void ended.then((code) => halt({ code }));
    return true;
  }

  onEndingSignal(
    (code) => halt({ code }),
    (signal) => {
      if (signal === "SIGHUP") return outlast();
      const stopsTurn = signal === "SIGINT" && front.interactive === true && session.busy && !unattended;
      if (stopsTurn) session.execute({ type: "abort" });
      return stopsTurn;
    },
  );
  output.onClosed = (error, stream) => {
    if (outlast() || stream !== process.stdout) return;
    const readerLeft = error.code === "EPIPE" || error.code === "ECONNRESET";
    if (readerLeft) output.mute();
    else output.problem(`Cannot write to stdout: ${error.message}`);
    halt({ code: readerLeft ? signalExit("SIGPIPE") : EXIT.failed });
  };
  if (flags["max-time"]) setTimeout(halt, flags["max-time"], { code: EXIT.limit, stop: OUT_OF_TIME });
  const controls: Controls = { detach: () => goOn(true) };
  return { halted, controls };
}
