import { readdirSync, readFileSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { LAB, setUp } from "./harness.ts";

const FIXTURE = readFileSync(join(import.meta.dirname, "fixtures/v1/input-history.jsonl"), "utf8");
const TYPED = ["fix the failing test", "/mode auto", 'two lines,\nwith "quotes" and 漢字', "!git status"];

/** A session whose project has this history file. */
async function withHistory(content) {
  const { open, home } = await setUp([], LAB);
  const session = await open();
  const add = (text) => session.execute({ type: "add_input", text });
  await add("to make the file");
  const folder = join(home, ".local/share/pi2/history");
  const file = join(folder, readdirSync(folder)[0]);
  writeFileSync(file, content);
  return { file, add, inputs: async () => (await session.execute({ type: "inputs" })).inputs };
}

test("a version 1 history is read whole, and goes on", async () => {
  const { file, add, inputs } = await withHistory(FIXTURE);
  expect(await inputs()).toEqual(TYPED);
  await add("more");
  expect(readFileSync(file, "utf8")).toBe(`${FIXTURE}"more"\n`);
});

test.for([
  ["a BOM, CRLF and blank lines", `\ufeff${FIXTURE.replaceAll("\n", "\r\n\r\n")}`],
  ["no last line break", FIXTURE.trimEnd()],
  ["a torn last line", `${FIXTURE}"half a li`],
])("a history with %s loses nothing", async ([, content]) => {
  const { add, inputs } = await withHistory(content);
  await add("more");
  expect(await inputs()).toEqual([...TYPED, "more"]);
});

test("a newer history is refused, and left as it is", async () => {
  const newer = FIXTURE.replace('"version":1', '"version":2');
  const { file, add, inputs } = await withHistory(newer);
  await expect(inputs()).rejects.toThrow("written by a newer pi2");
  await expect(add("more")).rejects.toThrow("written by a newer pi2");
  expect(readFileSync(file, "utf8")).toBe(newer);
});

test("the history gives its last 1,000 entries, takes none over 20,000 characters, and stays under 1 MB", async () => {
  const entries = Array.from({ length: 12_000 }, (_, n) => `${n} `.padEnd(100, "é"));
  const { file, add, inputs } = await withHistory(FIXTURE + entries.map((text) => `"${text}"\n`).join(""));
  expect(await inputs()).toEqual(entries.slice(-1000));
  for (const length of [20_000, 20_001]) await add("x".repeat(length));
  expect(await inputs()).toEqual([...entries.slice(-999), "x".repeat(20_000)]);
  expect(statSync(file).size).toBeLessThan(2 ** 20);
  expect(readFileSync(file, "utf8").split("\n", 1)).toEqual(FIXTURE.split("\n", 1));
});
