import { type Row, THEME } from "../style.ts";
import { type Cell, spansOf } from "../text/rows.ts";

const SPINNER = "⠋⠙⠹⠸⠼⠴⠦⠧⠇⠏";
const SPINNER_STEP_MS = 80;
/** From the middle of the bar out to its ends. */
const GRADIENT = [45, 44, 38, 37, 31, 30].map((fg) => ({ fg }));
const CELLS_PER_SHADE = 2;
const HALF = GRADIENT.length * CELLS_PER_SHADE;
/** Cells a second, for a rate from so many tokens a second. */
const SPEEDS = [
  [0, 15],
  [15, 30],
  [50, 55],
  [120, 90],
] as const;
/** How long the rate takes to follow a change. */
const SMOOTHING_MS = 1500;

/** Shows that work is going on, and how fast. The caller gives the time, in milliseconds. */
export class Activity {
  readonly #began: number;
  #now: number;
  #travelled = 0;
  #fresh = 0;
  /** Both fade with time, and the rate is one over the other. */
  #tokens = 0;
  #ms = 0;

  constructor(now: number) {
    this.#began = this.#now = now;
  }

  get elapsedMs(): number {
    return this.#now - this.#began;
  }

  /** Tokens a second, smoothed, in steps of 5. */
  get rate(): number {
    return this.#ms > 0 ? 5 * Math.round((200 * this.#tokens) / this.#ms) : 0;
  }

  get spinner(): string {
    return SPINNER[Math.floor(this.elapsedMs / SPINNER_STEP_MS) % SPINNER.length] ?? "";
  }

  count(tokens: number): void {
    this.#fresh += tokens;
  }

  /** Starts the rate anew, so that a wait does not count as slow output. */
  rest(): void {
    this.#fresh = this.#tokens = this.#ms = 0;
  }

  advance(now: number): void {
    const passed = now - this.#now;
    const kept = Math.exp(-passed / SMOOTHING_MS);
    this.#tokens = this.#tokens * kept + this.#fresh;
    if (this.#tokens > 0) this.#ms = this.#ms * kept + passed;
    this.#travelled += ((SPEEDS.findLast(([from]) => this.rate >= from)?.[1] ?? 0) * passed) / 1000;
    [this.#now, this.#fresh] = [now, 0];
  }

  /** `bar` is a cyan gradient that goes back and forth, and `sweep` a heavier stretch that goes round. */
  separator(width: number, kind: "bar" | "sweep"): Row {
    const label = this.rate > 0 && width >= 40 ? ` ~${this.rate} tok/s `.padStart(12, "─") : "";
    const length = width - label.length;
    const travelled = Math.floor(this.#travelled);
    const middle =
      kind === "bar"
        ? length - Math.abs(length - (travelled % (2 * length)))
        : (travelled % (length + HALF)) - HALF / 2;
    const cells = Array.from({ length }, (_, x): Cell => {
      const distance = Math.abs(x - middle);
      if (kind === "sweep" && distance <= HALF / 2) return { text: "━", width: 1 };
      const shade = kind === "bar" ? GRADIENT[Math.floor(distance / CELLS_PER_SHADE)] : undefined;
      return { text: "─", width: 1, style: shade ?? THEME.quiet };
    });
    return [...spansOf(cells), [label, THEME.quiet]];
  }
}
