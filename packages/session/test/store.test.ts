import {
  appendFileSync,
  existsSync,
  readdirSync,
  readFileSync,
  renameSync,
  statSync,
  symlinkSync,
  truncateSync,
  utimesSync,
  writeFileSync,
} from "node:fs";
import { dirname, join } from "node:path";
import { expect, test } from "vitest";
import { fc, needs, scratch } from "#test-support";
import { SessionStore } from "../src/index.ts";
import { compacted, elsewhere, linesOf, reopened, replied, said, saved, sh, spent, textsOf } from "./harness.ts";

test("each entry is a line with an id and its parent's, after a versioned header", () => {
  const { path } = saved([said("a"), said("b")]);
  const [header, first, second] = linesOf(path).map((line) => JSON.parse(line));
  expect(header).toMatchObject({ type: "session", version: 1, project: "/work/app" });
  expect([first.parentId, second.parentId]).toEqual([null, first.id]);
  expect([statSync(path).mode & 0o777, statSync(dirname(path)).mode & 0o777]).toEqual([0o600, 0o700]);
});

test("a session in which nothing was said leaves no file", () => {
  const { store, path } = saved([{ type: "setting", system: "s" }]);
  expect([existsSync(path), store.latest()]).toEqual([false, undefined]);
});

test("any text, and entries of unknown types, come back as they were", async () => {
  const store = new SessionStore(scratch(), "/work/app");
  const text = fc.oneof(fc.string({ unit: "binary" }), fc.constantFrom("a\u2028b\r\n", "\ud83d", "日".repeat(500_000)));
  await fc.assert(
    fc.asyncProperty(fc.array(text, { minLength: 1, maxLength: 4 }), async (texts) => {
      const entries = [{ type: "from-the-future", data: 1 }, ...texts.map((text) => said(text))];
      expect(await reopened(store, saved(entries, store).path)).toMatchObject({ history: entries, damaged: [] });
    }),
    { numRuns: 25 },
  );
});

test("the latest session is the one written last, in this project only", () => {
  const root = scratch();
  const store = new SessionStore(root, "/work/app");
  const [older, newer] = [saved([said("a")], store), saved([said("b")], store)];
  utimesSync(newer.path, 1000, 1000);
  expect(store.latest()).toBe(older.path);
  expect(new SessionStore(root, "/other/app").latest()).toBeUndefined();
});

test("a file cut at any byte is repaired, with every whole entry kept", async () => {
  const entries = ["a", "日本", "c"].map((text) => said(text));
  const { store, path } = saved(entries);
  const whole = readFileSync(path);
  for (let size = whole.indexOf("\n"); size <= whole.length; size++) {
    writeFileSync(path, whole.subarray(0, size));
    const kept =
      whole
        .subarray(0, size + 1)
        .toString()
        .split("\n").length - 2;
    const { journal, damaged } = await store.open(path);
    journal.append(said("next"));
    journal.close();
    expect(damaged).toEqual([whole[size], whole[size - 1]].includes(0x0a) ? [] : [kept + 2]);
    expect(await reopened(store, path)).toMatchObject({
      history: [...entries.slice(0, kept), said("next")],
      damaged: [],
    });
  }
});

test("any one line can be damaged, the header too, and only its entry is lost", async () => {
  const entries = [said("a"), spent(1), replied("b"), { type: "setting", system: "s" }, said("c")];
  const { store, path } = saved(entries);
  const lines = linesOf(path);
  for (const [at, line] of lines.entries()) {
    for (const damage of [line.slice(0, 9), line.slice(0, -3), line.slice(1), `${line.slice(0, -2)}\0}`]) {
      writeFileSync(path, `${lines.with(at, damage).join("\n")}\n`);
      const history = entries.filter((_, index) => index !== at - 1);
      expect(await reopened(store, path)).toMatchObject({ history, damaged: [at + 1] });
    }
  }
});

test("a compaction stands for the messages before it, unless it is damaged", async () => {
  const setting = { type: "setting", system: "s" };
  const entries = [setting, said("a"), spent(1), compacted("first"), said("b"), compacted("second"), said("c")];
  const { store, path } = saved(entries);
  expect((await reopened(store, path)).history).toEqual([setting, spent(1), compacted("second"), said("c")]);
  writeFileSync(path, readFileSync(path, "utf8").replace('"second"', "2"));
  const history = [setting, spent(1), compacted("first"), said("b"), said("c")];
  expect(await reopened(store, path)).toMatchObject({ history, damaged: [7] });
});

