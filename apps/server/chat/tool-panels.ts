import { oneLine } from "@pi2/client";
import { diffSize, diffView } from "./diff.ts";
import { counted, type EventOf, h, visible } from "./dom.ts";
import { Panel } from "./panel.ts";
import { markdown } from "./streamed-markdown.ts";

export function callPanel({ name, input, view }: EventOf<"tool_start">): Panel {
  const telling = input.command ?? input.pattern ?? input.path ?? Object.values(input)[0] ?? "";
  const gist = view?.title ?? [telling].flat().map(written).join(" ");
  return new Panel("call", name, oneLine(visible(gist), 200)).show(inputView(input));
}

export function resultPanel({ is_error, ms, content, details, view }: EventOf<"tool_end">): Panel {
  const text = (view?.body ?? content).trimEnd();
  const own = view?.body === undefined ? undefined : view.language;
  const diff = own === "diff" ? text : typeof details?.diff === "string" ? details.diff : "";
  const lines = text.split("\n");
  // A command's output ends with how it failed; any other error starts with that.
  const verdict = (details && "exitCode" in details ? lines.at(-1) : lines[0]) ?? "";
  const size = diff ? diffSize(diff) : lines.length > 1 ? counted(lines.length, "line") : oneLine(text);
  const gist = [is_error ? oneLine(verdict) : size, ms >= 1000 && `${(ms / 1000).toFixed(1)} s`];
  const panel = new Panel(
    is_error ? "result failed" : "result",
    is_error ? "Failed" : "Result",
    gist.filter(Boolean).join(" · "),
  );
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
