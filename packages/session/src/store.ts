import { existsSync, readdirSync, statSync } from "node:fs";
import { basename, join } from "node:path";
import { type Entry, messageOf } from "@pi2/agent-core";
import { FORMAT_VERSION, SessionError } from "./format.ts";
import { readSession } from "./read.ts";
import { randomId, SessionFile } from "./session-file.ts";

export interface OpenSession {
  journal: SessionFile;
  history: Entry[];
  /** The numbers of the lines that were passed over. */
  damaged: number[];
}

/** The sessions of one project. */
export class SessionStore {
  readonly #project: string;
  readonly #folder: string;

  constructor(root: string, project: string) {
    this.#project = project;
    this.#folder = join(root, folderName(project));
  }

  create(): OpenSession {
    const created = new Date().toISOString();
    const header = {
      type: "session",
      version: FORMAT_VERSION,
      id: randomId(),
      project: this.#project,
      created,
    } as const;
    const name = `${created.slice(0, 19).replaceAll(":", "-")}-${header.id}.jsonl`;
    return { journal: new SessionFile(join(this.#folder, name), { header }), history: [], damaged: [] };
  }

  /** The path of the session that was written last. */
  latest(): string | undefined {
    if (!existsSync(this.#folder)) return undefined;
    const files = readdirSync(this.#folder)
      .filter((name) => name.endsWith(".jsonl"))
      .map((name) => join(this.#folder, name))
      .map((path) => ({ path, written: statSync(path, { throwIfNoEntry: false })?.mtimeMs ?? 0 }));
    return files.sort((a, b) => b.written - a.written)[0]?.path;
  }

  async open(path: string): Promise<OpenSession> {
    const { branch, damaged } = await readSession(path).catch((error: unknown) => {
      throw error instanceof SessionError ? error : new SessionError(`Cannot read the session: ${messageOf(error)}.`);
    });
    const history = branch.map(({ id: _id, parentId: _parentId, time: _time, ...entry }) => entry);
    return { journal: new SessionFile(path, { tip: branch.at(-1)?.id ?? null }), history, damaged };
  }
}

/** A name that a person can read, and a hash that tells two projects of that name apart. */
function folderName(project: string): string {
  const hash = process.getBuiltinModule("node:crypto").createHash("sha256").update(project).digest("hex");
  return `${basename(project)
    .replace(/[^\p{L}\p{N}_-]+/gu, "_")
    .slice(0, 40)
    .toWellFormed()}-${hash.slice(0, 12)}`;
}
