// Reads a session together with the logs of its sub-agents.
import { readdirSync, realpathSync } from "node:fs";
import { join } from "node:path";
import { textOf } from "@pi2/ai";
import { orNothing } from "@pi2/ai/internal";
import { childrenOf } from "../file-storage.ts";
import type { Line } from "../format.ts";
import { idOf, inspect } from "../resume.ts";
import { Tree } from "../tree.ts";
import type { SpendLine } from "./atif-metrics.ts";

export interface Log {
  id: string;
  /** The time of its first entry. */
  created: string;
  /** The text of its first message. */
  prompt: string;
  /** The current branch. A damaged line is there as its number. */
  branch: (Line | number)[];
  /** Of every branch, and of its sub-agents too. */
  spend: SpendLine[];
  /** The agents that worked for the current branch, oldest first. */
  children: Log[];
}

/** `path` is empty for a session that is kept in memory. */
export async function readLog(tree: Tree, id: string, path: string): Promise<Log> {
  const lines = new Map(tree.nodes.map((node) => [node, tree.line(node)]));
  const sound = [...lines.values()].filter((line) => line !== undefined);
  const branch = tree.pathTo(tree.tip).map((node) => lines.get(node) ?? node.number);
  const onBranch = new Set(branch);
  // What an agent spends and answers is logged after it has begun, so that entry tells its branch.
  const children = (path ? await readChildren(path) : []).filter(({ created }) => {
    const next = sound.find(({ time }) => time >= created);
    return !next || onBranch.has(next);
  });

  // A goal's messages are copies from its agent's own log, which a fork does not have.
  const copied = sound.some(({ type }) => type === "goal_message") ? children.flatMap(({ branch }) => branch) : [];
  const originals = new Set(copied.map((line) => isOfType(line, "message") && JSON.stringify(line.message)));
  const first = sound.find((line) => line.type === "message");
  return {
    id,
    created: sound[0]?.time ?? "",
    prompt: first ? textOf(first.message) : "",
    branch: branch.filter((line) => !isOfType(line, "goal_message") || !originals.has(JSON.stringify(line.message))),
    spend: sound.filter((line) => line.type === "spend"),
    children,
  };
}

function isOfType<Type extends Line["type"]>(line: Line | number, type: Type): line is Extract<Line, { type: Type }> {
  return typeof line !== "number" && line.type === type;
}

async function readChildren(path: string): Promise<Log[]> {
  const folder = childrenOf(orNothing(() => realpathSync(path)) ?? path);
  const names = orNothing(() => readdirSync(folder)) ?? [];
  const logs: Log[] = [];
  for (const name of names.filter((one) => one.endsWith(".jsonl"))) {
    const child = join(folder, name);
    // One that is unreadable loses only its own steps: what it spent and answered is in its parent's log.
    const log = await inspect(child, async (file) => readLog(await Tree.read(file), idOf(child), child)).catch(
      () => undefined,
    );
    if (log) logs.push(log);
  }
  return logs.sort((a, b) => a.created.localeCompare(b.created));
}
