import { callTitle, type EventOf, messageOf, oneLine, summariseResult } from "@pi2/client";
import { html, nothing, type PropertyDeclarations } from "lit";
import { visible } from "../base/helpers.ts";
import { define, Part } from "../base/part.ts";
import "./diff.ts";
import "./markdown/markdown.ts";
import { panel } from "./panel.ts";

/** What is known of a call so far. A `tool_start` event is one. */
export interface ToolCall extends Pick<EventOf<"tool_start">, "name" | "input" | "view"> {
  /** The end of what it has printed, while it runs. */
  output?: string;
  /** Its `tool_end` event. */
  result?: EventOf<"tool_end">;
  /** Why it was not allowed to run. */
  denied?: string;
}

/**
 * Draws a call in place of its panels, and is called again as the call goes on. It returns a Lit template, a DOM node
 * or text, or `undefined` for the usual panels.
 */
export type ToolRenderer = (call: ToolCall) => unknown;

/** By the tool's name. */
export type ToolRenderers = Readonly<Record<string, ToolRenderer>>;

/** `<pi2-tool-call>`: a call, its live output and its result. */
export class ToolCallElement extends Part {
  static override properties: PropertyDeclarations = {
    call: { attribute: false },
    renderers: { attribute: false },
    open: { type: Boolean },
    nested: { attribute: false },
  };
  declare call?: ToolCall;
  declare renderers?: ToolRenderers;
  /** Whether its panels are open, until the user says otherwise. */
  declare open?: boolean;
  /** @internal What its sub-agent does. */
  declare nested?: unknown;

  protected override render(): unknown {
    const { call, open, renderers = {} } = this;
    if (!call) return nothing;
    let problem: unknown = nothing;
    try {
      const own = Object.hasOwn(renderers, call.name) ? renderers[call.name]?.(call) : undefined;
      if (own !== undefined) return html`<div class="tool">${own}</div>`;
    } catch (error) {
      problem = html`<p class="note warning">The renderer of ${call.name} failed: ${messageOf(error)}</p>`;
    }
    const { input, output, result } = call;
    const { action, subject } = callTitle(call);
    const [label, gist] = [oneLine(visible(action), 200), oneLine(visible(subject), 200)];
    const printed = () => html`<pre class="literal">${visible(output ?? "")}</pre>`;
    return html`<div class=${open && !result ? "tool running" : "tool"}>
      ${panel({ kind: "call", label, gist, open, body: () => fieldsOf(input) })}
      ${this.nested}
      ${output && !result ? panel({ kind: "result", label: "Running", open, growing: true, body: printed }) : nothing}
      ${result ? resultPanel(call, result, open) : nothing}
      ${problem}
    </div>`;
  }
}

function resultPanel({ denied }: ToolCall, result: EventOf<"tool_end">, open?: boolean): unknown {
  const { is_error, content, details, view } = result;
  const body = () => {
    const text = (view?.body ?? content).trimEnd();
    const own = view?.body === undefined ? undefined : view.language;
    if (own === "diff") return html`<pi2-diff .patch=${text}></pi2-diff>`;
    return [
      details?.diff && typeof details.diff === "string" ? html`<pi2-diff .patch=${details.diff}></pi2-diff>` : nothing,
      own === "markdown"
        ? html`<pi2-markdown .text=${text}></pi2-markdown>`
        : html`<pre>${visible(text) || "No output."}</pre>`,
    ];
  };
  if (denied !== undefined)
    return panel({ kind: "result denied", label: "Denied", gist: oneLine(visible(denied), 200), open, body });
  const { outcome, error, time } = summariseResult(result);
  const gist = [oneLine(visible(error)) || outcome, time].filter(Boolean).join(" · ");
  return panel({
    kind: is_error ? "result failed" : "result",
    label: is_error ? "Failed" : "Result",
    gist,
    open,
    body,
  });
}

/** Each field as it would be typed, since JSON would put a whole file on one line. */
export function fieldsOf(input: object): unknown {
  const written = (value: unknown) => (typeof value === "string" ? value : JSON.stringify(value));
  const field = ([name, value]: [string, unknown]) =>
    html`<dt>${visible(name)}</dt><dd>${visible(written(value))}</dd>`;
  return html`<dl class="fields">${Object.entries(input).map(field)}</dl>`;
}

define("pi2-tool-call", ToolCallElement);
