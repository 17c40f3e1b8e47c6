import { join } from "node:path";
import { createSession } from "@pi2/sdk";
import { expect, onTestFinished, test } from "vitest";
import { scratch, serve } from "#test-support";
import { LiveSession } from "../src/index.ts";
import { changeFrom, newRun } from "../src/runs/progress.ts";
import { Runs } from "../src/runs/runs.ts";

test("a run's title is what was typed, without the attached files", () => {
  const text = 'See @a.txt\n<attached path="a.txt">\n1\tprivate\n</attached>';
  const run = (title: string) => newRun({ id: "1", kind: "session", title, project: "/app" });
  const change = changeFrom({ type: "message", role: "user", text, tool_uses: [] }, run(""), String);
  expect([run(text).title, change?.title]).toEqual(["See @a.txt", "See @a.txt"]);
});

test("a secret is masked in the title of a turn, and of a goal that has no record", async () => {
  const secret = "made-up-9f8e7d6c5b4a";
  const home = scratch({ "app/.env": `DB_PASSWORD=${secret}\n` });
  const [cwd, env] = [join(home, "app"), { HOME: home, PATH: process.env.PATH }];
  const options = { cwd, env, endpoint: (await serve(["One.", "Two."])).url, model: "mock" };

  const plain = await createSession({ ...options, mode: "yolo" });
  await plain.execute({ type: "goal", goal: `Use ${secret}`, until: ["false"], max_turns: 1 });
  await plain.close();
  const live = new LiveSession(options);
  onTestFinished(() => live.close());
  await (await live.runHost()).during(() => live.run(`Try ${secret}`));

  const titles = (await Runs.of({ cwd, env }).list()).map(({ title }) => title);
  expect(titles).toEqual(["Try [REDACTED:DB_PASSWORD]", "Use [REDACTED:DB_PASSWORD]"]);
});
