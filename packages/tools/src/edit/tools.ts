// Defines `write_file` and `edit_file`. Start-up loads this file, and the code that runs a call is imported on first use.
import { defineTool, type Effect, type Static, type Tool, type ToolContext, Type } from "@pi2/agent-core";
import type { ToolboxContext } from "../context.ts";
import { absolutePath } from "../paths.ts";
import type { WriteOptions } from "./change-file.ts";
import type { Rewrite } from "./unified-diff.ts";

const { Optional } = Type;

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

export type WriteInput = Static<typeof Write>;
export type ReplacementInput = Static<typeof Replacement>;
export type EditInput = Static<typeof Edit>;

type Rewriter<Input> = (
  toolbox: ToolboxContext,
  input: Input,
  options?: WriteOptions,
) => Promise<Rewrite & { report: string }>;

export function editTools(toolbox: ToolboxContext): Tool[] {
  const writes = ({ path }: { path: string }): Effect[] => [{ kind: "write", path: absolutePath(toolbox, path) }];
  const rewriting = <Input extends { path: string }>(load: () => Promise<Rewriter<Input>>) => ({
    mayWrite: true,
    loggedDetails: ["diff"],
    async preview(input: Input) {
      const rewrite = await (await load())(toolbox, input, { dryRun: true });
      return (await import("./unified-diff.ts")).unifiedDiff(toolbox, rewrite);
    },
    async execute(input: Input, { grant }: ToolContext) {
      const { report, ...rewrite } = await (await load())(toolbox, input, { grant });
      return (await import("./unified-diff.ts")).withDiff(toolbox, input.path, report, rewrite);
    },
  });

  return [
    defineTool({
      name: "write_file",
      description:
        "Create a file and its folders, or replace all of a file you have read. Prefer edit_file for changes.",
      parameters: Write,
      effects: writes,
      ...rewriting<WriteInput>(async () => (await import("./write-file.ts")).writeFile),
    }),
    defineTool({
      name: "edit_file",
      description:
        "Replace old_string with new_string. Copy old_string exactly, without line numbers; it must occur once unless " +
        "replace_all. For several changes give edits instead: applied in order, all or none.",
      parameters: Edit,
      effects: writes,
      ...rewriting<EditInput>(async () => (await import("./edit-file.ts")).editFile),
    }),
  ];
}
