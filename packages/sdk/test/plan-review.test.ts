import { execFileSync } from "node:child_process";
import { rmSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { needs } from "#test-support";
import { LAB, setUp } from "./harness.ts";

test("a review ends with the session's totals, and not the reviewer's own", async (context) => {
  needs(context, "git");
  const t = await setUp(["Noted.", "It leaks."], { ...LAB, "app/new.txt": "x" });
  rmSync(join(t.home, "app/.git"), { recursive: true });
  const git = (line) =>
    execFileSync("git", line.split(" "), { cwd: join(t.home, "app"), env: { PATH: process.env.PATH } });
  git("init -q -b main");
  git("-c user.name=a -c user.email=a@a commit -q --allow-empty -m first");
  const session = await t.open();
  const before = await session.say();
  const reviewed = await session.execute({ type: "review" });
  const { usage } = await session.execute({ type: "state" });
  expect(usage.output).toBeGreaterThan(before.usage.output);
  expect([reviewed.usage, t.events.findLast(({ type }) => type === "turn_complete").usage]).toEqual([usage, usage]);
});
