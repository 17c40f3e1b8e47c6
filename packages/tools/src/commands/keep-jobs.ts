import { setTimeout as sleep } from "node:timers/promises";
import type { LeftJob, ToolboxContext } from "../context.ts";
import { stripEscapes } from "../text/escape-filter.ts";

/** Takes what the model's commands have left running out of the toolbox's care, so that it outlives our process. */
export async function keepJobs(toolbox: ToolboxContext): Promise<LeftJob[]> {
  const { running, redactor, shell } = toolbox;
  toolbox.onJob = undefined;
  // The lasting shell is no job, though what it has started may be.
  if (shell?.alive && !shell.sandbox) {
    shell.child.kill();
    while (shell.alive) await sleep(5);
  }
  const jobs = [...running.jobs.values()].filter(({ ending, isModels }) => isModels && !ending);
  const kept = (await running.processes?.keep()) ?? [];
  return [
    ...kept.map(({ pid, command, groups }) => ({
      command:
        pid === shell?.child.pid ? "(what the shell of bash had started)" : redactor.redact(stripEscapes(command)),
      groups,
    })),
    // A sandbox needs us to guard its files and to pass on its connections.
    ...jobs.filter(({ launch }) => launch.sandbox).map(({ info }) => ({ command: info.command, groups: [] })),
  ];
}
