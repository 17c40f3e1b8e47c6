// Keeps the schedules, and runs each when it is due.
import { randomInt } from "node:crypto";
import { UsageError } from "@pi2/sdk";
import { StoredMap } from "../slack/stored-map.ts";
import type { Place } from "../slack/types.ts";
import { nextTime, showTime } from "./times.ts";

const MOST_IN_A_CHANNEL = 20;
/** A timer stands still while the machine sleeps, so the clock is read at least this often. */
const LONGEST_WAIT_MS = 30_000;
const LATE_MS = 120_000;

export interface Schedule {
  id: string;
  place: Required<Place>;
  /** Its author, with whose rights it runs. */
  user: string;
  task: string;
  /** Without one, it runs once. */
  cron?: string;
  zone: string;
  /** When it is next due. */
  next: number;
  /** How often the run that is due has begun. */
  starts?: number;
}

export interface ScheduledRun {
  place: Required<Place>;
  user: string;
  text: string;
  /** The same for each try of one run. */
  id?: string;
}

export class Schedules {
  readonly #stored: StoredMap<Schedule>;
  readonly #users: readonly string[];
  readonly #log: (line: string) => void;
  readonly #running = new Set<string>();
  #run?: (run: ScheduledRun) => Promise<void>;
  #timer?: NodeJS.Timeout;
  #closed = false;

  constructor(file: string, users: readonly string[], log: (line: string) => void) {
    this.#stored = new StoredMap(file, log);
    this.#users = users;
    this.#log = log;
  }

  /** The next one first. */
  in(channel: string): Schedule[] {
    const all = this.#stored.entries().map(([, schedule]) => schedule);
    return all.filter(({ place }) => place.channel === channel).sort((a, b) => a.next - b.next);
  }

  mayRun({ user }: Schedule): boolean {
    return this.#users.includes(user);
  }

  add(fields: Omit<Schedule, "id">): Schedule {
    if (this.in(fields.place.channel).length >= MOST_IN_A_CHANNEL)
      throw new UsageError(`This channel already has ${MOST_IN_A_CHANNEL} schedules. Cancel one first.`);
    let id: string;
    do id = `s${randomInt(10_000, 100_000)}`;
    while (this.#stored.get(id));
    const schedule = { id, ...fields };
    if (!this.#stored.set(id, schedule)) {
      this.#stored.delete(id);
      throw new UsageError("The schedule cannot be saved, so it was not made. The bot's log has the cause.");
    }
    this.#wake();
    return schedule;
  }

  /** Undefined if this channel has no such schedule. A run that has begun goes on. */
  cancel(channel: string, id: string): Schedule | undefined {
    const schedule = this.in(channel).find((one) => one.id === id.trim().toLowerCase());
    if (schedule) this.#stored.delete(schedule.id);
    return schedule;
  }

  /** What fell due while no process ran is run now, once, however many of its times have passed. */
  start(run: (run: ScheduledRun) => Promise<void>): void {
    this.#run = run;
    this.#wake();
  }

  /** Begins no more runs. */
  stop(): void {
    this.#run = undefined;
    clearTimeout(this.#timer);
  }

  /** A run that has not ended by now is left for the next process. */
  close(): void {
    this.stop();
    this.#closed = true;
  }

  #wake(): void {
    const run = this.#run;
    if (!run) return;
    clearTimeout(this.#timer);
    let wait = LONGEST_WAIT_MS;
    for (const [id, schedule] of this.#stored.entries()) {
      if (this.#running.has(id) || !this.mayRun(schedule)) continue;
      const left = schedule.next - Date.now();
      if (left > 0) wait = Math.min(wait, left);
      else void this.#perform(schedule, run);
    }
    this.#timer = setTimeout(() => this.#wake(), wait);
  }

  async #perform(schedule: Schedule, run: (run: ScheduledRun) => Promise<void>): Promise<void> {
    const { id, place, user, cron, zone, starts = 0 } = schedule;
    this.#running.add(id);
    this.#stored.set(id, { ...schedule, starts: starts + 1 });
    const perform = async () => {
      if (starts >= 3) throw new Error("pi2 ended three times during this run, so it is left out.");
      await run({ place, user, text: promptOf(schedule), id: `${id} ${schedule.next}` });
    };
    await perform().catch((error: Error) => this.#closed || this.#log(`Schedule ${id} failed: ${error.message}`));
    if (this.#closed) return;
    this.#running.delete(id);
    const next = cron && this.#stored.get(id) && nextTime(cron, zone, Math.max(Date.now(), schedule.next));
    if (next) this.#stored.set(id, { ...schedule, next, starts: 0 });
    else this.#stored.delete(id);
    this.#wake();
  }
}

function promptOf({ id, task, zone, next, starts }: Schedule): string {
  const now = Date.now();
  return [
    `Schedule ${id} is due. It is now ${showTime(now, zone)}.`,
    now - next > LATE_MS && `It runs late: it was due on ${showTime(next, zone)}.`,
    starts && "An earlier try was interrupted, so check what is already done.",
    "If there is nothing to report, answer exactly [SILENT].",
    `The task:\n\n${task}`,
  ]
    .filter(Boolean)
    .join(" ");
}
