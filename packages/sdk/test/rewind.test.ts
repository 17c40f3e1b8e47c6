import { existsSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { call } from "#test-support";
import { LAB, setUp } from "./harness.ts";

const write = (path, content) => call("write_file", { path, content });
const bash = (command) => call("bash", { command });

/** A session with a turn for each step. A function among them is what the user does in between. */
async function after(steps, options = {}) {
  const script = steps.flatMap((step) => (typeof step === "function" ? [] : [step, "Done."]));
  const rig = await setUp([...script, "Again."], { ...LAB, "app/old.txt": "old" });
  const session = await rig.open({ mode: "yolo", ...options });
  const at = (name) => join(rig.home, "app", name);
  const put = (name, text) => writeFileSync(at(name), text);
  let turn = 0;
  for (const step of steps) await (typeof step === "function" ? step(put) : session.say(`prompt ${++turn}`));
  const { points } = await session.execute({ type: "tree" });
  return {
    ...rig,
    session,
    at,
    files: (...names) => names.map((name) => (existsSync(at(name)) ? readFileSync(at(name), "utf8") : null)),
    rewind: (turn, more) => session.execute({ type: "rewind", point: points[turn - 1].id, ...more }),
  };
}

test("a rewind takes back several turns with their files, and one redo brings them all back", async () => {
  const { session, rewind, files, at, sent } = await after([
    write("a", "1"),
    write("a", "2"),
    write("b", "3"),
    bash("rm old.txt b; echo 4 > a"),
  ]);
  expect(await rewind(2)).toMatchObject({
    turns: 3,
    draft: "prompt 2",
    files: [
      { path: at("a"), change: "changed" },
      { path: at("old.txt"), change: "deleted" },
    ],
  });
  expect([session.state.turns, ...files("a", "b", "old.txt")]).toEqual([1, "1", null, "old"]);
  expect(await session.execute({ type: "redo" })).toMatchObject({ turns: 3, prompt: "prompt 2", failed: [] });
  expect([session.state.turns, ...files("a", "b", "old.txt")]).toEqual([4, "4\n", null, null]);

  // An undo before it is no part of the rewind.
  await session.execute({ type: "undo" });
  await rewind(1);
  expect([session.state.turns, ...files("a", "b")]).toEqual([0, null, null]);
  await session.execute({ type: "redo" });
  expect([session.state.turns, ...files("a", "b")]).toEqual([3, "2", "3"]);

  await rewind(2);
  await session.say("instead");
  expect(JSON.stringify(sent().messages).match(/prompt \d|instead/g)).toEqual(["prompt 1", "instead"]);
  await expect(rewind(3)).rejects.toThrow(/has no turn/);
});

test("what the user wrote between the turns and after them stays", async () => {
  const { session, rewind, files, at } = await after([
    { calls: [...write("a", "model").calls, ...write("b", "model").calls] },
    (put) => put("a", "mine"),
    (put) => put("notes", "mine"),
    bash("echo more >> a"),
    (put) => put("b", "mine too"),
  ]);
  const { left_alone, notices } = await rewind(1);
  expect(files("a", "b", "notes")).toEqual(["mine", "mine too", "mine"]);
  expect(left_alone).toEqual([{ path: at("b"), reason: "it changed after the turn" }]);
  expect(notices).toEqual([expect.stringMatching(/only part of the way.*: a\.$/)]);
  await session.execute({ type: "redo" });
  expect(files("a", "b", "notes")).toEqual(["minemore\n", "mine too", "mine"]);
});

test("it asks once about all that commands changed, before anything is done", async () => {
  const [asked, answers] = [[], ["Cancel", "Take back only what file tools wrote"]];
  const select = async (question) => asked.push(question) && answers.shift();
  const { session, rewind, files } = await after([bash("echo 1 > a"), bash("echo 2 > b"), write("c", "3")], {
    prompter: { select },
  });
  await expect(rewind(1, { ask: true })).rejects.toThrow("Nothing was taken back.");
  expect([session.state.turns, ...files("a", "b", "c")]).toEqual([3, "1\n", "2\n", "3"]);
  await rewind(1, { ask: true });
  expect([session.state.turns, ...files("a", "b", "c")]).toEqual([0, "1\n", "2\n", null]);
  expect(asked).toEqual(Array(2).fill(expect.stringMatching(/:\n {2}remove a\n {2}remove b$/)));
});

test("with keep_files only the conversation moves, either way, also in another process", async () => {
  const { session, rewind, files, open } = await after([write("a", "1"), write("b", "2")]);
  expect(await rewind(1, { keep_files: true })).toMatchObject({ turns: 2, files: [] });
  expect([session.state.turns, ...files("a", "b")]).toEqual([0, "1", "2"]);
  const { file } = session;
  await session.close();
  const resumed = await open({ resume: file });
  await resumed.execute({ type: "redo" });
  expect([resumed.state.turns, ...files("a", "b")]).toEqual([2, "1", "2"]);
});

test("what the user has put where a deleted file was is not overwritten", async () => {
  const { rewind, files, at } = await after([bash("rm old.txt"), write("a", "1")]);
  mkdirSync(at("old.txt"));
  writeFileSync(at("old.txt/mine"), "mine");
  expect((await rewind(1)).left_alone).toMatchObject([{ path: at("old.txt") }]);
  expect(files("a", "old.txt/mine")).toEqual([null, "mine"]);
});
