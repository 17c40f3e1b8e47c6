import { mkdirSync, readFileSync, renameSync, writeFileSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { MODES, type Mode, type Session } from "@pi2/sdk";
import { isAbove } from "./command-terms.ts";

/** The mode that was last chosen for a session. It is apart from the session's file, which may not exist yet. */
export class StoredMode {
  readonly #file: string;

  constructor(data: string, sessionFile: string) {
    this.#file = join(data, "modes", basename(dirname(sessionFile)), basename(sessionFile, ".jsonl"));
  }

  read(): Mode | undefined {
    try {
      const text = readFileSync(this.#file, "utf8").trim().toLowerCase();
      // A restriction was stored, and there is no telling which.
      return MODES.find((mode) => mode === text) ?? "read-only";
    } catch (error) {
      if ((error as NodeJS.ErrnoException).code === "ENOENT") return undefined;
      throw error;
    }
  }

  write(mode: Mode): void {
    mkdirSync(dirname(this.#file), { recursive: true, mode: 0o700 });
    // No id starts with a dot.
    const draft = join(dirname(this.#file), `.${process.pid}`);
    writeFileSync(draft, `${mode}\n`);
    renameSync(draft, this.#file);
  }

  /** Never raises the session's mode: more powers have to be given again. */
  async restore(session: Session): Promise<void> {
    const mode = this.read();
    if (mode && isAbove((await session.execute({ type: "state" })).mode, mode))
      await session.execute({ type: "set_mode", mode });
  }
}