test("lines that another tool has rewritten read the same", async () => {
  const { store, path } = saved([said("a"), replied("b")]);
  const reordered = (line) => JSON.stringify(Object.fromEntries(Object.entries(JSON.parse(line)).reverse()));
  writeFileSync(path, `${linesOf(path).map(reordered).join("\n")}\n`);
  const { journal, history } = await store.open(path);
  expect([history, (await journal.points()).length]).toEqual([[said("a"), replied("b")], 1]);
});

test.each(["garbage", "null", '{"id":"x","type":"message","message":{"role":"user"}}'])(
  "the damaged line %s costs only its own entry",
  async (damage) => {
    const { store, path } = saved(["a", "b", "c"].map((text) => said(text)));
    writeFileSync(path, linesOf(path).with(2, damage).join("\n"));
    expect(await reopened(store, path)).toMatchObject({ history: [said("a"), said("c")], damaged: [3] });
  },
);

test("a file that an editor saved with a BOM, CRLF and blank lines reads the same", async () => {
  const { store, path } = saved([said("a"), said("b")]);
  writeFileSync(path, `\uFEFF${linesOf(path).join("\r\n\r\n")}`);
  expect(await reopened(store, path)).toMatchObject({ history: [said("a"), said("b")], damaged: [] });
});

test("a newer format is refused untouched", async () => {
  const { store, path } = saved([said("a")]);
  const newer = `${readFileSync(path, "utf8").replace('"version":1', '"version":2')}{"torn`;
  writeFileSync(path, newer);
  await expect(store.open(path)).rejects.toThrow("Update pi2");
  await expect(store.remove(path)).rejects.toThrow("Update pi2");
  expect([readFileSync(path, "utf8"), readdirSync(dirname(path)).length]).toEqual([newer, 1]);
  expect((await store.list())[0].problem).toContain("Update pi2");
});

test("what a later release may add is kept, and harms nothing", async () => {
  const { store, path } = saved([said("a", { mood: "calm" }), { ...spent(1), region: "north" }]);
  const digest = { type: "digest", messages: 1, cost: 1, spend: [], turns: 1 };
  appendFileSync(path, `{"type":"index","offsets":[]}\n${JSON.stringify(digest)}\n`);
  const before = readFileSync(path, "utf8");
  const { journal, history, damaged } = await store.open(path);
  expect([history, damaged]).toEqual([[said("a", { mood: "calm" }), { ...spent(1), region: "north" }], []]);
  journal.append(said("b".repeat(40_000)));
  journal.close();
  expect(readFileSync(path, "utf8").startsWith(before)).toBe(true);
  // A count that we cannot keep up must not be passed on.
  expect(JSON.parse(linesOf(path).at(-1))).toEqual({
    ...digest,
    turns: undefined,
    messages: 2,
    firstPrompt: expect.any(String),
  });
  expect((await store.fork(path)).history[0]).toEqual(history[0]);
});

test("an entry may nest 500 levels; a deeper one is not written, and reads as damaged", async () => {
  const nested = (levels) => "[".repeat(levels) + "]".repeat(levels);
  const custom = (levels) => ({ type: "custom", namespace: "x", version: 1, data: JSON.parse(nested(levels)) });
  const { store, path } = saved([said("a"), custom(499), said("b")]);
  const { journal, history } = await store.open(path);
  expect(history[1]).toEqual(custom(499));
  for (const levels of [500, 100_000]) expect(() => journal.append(custom(levels))).toThrow("over 500 levels deep");
  journal.close();
  writeFileSync(path, readFileSync(path, "utf8").replace(nested(499), nested(100_000)));
  expect(await store.fork(path)).toMatchObject({ history: [said("a"), said("b")], damaged: [3] });
});

test("a line of over 256 MB costs only its own entry", async () => {
  const { store, path } = saved([said("a"), said("b"), said("c")]);
  const lines = linesOf(path);
  writeFileSync(path, lines.slice(0, 3).join("\n"));
  truncateSync(path, 257 * 1024 * 1024);
  appendFileSync(path, `\n${lines[3]}\n`);
  expect(await reopened(store, path)).toMatchObject({ history: [said("a"), said("c")] });
});

