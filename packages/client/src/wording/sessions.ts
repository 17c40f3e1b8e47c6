import { dollars, oneLine, table, tokens } from "@pi2/ai/text";
import type { Answer, Point, SessionInfo } from "@pi2/sdk";

const AGE_UNITS = { d: 86_400, h: 3600, m: 60 };

export function age(time: string): string {
  const seconds = (Date.now() - Date.parse(time)) / 1000;
  const [unit, size] = Object.entries(AGE_UNITS).find(([, size]) => seconds >= size) ?? [];
  return size ? `${Math.floor(seconds / size)}${unit}` : "now";
}

export function sessionsText(sessions: SessionInfo[]): string {
  if (sessions.length === 0) return "This project has no sessions.";
  // The title comes last, where wide characters cannot shift the columns.
  const rows = sessions.map(({ number, time, model, messages, cost_usd, title, problem }) => [
    String(number),
    age(time),
    model ?? "-",
    String(messages),
    dollars(cost_usd),
    problem ?? oneLine(title, 60),
  ]);
  return table([["#", "AGE", "MODEL", "MESSAGES", "COST", "TITLE"], ...rows]);
}

/** For a picker. Each value is the session's path. */
export function sessionChoices(sessions: SessionInfo[]) {
  return sessions.map(({ path, time, model, messages, cost_usd, title, problem }) => ({
    label: oneLine(problem ?? title, 80),
    detail: [age(time), `${messages} messages`, model, dollars(cost_usd)].filter(Boolean).join(" · "),
    value: path,
  }));
}

/** Each branch under the turn that it leaves from. The numbers are positions in `points`. */
export function treeLines(points: Point[]): TreeLine[] {
  const children = new Map<string | null, [number, Point][]>();
  for (const entry of points.entries())
    children.set(entry[1].parent, [...(children.get(entry[1].parent) ?? []), entry]);
  const lines: TreeLine[] = [];
  const pending: { id: string | null; line?: TreeLine; depth: number }[] = [{ id: null, depth: 0 }];
  for (let next = pending.pop(); next; next = pending.pop()) {
    if (next.line) lines.push(next.line);
    const branches = children.get(next.id) ?? [];
    const { depth } = next;
    for (const [index, { id, text, current }] of branches.toReversed()) {
      const line = {
        number: index + 1,
        current,
        text: `${"  ".repeat(depth)}${branches.length > 1 ? "└ " : ""}${oneLine(text, 80)}`,
      };
      pending.push({ id, line, depth: depth + (branches.length > 1 ? 1 : 0) });
    }
  }
  return lines;
}

type TreeLine = Pick<Point, "text" | "current"> & { number: number };

export function treeText(points: Point[]): string {
  const lines = treeLines(points).map(
    ({ number, text, current }) => `${current ? "*" : " "} ${String(number).padStart(3)}  ${text}`,
  );
  return lines.join("\n") || "There are no turns yet.";
}

export function contextText({ tokens: total, window, parts }: Answer<"context">): string {
  const heading = window
    ? `${tokens(total)} of ${tokens(window)} tokens (${Math.round((100 * total) / window)}%)`
    : `${tokens(total)} tokens, of a window whose size is unknown`;
  return `${heading}. Estimated parts:\n${table(Object.entries(parts).map(([name, size]) => [`  ${name.replace("_", " ")}`, tokens(size)]))}`;
}
