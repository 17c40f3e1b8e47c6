// What a conversation shows, worked out from its events. It touches no DOM.
import { type EventOf, remarkOn } from "@pi2/client";
import type { GoalReport, GoalStatus, SessionEvent } from "@pi2/sdk";
import type { ToolCall } from "./tool-call.ts";

type Content =
  | { kind: "user"; text: string }
  | { kind: "goal"; text: string; until: string[] }
  /** What pi2 or a parent agent said to the model. */
  | { kind: "aside"; text: string; generated: boolean }
  | { kind: "thinking" | "reply"; text: string; growing: boolean }
  /** A call whose arguments are still coming. */
  | { kind: "draft"; id: string; name: string; text: string }
  | { kind: "call"; id: string; call: ToolCall; agent?: Transcript }
  | { kind: "worker"; id: string; agent: Transcript }
  | { kind: "note"; text: string; severity: "info" | "warning" | "error" }
  /** A slash command as it was typed, and its output. */
  | { kind: "output"; line: string; text: string; diff?: boolean }
  | { kind: "report"; report: GoalReport };

interface Drawn {
  /** The same whether it was heard live or replayed. */
  key: string;
  /** Counts its changes, so that only what has changed is drawn again. */
  version: number;
  /** Its turn is running. */
  live: boolean;
}

export type Item = Content & Drawn;

type ItemOf<Kind extends Item["kind"]> = Item & { kind: Kind };

const CUT_OFF =
  "This turn has no ending: pi2 was stopped in the middle of it, or another pi2 is still at work on it. Only what is shown was saved.";
/** A goal that another agent works on is in its session as this message too. */
const loggedAs = (goal: string) => `Goal: ${goal}`;
const TAIL_CHARS = 20_000;
const tail = (text: string) => (text.length > 2 * TAIL_CHARS ? text.slice(-TAIL_CHARS) : text);

/** One agent's events, live or replayed. */
export class Transcript {
  readonly items: Item[] = [];
  /** The number of the latest turn. */
  turn: number;
  /** The goal that is running. */
  goal?: { text: string; status?: GoalStatus };
  /** The model's latest plan. */
  checklist: EventOf<"checklist">["steps"] = [];
  /** Whether the latest turn has an ending. */
  ended = true;
  /** The prompts come from a parent agent, and not from the user. */
  readonly #isChild: boolean;
  readonly #counts = new Map<string, number>();
  /** The items of the running turn, and of them, those of the reply that is arriving. */
  #live: Item[] = [];
  #step: Item[] = [];

  constructor(omittedTurns = 0, isChild = false) {
    this.turn = omittedTurns;
    this.#isChild = isChild;
  }

  show(event: SessionEvent): void {
    if (event.agent_id === undefined) this.#show(event);
    else this.#agent(event.agent_id).#show(event);
  }

  add<Added extends Content>(content: Added): Added & Drawn {
    const count = this.#counts.get(content.kind) ?? 0;
    this.#counts.set(content.kind, count + 1);
    const item = { ...content, key: `${this.turn} ${content.kind} ${count}`, version: 0, live: true };
    this.items.push(item);
    this.#live.push(item);
    return item;
  }

  /** Nothing is running any more, however it ended. */
  settle(): void {
    this.#endStep();
    for (const item of this.#live.splice(0)) {
      if ("agent" in item) item.agent?.settle();
      change(item, { live: false });
    }
  }

  /** For a replay of an idle session, whose log cannot say why a command was refused, or that pi2 was killed. */
  explainEnd(failure?: string): void {
    const last = this.items.findLast(({ kind }) => kind !== "output");
    // An early log has no endings, but its finished turns end in a reply.
    if (!this.ended && last?.kind !== "reply") this.add({ kind: "note", text: CUT_OFF, severity: "warning" });
    if (failure && !(last?.kind === "note" && last.text === failure))
      this.add({ kind: "note", text: failure, severity: "error" });
  }