test("what is not a session is refused, and never removed", async (context) => {
  needs(context, "mkfifo");
  const files = {
    empty: "",
    "notes.md": "# Notes\nno newline",
    "log.jsonl": '{"id":"1","type":"message"}\n',
    "dir/x": "",
  };
  const folder = scratch(files);
  sh(folder, "mkfifo fifo");
  const store = new SessionStore(scratch(), "/work/app");
  for (const name of readdirSync(folder)) {
    await expect(store.open(join(folder, name))).rejects.toThrow("is not a pi2 session");
    await expect(store.remove(join(folder, name))).rejects.toThrow("is not a pi2 session");
  }
  await expect(store.open(join(folder, "missing"))).rejects.toThrow("There is no session at");
  expect([readdirSync(folder).length, readFileSync(join(folder, "notes.md"), "utf8")]).toEqual([5, files["notes.md"]]);
});

test("a full disk is a clear error, and damages nothing", async () => {
  const root = scratch();
  const { printed, kill } = await elsewhere(
    `const { journal } = new pi.SessionStore(${JSON.stringify(root)}, "/work/app").create();
    const errors = [];
    for (const text of ["x".repeat(1e5), "a", "x".repeat(1e5), "b"]) {
      try {
        journal.append({ type: "message", message: { role: "user", content: [{ type: "text", text }] } });
      } catch (error) {
        errors.push(error instanceof pi.SessionError && error.message);
      }
    }
    journal.sync();
    console.log(JSON.stringify({ errors, path: journal.path }));`,
    'ulimit -f 16; exec "$@"',
  );
  await kill();
  expect(printed.errors).toEqual(Array(2).fill(expect.stringMatching(/Cannot save the session .*EFBIG.*Make room/)));
  const store = new SessionStore(root, "/work/app");
  expect(await reopened(store, printed.path)).toMatchObject({ history: [said("a"), said("b")], damaged: [] });
  expect(readdirSync(dirname(printed.path))).toHaveLength(1);
});

test("a second process forks and is told so; once the first is killed, its lock is stale", async () => {
  const root = scratch();
  const { store, path } = saved([said("a"), spent(1)], new SessionStore(root, "/work/app"));
  const first = await elsewhere(
    `const { journal } = await new pi.SessionStore(${JSON.stringify(root)}, "/work/app").open(${JSON.stringify(path)});
    journal.append(${JSON.stringify(said("first"))});
    console.log(true);
    process.stdin.resume();`,
  );
  const second = await store.open(path);
  second.journal.append(said("second"));
  second.journal.close();
  expect(second.busy).toEqual({ path, pid: first.pid });
  await expect(store.open(path, { ifBusy: "refuse" })).rejects.toThrow(`process ${first.pid}`);
  await expect(store.remove(path)).rejects.toThrow("is open in another pi2");

  await first.kill();
  expect((await store.list()).find((session) => session.path === path)).toMatchObject({ messages: 2, cost_usd: 1 });
  const again = await reopened(store, path);
  expect([again.busy, textsOf(again.history)]).toEqual([undefined, ["a", "first"]]);
  expect(textsOf((await reopened(store, second.journal.path)).history)).toEqual(["a", "first", "second"]);
});

test("a lock whose pid now belongs to another process is stale", async () => {
  const { store, path } = saved([said("a")]);
  await store.open(path);
  const [claim] = readdirSync(`${path}.lock`);
  renameSync(join(`${path}.lock`, claim), join(`${path}.lock`, claim.split("_").with(1, "earlier").join("_")));
  expect((await reopened(store, path)).busy).toBeUndefined();
});

test("a link to a session meets the same lock", async () => {
  const { store, path } = saved([said("a")]);
  const link = join(scratch(), "link.jsonl");
  symlinkSync(path, link);
  await store.open(path);
  await expect(store.open(link, { ifBusy: "refuse" })).rejects.toThrow("is open in another pi2");
});

test("a folder that cannot be written is a clear error", () => {
  const { journal } = new SessionStore(join(scratch({ file: "" }), "file"), "/work/app").create();
  expect(() => journal.append(said("a"))).toThrow(/Cannot save the session to .*sessionDir/);
});
