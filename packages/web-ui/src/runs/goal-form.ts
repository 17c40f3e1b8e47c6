import { type Activity, attemptsIn, type HttpClient, HttpError, messageOf, type SessionListing } from "@pi2/client";
import type { Command, SessionEvent } from "@pi2/sdk";
import { html, nothing, type PropertyDeclarations, type PropertyValues } from "lit";
import { live } from "lit/directives/live.js";
import { newSessionId, typedIn } from "../base/helpers.ts";
import { define, Part } from "../base/part.ts";
import { Following } from "./following.ts";
import { Kept } from "./kept.ts";

const EMPTY = {
  goal: "",
  checks: "",
  budget: "",
  branch: "",
  attempts: "",
  keepGreen: false,
  /** The session that it has been sent to. The form is kept until the goal has its baseline, since that can refuse it. */
  session: "",
};

type Form = typeof EMPTY;

export const keptGoal = (client: HttpClient) => new Kept(`pi2-goal ${client.url}`, EMPTY);

/** An amount as people write it, such as `$2.50` or `2,50`. */
export function amountIn(text: string, name: string): number | undefined {
  const digits = text.trim().replace(/^\$\s*/, "");
  if (!digits) return undefined;
  // `1,000` could be one dollar or a thousand.
  if (/^(\d+(\.\d*)?|\.\d+|\d+,\d\d?)$/.test(digits)) return Number(digits.replace(",", "."));
  throw new Error(`${name} must be a plain number, such as 2.50.`);
}

function commandOf({ goal, checks, budget, branch, attempts, keepGreen }: Form): Command<"goal"> {
  const until = checks.split("\n").flatMap((line) => line.trim() || []);
  if (!goal.trim()) throw new Error("Say what the goal is.");
  if (until.length === 0) throw new Error("Give a check: a command that passes once the goal is met.");
  return {
    type: "goal",
    goal: goal.trim(),
    until,
    budget: amountIn(budget, "The budget"),
    branch: branch.trim() || undefined,
    attempts: attempts.trim() ? attemptsIn(attempts) : undefined,
    keep_green: keepGreen || undefined,
  };
}

