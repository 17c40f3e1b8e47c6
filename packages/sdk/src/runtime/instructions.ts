import type { Hooks, ToolOutput } from "@pi2/agent-core";
import type { Message } from "@pi2/ai";
import { foldersDownTo } from "../config/places.ts";
import {
  folderInstructions,
  type Instructions,
  instructionFiles,
  type Reading,
  userInstructions,
} from "./instruction-files.ts";
import type { Runtime, Services } from "./runtime.ts";

export type { Instructions };

function reading({ setup: { places }, permissions }: Services, known: string[], notify: Reading["notify"]): Reading {
  return { places, deny: permissions.rules.in(places.root).deny, known: new Set(known), notify };
}

/** The user's own instructions, then the project's from the workspace root down to the working folder. */
export function startingInstructions(services: Services, notify: Reading["notify"]): Instructions[] {
  const { root, cwd } = services.setup.places;
  const all = reading(services, [], notify);
  return [...userInstructions(all), ...foldersDownTo(root, cwd).flatMap((folder) => folderInstructions(folder, all))];
}

export function quoteInstructions({ path, text }: Instructions): string {
  return `<instructions from="${path}">\n${text}\n</instructions>`;
}

/** A tool's result with these texts after it. Nothing if there are none, so that a hook can answer with it. */
export function withNotes(output: ToolOutput, notes: readonly string[]): ToolOutput | undefined {
  if (notes.length === 0) return undefined;
  const own = typeof output.content === "string" ? [{ type: "text", text: output.content } as const] : output.content;
  return { ...output, content: [...own, ...notes.map((text) => ({ type: "text", text }) as const)] };
}

export const hasNote = (messages: readonly Message[], opening: string) =>
  messages.some(({ content }) => content.some((part) => part.type === "text" && part.text.startsWith(opening)));

/** Adds a deeper folder's instructions to a tool result that touches it, unless the conversation still has them. */
export function deeperInstructions(runtime: Runtime): Hooks {
  const { places } = runtime.setup;
  const atStart = foldersDownTo(places.root, places.cwd);
  /** The folders already checked. A compaction may drop their instructions, so it resets this. */
  let settled = new Set(atStart);
  let history: unknown;

  return {
    name: "instructions",
    afterToolResult({ call, output }, { conversation: { messages }, emit, agentId }) {
      if (history !== messages) [history, settled] = [messages, new Set(atStart)];
      const touched = call.effects.flatMap((effect) => ("path" in effect ? effect.path : []));
      // Each path counts as a folder too; looking inside a file finds nothing.
      const folders = new Set(touched.flatMap((path) => places.workspace.flatMap((root) => foldersDownTo(root, path))));
      const added = [...folders].flatMap((folder) => {
        // A sub-agent has a conversation of its own, which cannot be seen from here.
        const key = agentId === undefined || atStart.includes(folder) ? folder : `${agentId} ${folder}`;
        if (settled.has(key)) return [];
        const opening = `These hold for all work in ${folder}:\n`;
        const isNew = instructionFiles(folder).length > 0 && (agentId !== undefined || !hasNote(messages, opening));
        const known = runtime.conversation.instructions.map(({ text }) => text);
        const notify = (message: string) => emit({ type: "notice", message });
        const found = isNew ? folderInstructions(folder, reading(runtime, known, notify)) : [];
        if (found.length === 0 || agentId !== undefined) settled.add(key);
        return found.length > 0 ? opening + found.map(quoteInstructions).join("\n") : [];
      });
      return withNotes(output, added);
    },
  };
}
