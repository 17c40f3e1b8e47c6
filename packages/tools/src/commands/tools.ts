// Defines `git` and `bash`. Start-up loads this file, and the code that runs a call is imported on first use.
import { defineTool, type Effect, type Static, type Tool, Type } from "@pi2/agent-core";
import { quote } from "@pi2/agent-core/internal";
import type { ToolboxContext } from "../context.ts";

const { Optional } = Type;

const Git = Type.Object({ args: Type.Array(Type.String()) });
const Bash = Type.Object({
  command: Type.String(),
  timeout: Optional(Type.Number({ description: "Seconds, default 120" })),
  background: Optional(Type.Boolean({ description: "For servers: return a job id and log path at once" })),
  unconfined: Optional(Type.Boolean({ description: "Ask to run outside the sandbox" })),
});

export type BashInput = Static<typeof Bash>;

/** The details that say how a command ended. */
export const ENDING = ["exitCode", "signal", "timedOut"];

/** Linux starts no program with a longer argument. */
const MAX_COMMAND_BYTES = 128 * 1024 - 1;

/** The effects of a command. Throws if it is too long to run, before it is parsed or shown to the user. */
export function runs(command: string, cwd: string, unconfined?: boolean): Effect[] {
  if (Buffer.byteLength(command) <= MAX_COMMAND_BYTES) return [{ kind: "run", command, cwd, unconfined }];
  throw new Error("The command is over the limit of 128 KB. Put it in a file, and run that.");
}

export function commandTools(toolbox: ToolboxContext): Tool[] {
  // Models often repeat the program's name, and git has no command called `git`.
  const gitCommand = ({ args }: Static<typeof Git>) => (args[0] === "git" ? args : ["git", ...args]);

  return [
    defineTool({
      name: "git",
      description: 'Run git without a shell, e.g. ["diff","--stat"].',
      parameters: Git,
      loggedDetails: ENDING,
      effects: (input) => runs(gitCommand(input).map(quote).join(" "), toolbox.cwd),
      execute: async (input, context) => (await import("./bash.ts")).git(toolbox, gitCommand(input), context),
    }),
    defineTool({
      name: "bash",
      description:
        "Run a command in a fresh bash in the working folder, with no stdin or terminal. Long output is clipped and " +
        "saved to a log.",
      parameters: Bash,
      loggedDetails: ENDING,
      effects: ({ command, unconfined }) => runs(command, toolbox.cwd, unconfined),
      execute: async (input, context) => (await import("./bash.ts")).bash(toolbox, input, context),
    }),
  ];
}
