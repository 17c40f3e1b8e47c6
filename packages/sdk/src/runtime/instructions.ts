import { closeSync, openSync, readdirSync, readSync, realpathSync, statSync } from "node:fs";
import { basename, dirname, join, relative } from "node:path";
import type { Hooks } from "@pi2/agent-core";
import { messageOf } from "@pi2/agent-core/internal";
import { stripEscapes } from "@pi2/tools";
import { foldersDownTo, type Places } from "../config/places.ts";

export interface Instructions {
  path: string;
  text: string;
}

type Notify = (message: string) => void;

const NAMES = ["AGENTS.md", "CLAUDE.md", ".pi/AGENTS.md", "PI.md"];
const MAX_BYTES = 64 * 1024;

/** The user's own instructions, then the project's from the workspace root down to the working folder. */
export function startingInstructions(places: Places, notify: Notify): Instructions[] {
  const folders = new Set([places.config, ...foldersDownTo(places.root, places.cwd)]);
  return [...folders].flatMap((folder) => readInstructions(folder, places, notify) ?? []);
}

export function quoteInstructions({ path, text }: Instructions): string {
  return `<instructions from="${path}">\n${text}\n</instructions>`;
}

/** Adds a deeper folder's instructions to a tool result that touches it, unless the conversation still has them. */
export function deeperInstructions(places: Places): Hooks {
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
        const given = () =>
          messages.some(({ content }) => content.some((part) => part.type === "text" && part.text.startsWith(opening)));
        const found =
          instructionsFile(folder) &&
          (agentId !== undefined || !given()) &&
          readInstructions(folder, places, (message) => emit({ type: "notice", message }));
        if (!found || agentId !== undefined) settled.add(key);
        return found ? ({ type: "text", text: opening + quoteInstructions(found) } as const) : [];
      });
      if (added.length === 0) return undefined;
      const own =
        typeof output.content === "string" ? [{ type: "text", text: output.content } as const] : output.content;
      return { ...output, content: [...own, ...added] };
    },
  };
}

function instructionsFile(folder: string): string | undefined {
  return NAMES.map((name) => findFile(join(folder, name))).find(Boolean);
}

function readInstructions(folder: string, places: Places, notify: Notify): Instructions | undefined {
  const path = instructionsFile(folder);
  if (!path) return undefined;
  const shown = folder === places.config ? path : relative(places.cwd, path);
  try {
    // This is read with no permission check, so a cloned repository must not be able to point it at a secret.
    const real = realpathSync(path);
    const inside = places.workspace.some((root) => foldersDownTo(root, real).length > 0);
    if (folder !== places.config && real !== path && !(inside && /\.(md|mdc|txt)$|rules$/i.test(real))) {
      throw new Error(`it links to ${real}, which is not a text in this workspace`);
    }
    const bytes = readStart(path, MAX_BYTES + 1);
    const decoded = new TextDecoder().decode(bytes.subarray(0, MAX_BYTES), { stream: true });
    const text = stripEscapes(decoded.replace(/\r\n?/g, "\n")).trim();
    if (!text) return undefined;
    const clipped = bytes.length > MAX_BYTES ? ` (only its first ${MAX_BYTES / 1024} KB)` : "";
    const garbled = text.includes("\uFFFD") ? " (some characters are lost: save it as UTF-8)" : "";
    notify(`Instructions: ${shown}${clipped}${garbled}`);
    return { path, text: clipped ? `${text}\n[The file goes on; read it for the rest.]` : text };
  } catch (error) {
    notify(`The instructions in ${shown} were not used: ${messageOf(error)}.`);
    return undefined;
  }
}

/** In any letter case, so that a project reads the same on every file system. */
function findFile(path: string): string | undefined {
  try {
    const [folder, wanted] = [dirname(path), basename(path)];
    const names = readdirSync(folder).filter((name) => name.toLowerCase() === wanted.toLowerCase());
    const found = join(folder, names.includes(wanted) ? wanted : (names[0] ?? wanted));
    return statSync(found, { throwIfNoEntry: false })?.isFile() ? found : undefined;
  } catch {
    return undefined;
  }
}

function readStart(path: string, length: number): Buffer {
  const descriptor = openSync(path, "r");
  try {
    const buffer = Buffer.alloc(length);
    return buffer.subarray(0, readSync(descriptor, buffer));
  } finally {
    closeSync(descriptor);
  }
}
