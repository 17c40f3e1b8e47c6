import type { ToolContext, ToolOutput } from "@pi2/agent-core";
import { cleaner, drainsSoon } from "../commands/clean-output.ts";
import { afterSandboxedCommand, confinementFor, inBash, type Launch, launch } from "../commands/launch.ts";
import { firstEnding, liveOutput, runCommand } from "../commands/run-command.ts";
import type { ToolboxContext } from "../context.ts";
import { commandContent, withNote } from "../output.ts";
import type { Exit } from "../processes/processes.ts";
import { type Grant, sandboxFor } from "../sandbox/confinement.ts";
import { FirstChars } from "./first-chars.ts";
import { PersistentShell, SHELL } from "./persistent-shell.ts";
import { isOnlyBuiltins, USES_SHELL_STATE, withStateOf } from "./shell-state.ts";

const TIMEOUT_SECONDS = 300;
const HOW_TO_ASK = 'with "# unconfined" as its first line';

export async function bash(toolbox: ToolboxContext, command: string, context: ToolContext): Promise<ToolOutput> {
  if (command.trim() === "") throw new Error("The command is blank. Give one to run.");
  if (command.includes("\0")) throw new Error("The command holds a NUL character. Remove it.");
  context.signal.throwIfAborted();
  // The call was judged in this folder, so it runs there even if the shell has died since.
  const cwd = toolbox.shell?.cwd ?? toolbox.cwd;
  const usual = await sandboxFor(toolbox);
  const { sandbox: kind } = (context.grant ?? {}) as Grant;
  const usesState = USES_SHELL_STATE.test(command);
  // Beside the kind `git`, the shell is itself in a sandbox.
  const needsShell = usesState && (kind === "git" || (kind === "files" && isOnlyBuiltins(command)));
  const place = await confinementFor(toolbox, command, needsShell ? { ...context, grant: {} } : context);
  const what = { ...place, argv: inBash(command), cwd, howToAsk: HOW_TO_ASK };
  if (place.sandbox !== usual && kind === "files" && usesState) {
    const lender = await shellFor(toolbox, { argv: SHELL, command, cwd, sandbox: usual });
    return withStateOf(lender, command, (script) =>
      runCommand(toolbox, { ...what, argv: inBash(script) }, TIMEOUT_SECONDS, context),
    );
  }
  // What was granted to one command must not pass to the shell that runs the next.
  if (place.sandbox !== usual) return runCommand(toolbox, what, TIMEOUT_SECONDS, context);
  const { sandbox } = place;
  const old = toolbox.shell;
  const shell = await shellFor(toolbox, { argv: SHELL, command, cwd, sandbox });

  const output = new FirstChars();
  const show = liveOutput(shell.child, context.progress);
  const clean = cleaner(toolbox.redactor, (text) => {
    output.push(text);
    show(text);
  });
  const endPermit = sandbox?.admit(place.permit);
  const endCommand = shell.child.beginCommand?.(command, shell.cwd);
  let status: number | undefined;
  const finished = shell.run(command, clean.push).then((code) => {
    status = code;
  });
  const ending = await firstEnding(Promise.race([finished, shell.child.exited]), TIMEOUT_SECONDS, context.signal);
  endPermit?.();
  endCommand?.();
  if (ending === "exit" && status !== undefined) {
    clean.end();
    const { notes } = await afterSandboxedCommand(toolbox, what, output.end(), status !== 0);
    const content = commandContent(
      output.end(),
      [...notes, status !== 0 && `[exit code: ${status}]`],
      context.raw && status === 0,
    );
    const done = result(content, { exitCode: status, signal: null });
    if (old === undefined || old === shell) return done;
    return withNote(done, "[This ran in a fresh shell, without the earlier variables and jobs.]", context);
  }

  toolbox.shell = undefined;
  await shell.child.stop();
  const exit = await shell.child.exited;
  await drainsSoon(shell.child);
  clean.end();
  const lines = [
    ending === "timeout" && `Your command timed out after ${TIMEOUT_SECONDS} seconds. Its output so far:`,
    output.end(),
    ending === "abort" && "[Interrupted.]",
    ending === "exit" && describeEnd(exit),
    `The shell was reset: the next command gets a fresh one, in ${toolbox.cwd}.`,
  ];
  return result(lines.filter(Boolean).join("\n"), exit, ending === "timeout");
}

async function shellFor(toolbox: ToolboxContext, what: Launch): Promise<PersistentShell> {
  const old = toolbox.shell;
  if (old?.alive && old.sandbox === what.sandbox) return old;
  toolbox.shell = undefined;
  if (old?.alive) await old.child.stop();
  toolbox.shell = new PersistentShell(await launch(toolbox, what, true), what);
  return toolbox.shell;
}

function describeEnd({ exitCode, signal }: Exit): string {
  return signal ? `[shell killed by signal: ${signal}]` : `[shell exited: code ${exitCode}]`;
}

function result(content: ToolOutput["content"], exit: Exit, timedOut = false): ToolOutput {
  return { content, isError: exit.exitCode !== 0, details: { ...exit, timedOut } };
}
