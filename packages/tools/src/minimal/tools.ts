// The two tools of DeepSeek Harness's Minimal preset. Names, parameters and their order are what its models know.
import { defineTool, type Static, type Tool, Type } from "@pi2/agent-core";
import { ENDING, runs } from "../commands/tools.ts";
import type { ToolboxContext } from "../context.ts";
import { absolutePath } from "../paths.ts";

const { Optional } = Type;

const Editor = Type.Object({
  command: Type.String({ enum: ["view", "create", "str_replace", "insert"] }),
  path: Type.String({ description: "Absolute path of a file or directory" }),
  file_text: Optional(Type.String({ description: "create: the whole content" })),
  insert_line: Optional(Type.Integer({ description: "insert: the line to insert after; 0 is the top" })),
  new_str: Optional(Type.String({ description: "insert: the new lines. str_replace: the new text; omit to delete" })),
  old_str: Optional(Type.String({ description: "str_replace: the text to replace" })),
  view_range: Optional(Type.Array(Type.Integer(), { description: "view: first and last line, from 1; -1 is the end" })),
});

/** This `bash` must keep its one parameter, so a command asks to leave the sandbox with a comment. */
const ASKS_TO_LEAVE = /^\s*# ?unconfined\s*\n/;

export type EditorInput = Static<typeof Editor>;

export function minimalTools(toolbox: ToolboxContext): Tool[] {
  return [
    defineTool({
      name: "bash",
      description:
        "Run a command in a bash shell that lasts between calls, with its directory, variables and background jobs. " +
        "Write the command as it is, without XML escaping. Only the first 16000 characters of output are kept, so " +
        "filter it, and read part of a file with sed -n 10,40p FILE. A command gets 300 seconds and no stdin; start " +
        "longer ones with & and send their output to a file.",
      parameters: Type.Object({ command: Type.String({ description: "The command to run" }) }),
      mayWrite: true,
      loggedDetails: ENDING,
      effects: ({ command }) => runs(command, toolbox.shell?.cwd ?? toolbox.cwd, ASKS_TO_LEAVE.test(command)),
      execute: async ({ command }, context) => (await import("./bash.ts")).bash(toolbox, command, context),
    }),
    defineTool({
      name: "str_replace_editor",
      description:
        "View, create and edit files, by absolute path. view numbers a file's lines, or lists a directory two levels " +
        "deep; a long view ends in <response clipped>. create never overwrites. str_replace needs old_str to occur " +
        "exactly once, whitespace included, so quote enough around it. insert adds new_str after insert_line.",
      parameters: Editor,
      loggedDetails: ["diff"],
      effects: ({ command, path }) => [
        { kind: command === "view" ? "read" : "write", path: absolutePath(toolbox, path) },
      ],
      execute: async (input, context) => (await import("./editor.ts")).editor(toolbox, input, context),
    }),
  ];
}
