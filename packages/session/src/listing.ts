import { existsSync } from "node:fs";
import { basename } from "node:path";
import { messageOf } from "@pi2/agent-core/internal";
import { addSpend, oneLine, readDigest, type Spend } from "./digest.ts";
import { contentsOf, type SessionFile, sessionFiles } from "./folders.ts";
import { folderIdOf } from "./header.ts";
import { folderName } from "./names.ts";
import { inspect } from "./resume.ts";

export interface SessionInfo {
  /** 1 for the newest. */
  number: number;
  path: string;
  /** Its name, or else the start of its first prompt. */
  title: string;
  /** When it was last written, in ISO 8601. */
  time: string;
  model: string | null;
  messages: number;
  /** In USD; null if unknown. */
  cost_usd: number | null;
  /** Why it cannot be opened. */
  problem?: string;
}

/** A project that has sessions, but whose folder is no longer there. */
export interface MovedProject {
  project: string;
  /** Whether it is known to be the very folder that is now this project. */
  certain: boolean;
  /** The paths of its sessions, newest first. */
  sessions: string[];
}

const digestOf = (path: string) => inspect(path, async (source) => (await readDigest(source)).digest);

export async function listSessions(files: SessionFile[]): Promise<SessionInfo[]> {
  const sessions: SessionInfo[] = [];
  for (const { path, written } of files) {
    const place = { number: sessions.length + 1, path, time: new Date(written).toISOString() };
    try {
      const { name, firstPrompt, model, messages, cost } = await digestOf(path);
      sessions.push({
        ...place,
        title: oneLine(name ?? firstPrompt ?? ""),
        model: model ?? null,
        messages,
        cost_usd: cost,
      });
    } catch (error) {
      sessions.push({ ...place, title: "", model: null, messages: 0, cost_usd: null, problem: messageOf(error) });
    }
  }
  return sessions;
}

export async function totalSpend(root: string): Promise<Spend[]> {
  const days = new Map<string, Spend[]>();
  for (const { path } of contentsOf(root).flatMap(sessionFiles)) {
    const digest = await digestOf(path).catch(() => undefined);
    for (const row of digest?.spend ?? []) {
      const rows = days.get(row.day) ?? [];
      addSpend(rows, row);
      days.set(row.day, rows);
    }
  }
  const key = ({ day, provider, model }: Spend) => `${day} ${provider} ${model}`;
  return [...days.values()].flat().sort((a, b) => (key(a) < key(b) ? -1 : 1));
}

/** The likeliest first: the same folder, then one of the same name, then the most recently used. */
export async function movedProjects(root: string, here: string): Promise<MovedProject[]> {
  const folderId = folderIdOf(here);
  const found: (MovedProject & { written: number })[] = [];
  for (const folder of contentsOf(root)) {
    if (basename(folder) === folderName(here)) continue;
    const files = sessionFiles(folder);
    for (const { path, written } of files) {
      const header = await inspect(path, (_, header) => header).catch(() => undefined);
      if (!header || folderName(header.project) !== basename(folder)) continue;
      const certain = folderId !== undefined && header.folderId === folderId;
      const sessions = files.map((file) => file.path);
      if (certain || !existsSync(header.project)) found.push({ project: header.project, certain, sessions, written });
      break;
    }
  }
  const rank = ({ certain, project }: MovedProject) => (certain ? 2 : basename(project) === basename(here) ? 1 : 0);
  return found.sort((a, b) => rank(b) - rank(a) || b.written - a.written).map(({ written: _, ...moved }) => moved);
}
