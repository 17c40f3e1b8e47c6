import { appendFileSync, writeFileSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { expect, test, vi } from "vitest";
import { fc, scratch } from "#test-support";
import { SessionStore } from "../src/index.ts";
import { sessionRetriever } from "../src/recall/index.ts";
import { fold, matches, termsOf, testFor, tokensOf } from "../src/recall/terms.ts";
import { compacted, filesIn, linesOf, replied, said, saved } from "./harness.ts";

function project(...sessions) {
  const root = scratch();
  const store = new SessionStore(root, "/work/app");
  const search = (query, { except, limit = 5, signal = new AbortController().signal } = {}) =>
    sessionRetriever(root, "/work/app", { except }).search(query, { limit, signal });
  const paths = sessions.map((entries) => saved(entries, store).path);
  return { root, store, paths, search, texts: async (...all) => (await search(...all)).map(({ text }) => text) };
}

const called = (name, input) => ({
  type: "message",
  message: { ...replied("").message, content: [{ type: "tool_call", id: "1", name, input }] },
});
const returned = (text) => said(text, { role: "tool", callId: "1", name: "bash", isError: false });

test("a hit comes with its turn's prompt and answer, its day and its session's title", async () => {
  const { search, texts } = project([
    ...[said("Hello"), replied("Hi.")],
    ...[said("Ship it"), called("bash", { command: "make deploy-staging" }), returned("ok"), replied("On port 8443.")],
    ...[said("Thanks"), replied("Welcome.")],
  ]);
  expect(await search("How did we deploy to staging?")).toEqual([
    {
      source: expect.stringMatching(/^\d{4}-\d\d-\d\d, in the session "Hello"$/),
      text: "user: Ship it\nassistant: (bash make deploy-staging)\nassistant: On port 8443.",
    },
  ]);
  expect(await texts("ship port")).toEqual(["user: Ship it\nassistant: On port 8443."]);
});

test.for([
  ["数据库", "我们把数据库连接池改成了二十"],
  ["连接池多大？", "我们把数据库连接池改成了二十"],
  ["猫", "我的猫叫小白"],
  ["redis", "缓存用Redis实现"],
  ["サーバー", "本番のｻｰﾊﾞｰを再起動した"],
  ["데이터베이스", "데이터베이스를 옮겼습니다"],
  ["ฐานข้อมูล", "เราย้ายฐานข้อมูลแล้ว"],
  ["МИГРАЦИЯ", "миграция готова"],
  ["cafe", "The Café menu"],
  ["ＡＰＩ", "the api"],
  ["migrations", "We migration-tested it"],
  ["cached", "caching is off"],
  ["retries", "one retry"],
  ["config", "call parseConfig first"],
  ["github", "on GitHub"],
  ["user_id", "the userId column"],
  ["db", "src/db.ts"],
  ["c++ (.*[", "written in C++"],
])("%s finds %s, and nothing else", async ([query, text]) => {
  const { texts } = project([said(text)], [said("今天天气很好。こんにちは、안녕하세요 dbx subconfig")]);
  expect(await texts(query)).toEqual([`user: ${text}`]);
});

test("the quick test for a term agrees with the tokens that are ranked", () => {
  const text = fc.string({ unit: fc.constantFrom(..."abAB1 _é́数据ーｻ가😀𠮷、"), maxLength: 12 });
  fc.assert(
    fc.property(text, text, (query, said) => {
      const tokens = tokensOf(fold(said));
      for (const term of termsOf(query)) {
        const listed = tokens.some((token) => matches(term, token));
        expect(testFor(term)(fold(said))).toBe(listed);
      }
    }),
    { numRuns: 300 },
  );
});

test("a rare word is found among thousands of turns that have the common ones", async () => {
  const noise = Array.from({ length: 1500 }, (_, n) => said(`Run the build tests${n}`));
  const { texts } = project([said("The zebra tests hang")], noise);
  const found = await texts("run build tests zebra", { limit: 3 });
  expect(found).toHaveLength(3);
  expect(found[0]).toBe("user: The zebra tests hang");
});

test("of many equal turns, the latest are found", async () => {
  vi.useFakeTimers({ toFake: ["Date"] });
  const { store, texts } = project(Array.from({ length: 1200 }, () => said("build tests early")));
  const { journal } = await store.open(store.latest());
  vi.advanceTimersByTime(1000);
  journal.append(said("build tests late"));
  journal.close();
  vi.useRealTimers();
  expect(await texts("build tests", { limit: 1 })).toEqual(["user: build tests late"]);
});

test("any word of a long message is found, in a passage of bounded length", async () => {
  const words = Array.from({ length: 400 }, (_, n) => `w${n}😀end`);
  const { texts } = project([said(`${"x".repeat(100_000)} ${words.join(" ")}`), replied("y".repeat(100_000))]);
  for (const n of Array.from({ length: 30 }, (_, n) => 100 + n * 10)) {
    const [text] = await texts(`w${n}`);
    expect(text).toContain(`w${n}`);
    expect(text.length).toBeLessThan(1800);
    expect(text.isWellFormed()).toBe(true);
  }
});

test("tool output, file contents, injected text, searches, other projects and this session are left out", async () => {
  const { root, paths, texts } = project(
    [
      said("Go"),
      called("write_file", { content: "a\nzebra" }),
      returned("zebra"),
      called("recall", { query: "zebra" }),
    ],
    [said("Go"), said("zebra", { injected: true })],
    [said("zebra")],
  );
  saved([said("zebra")], new SessionStore(root, "/work/other"));
  expect(await texts("zebra")).toHaveLength(1);
  expect(await texts("zebra", { except: basename(paths[2], ".jsonl") })).toEqual([]);
  expect(await texts(" ?! ")).toEqual([]);
});

test("what was compacted is recalled, what was taken back is not, and a fork's turns count once", async () => {
  const { store, paths, texts } = project([said("zebra one"), compacted("zebra"), said("zebra two")]);
  const { journal } = await store.open(paths[0]);
  await journal.moveTo((await journal.points())[0].id);
  (await store.fork(journal)).journal.close();
  expect(await texts("zebra")).toEqual(["user: zebra one"]);
  journal.close();
});

test("a search writes nothing, and does not recall a removed session", async () => {
  const { root, store, paths } = project([said("zebra one")], [said("zebra two")]);
  const retriever = sessionRetriever(root, "/work/app");
  const search = () => retriever.search("zebra", { limit: 5, signal: new AbortController().signal });
  const before = filesIn(root);
  expect(await search()).toHaveLength(2);
  expect(filesIn(root)).toEqual(before);
  await store.remove(paths[0]);
  expect(await search()).toMatchObject([{ text: "user: zebra two" }]);
});

test("damaged, foreign and re-saved files hide nothing else", async () => {
  const { paths, texts } = project([said("zebra one")], [said("zebra two")], [said("zebra three")]);
  appendFileSync(paths[0], 'junk\n{"id":"zebra');
  writeFileSync(paths[1], `\ufeff${linesOf(paths[1]).join("\r\n\r\n")}`);
  const reordered = linesOf(paths[2]).map((line) => Object.fromEntries(Object.entries(JSON.parse(line)).reverse()));
  writeFileSync(paths[2], reordered.map((line) => JSON.stringify(line)).join("\n"));
  writeFileSync(join(dirname(paths[0]), "notes.jsonl"), '{"zebra":1}\n');
  expect((await texts("zebra")).sort()).toEqual(["user: zebra one", "user: zebra three", "user: zebra two"]);
});

test("an abort stops a search", async () => {
  const stop = new AbortController();
  const searching = project([said("zebra")], [said("zebra")]).search("zebra", { signal: stop.signal });
  stop.abort(new Error("Stopped"));
  await expect(searching).rejects.toThrow("Stopped");
});
