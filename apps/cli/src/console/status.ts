import { oneLine } from "@pi2/ai/text";
import type { callTitle } from "@pi2/client";
import { duration } from "@pi2/client/events";
import type { Answer, Mode, SessionEvent } from "@pi2/sdk";
import { Activity, alignLeftAndRight, type Chrome, type Console, clip, type Row, showsProgress, THEME } from "@pi2/tui";
import type { ConsoleSession } from "./conversation.ts";
import { footerRow } from "./footer.ts";
import type { Outbox } from "./outbox.ts";
import type { Panels } from "./panels.ts";
import { type Welcome, welcomeRows } from "./welcome.ts";

const TICK_MS = 66;
/** Work that ends sooner shows no spinner. */
const SPINNER_DELAY_MS = 150;
const ALERT_AFTER_MS = 10_000;
const HINT_MS = 3000;
const CHARS_PER_TOKEN = 4;
const STREAM_LABELS = { text: "Writing", thinking: "Thinking", tool_input: "Preparing a call" };

interface Queued {
  kind: string;
  text: string;
}

/** All that the console shows around the input box: what is going on, what is queued, and the footer. */
export class Status {
  mode?: Mode;
  // These three load after the first frame.
  outbox?: Outbox;
  panels?: Panels;
  callTitle?: typeof callTitle;
  /** The commands that run in the background. */
  jobs: Pick<Answer<"jobs">["jobs"][number], "id" | "command">[] = [];
  /** A goal's live view. */
  pinned: string[] = [];
  /** The number of open questions. */
  questions = 0;
  /** Whether a first run is asking which model to use. */
  isChoosingModel = false;
  readonly #screen: Console;
  readonly #env = process.env;
  readonly #widgets = new Map<string, string>();
  #session?: ConsoleSession;
  #cwd = ".";
  #branch = "";
  #welcome?: Omit<Welcome, "isChoosingModel">;
  #contextTokens = 0;
  #label = "";
  #activity?: Activity;
  #running = 0;
  #becameIdle?: () => void;
  /** When the work began. It may span many turns. */
  #began = 0;
  #ticker?: NodeJS.Timeout;
  #hint?: { text: string; timer: NodeJS.Timeout };

  constructor(screen: Console) {
    this.#screen = screen;
  }

