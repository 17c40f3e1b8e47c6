import { appendFileSync, existsSync, readFileSync, statSync, utimesSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { expect, test } from "vitest";
import { fc, scratch } from "#test-support";
import { SessionStore } from "../src/index.ts";

const said = (text) => ({ type: "message", message: { role: "user", content: [{ type: "text", text }] } });
const linesOf = (path) => readFileSync(path, "utf8").trimEnd().split("\n");

function saved(entries, store = new SessionStore(scratch(), "/work/app")) {
  const { journal } = store.create();
  for (const entry of entries) journal.append(entry);
  journal.close();
  return { store, path: journal.path };
}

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
      const entries = [{ type: "from-the-future", data: 1 }, ...texts.map(said)];
      expect(await store.open(saved(entries, store).path)).toMatchObject({ history: entries, damaged: [] });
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

test("a torn last line does not swallow the next entry", async () => {
  const { store, path } = saved([said("a")]);
  appendFileSync(path, '{"id":"x","type":"mess');
  const { journal } = await store.open(path);
  journal.append(said("b"));
  journal.close();
  expect((await store.open(path)).history).toEqual([said("a"), said("b")]);
});

test.each(["garbage", "null", '{"id":"x","type":"message","message":{"role":"user"}}'])(
  "the damaged line %s costs only its own entry",
  async (damage) => {
    const { store, path } = saved(["a", "b", "c"].map(said));
    writeFileSync(path, linesOf(path).with(2, damage).join("\n"));
    expect(await store.open(path)).toMatchObject({ history: [said("a"), said("c")], damaged: [3] });
  },
);

test("a file that an editor saved with a BOM, CRLF and blank lines reads the same", async () => {
  const { store, path } = saved(["a", "b"].map(said));
  writeFileSync(path, `\uFEFF${linesOf(path).join("\r\n\r\n")}`);
  expect(await store.open(path)).toMatchObject({ history: ["a", "b"].map(said), damaged: [] });
});

test("a newer format is refused", async () => {
  const { store, path } = saved([said("a")]);
  writeFileSync(path, readFileSync(path, "utf8").replace('"version":1', '"version":2'));
  await expect(store.open(path)).rejects.toThrow("Update pi2");
});

test("a folder that cannot be written is a clear error", () => {
  const { journal } = new SessionStore(join(scratch({ file: "" }), "file"), "/work/app").create();
  expect(() => journal.append(said("a"))).toThrow(/Cannot save the session to .*sessionDir/);
});
