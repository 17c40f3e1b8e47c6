import { duration, type EventOf, footer, remarkOn, type SlashResult } from "@pi2/client";
import type { EventUsage, PermissionQuestion, SessionEvent, TurnComplete } from "@pi2/sdk";
import { type Block, block, type Console, type Style, THEME, wrap } from "@pi2/tui";
import { Markdown } from "@pi2/tui/markdown";
import { visit } from "../browser.ts";
import { foldedNote, note, Retry, Thinking, userMessage, type ViewState } from "./blocks.ts";
import { fileBlock, summaryBlock } from "./changes.ts";
import { Panels } from "./panels.ts";
import { Reads } from "./reads.ts";
import { refusalText } from "./refusals.ts";
import { ToolBlock } from "./tool-block.ts";

type Totals = Pick<TurnComplete, "usage" | "cost_usd">;

const QUICK_TURN_MS = 500;
/** The events that are shown for a sub-agent or a goal's worker. */
const SHOWN_FOR_SUB_AGENTS = new Set(["notice", "error", "tool_denied"]);

/** Turns events into the blocks of the scrollback. */
export class Transcript implements ViewState {
  expanded = false;
  readonly cwd: string;
  readonly panels: Panels;
  readonly #screen: Console;
  readonly #totals: () => Totals | undefined;
  readonly #calls = new Map<string, ToolBlock>();
  /** What has streamed of the reply, which may yet be discarded. */
  #reply: { blocks: Block[]; text: string; calls: Map<string, ToolBlock> } = { blocks: [], text: "", calls: new Map() };
  #turn: { totals?: Totals; began: number } = { began: 0 };

  /** `totals`: what the session has used so far. */
  constructor(screen: Console, totals: () => Totals | undefined, cwd: string) {
    this.cwd = cwd;
    this.panels = new Panels(this, screen.highlighter);
    this.#screen = screen;
    this.#totals = totals;
  }

