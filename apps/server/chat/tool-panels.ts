import { callSubject, type EventOf, oneLine, summariseResult } from "@pi2/client";
import { diffView } from "./diff.ts";
import { h, visible } from "./dom.ts";
import { Panel } from "./panel.ts";
import { markdown } from "./streamed-markdown.ts";

export function callPanel({ name, input, view }: EventOf<"tool_start">): Panel {
  return new Panel("call", name, oneLine(visible(view?.title ?? callSubject(input)), 200)).show(inputView(input));
}

export function resultPanel(end: EventOf<"tool_end">): Panel {
  const { is_error, content, details, view } = end;
  const text = (view?.body ?? content).trimEnd();
  const own = view?.body === undefined ? undefined : view.language;
  const diff = own === "diff" ? text : typeof details?.diff === "string" ? details.diff : "";
  const { outcome, error, time } = summariseResult(end);
  const summary = [oneLine(visible(error)) || outcome, time].filter(Boolean).join(" · ");
  const panel = is_error ? new Panel("result failed", "Failed", summary) : new Panel("result", "Result", summary);
  return panel.show(
    diff && diffView(diff),
    own === "markdown" ? markdown(text) : own !== "diff" && h("pre", "", visible(text) || "No output."),
  );
}

/** Each field as it would be typed, since JSON would put a whole file on one line. */
export function inputView(input: object): HTMLElement {
  const fields = Object.entries(input).flatMap(([name, value]) => [
    h("dt", "", visible(name)),
    h("dd", "", visible(written(value))),
  ]);
  return h("dl", "fields", ...fields);
}

const written = (value: unknown) => (typeof value === "string" ? value : JSON.stringify(value));
