import { execFile } from "node:child_process";
import { dollars, type Mode, oneLine, type Session, type SessionEvent } from "@pi2/sdk";
import {
  Activity,
  type Chrome,
  type Console,
  clip,
  type Row,
  type Span,
  type Style,
  showsProgress,
  spread,
  THEME,
} from "@pi2/tui";
import { duration } from "./wording.ts";

const TICK_MS = 66;
/** Work that is over by then never shows a spinner. */
const UNNOTICED_MS = 150;
const LONG_MS = 10_000;
const HINT_MS = 3000;
const CHARS_PER_TOKEN = 4;
const MODE_STYLES: Partial<Record<Mode, Style>> = { auto: THEME.warn, yolo: { ...THEME.bad, bold: true } };
const DOING = { text: "Writing", thinking: "Thinking", tool_input: "Preparing a call" };

/** All that the console shows around the input box: what is going on, what is queued, and the footer. */
export class Status {
  mode?: Mode;
  /** A goal's live view. */
  pinned: string[] = [];
  /** Whether a question is waiting for the user. */
  asking = false;
  readonly #screen: Console;
  readonly #env = process.env;
  readonly #widgets = new Map<string, string>();
  #session?: Session;
  #cwd = ".";
  #branch = "";
  #contextTokens = 0;
  #doing = "";
  #activity?: Activity;
  #works = 0;
  #ticker?: NodeJS.Timeout;
  #hint?: { text: string; timer: NodeJS.Timeout };

  constructor(screen: Console) {
    this.#screen = screen;
  }

  watch(session: Session, cwd: string): void {
    [this.#session, this.#cwd] = [session, cwd];
  }

  /** Reads again what a command may have changed. */
  async update(): Promise<void> {
    const session = this.#session;
    if (!session) return;
    this.mode = (await session.execute({ type: "state" })).mode;
    this.#contextTokens = (await session.execute({ type: "context" })).tokens;
    this.#screen.refresh();
  }

  findBranch(): void {
    execFile("git", ["branch", "--show-current"], { cwd: this.#cwd }, (_, name) => {
      this.#branch = name.trim();
      this.#screen.refresh();
    });
  }

  /** Shows that `work` is going on, and calls the user back if it took long. */
  async during<Result>(work: Promise<Result>): Promise<Result> {
    if (this.#works++ === 0) this.#begin();
    try {
      return await work;
    } finally {
      if (--this.#works === 0) this.#end();
    }
  }

  hint(text: string): void {
    clearTimeout(this.#hint?.timer);
    const timer = setTimeout(() => {
      this.#hint = undefined;
      this.#screen.refresh();
    }, HINT_MS);
    this.#hint = { text, timer };
    this.#screen.refresh();
  }

  hear(event: SessionEvent): void {
    if (event.type === "status")
      event.text ? this.#widgets.set(event.key, event.text) : this.#widgets.delete(event.key);
    if (event.type === "delta") this.#activity?.count(event.text.length / CHARS_PER_TOKEN);
    if (event.agent_id) return;
    if (event.type === "turn_start" && this.#activity) this.#activity = new Activity(performance.now());
    if (event.type === "step_start") this.#doing = "Waiting for the model";
    if (event.type === "delta") this.#doing = DOING[event.kind];
    if (event.type === "tool_start") this.#doing = `Running ${event.name}`;
    if (event.type === "tool_end" || event.type === "turn_complete") this.#doing = "Working";
    if (event.type === "recover") this.#doing = "Waiting to try again";
    if (event.type === "progress")
      this.#doing = `Downloading ${event.label}: ${Math.floor((100 * event.done) / event.total)}% of ${Math.ceil(event.total / 1e6)} MB`;
    if (event.type === "compaction") this.#contextTokens = event.tokens_after;
    if (event.type !== "turn_end") return;
    this.#contextTokens = Object.values(event.usage).reduce((sum, count) => sum + count) || this.#contextTokens;
    this.#activity?.rest();
  }

  chrome(width: number): Chrome {
    const { steering = [], followUps = [] } = this.#session?.state.queued ?? {};
    const queued = (kind: string, text: string) =>
      spread(
        [[`↳ ${kind}: `, THEME.accent], [oneLine(text.split("\n<attached ")[0] ?? "", width)]],
        [["↑ takes it back", THEME.quiet]],
        width,
      );
    const activity = this.#activity && this.#activity.elapsedMs >= UNNOTICED_MS ? this.#activity : undefined;
    const others = [
      ...this.pinned.map((line) => clip([[line]], width)),
      ...[...this.#widgets.values()].map((text) => clip([[text, THEME.quiet]], width)),
      ...steering.map((text) => queued("next step", text)),
      ...followUps.map((text) => queued("next turn", text)),
    ];
    return {
      status: [[], ...others, this.#line(width, activity)],
      separator: this.asking
        ? undefined
        : this.#activity?.separator(
            width,
            this.#env.NO_COLOR || /^sweep$/i.test(this.#env.PI_PROGRESS ?? "") ? "sweep" : "bar",
          ),
      footer: this.#footer(width),
    };
  }

  #line(width: number, activity?: Activity): Row {
    const right = this.#hint?.text ?? (this.#screen.scrollback.following ? "" : "↓ PageDown for the latest");
    const time = activity && duration(activity.elapsedMs - (activity.elapsedMs % 1000));
    const working: Row = activity
      ? [[`${activity.spinner} `, THEME.accent], [this.#doing], [` · ${time} · Esc stops`, THEME.quiet]]
      : [];
    return spread(this.asking ? [["? Waiting for your answer", THEME.warn]] : working, [[right, THEME.quiet]], width);
  }

  #footer(width: number): Row {
    if (!this.#session || !this.mode) return [];
    const { model, reasoning, cost } = this.#session.state;
    const share = model.contextWindow && Math.round((100 * this.#contextTokens) / model.contextWindow);
    const parts: Span[] = [
      [model.model || model.provider, THEME.accent],
      [`reasoning ${reasoning ?? "default"}`, THEME.quiet],
      [this.mode, MODE_STYLES[this.mode]],
      [`context ${share === undefined ? "?" : `${share}%`}`, share && share >= 70 ? THEME.warn : THEME.quiet],
      [dollars(cost), THEME.quiet],
    ];
    const left = parts.flatMap((part, index): Span[] => (index > 0 ? [[" · ", THEME.quiet], part] : [["  "], part]));
    // The mode matters more than the branch, so that is what gives way.
    return clip(
      [
        ...left,
        ...(this.#branch
          ? ([
              [" · ", THEME.quiet],
              [this.#branch, THEME.good],
            ] as const)
          : []),
      ],
      width,
    );
  }

  #begin(): void {
    this.#activity = new Activity(performance.now());
    this.#doing = "Working";
    this.#ticker = setInterval(() => {
      this.#activity?.advance(performance.now());
      const setting = this.#env.PI_OSC_PROGRESS?.toLowerCase();
      this.#screen.setProgress(!this.asking && (setting === "on" || (setting !== "off" && showsProgress(this.#env))));
      if (!this.asking) this.#screen.refresh();
    }, TICK_MS);
  }

  #end(): void {
    clearInterval(this.#ticker);
    if ((this.#activity?.elapsedMs ?? 0) >= LONG_MS) this.#screen.alert("pi2 has finished");
    this.#activity = undefined;
    this.#screen.setProgress(false);
    this.#screen.refresh();
  }
}