  add<Added extends Block>(block: Added): Added {
    if (this.#last instanceof Thinking) this.#last.end();
    if (this.#last instanceof Retry) this.#last.due = 0;
    this.#screen.scrollback.add(block);
    this.#screen.refresh();
    return block;
  }

  clear(): void {
    this.#screen.scrollback.clear();
    this.panels.forgetChecklist();
  }

  /** Notes in a row stand close together. */
  note(text: string, style?: Style): void {
    const tight = this.#last !== undefined && "isNote" in this.#last;
    this.add({ ...note(text, style), isNote: true, tight });
  }

  /** A command as it was typed, with its answer to follow. */
  echo(line: string): Block {
    this.panels.foldChecklist();
    return this.add({
      ...block((width) =>
        wrap(
          [
            ["› ", THEME.heading],
            [line, THEME.quiet],
          ],
          width,
        ),
      ),
      isNote: true,
    });
  }

  changes({ files, notes }: Required<SlashResult>["changes"]): void {
    this.add({ ...summaryBlock(files), tight: true });
    if (notes) this.add({ ...note(notes, THEME.quiet), tight: true });
    for (const file of files) this.add(fileBlock(file, this.#screen.highlighter));
  }

  /** A call that waits for approval is not running, so its clock starts over afterwards. */
  async whileAsking<Answer>({ tool, prompt, running }: PermissionQuestion, answer: Promise<Answer>): Promise<Answer> {
    const call = [...this.#calls.values()].findLast(({ name }) => name === tool);
    if (!call || running) return answer;
    call.began = undefined;
    if (call.command && prompt.includes(call.command))
      call.isQuoted = () => this.#screen.scrollback.pinned !== undefined;
    return answer.finally(() => {
      call.isQuoted = undefined;
      call.began = performance.now();
    });
  }

  show(event: SessionEvent): void {
    if (event.agent_id && !SHOWN_FOR_SUB_AGENTS.has(event.type)) return;
    if (event.type === "delta" || event.type === "tool_update") this.#screen.refreshStream();
    else this.#screen.refresh();
    this.panels.hear(event);
    switch (event.type) {
      case "turn_start":
        this.#turn = { totals: this.#totals(), began: performance.now() };
        break;
      case "delta":
        this.#stream(event);
        break;
      case "discard":
        this.#endReply(() => false);
        break;
      case "message": {
        const streamed = this.#reply.blocks.at(-1) instanceof Markdown;
        this.#message(event);
        // The end of an answer does not wait for the session to be written to disk. A quick turn is drawn whole.
        if (streamed && performance.now() - this.#turn.began > QUICK_TURN_MS) this.#screen.flush();
        break;
      }
      case "tool_start":
        this.#startCall(event);
        break;
      case "tool_update":
        this.#calls.get(event.id)?.update(event.text);
        break;
      case "tool_denied":
        this.#deny(event);
        break;
      case "tool_end":
        this.#endCall(event);
        break;
      case "recover":
        event.action === "retry" ? this.#retry(event) : this.#remark(event, "↪ ");
        break;
      case "auto":
      case "escalate":
        this.#remark(event, "↪ ");
        break;
      case "compaction":
      case "notice":
        this.#remark(event);
        break;
      case "job_end":
        this.#remark(event, event.exit_code === 0 ? "✓ " : "✗ ");
        break;
      case "sign_in":
        // A long address is cut into rows here, so it can be neither clicked nor selected whole.
        this.#screen.copy(event.url);
        this.note(`${visit(event.url, event.code)}\nThe address was also sent to your clipboard.`);
        break;
      case "error":
        this.note(`✗ ${event.message}`, THEME.bad);
        break;
      case "turn_complete":
        this.#complete(event);
    }
  }

  get #last(): Block | undefined {
    return this.#screen.scrollback.last;
  }

  #stream(delta: EventOf<"delta">): void {
    const { blocks, calls } = this.#reply;
    if (delta.kind === "tool_input") {
      const call = calls.get(delta.id) ?? this.add(this.#newCall(delta.name));
      if (!calls.has(delta.id)) blocks.push(call);
      calls.set(delta.id, call);
      call.stream(delta.text);
      return;
    }
    const open = blocks.at(-1);
    const fits = delta.kind === "text" ? open instanceof Markdown && open : open instanceof Thinking && open;
    const part =
      fits || this.add(delta.kind === "text" ? new Markdown("", this.#screen.highlighter) : new Thinking(this));
    if (!fits) blocks.push(part);
    part.append(delta.text);
    if (delta.kind === "text") this.#reply.text += delta.text;
  }

  #message({ role, text, injected, generated }: EventOf<"message">): void {
    if (role === "user") {
      this.add(injected || generated ? foldedNote(text, this) : userMessage(text, this));
      return;
    }
    // They differ where a call was written as text, or where nothing streamed.
    const same = text.replace(/\s/g, "") === this.#reply.text.replace(/\s/g, "");
    this.#endReply((block) => block instanceof Thinking || (same && text.trim() !== "" && block instanceof Markdown));
    if (!same && text.trim()) this.add(new Markdown(text, this.#screen.highlighter));
  }

  /** Ends the reply, and removes its streamed calls. Each is added again when it starts. */
  #endReply(keeps: (block: Block) => boolean): void {
    for (const block of this.#reply.blocks.toReversed()) {
      if (block instanceof Thinking) block.end();
      if (!keeps(block)) this.#screen.scrollback.remove(block);
    }
    this.#reply = { blocks: [], text: "", calls: new Map() };
  }

  #newCall(name: string): ToolBlock {
    const call = new ToolBlock(name, this, this.#screen.highlighter);
    if (this.#last instanceof ToolBlock || this.#last instanceof Reads) call.previous = this.#last;
    return call;
  }

  #startCall({ id, name, input, view }: EventOf<"tool_start">): void {
    const call = this.#newCall(name);
    call.start(input, view);
    this.#calls.set(id, call);
    if (!call.title.looks) return void this.add(call);
    const { scrollback } = this.#screen;
    const thought = this.#last instanceof Thinking ? this.#last : undefined;
    const reads = thought ? scrollback.lastButOne : this.#last;
    if (!(reads instanceof Reads)) return void this.add(new Reads(call, this));
    if (thought) {
      scrollback.remove(thought);
      reads.add(thought);
    }
    reads.add(call);
  }

  #endCall(end: EventOf<"tool_end">): void {
    const call = this.#calls.get(end.id);
    this.#calls.delete(end.id);
    call?.end(end);
    // The checklist above the input box shows all that this call did.
    if (call && end.details?.checklist) this.#screen.scrollback.remove(call);
  }

  #deny(denial: EventOf<"tool_denied">): void {
    const call = denial.agent_id ? undefined : this.#calls.get(denial.id);
    const refusal = refusalText(denial, call !== undefined);
    if (call) call.refusal = refusal;
    else this.note(refusal, THEME.warn);
  }

  #remark(event: SessionEvent, mark = ""): void {
    const [text, severity] = remarkOn(event) ?? [];
    if (text) this.note(mark + text, severity === "warning" ? THEME.warn : THEME.quiet);
  }

  #retry({ message, attempt, delay_ms = 0 }: EventOf<"recover">): void {
    const retry = this.#last instanceof Retry ? this.#last : this.add(new Retry());
    Object.assign(retry, { cause: message, attempt, due: Date.now() + delay_ms });
  }

  #complete({ outcome, reason, usage, cost_usd }: TurnComplete): void {
    this.#endReply((block) => !(block instanceof ToolBlock));
    this.#calls.clear();
    if (outcome === "aborted") this.add(note("⎯ interrupted ⎯", THEME.warn));
    else if (reason && outcome !== "failed") this.note(reason, THEME.warn);
    const { totals: before, began } = this.#turn;
    if (!before) return;
    const used = Object.entries(usage).map(([kind, count]) => [kind, count - before.usage[kind as keyof EventUsage]]);
    const spent = { usage: Object.fromEntries(used), cost_usd: cost_usd && cost_usd - (before.cost_usd ?? 0) };
    if (used.some(([, count]) => count))
      this.add(note(`${footer(spent)} · ${duration(performance.now() - began)}`, THEME.quiet));
  }
}
