import type { Span } from "./matches.ts";

export function toLf(text: string): string {
  return text.replaceAll("\r\n", "\n");
}

/** Replaces `spans`, which are ascending positions in `toLf(raw)`, with `replacement`, which has LF endings. */
export function spliceKeepingEndings(raw: string, spans: Span[], replacement: string): string {
  const toRaw = rawPositions(raw);
  const endingAt = lineEndings(raw);
  const lines = replacement.split("\n");
  let result = "";
  let copied = 0;
  for (const span of spans) {
    const [start, end] = [toRaw(span.start), toRaw(span.end)];
    result += raw.slice(copied, start);
    result += lines.length === 1 ? replacement : withEndings(lines, raw.slice(start, end), endingAt(end));
    copied = end;
  }
  return result + raw.slice(copied);
}

/** A line that stays keeps its ending, even if it moves. Any other takes that of the old line in its place. */
function withEndings(lines: string[], replaced: string, following: string): string {
  const old = (replaced.endsWith("\n") ? replaced : replaced + following).split("\n").slice(0, -1);
  const endings = old.map((line) => (line.endsWith("\r") ? "\r\n" : "\n"));
  const kept = new Map<string, string[]>();
  for (const line of old.toReversed()) {
    const [text, ending] = line.endsWith("\r") ? [line.slice(0, -1), "\r\n"] : [line, "\n"];
    kept.get(text)?.push(ending) ?? kept.set(text, [ending]);
  }
  const endingFor = (line: string, index: number) => kept.get(line)?.pop() ?? endings[index] ?? endings.at(-1);
  return lines.map((line, index) => (index === lines.length - 1 ? line : line + endingFor(line, index))).join("");
}

// Both look-ups below take ascending positions and never go back, so that many spans still cost one pass.

function rawPositions(raw: string): (position: number) => number {
  let dropped = 0;
  let next = raw.indexOf("\r\n");
  return (position) => {
    for (; next !== -1 && next < position + dropped; dropped++) next = raw.indexOf("\r\n", next + 2);
    return position + dropped;
  };
}

/** The ending of the line at a position, or of the line before an unfinished last one. */
function lineEndings(raw: string): (position: number) => string {
  const last = raw.lastIndexOf("\n");
  let newline = -1;
  return (position) => {
    if (newline < position) newline = position > last ? last : raw.indexOf("\n", position);
    return raw[newline - 1] === "\r" ? "\r\n" : "\n";
  };
}
