import { readdirSync, writeFileSync } from "node:fs";
import { dirname } from "node:path";
import { expect, test } from "vitest";
import { scratch } from "#test-support";
import { SessionStore } from "../src/index.ts";

const said = (text) => ({ type: "message", message: { role: "user", content: [{ type: "text", text }] } });

test("of two that start the same id, the second is refused and overwrites nothing", async () => {
  const store = new SessionStore(scratch(), scratch());
  const [first, second] = [await store.named("a"), await store.named("a")];
  first.journal.append(said("first"));
  expect(() => second.journal.append(said("second"))).toThrow(/open in another pi2/);
  first.journal.close();
  expect(() => second.journal.append(said("second"))).toThrow(/in the meantime/);
  expect((await store.copyInMemory(store.pathOf("a"))).history).toEqual([said("first")]);
});

test("the draft of a process that was killed does not block its id", async () => {
  const store = new SessionStore(scratch(), scratch());
  for (const id of ["a", "b"]) {
    const { journal } = await store.named(id);
    journal.append(said(id));
    journal.close();
    if (id === "a") writeFileSync(`${store.pathOf("b")}.part`, "half");
  }
  expect(readdirSync(dirname(store.pathOf("a")))).toEqual(["a.jsonl", "b.jsonl"]);
});
