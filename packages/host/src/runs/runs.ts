import { createHash } from "node:crypto";
import { mkdirSync, readdirSync, readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { type SessionOptions, UsageError } from "@pi2/sdk";
import { loadStoredGoals, oneLine, orNothing, placesOf, writeAtomically } from "@pi2/sdk/internal";
import { newRun } from "./progress.ts";
import { isUnderWay, RECORD_VERSION, type RunInfo, type RunRecord } from "./record.ts";
import { dial, type RunTransport, transportOf } from "./socket.ts";

const MAX_CANDIDATES = 10;

/** The data home, and the root of the project whose runs are meant. `findPlaces` gives both. */
interface Project {
  data: string;
  root: string;
}

type Key = Pick<RunInfo, "id" | "project">;

const namesIn = (folder: string) => orNothing(() => readdirSync(folder)) ?? [];

/** The runs that the data home lists. There is no daemon: a run is live if its own process answers on its socket. */
export class Runs {
  readonly #places: Project;
  readonly #folder: string;
  readonly #env: SessionOptions["env"];
  readonly #maskers = new Map<string, Promise<(text: string) => string>>();

  /** Those of the project that `cwd` is in, by default the process's own folder. */
  static of(options: Pick<SessionOptions, "cwd" | "env"> = {}): Runs {
    return new Runs(placesOf(options), options.env);
  }

  constructor(places: Project, env?: SessionOptions["env"]) {
    this.#places = places;
    this.#env = env;
    this.#folder = join(places.data, "runs");
  }

  /** Newest first. With `all`, those of every project. */
  async list({ all = false } = {}): Promise<RunInfo[]> {
    const own = this.#folderOf(this.#places.root);
    const folders = all ? namesIn(this.#folder).map((name) => join(this.#folder, name)) : [own];
    const records = folders.flatMap((folder) =>
      namesIn(folder).flatMap((name) => (name.endsWith(".json") && readRecord(join(folder, name))) || []),
    );
    const runs = await Promise.all(
      records.map((record) => (isUnderWay(record.run) ? this.#checked(record) : record.run)),
    );
    const known = new Set(runs.map(({ id }) => id));
    const { data, root } = this.#places;
    runs.push(...(await this.#unrecorded(root, known)));
    const others = all ? await (await loadStoredGoals()).projectsWithGoals(data, known) : [];
    // A fault in one project's config must not hide the runs of the rest.
    for (const project of new Set(others))
      if (project !== root) runs.push(...(await this.#unrecorded(project, known).catch(() => [])));
    return runs.sort((a, b) => (a.started_at < b.started_at ? 1 : -1));
  }

  /** The run with this id, start of an id, or branch; by default the project's latest. A whole id may be another project's. */
  async find(reference?: string): Promise<RunInfo> {
    const runs = await this.list();
    const start = reference?.trim().toLowerCase();
    const isNamed = (run: RunInfo) => run.id === start || (run.branch ?? this.read(run)?.askedBranch) === reference;
    const exact = start ? runs.find(isNamed) : runs[0];
    const matches = exact ? [exact] : runs.filter(({ id }) => start && id.startsWith(start));
    if (start && matches.length === 0)
      matches.push(...(await this.list({ all: true })).filter(({ id }) => id === start));
    if (matches[0] && matches.length === 1) return matches[0];
    if (runs.length === 0)
      throw new UsageError(`${this.#places.root} has had no run. Start one with --goal TEXT --until COMMAND.`);
    const candidates = matches.length > 0 ? matches : runs;
    const rows = candidates
      .slice(0, MAX_CANDIDATES)
      .map(({ id, state, title }) => `${id}  ${state}  ${oneLine(title, 60)}`);
    if (candidates.length > MAX_CANDIDATES) rows.push("pi2 runs lists the rest.");
    const names = `"${oneLine(reference ?? "", 60)}" names ${matches.length || "no"} runs of this project`;
    throw new UsageError([`${names}. Give one of:`, ...rows].join("\n  "));
  }

  /** Resolves to nothing unless the run's process is still there. It stays while a console is attached. */
  async connect(run: Key): Promise<RunTransport | undefined> {
    const name = this.read(run)?.socket;
    const socket = name && (await dial(this.socketPath(name)));
    return socket ? transportOf(socket) : undefined;
  }

  /** False for a goal of release 0.1, or of a program without a live session: those have no socket. */
  isHosted(run: Key): boolean {
    return this.read(run)?.socket !== undefined;
  }

  /** A goal that was refused or stopped before its baseline is not stored, and cannot be resumed. */
  async isStored({ id, project }: Key): Promise<boolean> {
    const { storedGoals } = await loadStoredGoals();
    return (await storedGoals({ ...this.#places, root: project }, new Set())).some((goal) => goal.id === id);
  }

  /** For a run that has ended, as when a person has accepted or discarded it. */
  update(run: RunInfo, change: Partial<Pick<RunInfo, "state" | "reason" | "branch">>): void {
    this.write({ ...this.read(run), run: { ...run, ...change, updated_at: new Date().toISOString() } });
  }

  /** Takes it off the list. Its session and its branch stay. */
  remove(run: Key): void {
    rmSync(this.#fileOf(run), { force: true });
  }

  /** The folder, mode and rules that a conversation had. */
  confinementOf(run: Key): RunRecord["confinement"] {
    return this.read(run)?.confinement;
  }

  /** @internal */
  read(run: Key): RunRecord | undefined {
    return readRecord(this.#fileOf(run));
  }

  /** @internal */
  write(record: Omit<RunRecord, "version">): void {
    mkdirSync(this.#folderOf(record.run.project), { recursive: true, mode: 0o700 });
    writeAtomically(this.#fileOf(record.run), JSON.stringify({ ...record, version: RECORD_VERSION }));
  }

  /** @internal In the data home, which no confined command can see, and in a folder that only its user can enter. */
  socketPath(name: string): string {
    return join(this.#folder, `${name}.sock`);
  }

  /** The goals of release 0.1, and of a program that uses no live session. */
  async #unrecorded(project: string, known: ReadonlySet<string>): Promise<RunInfo[]> {
    const { storedGoals, titleMasker } = await loadStoredGoals();
    const goals = await storedGoals({ data: this.#places.data, root: project }, known);
    if (goals.length === 0) return [];
    const masker = this.#maskers.get(project) ?? titleMasker({ cwd: project, env: this.#env });
    this.#maskers.set(project, masker);
    const mask = await masker;
    return goals.map((goal) => newRun({ ...goal, title: mask(goal.title), kind: "goal", project }));
  }

  async #checked(record: RunRecord): Promise<RunInfo> {
    const socket = record.socket && (await dial(this.socketPath(record.socket)));
    if (socket) socket.destroy();
    if (socket) return record.run;
    // It may have ended, or been resumed, since it was read.
    const now = this.read(record.run) ?? record;
    if (!isUnderWay(now.run) || now.socket !== record.socket) return now.run;
    return { ...now.run, state: "interrupted", reason: "Its process ended before its work did." };
  }

  #folderOf(project: string): string {
    return join(this.#folder, createHash("sha256").update(project).digest("hex").slice(0, 16));
  }

  #fileOf({ id, project }: Key): string {
    return join(this.#folderOf(project), `${id}.json`);
  }
}

/** A damaged one, or a newer pi2's, must not hide the others. */
function readRecord(path: string): RunRecord | undefined {
  const record = orNothing(() => JSON.parse(readFileSync(path, "utf8")) as RunRecord | null);
  return record?.version === RECORD_VERSION && record.run?.id ? record : undefined;
}
