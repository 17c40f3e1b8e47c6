import { existsSync } from "node:fs";
import { basename } from "node:path";
import { messageOf } from "@pi2/agent-core/internal";
import { UsageError } from "@pi2/ai/text";
import { sessionPath } from "../session/project-sessions.ts";
import type { Setup } from "../setup/setup.ts";
import { dayFiles, errorFolder, type TraceLine, traceFolder } from "./format.ts";
import { TraceFile } from "./trace-file.ts";

const QUOTING = /^gen_ai\.((input|output)\.messages|tool\.call\.(arguments|result))$/;

/** Erases a removed session's text from the traces and the error log. Its times and costs stay. */
export async function forgetSession(setup: Setup, path: string): Promise<void> {
  const id = basename(path, ".jsonl");
  /** The traces of sessions that have the same name in other projects. */
  const spared = new Set<string>();
  const newer = new Set<string>();
  const livesIn = async (root: string) =>
    existsSync(await sessionPath({ ...setup, places: { ...setup.places, root } }, id));

  async function forgetIn(day: string, file: TraceFile): Promise<void> {
    for (const found of file.forwards(`"session_id":${JSON.stringify(id)}`, 0)) {
      const { line } = found;
      if (found.newer) {
        newer.add(day);
        continue;
      }
      const project = line?.attributes["pi2.project"];
      if (line && typeof project === "string" && (await livesIn(project))) spared.add(line.trace_id);
      // A call's arguments can name a session too.
      if (line && (line.session_id !== id || spared.has(line.trace_id))) continue;
      file.overwrite(found, line ? JSON.stringify(withoutWords(line)) : "");
    }
  }

  try {
    for (const day of [...dayFiles(traceFolder(setup)), ...dayFiles(errorFolder(setup), "errors-")]) {
      const file = new TraceFile(day, { writable: true });
      await forgetIn(day, file).finally(() => file.close());
    }
    if (newer.size > 0) throw new Error(`a newer pi2 wrote some lines of ${[...newer].join(" and ")}`);
  } catch (error) {
    throw new UsageError(`Removed ${path}, but traces may still quote it: ${messageOf(error)}. Delete that file.`);
  }
}

function withoutWords(line: TraceLine): TraceLine {
  const attributes = Object.fromEntries(Object.entries(line.attributes).filter(([name]) => !QUOTING.test(name)));
  return { ...line, error: undefined, attributes };
}