/** Starts a goal in a session of its own. It fires `started`, with the run's id, and `close`. */
class GoalFormElement extends Part {
  static override properties: PropertyDeclarations = { client: { attribute: false } };
  declare client: HttpClient;
  #kept = new Kept("", EMPTY);
  #listing?: SessionListing;
  #sending = false;
  #problem = "";
  #run = "";
  readonly #following = new Following(this, {
    heard: (event) => this.#hear(event),
    settled: (activity) => this.#settle(activity),
  });

  override async focus(): Promise<void> {
    await this.updateComplete;
    this.find("textarea")?.focus();
  }

  protected override willUpdate(changed: PropertyValues): void {
    if (!changed.has("client")) return;
    this.#kept = keptGoal(this.client);
    this.#follow(this.#kept.value.session);
    this.client.sessions().then(
      (listing) => {
        this.#listing = listing;
        this.requestUpdate();
      },
      () => {},
    );
  }

  protected override render(): unknown {
    const form = this.#kept.value;
    const starting = this.#sending || form.session !== "";
    const mode = this.#listing?.modes.at(-1);
    const refused = this.#listing?.refused.includes("goal") ?? false;
    const type = (name: keyof Form) => (event: Event) => this.#kept.change({ [name]: typedIn(event) });
    const tick = (event: Event) => this.#kept.change({ keepGreen: (event.target as HTMLInputElement).checked });
    const limits = refused
      ? "This server is read-only, so it starts no goal. Start pi2 serve with a higher --mode."
      : mode === "auto" || mode === "yolo"
        ? `It works in ${mode} mode.`
        : `It works in ${mode} mode, so it waits whenever a command needs your approval. With pi2 serve --mode auto, commands run in the sandbox unasked.`;
    return html`<form class="card goal-form" aria-label="New goal" @submit=${this.#submit}>
      <h2>New goal</h2>
      <label>Goal
        <textarea rows="2" placeholder="What is to be done" ?readonly=${starting} .value=${live(form.goal)} @input=${type("goal")}></textarea>
      </label>
      <label><span>Checks <span class="hint">one command a line; all must pass</span></span>
        <textarea class="mono" rows="1" placeholder="npm test" spellcheck="false" autocapitalize="off" ?readonly=${starting}
          .value=${live(form.checks)} @input=${type("checks")}></textarea>
      </label>
      <div class="pair">
        <label><span>Branch <span class="hint">leaves your files alone</span></span>
          <input class="mono" placeholder="None: work in place" spellcheck="false" autocapitalize="off" ?readonly=${starting}
            .value=${live(form.branch)} @input=${type("branch")}>
        </label>
        <label><span>Budget <span class="hint">in dollars</span></span>
          <input inputmode="decimal" placeholder="No limit" ?readonly=${starting} .value=${live(form.budget)} @input=${type("budget")}>
        </label>
      </div>
      <label><span>Attempts <span class="hint">a number, or models with commas; the first that is done is kept</span></span>
        <input placeholder="1" spellcheck="false" autocapitalize="off" ?readonly=${starting}
          .value=${live(form.attempts)} @input=${type("attempts")}>
      </label>
      <label class="tick">
        <input type="checkbox" ?disabled=${starting} .checked=${live(form.keepGreen)} @change=${tick}>
        The checks pass already, and need only stay green
      </label>
      ${mode ? html`<p class="hint">${limits}</p>` : nothing}
      ${this.#following.card((command) => this.client.execute<"permission" | "answer">(form.session, command))}
      <p class="note error" role="alert">${this.#problem}</p>
      <div class="actions">
        <button class="primary" aria-disabled=${starting} ?disabled=${refused}>Start</button>
        <button class="quiet" type="button" @click=${starting ? this.#cancel : () => this.emit("close")}>${starting ? "Cancel" : "Close"}</button>
        <span class="hint" role="status">${starting ? this.#following.problem || "Starting. The checks run first, for a baseline." : ""}</span>
      </div>
    </form>`;
  }

  readonly #submit = async (event: Event): Promise<void> => {
    event.preventDefault();
    if (this.#sending || this.#kept.value.session) return;
    const session = newSessionId();
    try {
      const command = commandOf(this.#kept.value);
      [this.#sending, this.#problem, this.#run] = [true, "", ""];
      this.#kept.change({ session });
      this.requestUpdate();
      await this.client.send(session, command);
    } catch (error) {
      this.#problem = messageOf(error);
      // If only the answer was lost, the goal has begun. The session will tell.
      if (!(error instanceof HttpError && error.status === 0)) this.#kept.change({ session: "" });
    }
    this.#sending = false;
    this.#follow(this.#kept.value.session);
  };

  readonly #cancel = (): void => {
    const { session } = this.#kept.value;
    this.#giveUp("");
    this.client.execute(session, { type: "abort" }).catch((error) => this.#giveUp(messageOf(error)));
  };

  #follow(session: string): void {
    this.#following.follow(session ? (options) => this.client.watch(session, options) : undefined);
    this.requestUpdate();
  }

  #hear(event: SessionEvent): void {
    if (event.agent_id !== undefined || !this.#kept.value.session) return;
    if (event.type === "goal_start") this.#run = event.id;
    if (event.type === "goal_end") this.#run = event.report.id;
    const hasBaseline =
      (event.type === "goal_status" && event.trend.length > 0) ||
      (event.type === "goal_end" && event.report.checks.some(({ history }) => history.length > 0));
    if (event.type === "goal_end" && !hasBaseline) this.#problem = event.report.reason;
    if (!hasBaseline) return;
    this.#kept.change(EMPTY);
    this.#follow("");
    this.emit("started", { run: this.#run || undefined });
  }

  #settle({ busy, failure }: Activity): void {
    if (busy || !this.#kept.value.session) return;
    this.#giveUp(failure?.message || this.#problem || "The goal did not begin. The server may have been stopped.");
  }

  #giveUp(problem: string): void {
    this.#problem = problem;
    this.#kept.change({ session: "" });
    this.#follow("");
  }
}

define("pi2-goal-form", GoalFormElement);