  #show(event: SessionEvent): void {
    switch (event.type) {
      case "turn_start":
        this.settle();
        this.turn++;
        this.#counts.clear();
        this.ended = false;
        break;
      case "delta":
        this.#delta(event);
        break;
      case "discard":
        for (const item of this.#step.splice(0)) this.#remove(item);
        break;
      case "message":
        this.#message(event);
        break;
      case "tool_start":
        // The start of a long turn may be left out.
        this.ended = false;
        this.add({ kind: "call", id: event.id, call: { name: event.name, input: event.input, view: event.view } });
        break;
      case "tool_update":
        this.#changeCall(event.id, ({ output = "" }) => ({ output: tail(output + event.text) }));
        break;
      case "tool_denied":
        this.#changeCall(event.id, () => ({ denied: event.reason }));
        break;
      case "tool_end":
        this.#changeCall(event.id, () => ({ result: event, output: undefined }));
        break;
      case "turn_complete":
        // A replay has no `tool_denied`.
        for (const { id, reason } of event.denied) this.#changeCall(id, () => ({ denied: reason }));
        this.settle();
        this.ended = true;
        break;
      case "goal_start":
        this.#addGoal(event.goal, event.until);
        this.goal = { text: event.goal };
        break;
      case "goal_status":
        this.goal = { text: this.goal?.text ?? "Goal", status: event };
        break;
      case "goal_end":
        this.#endGoal(event.report);
        break;
      case "checklist":
        this.checklist = event.steps;
        break;
      case "error":
        this.add({ kind: "note", text: event.message, severity: "error" });
        break;
      case "sign_in":
        this.add({ kind: "note", text: `To sign in, open this page: ${event.url}`, severity: "info" });
        break;
    }
    const [text, severity] = remarkOn(event) ?? [];
    if (text && severity) this.add({ kind: "note", text, severity });
  }

  #delta(event: EventOf<"delta">): void {
    if (event.kind !== "tool_input") {
      const item = this.#arriving(event.kind === "text" ? "reply" : "thinking");
      change(item, { text: item.text + event.text });
      return;
    }
    const { id, name, text } = event;
    const draft = this.#step.find((item): item is ItemOf<"draft"> => item.kind === "draft" && item.id === id);
    if (draft) change(draft, { text: tail(draft.text + text) });
    else this.#step.push(this.add({ kind: "draft", id, name, text }));
  }

  #arriving(kind: "reply" | "thinking"): ItemOf<"reply" | "thinking"> {
    if (!this.#step.some((item) => item.kind === kind)) this.#step.push(this.add({ kind, text: "", growing: true }));
    return this.#step.find((item) => item.kind === kind) as ItemOf<"reply" | "thinking">;
  }

  #message({ role, text, injected, generated = false }: EventOf<"message">): void {
    if (role === "user") {
      if (this.goal && text === loggedAs(this.goal.text)) return;
      this.add(injected || generated || this.#isChild ? { kind: "aside", text, generated } : { kind: "user", text });
      return;
    }
    if (text) change(this.#arriving("reply"), { text });
    this.#endStep();
  }

  #endStep(): void {
    for (const item of this.#step.splice(0)) {
      if (item.kind === "draft") this.#remove(item);
      else if ("growing" in item) change(item, { growing: false });
    }
  }

  /** In the place of its logged message if that has come, or else before the item at `before`. */
  #addGoal(text: string, until: string[], before = -1): void {
    const previous = this.items.findLastIndex(({ kind }) => kind === "goal" || kind === "report");
    const logged = this.items.findLastIndex((item) => item.kind === "user" && item.text === loggedAs(text));
    this.add({ kind: "goal", text, until });
    if (logged > previous) this.items.splice(logged, 1, ...this.items.splice(-1));
    else if (before >= 0) this.items.splice(before, 0, ...this.items.splice(-1));
  }

  #endGoal(report: GoalReport): void {
    const previous = this.items.findLastIndex(({ kind }) => kind === "goal" || kind === "report");
    // A replay has no `goal_start`, so what was asked is taken from the report.
    if (this.items[previous]?.kind !== "goal") {
      const isBrief = (item: Item) => item.kind === "aside" && item.generated && item.text.includes(report.goal);
      const first = this.items.findIndex((item, at) => at > previous && isBrief(item));
      const until = report.checks.flatMap((one) => (one.holdout ? [] : one.name));
      this.#addGoal(report.goal, until, first);
    }
    this.add({ kind: "report", report });
    this.settle();
    [this.goal, this.ended] = [undefined, true];
  }

  #remove(item: Item): void {
    this.items.splice(this.items.lastIndexOf(item), 1);
  }

  /** Some services use the same ids in every reply, so it is the latest with that id. */
  #call(id: string): ItemOf<"call"> | undefined {
    return this.#live.findLast((item): item is ItemOf<"call"> => item.kind === "call" && item.id === id);
  }

  #changeCall(id: string, more: (call: ToolCall) => Partial<ToolCall>): void {
    const item = this.#call(id);
    if (item) change(item, { call: { ...item.call, ...more(item.call) } });
  }

  /** A sub-agent's id is that of its call. A goal's worker has none. */
  #agent(id: string): Transcript {
    const owner: ItemOf<"call" | "worker"> =
      this.#call(id) ??
      this.#live.findLast((item): item is ItemOf<"worker"> => item.kind === "worker" && item.id === id) ??
      this.add({ kind: "worker", id, agent: new Transcript(0, true) });
    owner.agent ??= new Transcript(0, true);
    owner.version++;
    return owner.agent;
  }
}

function change<Changed extends Item>(item: Changed, fields: Partial<Changed>): void {
  Object.assign(item, fields, { version: item.version + 1 });
}
