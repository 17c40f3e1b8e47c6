// Defines `git`, `bash` and `job`. Start-up loads this file, and the code that runs a call is imported on first use.
import { defineTool, type Effect, type Static, type Tool, Type } from "@pi2/agent-core";
import { quote } from "@pi2/agent-core/internal";
import type { ToolboxContext } from "../context.ts";

const { Optional } = Type;

const Git = Type.Object({ args: Type.Array(Type.String()) });
const Bash = Type.Object({
  command: Type.String(),
  timeout: Optional(Type.Number({ description: "Seconds until it is killed" })),
  background: Optional(Type.Boolean({ description: "Start it as a job" })),
  terminal: Optional(Type.Boolean({ description: "As a job on a terminal, for a debugger, REPL or prompts" })),
  unconfined: Optional(Type.Boolean({ description: "Ask to run outside the sandbox" })),
});
const ACTIONS = ["read", "wait", "write", "stop"] as const;
const JobCall = Type.Object({
  id: Type.Integer(),
  action: Type.Unsafe<(typeof ACTIONS)[number]>({ type: "string", enum: ACTIONS }),
  input: Optional(Type.String()),
  timeout: Optional(Type.Number()),
});

export type BashInput = Static<typeof Bash>;
export type JobInput = Static<typeof JobCall>;

/** The details that say how a command ended. */
export const ENDING = ["exitCode", "signal", "timedOut"];
const ENDING_OR_JOB = [...ENDING, "job", "running"];
const DOINGS = { read: "Read", wait: "Wait for", write: "Type into", stop: "Stop" };

/** Linux starts no program with a longer argument. */
const MAX_COMMAND_BYTES = 128 * 1024 - 1;

/** Call it before a command is parsed or shown to the user. */
function requireRunnable(command: string): void {
  if (Buffer.byteLength(command) > MAX_COMMAND_BYTES)
    throw new Error("The command is over the limit of 128 KB. Put it in a file, and run that.");
}

/** The effects of a command. */
export function runs(command: string, cwd: string, unconfined?: boolean, takesInput?: boolean): Effect[] {
  requireRunnable(command);
  return [{ kind: "run", command, cwd, unconfined, ...(takesInput && { takesInput }) }];
}

export function commandTools(toolbox: ToolboxContext): Tool[] {
  // Models often repeat the program's name, and git has no command called `git`.
  const gitCommand = ({ args }: Static<typeof Git>) => (args[0] === "git" ? args : ["git", ...args]);

  return [
    defineTool({
      name: "git",
      description: 'Run git without a shell, e.g. ["diff","--stat"].',
      parameters: Git,
      loggedDetails: ENDING_OR_JOB,
      effects: (input) => runs(gitCommand(input).map(quote).join(" "), toolbox.cwd),
      execute: async (input, context) => (await import("./bash.ts")).git(toolbox, gitCommand(input), context),
    }),
    defineTool({
      name: "bash",
      description:
        "Run a command in a fresh bash in the working folder, with no stdin. After 120 s it goes on as a job. " +
        "Long output is clipped and logged.",
      parameters: Bash,
      mayWrite: true,
      loggedDetails: ENDING_OR_JOB,
      effects: ({ command, unconfined, background, terminal }) =>
        runs(command, toolbox.cwd, unconfined, background || terminal),
      execute: async (input, context) => (await import("./bash.ts")).bash(toolbox, input, context),
    }),
    defineTool({
      name: "job",
      description:
        "Get a job's new output: now (read), once it ends or prompts (wait), or after typing input (write; \\n is Enter).",
      parameters: JobCall,
      loggedDetails: ENDING_OR_JOB,
      async effects(input) {
        const effects = (await import("./job.ts")).effectsOf(toolbox, input);
        for (const effect of effects) if (effect.kind === "run") requireRunnable(effect.command);
        return effects;
      },
      runsAlone: () => true,
      view: ({ id, action, input }) => ({
        title: `${DOINGS[action] ?? "Use"} job ${id}${input ? `: ${JSON.stringify(input.replace(/(?<=.)\n$/, ""))}` : ""}`,
      }),
      execute: async (input, context) => (await import("./job.ts")).useJob(toolbox, input, context),
    }),
  ];
}
