// Commands in the sandbox have a /tmp of their own. File tools use the same one.

import { existsSync, lstatSync } from "node:fs";
import { join, relative, resolve } from "node:path";
import type { Tool, ToolOutput } from "@pi2/agent-core";
import { messageOf } from "@pi2/agent-core/internal";
import { orNothing } from "@pi2/ai/internal";
import { isWithin, realPath, shortPath } from "../paths.ts";
import type { Workbench } from "../workbench.ts";
import type { Sandboxes } from "./sandboxes.ts";

type Input = Parameters<Tool["execute"]>[0];

/** Whether the sandbox has its own file at this path, and not the machine's. */
export function isInOwnTmp({ workspace, home, cwd, cacheDir, sandbox }: Workbench, path: string): boolean {
  const shown = [...workspace, home, cwd, cacheDir, ...(sandbox?.writable ?? [])].filter((folder) => folder !== "/");
  const isShown = (folder: string) => isWithin(folder, path) || isWithin(realPath(folder), path);
  return isWithin("/tmp", path) && !shown.some(isShown);
}

export function inOwnTmp(
  bench: Workbench,
  sandboxes: Sandboxes,
  tool: Tool,
): Required<Pick<Tool, "effects" | "preview" | "execute">> {
  async function redirect(input: Input): Promise<{ input: Input; present(text: string, at: number): string }> {
    const named = resolve(String(input.path));
    if (!isInOwnTmp(bench, named) || !(await sandboxes.availability()).backend?.substitutes)
      return { input, present: (text) => text };
    const { tmp } = sandboxes;
    const path = join(tmp, relative("/tmp", named));
    const onlyReads = async () => (await tool.effects?.(input))?.every(({ kind }) => kind === "read");
    // The user may have named a file of theirs, such as a screenshot.
    if (!orNothing(() => lstatSync(path)) && existsSync(named) && (await onlyReads())) {
      const note = `[This is the machine's own ${named}. Commands in the sandbox have another /tmp, without it.]`;
      return { input, present: (text, at) => (at === 0 ? `${note}\n${text}` : text) };
    }
    const present = (text: string) => text.replaceAll(tmp, "/tmp").replaceAll(shortPath(bench, tmp), "/tmp");
    return { input: { ...input, path }, present };
  }

  return {
    effects: async (input) => tool.effects?.((await redirect(input)).input) ?? [],
    preview: async (input) => tool.preview?.((await redirect(input)).input),
    async execute(given, context) {
      const { input, present } = await redirect(given);
      try {
        return withText(await tool.execute(input, context), present);
      } catch (cause) {
        throw new Error(present(messageOf(cause), 0), { cause });
      }
    },
  };
}

function withText(output: string | ToolOutput, change: (text: string, at: number) => string): string | ToolOutput {
  if (typeof output === "string") return change(output, 0);
  const { content } = output;
  if (typeof content === "string") return { ...output, content: change(content, 0) };
  return {
    ...output,
    content: content.map((part, at) => (part.type === "text" ? { ...part, text: change(part.text, at) } : part)),
  };
}
