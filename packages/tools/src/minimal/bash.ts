import type { ToolContext, ToolOutput } from "@pi2/agent-core";
import { cleaner } from "../commands/clean-output.ts";
import { type Exit, processesOf } from "../commands/processes.ts";
import { drainsSoon, firstEnding, rateLimited } from "../commands/run-command.ts";
import type { Workbench } from "../workbench.ts";
import { FirstChars } from "./first-chars.ts";
import { PersistentShell, SHELL } from "./persistent-shell.ts";

const TIMEOUT_SECONDS = 300;

export async function bash(bench: Workbench, command: string, context: ToolContext): Promise<ToolOutput> {
  if (command.trim() === "") throw new Error("The command is blank. Give one to run.");
  if (command.includes("\0")) throw new Error("The command holds a NUL character. Remove it.");
  context.signal.throwIfAborted();
  const shell = await shellOf(bench);

  const output = new FirstChars();
  const show = rateLimited(context.progress);
  const clean = cleaner(bench.redactor, (text) => {
    output.push(text);
    show(text);
  });
  let status: number | undefined;
  const finished = shell.run(command, clean.push).then((code) => {
    status = code;
  });
  const ending = await firstEnding(Promise.race([finished, shell.child.exited]), TIMEOUT_SECONDS, context.signal);
  if (ending === "exit" && status !== undefined) {
    clean.end();
    return result([output.end(), status !== 0 && `[exit code: ${status}]`], { exitCode: status, signal: null });
  }

  bench.shell = undefined;
  await shell.child.stop();
  const exit = await shell.child.exited;
  await drainsSoon(shell.child);
  clean.end();
  const lines = [
    ending === "timeout" && `Your command timed out after ${TIMEOUT_SECONDS} seconds. Its output so far:`,
    output.end(),
    ending === "abort" && "[Interrupted.]",
    ending === "exit" && describeEnd(exit),
    `The shell was reset: the next command gets a fresh one, in ${bench.cwd}.`,
  ];
  return result(lines, exit, ending === "timeout");
}

async function shellOf(bench: Workbench): Promise<PersistentShell> {
  if (bench.shell?.alive) return bench.shell;
  // The call was judged in the folder of a shell that has died since, so it must run there.
  const cwd = bench.shell?.cwd ?? bench.cwd;
  bench.shell = undefined;
  bench.shell = new PersistentShell(await processesOf(bench).start(SHELL, { cwd, merged: true, input: true }), cwd);
  return bench.shell;
}

function describeEnd({ exitCode, signal }: Exit): string {
  return signal ? `[shell killed by signal: ${signal}]` : `[shell exited: code ${exitCode}]`;
}

function result(lines: (string | false)[], exit: Exit, timedOut = false): ToolOutput {
  const content = lines.filter(Boolean).join("\n") || "[No output.]";
  return { content, isError: exit.exitCode !== 0, details: { ...exit, timedOut } };
}
