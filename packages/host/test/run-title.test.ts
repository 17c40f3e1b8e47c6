import { expect, test } from "vitest";
import { changeFrom, newRun } from "../src/runs/progress.ts";

test("a run's title is what was typed, without the attached files", () => {
  const text = 'See @a.txt\n<attached path="a.txt">\n1\tprivate\n</attached>';
  const run = (title: string) => newRun({ id: "1", kind: "session", title, project: "/app" });
  const change = changeFrom({ type: "message", role: "user", text, tool_uses: [] }, run(""));
  expect([run(text).title, change?.title]).toEqual(["See @a.txt", "See @a.txt"]);
});
