import { age, type HttpClient, messageOf, oneLine, type RunDetail, type RunInfo, runAttempts } from "@pi2/client";
import type { Command, SessionEvent } from "@pi2/sdk";
import { html, nothing, type PropertyDeclarations, type PropertyValues } from "lit";
import { live } from "lit/directives/live.js";
import { isEnter, scrollable, typedIn, visible } from "../base/helpers.ts";
import { define, Part } from "../base/part.ts";
import "../parts/messages.ts";
import { badge, figures } from "./facts.ts";
import { Following } from "./following.ts";
import { Kept } from "./kept.ts";
import "./review.ts";
import "./run-actions.ts";
import { isUnderWay, RunWatch } from "./run-watch.ts";

/** `sent` has left the box, and the model has not been seen to read it. */
const EMPTY = { text: "", sent: [] as string[] };

/** When this changes, so may the review. */
const stageOf = ({ state, round, trend }: RunInfo) =>
  `${state === "waiting" ? "running" : state} ${round} ${trend.length}`;

/** One run: live while it is under way, and then its review. Its `run` does not change. */
class RunPageElement extends Part {
  static override properties: PropertyDeclarations = { client: { attribute: false }, run: {} };
  declare client: HttpClient;
  declare run: string;
  #detail?: RunDetail;
  #stage = "";
  #loads = 0;
  #problem = "";
  #loadProblem = "";
  #stopping = false;
  #kept = new Kept("", EMPTY);
  #stopListening?: () => void;
  readonly #following = new Following(this, {
    heard: (event) => this.#hear(event),
    settled: () => RunWatch.of(this.client).refresh(),
  });

  override connectedCallback(): void {
    super.connectedCallback();
    this.requestUpdate();
  }

  override disconnectedCallback(): void {
    super.disconnectedCallback();
    this.#stopListening?.();
    this.#stopListening = undefined;
  }

  protected override willUpdate(changed: PropertyValues): void {
    if (this.isConnected) this.#stopListening ??= RunWatch.of(this.client).listen(() => this.#listed());
    if (!changed.has("run")) return;
    this.#kept = new Kept(`pi2-steer ${this.client.url} ${this.run}`, EMPTY);
    this.#following.follow((options) => this.client.watchRun(this.run, options));
    this.#load();
  }

  get #info(): RunInfo | undefined {
    const listed = RunWatch.of(this.client).runs?.find(({ id }) => id === this.run);
    const loaded = this.#detail?.run;
    return loaded && listed && loaded.updated_at > listed.updated_at ? loaded : (listed ?? loaded);
  }

  protected override render(): unknown {
    const run = this.#info;
    if (!run) return html`<p class="note error" role="alert">${this.#loadProblem}</p>`;
    const detail = this.#detail;
    const { activity, problem } = this.#following;
    const underWay = isUnderWay(run);
    const merged = detail?.review?.merged_into;
    const where = [`Started ${age(run.started_at)} ago`.replace("now ago", "just now"), run.id];
    if (run.branch) where.push(merged ? `${run.branch}, merged into ${merged}` : `on ${run.branch}`);
    const openSession = () => this.emit("opensession", { session: detail?.session_id });
    // The actions of an earlier state would be the wrong ones.
    const ended = !underWay && detail && !isUnderWay(detail.run) && !activity?.busy;
    return html`<article class="run-page">
      <div class="card summary">
        <h2>${visible(run.title) || run.id}</h2>
        <p class="where" role="status">${badge(run)}</p>
        ${figures(run)}
        ${run.reason && !underWay ? html`<p class="literal reason">${visible(run.reason)}</p>` : nothing}
        <p class="hint foot"><span>${[...where, runAttempts(run) ?? []].flat().join(" · ")}</span>
          ${detail?.session_id ? html`<button class="quiet" type="button" @click=${openSession}>Open the conversation</button>` : nothing}
        </p>
      </div>
      <p class="note warning" role="status">${problem}</p>
      ${this.#following.card(this.#respond)}
      ${underWay ? this.#controls() : this.#unread()}
      ${!underWay && activity?.busy ? html`<p class="hint" role="status">Its conversation is at work.</p>` : nothing}
      <p class="note error" role="alert">${this.#problem || this.#loadProblem || (!underWay && activity?.failure?.message) || ""}</p>
      ${detail ? html`<pi2-run-actions ?hidden=${!ended} .client=${this.client} .detail=${detail} @acted=${this.#load}></pi2-run-actions>` : nothing}
      ${underWay ? this.#steps() : nothing}
      ${detail?.problem && !underWay ? html`<p class="hint">${detail.problem}</p>` : nothing}
      <pi2-review .review=${detail?.review ?? undefined}></pi2-review>
    </article>`;
  }

  #controls(): unknown {
    const { refusal, queued = [] } = this.#following.activity ?? {};
    const keydown = (event: KeyboardEvent) => isEnter(event) && this.#steer(event);
    const box = html`<textarea rows="1" aria-label="Steer" placeholder="Tell it something" .value=${live(this.#kept.value.text)}
        @input=${(event: Event) => this.#kept.change({ text: typedIn(event) })} @keydown=${keydown}></textarea>
      <button class="primary">Send</button>`;
    return html`<form class="steer" @submit=${this.#steer}>
        ${refusal ? html`<p class="hint">${refusal}</p>` : box}
        <button class="risky" type="button" aria-disabled=${this.#stopping} @click=${this.#stop}>${this.#stopping ? "Stopping" : "Stop"}</button>
      </form>
      ${queued.map((text) => html`<p class="hint literal">Queued for its next step: ${oneLine(text, 200)}</p>`)}`;
  }

  #unread(): unknown {
    const { text } = this.#kept.value;
    if (!text.trim()) return nothing;
    return html`<label class="unread"><span class="hint">The run ended before it read this. It is kept here, and not sent.</span>
      <textarea rows="1" aria-label="Steer" .value=${live(text)} @input=${(event: Event) => this.#kept.change({ text: typedIn(event) })}></textarea>
    </label>`;
  }

  #steps(): unknown {
    const { transcript } = this.#following;
    const status = transcript.goal?.status?.text;
    return html`<section class="steps" aria-label="Latest steps">
      <h3>Latest steps <span class="hint">${oneLine(status ?? "", 200)}</span></h3>
      <div class="tail" ?hidden=${transcript.items.length === 0} ${scrollable()}><pi2-messages .transcript=${transcript}></pi2-messages></div>
    </section>`;
  }

  readonly #respond = (command: Command<"permission" | "answer">) =>
    this.client.executeInRun<"permission" | "answer">(this.run, command);

  readonly #steer = async (event: Event): Promise<void> => {
    event.preventDefault();
    const { text, sent } = this.#kept.value;
    if (!text.trim()) return;
    this.#kept.change({ text: "", sent: [...sent, text] });
    this.#say("");
    await this.client.executeInRun(this.run, { type: "steer", text }).catch((error) => {
      this.#giveBack([text]);
      this.#say(messageOf(error));
    });
  };

  readonly #stop = async (): Promise<void> => {
    if (this.#stopping) return;
    this.#stopping = true;
    this.#say("");
    try {
      this.#giveBack((await this.client.executeInRun(this.run, { type: "abort" })).queued);
    } catch (error) {
      this.#stopping = false;
      this.#say(messageOf(error));
    }
  };

  #hear(event: SessionEvent): void {
    if (event.type !== "message" || event.role !== "user") return;
    const { sent } = this.#kept.value;
    const read = sent.findIndex((text) => text.trim() === event.text.trim());
    if (read >= 0) this.#kept.change({ sent: sent.toSpliced(read, 1) });
  }

  #giveBack(texts: string[]): void {
    const { text, sent } = this.#kept.value;
    this.#kept.change({
      text: [...texts, text].filter(Boolean).join("\n"),
      sent: sent.filter((one) => !texts.includes(one)),
    });
    this.requestUpdate();
  }

  #listed(): void {
    const run = this.#info;
    if (run && (stageOf(run) !== this.#stage || this.#loadProblem)) this.#load();
    this.requestUpdate();
  }

  readonly #load = async (): Promise<void> => {
    const mine = ++this.#loads;
    const known = this.#info;
    if (known) this.#stage = stageOf(known);
    const detail = await this.client.run(this.run).catch((error: Error) => error);
    if (mine !== this.#loads) return;
    this.#loadProblem = detail instanceof Error ? messageOf(detail) : "";
    this.requestUpdate();
    if (detail instanceof Error) return;
    [this.#detail, this.#stage] = [detail, stageOf(detail.run)];
    if (isUnderWay(detail.run)) return;
    this.#stopping = false;
    const read = detail.review?.messages.map((text) => text.trim()) ?? [];
    this.#giveBack(this.#kept.value.sent.filter((text) => !read.includes(text.trim())));
    this.#kept.change({ sent: [] });
  };

  #say(problem: string): void {
    this.#problem = problem;
    this.requestUpdate();
  }
}

define("pi2-run-page", RunPageElement);
