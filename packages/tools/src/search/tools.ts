// Defines `glob` and `grep`. Start-up loads this file, and the code that runs a call is imported on first use.
import { defineTool, type Static, type Tool, Type } from "@pi2/agent-core";
import type { ToolboxContext } from "../context.ts";

const { Optional } = Type;

const Glob = Type.Object({ pattern: Type.String(), path: Optional(Type.String({ description: "Folder to search" })) });
const Grep = Type.Object({
  pattern: Type.String(),
  path: Optional(Type.String({ description: "File or folder" })),
  glob: Optional(Type.String({ description: "Only these files, e.g. *.ts" })),
  ignore_case: Optional(Type.Boolean()),
  context: Optional(Type.Integer({ description: "Lines around each match" })),
});

export type GlobInput = Static<typeof Glob>;
export type GrepInput = Static<typeof Grep>;

export function searchTools(toolbox: ToolboxContext): Tool[] {
  return [
    defineTool({
      name: "glob",
      description:
        "List files matching a glob such as src/**/*.ts; one without / matches at any depth. Obeys .gitignore.",
      parameters: Glob,
      async effects({ path, pattern }) {
        const { searchScope } = await import("./scope.ts");
        return [{ kind: "read", path: searchScope(toolbox, path, pattern).root, tree: true }];
      },
      execute: async (input, context) => (await import("./glob.ts")).glob(toolbox, input, context),
    }),
    defineTool({
      name: "grep",
      description: "Search file contents with a ripgrep regex. Gives path:line:text. Obeys .gitignore.",
      parameters: Grep,
      effects: async (input) => (await import("./scope.ts")).grepEffects(toolbox, input),
      execute: async (input, context) => (await import("./grep.ts")).grep(toolbox, input, context),
    }),
  ];
}
