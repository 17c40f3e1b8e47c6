// Commands in the sandbox have a /tmp of their own. File tools use the same one.
import { existsSync, lstatSync } from "node:fs";
import { join, relative, resolve } from "node:path";
import type { Tool, ToolOutput } from "@pi2/agent-core";
import { messageOf } from "@pi2/agent-core/internal";
import { orNothing } from "@pi2/ai/internal";
import type { ToolboxContext } from "../context.ts";
import { withNote } from "../output.ts";
import { isWithin, realPath, shortPath } from "../paths.ts";
import type { Sandboxes } from "./sandboxes.ts";

type Input = Parameters<Tool["execute"]>[0];

/** Whether the sandbox has its own file at this path, and not the machine's. */
export function isInOwnTmp({ workspace, home, cwd, cacheDir, sandbox }: ToolboxContext, path: string): boolean {
  const shown = [...workspace, home, cwd, cacheDir, ...(sandbox?.writable ?? [])].filter((folder) => folder !== "/");
  const isShown = (folder: string) => isWithin(folder, path) || isWithin(realPath(folder), path);
  return isWithin("/tmp", path) && !shown.some(isShown);
}

export function inOwnTmp(
  toolbox: ToolboxContext,
  sandboxes: Sandboxes,
  tool: Tool,
): Required<Pick<Tool, "effects" | "preview" | "execute">> {
  async function redirect(input: Input): Promise<{ input: Input; note?: string; present?(text: string): string }> {
    const named = resolve(String(input.path));
    if (!isInOwnTmp(toolbox, named) || !(await sandboxes.availability()).backend?.substitutes) return { input };
    const { tmp } = sandboxes;
    const path = join(tmp, relative("/tmp", named));
    const onlyReads = async () => (await tool.effects?.(input))?.every(({ kind }) => kind === "read");
    // The user may have named a file of theirs, such as a screenshot.
    const isMachines = !orNothing(() => lstatSync(path)) && existsSync(named);
    if (isMachines && (await onlyReads())) {
      const note = `[This is the machine's own ${named}. Commands in the sandbox have another /tmp, without it.]`;
      return { input, note };
    }
    const present = (text: string) => text.replaceAll(tmp, "/tmp").replaceAll(shortPath(toolbox, tmp), "/tmp");
    return { input: { ...input, path }, present, note: isMachines ? unchangedNote(toolbox, named) : undefined };
  }

  return {
    effects: async (input) => tool.effects?.((await redirect(input)).input) ?? [],
    preview: async (input) => tool.preview?.((await redirect(input)).input),
    async execute(given, context) {
      const { input, note, present = (text) => text } = await redirect(given);
      try {
        const output = withText(await tool.execute(input, context), present);
        return note ? withNote(output, note, context) : output;
      } catch (cause) {
        throw new Error([note ?? [], present(messageOf(cause))].flat().join("\n"), { cause });
      }
    },
  };
}

/** Without it, the model would report a change to a file of the user's that it has never touched. */
function unchangedNote(toolbox: ToolboxContext, named: string): string {
  const real = realPath(named);
  const remedy = toolbox.workspace.some((root) => isWithin(root, real))
    ? `name it ${shortPath(toolbox, real)}`
    : "use bash with unconfined: true";
  return `[The machine's own ${named} is unchanged, since the sandbox has another /tmp. To change that file, ${remedy}.]`;
}

function withText(output: string | ToolOutput, change: (text: string) => string): ToolOutput {
  if (typeof output === "string") return { content: change(output) };
  const { content } = output;
  if (typeof content === "string") return { ...output, content: change(content) };
  return {
    ...output,
    content: content.map((part) => (part.type === "text" ? { ...part, text: change(part.text) } : part)),
  };
}
