import { type EventOf, oneLine, remarkOn, type SlashResult } from "@pi2/client";
import type { SessionEvent } from "@pi2/sdk";
import { diffView } from "./diff.ts";
import { h, visible } from "./dom.ts";
import { goalReport } from "./goal-card.ts";
import { Panel } from "./panel.ts";
import { StreamedMarkdown } from "./streamed-markdown.ts";
import { callPanel, resultPanel } from "./tool-panels.ts";

/** The reply that is arriving. */
interface Step {
  thinking?: Panel;
  text?: StreamedMarkdown;
  /** The calls whose arguments are still coming, by id. */
  drafts: Map<string, Panel>;
}

/** Draws one agent's events, live or replayed. */
export class Transcript {
  readonly element = h("div", "transcript");
  #step: Step = { drafts: new Map() };
  #unfolded: Panel[] = [];
  /** The calls that are running. */
  readonly #calls = new Map<string, { group: HTMLElement; command: unknown; output?: Panel }>();
  readonly #agents = new Map<string, Transcript>();
  /** The prompts come from a goal or a parent agent, and not from the user. */
  #generatedPrompts: boolean;

  constructor(generatedPrompts = false) {
    this.#generatedPrompts = generatedPrompts;
  }

  show(event: SessionEvent): void {
    if (event.agent_id === undefined) this.#show(event);
    else this.#agent(event.agent_id).#show(event);
  }

  note(text: string, kind: "info" | "warning" | "error"): void {
    this.element.append(h("p", { className: `note ${kind}`, role: kind === "error" ? "alert" : null }, text));
  }

  /** A slash command as it was typed, and its output. */
  commandResult(line: string, { text, diff }: SlashResult): void {
    if (!text) return;
    const output = diff ? diffView(text) : h("pre", "", visible(text));
    this.element.append(h("div", "output", h("small", "", line), output));
  }

  /** Hides the call whose command a question shows, unless it is running, until the returned function is called. */
  hideQuoted({ prompt, running, input: { command } }: EventOf<"permission_request">): () => void {
    const isQuoted = !running && typeof command === "string" && prompt.includes(command);
    const group = [...this.#calls.values()].findLast((call) => isQuoted && call.command === command)?.group;
    group?.toggleAttribute("hidden", true);
    return () => group?.removeAttribute("hidden");
  }

  /** The stream has ended, however it did. */
  settle(): void {
    this.#endStep();
    for (const agent of this.#agents.values()) agent.settle();
    for (const { group } of this.#calls.values()) group.classList.remove("running");
    for (const panel of this.#unfolded.splice(0)) panel.fold();
    this.#agents.clear();
    this.#calls.clear();
    this.#generatedPrompts = false;
  }

  #show(event: SessionEvent): void {
    switch (event.type) {
      case "delta":
        this.#delta(event);
        break;
      case "discard":
        this.#step.thinking?.element.remove();
        this.#step.text?.element.remove();
        this.#endStep();
        break;
      case "message":
        this.#message(event);
        break;
      case "tool_start": {
        const group = h("div", "tool running", this.#foldAtEnd(callPanel(event)).element);
        this.#calls.set(event.id, { group, command: event.input.command });
        this.element.append(group);
        break;
      }
      case "tool_update": {
        const call = this.#calls.get(event.id);
        if (!call) break;
        call.output ??= this.#add(new Panel("result", "Running"), call.group);
        call.output.stream(event.text);
        break;
      }
      case "tool_end": {
        const { group, output } = this.#calls.get(event.id) ?? {};
        output?.element.remove();
        group?.classList.remove("running");
        this.#add(resultPanel(event), group);
        this.#calls.delete(event.id);
        break;
      }
      case "goal_start":
        this.element.append(h("div", "user", h("small", "", `Goal, until ${event.until.join(" and ")}`), event.goal));
        this.#generatedPrompts = true;
        break;
      case "goal_end":
        this.element.append(goalReport(event));
        break;
      case "error":
        this.note(event.message, "error");
        break;
      case "sign_in":
        this.note(`To sign in, open this page: ${event.url}`, "info");
        break;
      default: {
        const note = remarkOn(event);
        if (note) this.note(...note);
      }
    }
  }

  #delta(event: EventOf<"delta">): void {
    const step = this.#step;
    if (event.kind === "tool_input") {
      const draft = step.drafts.get(event.id) ?? this.#add(new Panel("call", event.name));
      step.drafts.set(event.id, draft);
      draft.stream(event.text);
    } else if (event.kind === "thinking") {
      step.thinking ??= this.#add(new Panel("thinking", "Thinking"));
      step.thinking.stream(event.text);
    } else {
      this.#reply().append(event.text);
    }
  }

  #message({ role, text, injected, generated }: EventOf<"message">): void {
    if (role === "assistant") {
      if (text || this.#step.text) this.#reply();
      this.#endStep(text);
    } else if (injected || generated || this.#generatedPrompts) {
      this.#add(new Panel("aside", "To the model", oneLine(text)).show(h("p", "literal", text))).fold();
    } else {
      this.element.append(h("div", "user", text || "(image)"));
    }
  }

  #reply(): StreamedMarkdown {
    if (!this.#step.text) {
      this.#step.text = new StreamedMarkdown();
      this.element.append(this.#step.text.element);
    }
    return this.#step.text;
  }

  #endStep(whole?: string): void {
    const { thinking, text, drafts } = this.#step;
    thinking?.title("Thinking", oneLine(thinking.text, 200));
    text?.finish(whole);
    for (const draft of drafts.values()) draft.element.remove();
    this.#step = { drafts: new Map() };
  }

  /** A sub-agent's id is that of its call. A goal's worker has none. */
  #agent(id: string): Transcript {
    const known = this.#agents.get(id);
    if (known) return known;
    const agent = new Transcript(true);
    const group = this.#calls.get(id)?.group;
    this.#add(new Panel("aside", group ? "Sub-agent" : "Worker", group ? "" : id).show(agent.element), group);
    this.#agents.set(id, agent);
    return agent;
  }

  #add(panel: Panel, parent: HTMLElement = this.element): Panel {
    parent.append(panel.element);
    return this.#foldAtEnd(panel);
  }

  #foldAtEnd(panel: Panel): Panel {
    this.#unfolded.push(panel);
    return panel;
  }
}
