import { setTimeout as sleep } from "node:timers/promises";
import type { RunClient } from "@pi2/client";
import { showGoalEvent } from "@pi2/goal-runner";
import type { SnapshotOptions } from "@pi2/host";
import { isUnderWay, type RunInfo, type Runs } from "@pi2/host/runs";
import { type SessionEvent, UsageError } from "@pi2/sdk";
import { fullScreen } from "../console/console.ts";
import { EXIT } from "../exit-codes.ts";
import type { Flags } from "../flags.ts";
import { PREVIEWED } from "../front-end.ts";
import type { Output } from "../output.ts";
import { jsonPrinter, textPrinter } from "../printers.ts";
import { hasConsole, run } from "../run.ts";
import { exitCodeOf, runsOf, standing } from "../run-state.ts";
import { onEndingSignal } from "../signals.ts";
import { asking, connect, ending } from "./commands.ts";

/** `pi2 attach`. However this process ends, the run goes on. Resolves to the exit code. */
export async function attach(reference: string, flags: Flags, output: Output): Promise<number> {
  const runs = runsOf(flags);
  const found = await runs.find(reference);
  const client = await connect(runs, found);
  if (!hasConsole(flags)) return follow(runs, found, client, flags, output);
  if (client) return inConsole(runs, client, flags, output);
  const now = await runs.find(found.id);
  if (isUnderWay(now)) throw new UsageError(`The goal ${now.id} is run by a program that lets nobody attach.`);
  const { reopening } = await import("./resume.ts");
  return run(reopening(now, runs, flags), output, {
    adapt(front) {
      front.show({ type: "notice", message: standing(now) });
      return front;
    },
  });
}

/** Shows the history, the open questions, and all that follows. Resolves to the number of turns left out. */
async function showFrom(client: RunClient, part: SnapshotOptions, show: (event: SessionEvent) => void) {
  let left = 0;
  await client.attach(
    part,
    ({ events, questions, omitted }) => {
      left = omitted;
      for (const event of [...events, ...questions]) show(event);
    },
    show,
  );
  return left;
}

async function inConsole(runs: Runs, client: RunClient, flags: Flags, output: Output): Promise<number> {
  const front = fullScreen({ ...flags, directory: client.status.cwd }, output);
  const follow = ({ busy, mode } = client.status) => {
    front.status.setBusy(busy);
    front.status.setMode(mode);
  };
  const signalled = new Promise<number>((resolve) => onEndingSignal(resolve));
  const work = async () => {
    const omitted = await showFrom(client, PREVIEWED, front.show);
    client.onStatus(follow);
    follow();
    return front.work(client, { omitted });
  };
  const gone = client.closed.then(() => "gone" as const);
  // When the run goes, so does every request that is still open.
  const left = await Promise.race([
    signalled,
    gone,
    work().catch((error) => Promise.race([gone, sleep(0).then(() => Promise.reject(error))])),
  ]);
  front.close?.();
  client.close();
  const { run: last } = client.status;
  // A killed process still takes connections for a moment, but answers none.
  const now = () => connect(runs, last).then((again) => again?.close() ?? runs.find(last.id));
  output.note(standing(left === "gone" ? await now().catch(() => last) : last), "dim");
  return typeof left === "number" ? left : EXIT.done;
}

/** Without a console, it prints what happens until the run ends. */
async function follow(runs: Runs, found: RunInfo, client: RunClient | undefined, flags: Flags, output: Output) {
  const screen = (await import("../goal.ts")).screenOn(output);
  const print = flags.json ? jsonPrinter(output) : textPrinter(output, { footers: false });
  const show = (event: SessionEvent) => {
    print(event);
    if (flags.json) return;
    showGoalEvent(event, screen);
    if (event.type === "permission_request" || event.type === "question")
      output.note(asking(found.id, event), "yellow");
  };
  output.onClosed = () => process.exit(EXIT.failed);
  if (client) await showFrom(client, {}, show).catch(() => {});
  const ended = await ending(runs, found, client);
  // The events that ended it follow the status that says so.
  await client?.execute({ type: "jobs" }).catch(() => {});
  output.note(standing(ended), "dim");
  return exitCodeOf(ended);
}
