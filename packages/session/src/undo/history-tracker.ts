// Tells when git's history holds work of the user's that is in no snapshot. The watchers leave out `.git`.
import { readFileSync } from "node:fs";
import type { PlannedCall } from "@pi2/agent-core";
import { orNothing } from "@pi2/ai/internal";
import { statOf } from "../snapshots/disk.ts";
import { repositoryAt } from "../snapshots/git.ts";
import { LONG_CALL_MS } from "./edit-tracker.ts";

const SHARED_REFS = ["refs/heads", "refs/tags", "refs/stash", "reftable"];
const GIT_COMMIT = /\bgit\b[^;&|\n]*?\scommit\b/g;
/** A reflog has the action after each line's tab. */
const LOGGED_COMMIT = /\tcommit\b/g;

/** By path: the reflogs of HEAD, and where refs are kept. */
type Stamps = Map<string, { time: number; size: number }>;

const lineOf = ({ effects }: PlannedCall) => effects.map((one) => (one.kind === "run" ? one.command : "")).join("\n");

function stampsOf(paths: string[]): Stamps {
  return new Map(
    paths.map((path) => {
      const { ctimeMs: time = 0, size = 0 } = statOf(path) ?? {};
      return [path, { time, size }];
    }),
  );
}

export class HistoryTracker {
  readonly #root: string;
  #nested: string[] = [];
  /** As it was last saved, or as a command of the turn left it. */
  #known: Stamps;
  /** How many commits each running command says that it makes. */
  readonly #ownCommits = new Map<string, number>();

  /** Make it before the turn's first snapshot begins. */
  constructor(root: string) {
    this.#root = root;
    this.#known = this.#stamps();
  }

  /** The git folders that the first snapshot has found. */
  addRepositories(folders: string[]): void {
    const { common } = repositoryAt(this.#root);
    this.#nested = folders.filter((folder) => folder !== common).map((folder) => `${folder}/logs/HEAD`);
    for (const [path, stamp] of stampsOf(this.#nested)) this.#known.set(path, stamp);
  }

  commandBegins(call: PlannedCall): void {
    this.#ownCommits.set(call.id, lineOf(call).match(GIT_COMMIT)?.length ?? 0);
  }

  /** `ms` is missing if it never started. What happened during a long one that does not name git may be the user's. */
  commandEnded(call: PlannedCall, ms: number | undefined): void {
    const isOwn = ms !== undefined && (ms < LONG_CALL_MS || (/\bgit\b/.test(lineOf(call)) && !this.#hasOtherCommits()));
    if (isOwn) this.#known = this.#stamps();
    this.#ownCommits.delete(call.id);
  }

  hasChanged(now = this.#stamps()): boolean {
    return [...now].some(([path, { time }]) => time !== this.#known.get(path)?.time);
  }

  /** Calls `save`, which resolves to whether it worked, if there is need. While a call runs, only a commit counts. */
  async saveIfChanged(isCallRunning: boolean, save: () => Promise<boolean>): Promise<void> {
    const now = this.#stamps();
    if (this.hasChanged(now) && (!isCallRunning || this.#hasOtherCommits()) && (await save())) this.#known = now;
  }

  #hasOtherCommits(): boolean {
    let unexplained = -[...this.#ownCommits.values()].reduce((sum, count) => sum + count, 0);
    for (const [path, { size }] of this.#stamps()) {
      const from = this.#known.get(path)?.size ?? 0;
      if (!path.endsWith("/logs/HEAD") || size <= from) continue;
      unexplained += orNothing(() => readFileSync(path).toString("latin1", from))?.match(LOGGED_COMMIT)?.length ?? 0;
    }
    return unexplained > 0;
  }

  #stamps(): Stamps {
    const { own, common } = repositoryAt(this.#root);
    return stampsOf([`${own}/logs/HEAD`, ...SHARED_REFS.map((name) => `${common}/${name}`), ...this.#nested]);
  }
}
