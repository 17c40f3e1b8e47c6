// Defines `read_file`. Start-up loads this file, and the code that runs a call is imported on first use.
import { defineTool, type Static, type Tool, Type } from "@pi2/agent-core";
import type { ToolboxContext } from "../context.ts";
import { absolutePath } from "../paths.ts";

const { Optional } = Type;

const Read = Type.Object({
  path: Type.String(),
  offset: Optional(Type.Integer({ description: "First line, from 1" })),
  limit: Optional(Type.Integer({ description: "Number of lines" })),
});

export type ReadInput = Static<typeof Read>;

export function readTools(toolbox: ToolboxContext): Tool[] {
  return [
    defineTool({
      name: "read_file",
      description: "Read a text file as numbered lines, up to 2000 at a time. Also PDFs, images and folders.",
      parameters: Read,
      async effects({ path }) {
        // The policy must judge the file that will be read, which may be a look-alike of the one named.
        const { lookAlikes } = await import("./look-alikes.ts");
        const named = absolutePath(toolbox, path);
        return [{ kind: "read", path: lookAlikes(named)[0] ?? named }];
      },
      execute: async (input, context) => (await import("./read-file.ts")).readFile(toolbox, input, context),
    }),
  ];
}
