import { existsSync, mkdirSync, readdirSync, readFileSync, renameSync, utimesSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { expect, test } from "vitest";
import { scratch } from "#test-support";
import { SessionStore } from "../src/index.ts";
import { linesOf, origin, replied, said, saved, spent, textsOf } from "./harness.ts";

test("sessions are numbered from the newest, under their name or their first prompt", async () => {
  const { store, path } = saved([{ type: "setting", model: origin("large") }, said(" Fix\n\u001b[2Jit"), spent(0.5)]);
  utimesSync(path, 1000, 1000);
  const { journal } = store.create();
  journal.rename("Release");
  for (const entry of [said("b"), spent(1), spent(null), replied("c")]) journal.append(entry);
  expect(await store.list()).toMatchObject([
    { number: 1, path: journal.path, title: "Release", model: null, messages: 2, cost_usd: null },
    {
      number: 2,
      path,
      title: "Fix [2Jit",
      model: "large",
      messages: 1,
      cost_usd: 0.5,
      time: "1970-01-01T00:16:40.000Z",
    },
  ]);
  expect([store.find("2", "/"), store.find("a.jsonl", "/here")]).toEqual([path, "/here/a.jsonl"]);
  expect(() => store.find("3", "/")).toThrow("this project has 2");
});

test("a listing reads only from the last sound digest on", async () => {
  const { store, path } = saved(Array.from({ length: 10 }, (_, n) => [said(`${n} `.repeat(9000)), spent(1)]).flat());
  const lines = linesOf(path);
  const digests = lines.flatMap((line, at) => (line.startsWith('{"type":"digest"') ? at : []));
  const blanked = lines.map((line, at) => (at > 0 && at < digests.at(-2) ? "gone" : line));
  writeFileSync(path, `${blanked.with(digests.at(-1), '{"type":"digest","messages":"').join("\n")}\n`);
  expect(await store.list()).toMatchObject([{ title: expect.stringMatching(/^0 0 .*…$/), messages: 10, cost_usd: 10 }]);
});

test("spend is totalled by day and model over all projects, without forks' or sub-agents' copies", async () => {
  const root = scratch();
  const { store, path } = saved([said("a"), spent(1), spent(2, "large")], new SessionStore(root, "/one"));
  const other = saved([said("b"), spent(4), spent(null, "local"), spent(8, "local")], new SessionStore(root, "/two"));
  const dated = (file, time) =>
    writeFileSync(file, readFileSync(file, "utf8").replace(/"time":"[^"]*"/g, `"time":"${time}"`));
  const { journal } = await store.fork(path);
  const child = journal.child();
  for (const entry of [said("task"), spent(16)]) child.append(entry);
  journal.append(spent(16));
  dated(path, "2026-01-02T12:00:00");
  dated(journal.path, "2026-01-02T13:00:00");
  dated(other.path, "2026-01-01T12:00:00");
  expect(await store.spend()).toMatchObject([
    { day: "2026-01-01", model: "local", requests: 2, cost: null, usage: { input: 20 } },
    { day: "2026-01-01", model: "small", requests: 1, cost: 4 },
    { day: "2026-01-02", model: "large", requests: 1, cost: 2 },
    { day: "2026-01-02", model: "small", requests: 2, cost: 17 },
  ]);
});

test("a sub-agent's journal is not listed, and goes with its parent", async () => {
  const store = new SessionStore(scratch(), "/work/app");
  const { journal } = store.create();
  const child = journal.child();
  for (const one of [journal, child]) {
    one.append(said("a"));
    one.close();
  }
  expect([(await store.list()).length, existsSync(child.path)]).toEqual([1, true]);
  await store.remove(journal.path);
  expect(readdirSync(dirname(journal.path))).toEqual([]);
});

test("a moved project's sessions are found, and move when they are resumed", async () => {
  const [root, home] = [scratch(), scratch({ "proj/a": "", "other/a": "" })];
  const { path } = saved([said("a"), spent(1)], new SessionStore(root, join(home, "proj")));
  saved([said("b")], new SessionStore(root, join(home, "other")));
  saved([said("c")], new SessionStore(root, join(home, "deleted")));
  renameSync(join(home, "proj"), join(home, "proj2"));
  const store = new SessionStore(root, join(home, "proj2"));
  expect(store.latest()).toBeUndefined();
  expect(await store.moved()).toMatchObject([
    { project: join(home, "proj"), certain: true, sessions: [path] },
    { project: join(home, "deleted"), certain: false },
  ]);

  const { journal, history, adopted, damaged } = await store.adopt(path);
  expect([textsOf(history), adopted, damaged]).toEqual([["a"], { from: join(home, "proj"), moved: true }, []]);
  expect([store.latest(), existsSync(path), (await store.spend())[0].cost]).toEqual([journal.path, false, 1]);
  expect(JSON.parse(linesOf(journal.path)[0]).project).toBe(join(home, "proj2"));
});

test("a session of a project that is still there is forked, not taken from it", async () => {
  const [root, home] = [scratch(), scratch()];
  for (const name of ["one", "two"]) mkdirSync(join(home, name));
  const { store: owner, path } = saved([said("a")], new SessionStore(root, join(home, "one")));
  const store = new SessionStore(root, join(home, "two"));
  const { journal, adopted } = await store.adopt(path);
  expect([adopted.moved, store.latest(), owner.latest()]).toEqual([false, journal.path, path]);
  expect((await owner.adopt(path)).journal.path).toBe(path);
});
