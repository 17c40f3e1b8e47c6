import { execFile, spawn } from "node:child_process";
import { once } from "node:events";
import { runChoices, runsText } from "@pi2/client";
import { isUnderWay } from "@pi2/host/runs";
import { Picker } from "@pi2/tui";
import { runsOf, standing } from "../run-state.ts";
import type { ConsoleContext } from "./conversation.ts";

const REFRESH_MS = 1000;

/** A run that is under way opens in a console of its own, so that this one's work goes on. */
export async function pickRun({ screen, session, cwd }: ConsoleContext): Promise<string> {
  const runs = runsOf({ directory: cwd });
  const listed = await runs.list();
  if (listed.length === 0) return runsText(listed);
  const picker = new Picker("Runs", runChoices(listed));
  const refresh = async () => {
    picker.update(runChoices(await runs.list()));
    screen.refresh();
  };
  const timer = setInterval(() => refresh().catch(() => {}), REFRESH_MS);
  const id = await screen.ask(picker).finally(() => clearInterval(timer));
  if (!id) return "";

  const run = await runs.find(id);
  const pi2 = (subcommand: string) => [...process.execArgv, process.argv[1] ?? "", subcommand, id, "-C", cwd];
  if (!isUnderWay(run))
    return new Promise((resolve) =>
      execFile(process.execPath, pi2("show"), (_, out, problem) => resolve(out || problem)),
    );
  if (run.session === session.file) return "That run is this conversation.";
  await screen.lend(() => once(spawn(process.execPath, pi2("attach"), { stdio: "inherit" }), "exit"));
  return standing(await runs.find(id));
}