  watch(session: ConsoleSession, cwd: string): void {
    [this.#session, this.#cwd] = [session, cwd];
  }

  /** Refreshes the mode, the jobs and the size of the context. */
  async update(): Promise<void> {
    const session = this.#session;
    if (!session) return;
    const state = await session.execute({ type: "state" });
    this.mode = state.mode;
    this.#welcome = state.messages === 0 ? { ...state, cwd: this.#cwd } : undefined;
    this.jobs = (await session.execute({ type: "jobs" })).jobs;
    this.#contextTokens = (await session.execute({ type: "context" })).tokens;
    this.#screen.refresh();
  }

  findBranch(): void {
    // Not an import, which would delay the first frame.
    const { execFile } = process.getBuiltinModule("node:child_process");
    execFile("git", ["branch", "--show-current"], { cwd: this.#cwd }, (_, name) => {
      this.#branch = name.trim();
      this.#screen.refresh();
    });
  }

  /** Shows a spinner while `work` runs, and alerts the user if it took long. */
  async during<Result>(work: Promise<Result>): Promise<Result> {
    if (this.#running++ === 0) this.#begin();
    try {
      return await work;
    } finally {
      if (--this.#running === 0) this.#end();
    }
  }

  /** For work that another client has asked for. */
  setBusy(busy: boolean): void {
    if (busy && !this.#becameIdle) void this.during(new Promise<void>((resolve) => (this.#becameIdle = resolve)));
    if (busy) return;
    this.#becameIdle?.();
    this.#becameIdle = undefined;
  }

  /** For a change that another client has made. */
  setMode(mode: Mode): void {
    this.mode = mode;
    this.#screen.refresh();
  }

  hint(text: string, ms = HINT_MS): void {
    clearTimeout(this.#hint?.timer);
    const timer = setTimeout(() => {
      this.#hint = undefined;
      this.#screen.refresh();
    }, ms);
    this.#hint = { text, timer };
    this.#screen.refresh();
  }

  onEvent(event: SessionEvent): void {
    if (event.type === "status")
      event.text ? this.#widgets.set(event.key, event.text) : this.#widgets.delete(event.key);
    if (event.type === "delta") this.#activity?.count(event.text.length / CHARS_PER_TOKEN);
    if (event.agent_id) return;
    if (event.type === "job_start" || event.type === "job_end") {
      this.jobs = this.jobs.filter(({ id }) => id !== event.job_id);
      if (event.type === "job_start") this.jobs.push({ id: event.job_id, command: event.command });
    }
    if (event.type === "turn_start" || event.type === "goal_start") this.#welcome = undefined;
    if (event.type === "turn_start" && this.#activity) this.#activity = new Activity(performance.now());
    if (event.type === "step_start") this.#label = "Waiting for the model";
    if (event.type === "delta") this.#label = STREAM_LABELS[event.kind];
    if (event.type === "tool_start") this.#label = this.callTitle?.(event).doing ?? "Working";
    if (event.type === "tool_end" || event.type === "turn_complete") this.#label = "Working";
    if (event.type === "sign_in") this.#label = "Waiting for you to sign in";
    if (event.type === "recover") this.#label = "Waiting to try again";
    if (event.type === "progress")
      this.#label = `Downloading ${event.label}: ${Math.floor((100 * event.done) / event.total)}% of ${Math.ceil(event.total / 1e6)} MB`;
    if (event.type === "compaction") this.#contextTokens = event.tokens_after;
    if (event.type !== "turn_end") return;
    this.#contextTokens = Object.values(event.usage).reduce((sum, count) => sum + count) || this.#contextTokens;
    this.#activity?.rest();
  }

  /** The messages that the model has not read yet, in order. */
  queued(): Queued[] {
    const { steering = [], followUps = [] } = this.#session?.state.queued ?? {};
    return [
      ...steering.map((text) => ({ kind: "next step", text })),
      ...followUps.map((text) => ({ kind: "next turn", text })),
      ...(this.outbox?.waiting ?? []).map((text) => ({ kind: "next", text })),
    ];
  }

  chrome(width: number): Chrome {
    const queuedRow = ({ kind, text }: Queued) =>
      alignLeftAndRight(
        [[`↳ ${kind}: `, THEME.accent], [oneLine(text.slice(0, 4 * width).split("\n<attached ")[0] ?? "", width)]],
        [[`${this.#screen.editor.text || this.questions ? "Alt-" : ""}↑ takes it back`, THEME.quiet]],
        width,
      );
    const others = [
      ...(this.panels?.rows(width, this.#screen.height, this.questions > 0) ?? []),
      ...this.pinned.map((line) => clip([[line]], width)),
      ...[...this.#widgets.values()].map((text) => clip([[text, THEME.quiet]], width)),
      ...this.queued().map(queuedRow),
    ];
    return {
      header:
        this.#welcome &&
        welcomeRows(
          { ...this.#welcome, mode: this.mode ?? this.#welcome.mode, isChoosingModel: this.isChoosingModel },
          width,
        ),
      status: [[], ...others, this.#line(width)],
      separator: this.questions
        ? undefined
        : this.#activity?.separator(
            width,
            this.#env.NO_COLOR || /^sweep$/i.test(this.#env.PI_PROGRESS ?? "") ? "sweep" : "bar",
          ),
      footer: this.#footer(width),
    };
  }

  #line(width: number): Row {
    const right = this.#hint?.text || (this.#screen.scrollback.following ? "" : "↓ PageDown for the latest");
    const ms = this.#activity ? performance.now() - this.#began : 0;
    const activity = ms >= SPINNER_DELAY_MS && this.#activity;
    const time = duration(ms - (ms % 1000));
    const working: Row = activity
      ? [[`${activity.spinner} `, THEME.accent], [this.#label], [` · ${time} · Esc stops`, THEME.quiet]]
      : [];
    return alignLeftAndRight(
      this.questions ? [["? Waiting for your answer", THEME.warn]] : working,
      [[right, THEME.quiet]],
      width,
    );
  }

  #footer(width: number): Row {
    if (!this.#session || !this.mode || this.isChoosingModel) return [];
    const { model, reasoning, cost } = this.#session.state;
    const { mode, jobs } = this;
    const data = { model, reasoning, cost, mode, contextTokens: this.#contextTokens, branch: this.#branch };
    return footerRow({ ...data, jobs: jobs.length }, width);
  }

  #begin(): void {
    this.#began = performance.now();
    this.#activity = new Activity(this.#began);
    this.#label = "Working";
    this.#ticker = setInterval(() => {
      this.#activity?.advance(performance.now());
      const setting = this.#env.PI_OSC_PROGRESS?.toLowerCase();
      this.#screen.setProgress(
        !this.questions && (setting === "on" || (setting !== "off" && showsProgress(this.#env))),
      );
      if (!this.questions) this.#screen.refreshStream();
    }, TICK_MS);
  }

  #end(): void {
    clearInterval(this.#ticker);
    if (performance.now() - this.#began >= ALERT_AFTER_MS) this.#screen.alert("pi2 has finished");
    this.#activity = undefined;
    this.#screen.setProgress(false);
    this.#screen.refresh();
  }
}
