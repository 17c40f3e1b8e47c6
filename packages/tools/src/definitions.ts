// All that start-up loads of the tools. Every request carries these words, so each has to earn its place.
import { defineTool, type Effect, type Static, type Tool, Type } from "@pi2/agent-core";
import { quote } from "@pi2/agent-core/internal";
import type { Rewrite } from "./edit/unified-diff.ts";
import { absolutePath } from "./paths.ts";
import type { Workbench } from "./workbench.ts";

const { Optional } = Type;

const Read = Type.Object({
  path: Type.String(),
  offset: Optional(Type.Integer({ description: "First line, from 1" })),
  limit: Optional(Type.Integer({ description: "Number of lines" })),
});
const Write = Type.Object({ path: Type.String(), content: Type.String() });
const Replacement = Type.Object({
  old_string: Type.String(),
  new_string: Type.String(),
  replace_all: Optional(Type.Boolean()),
});
const Edit = Type.Object({
  path: Type.String(),
  old_string: Optional(Type.String()),
  new_string: Optional(Type.String()),
  replace_all: Optional(Type.Boolean()),
  edits: Optional(Type.Array(Replacement)),
});
const Glob = Type.Object({ pattern: Type.String(), path: Optional(Type.String({ description: "Folder to search" })) });
const Grep = Type.Object({
  pattern: Type.String(),
  path: Optional(Type.String({ description: "File or folder" })),
  glob: Optional(Type.String({ description: "Only these files, e.g. *.ts" })),
  ignore_case: Optional(Type.Boolean()),
  context: Optional(Type.Integer({ description: "Lines around each match" })),
});
const Git = Type.Object({ args: Type.Array(Type.String()) });
const Bash = Type.Object({
  command: Type.String(),
  timeout: Optional(Type.Number({ description: "Seconds, default 120" })),
  background: Optional(Type.Boolean({ description: "For servers: return a job id and log path at once" })),
  unconfined: Optional(Type.Boolean({ description: "Ask to run outside the sandbox" })),
});

export type ReadInput = Static<typeof Read>;
export type WriteInput = Static<typeof Write>;
export type ReplacementInput = Static<typeof Replacement>;
export type EditInput = Static<typeof Edit>;
export type GlobInput = Static<typeof Glob>;
export type GrepInput = Static<typeof Grep>;
export type BashInput = Static<typeof Bash>;

type Rewriter<Input> = (
  bench: Workbench,
  input: Input,
  options?: { dryRun: boolean },
) => Promise<Rewrite & { report: string }>;

/** The details that say how a command ended. */
export const ENDING = ["exitCode", "signal", "timedOut"];

/** Linux starts no program with a longer argument. */
const MAX_COMMAND_BYTES = 128 * 1024 - 1;

/** The effects of a command. Throws if it is too long to run, before it is parsed or shown to the user. */
export function runs(command: string, cwd: string, unconfined?: boolean): Effect[] {
  if (Buffer.byteLength(command) <= MAX_COMMAND_BYTES) return [{ kind: "run", command, cwd, unconfined }];
  throw new Error("The command is over the limit of 128 KB. Put it in a file, and run that.");
}

export function builtInTools(bench: Workbench): Tool[] {
  const writes = ({ path }: { path: string }): Effect[] => [{ kind: "write", path: absolutePath(bench, path) }];
  const rewriting = <Input>(load: () => Promise<Rewriter<Input>>) => ({
    loggedDetails: ["diff"],
    async preview(input: Input) {
      const rewrite = await (await load())(bench, input, { dryRun: true });
      return (await import("./edit/unified-diff.ts")).unifiedDiff(bench, rewrite);
    },
    async execute(input: Input) {
      const { report, ...rewrite } = await (await load())(bench, input);
      return (await import("./edit/unified-diff.ts")).withDiff(bench, report, rewrite);
    },
  });
  // Models often repeat the program's name, and git has no command called `git`.
  const gitCommand = ({ args }: Static<typeof Git>) => (args[0] === "git" ? args : ["git", ...args]);

  return [
    defineTool({
      name: "read_file",
      description: "Read a text file as numbered lines, up to 2000 at a time. Also shows images and lists folders.",
      parameters: Read,
      async effects({ path }) {
        // The policy must judge the file that will be read, which may be a look-alike of the one named.
        const { lookAlikes } = await import("./files/look-alikes.ts");
        const named = absolutePath(bench, path);
        return [{ kind: "read", path: lookAlikes(named)[0] ?? named }];
      },
      execute: async (input, context) => (await import("./files/read-file.ts")).readFile(bench, input, context),
    }),
    defineTool({
      name: "write_file",
      description:
        "Create a file and its folders, or replace all of a file you have read. Prefer edit_file for changes.",
      parameters: Write,
      effects: writes,
      ...rewriting<WriteInput>(async () => (await import("./files/write-file.ts")).writeFile),
    }),
    defineTool({
      name: "edit_file",
      description:
        "Replace old_string with new_string. Copy old_string exactly, without line numbers; it must occur once unless " +
        "replace_all. For several changes give edits instead: applied in order, all or none.",
      parameters: Edit,
      effects: writes,
      ...rewriting<EditInput>(async () => (await import("./edit/edit-file.ts")).editFile),
    }),
    defineTool({
      name: "glob",
      description:
        "List files matching a glob such as src/**/*.ts; one without / matches at any depth. Obeys .gitignore.",
      parameters: Glob,
      async effects({ path, pattern }) {
        const { searchScope } = await import("./search/scope.ts");
        return [{ kind: "read", path: searchScope(bench, path, pattern).root, tree: true }];
      },
      execute: async (input, context) => (await import("./search/glob.ts")).glob(bench, input, context),
    }),
    defineTool({
      name: "grep",
      description: "Search file contents with a ripgrep regex. Gives path:line:text. Obeys .gitignore.",
      parameters: Grep,
      effects: async (input) => (await import("./search/scope.ts")).grepEffects(bench, input),
      execute: async (input, context) => (await import("./search/grep.ts")).grep(bench, input, context),
    }),
    defineTool({
      name: "git",
      description: 'Run git without a shell, e.g. ["diff","--stat"].',
      parameters: Git,
      loggedDetails: ENDING,
      effects: (input) => runs(gitCommand(input).map(quote).join(" "), bench.cwd),
      execute: async (input, context) => (await import("./commands/git.ts")).git(bench, gitCommand(input), context),
    }),
    defineTool({
      name: "bash",
      description:
        "Run a command in a fresh bash in the working folder, with no stdin or terminal. Long output is clipped and " +
        "saved to a log.",
      parameters: Bash,
      loggedDetails: ENDING,
      effects: ({ command, unconfined }) => runs(command, bench.cwd, unconfined),
      execute: async (input, context) => (await import("./commands/bash.ts")).bash(bench, input, context),
    }),
  ];
}
