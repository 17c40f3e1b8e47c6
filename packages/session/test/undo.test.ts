import { readdirSync, readFileSync, renameSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { Agent } from "@pi2/agent-core";
import { beforeEach, expect, test } from "vitest";
import { call, needs, scratch } from "#test-support";
import { checkpointHooks, gitSnapshots, SessionStore, undo } from "../src/index.ts";
import { filesIn, linesOf, sh, textsOf } from "./harness.ts";
import { project, run, scripted, tool, toolsFor, write } from "./project.ts";

beforeEach((context) => needs(context, "git"));

test("undo and redo move files and conversation together, several turns deep", async () => {
  const root = scratch({ a: "0", gone: "0" });
  const pi = project(root);
  const states = [filesIn(root)];
  await pi.turn("one", write("a", "1"), run("rm gone; echo 1 > made"));
  states.push(filesIn(root));
  await pi.turn("two", call("read"));
  await pi.turn("three", write("a", "3"));
  states.push(filesIn(root));

  expect([(await pi.undo()).prompt.content[0].text, filesIn(root)]).toEqual(["three", states[1]]);
  expect(await pi.undo()).toMatchObject({ files: [], notices: [] });
  const first = await pi.undo();
  expect(pi.brief(first)).toEqual(["a changed by file_tool", "gone deleted by other", "made added by other"]);
  expect([textsOf(first.history), filesIn(root), await pi.undo()]).toEqual([[], states[0], undefined]);
  expect(first.history.filter(({ type }) => type === "spend")).toHaveLength(7);

  expect([pi.brief(await pi.redo()), filesIn(root)]).toEqual([pi.brief(first), states[1]]);
  await pi.redo();
  const last = await pi.redo();
  expect([last.prompt.content[0].text, filesIn(root), await pi.redo()]).toEqual(["three", states[2], undefined]);
  await pi.undo();
  await pi.turn("other", call("read"));
  expect(await pi.redo()).toBeUndefined();
});

test("in a dirty tree, what the user changed before or after the turn stays", async () => {
  const root = scratch({ early: "0", late: "0", both: "0", plain: "0" });
  const pi = project(root);
  sh(root, "git init -q; git add .; git commit -qm start; printf mine > early");
  await pi.turn("go", run("printf 1 | tee early both plain"));
  sh(root, "printf mine | tee late both");
  const all = () => ["early", "late", "both", "plain"].map(pi.read);
  expect((await pi.undo()).leftAlone).toEqual([{ path: join(root, "both"), reason: "it changed after the turn" }]);
  expect(all()).toEqual(["mine", "mine", "mine", "0"]);
  sh(root, "printf again > plain");
  expect((await pi.redo()).leftAlone).toEqual([{ path: join(root, "plain"), reason: "it changed after the undo" }]);
  expect(all()).toEqual(["1", "mine", "mine", "again"]);
});

test("what a file tool writes comes back though it is ignored, behind a link, or in another root", async () => {
  const root = scratch({ ".gitignore": ".env*\ndist/", ".env": "0", "dist/old": "0" });
  const [second, outside] = [scratch({ a: "0" }), scratch({ target: "0" })];
  sh(root, `chmod 600 .env; ln -s ${outside}/target link`);
  const pi = project(root, { roots: [root, second] });
  const everything = () => [root, second, outside].map((folder) => filesIn(folder));
  const before = everything();
  const writes = [".env", ".env", ".env.new", "dist/old", "dist/new/file", "link"].map((path, n) =>
    write(path, `text ${n}`),
  );
  await pi.turn("go", ...writes, run(`rm ${second}/a`));
  const after = everything();
  const { files, leftAlone } = await pi.undo();
  expect([everything(), files.filter(({ by }) => by === "file_tool").length, leftAlone]).toEqual([before, 5, []]);
  await pi.redo();
  expect(everything()).toEqual(after);
});

test.each(["at once", "after another turn"])("a turn that was killed can be undone %s", async (when) => {
  const root = scratch({ a: "0" });
  const pi = project(root);
  await pi.turn("killed", write("a", "1"), run("echo 1 > b"));
  // As a kill in the middle of the command leaves it.
  const lines = linesOf(pi.store.latest());
  writeFileSync(
    pi.store.latest(),
    `${lines.slice(0, lines.findIndex((line) => line.includes('"event":"command"')) + 1).join("\n")}\n`,
  );
  if (when !== "at once") {
    await pi.turn("next", call("read"));
    sh(root, "echo mine > c");
    await pi.undo();
  }
  const result = await pi.undo();
  expect(pi.brief(result)).toEqual(["a changed by file_tool", "b added by other"]);
  expect([pi.read("a"), result.notices]).toEqual(["0", [expect.stringContaining("cut off")]]);
  await pi.redo();
  expect([pi.read("a"), pi.read("b")]).toEqual(["1", "1\n"]);
});

test("a file that was made again after the turn is left alone, even where it is now ignored", async () => {
  const root = scratch({ "build/a": "0" });
  const pi = project(root);
  await pi.turn("go", run("rm -r build"));
  sh(root, "mkdir build; printf mine > build/a; echo build > .gitignore");
  expect([(await pi.undo()).leftAlone, pi.read("build/a")]).toMatchObject([[{ path: join(root, "build/a") }], "mine"]);
});

test("sub-agents that write at once wait for one snapshot, in the parent's turn", async () => {
  const root = scratch({ ".gitignore": "*.env", "a.env": "0", "b.env": "0" });
  const { journal } = new SessionStore(scratch(), root).create({ inMemory: true });
  const folder = scratch();
  const snapshots = gitSnapshots({ folder, roots: [root], owner: journal.id, env: process.env });
  const hooks = checkpointHooks(snapshots);
  const child = async (name) => {
    const agent = new Agent({
      model: await scripted([write(name, "1")]),
      tools: toolsFor(root),
      hooks: [{ ...hooks, beforeTurn: undefined, afterTurn: undefined }],
    });
    return (await agent.run("task")).outcome;
  };
  const spawn = tool(
    "spawn",
    () => [],
    async () => `${await Promise.all([child("a.env"), child("b.env")])}`,
  );
  const before = filesIn(root);
  await new Agent({ model: await scripted([call("spawn")]), tools: [spawn], hooks: [hooks], journal }).run("go");
  expect([(await undo(journal, snapshots)).files.length, filesIn(root)]).toEqual([2, before]);
  await snapshots.discard();
  expect(readdirSync(folder)).toEqual(["pruned"]);
});

test("a turn that only reads stores nothing, and one that writes takes two snapshots", async () => {
  const pi = project(scratch());
  await pi.turn("look", call("read"));
  expect(readdirSync(pi.data)).toEqual(["sessions"]);
  await pi.turn("work", run("touch a"), run("touch b"), write("c", ""));
  expect(sh(pi.checkpoints, "ls */owners/*").trim().split("\n")).toHaveLength(2);
});

test("without git, what file tools write can still be taken back", async () => {
  const root = scratch({ a: "0" });
  const pi = project(root, { env: { PATH: scratch() } });
  await pi.turn("go", write("a", "1"), write("a", "2"), write("b", "1"));
  expect(pi.notices).toEqual([expect.stringContaining("git is not installed")]);
  const { history, leftAlone } = await pi.undo();
  expect([textsOf(history), leftAlone, filesIn(root)]).toEqual([[], [], { a: "100644 0" }]);
});

test("a diff shows the last turn or all, and only names secret and ignored files", async () => {
  const root = scratch({ ".gitignore": "*.local\ndata", ".env": "old\n", a: "0\n", "data/rows": "old\n" });
  const pi = project(root);
  expect(await pi.diff()).toEqual({ files: [], patch: "", notShown: [], notices: [] });
  await pi.turn("one", write("a", "1\n"));
  await pi.turn("two", write(".env", "new\n"), write("x.local", "x\n"), run("echo 2 > a; rm -r data"));
  const changed = ({ patch }) => patch.match(/^[-+]\w+|^\+\+\+ .*/gm).join(" ");
  expect(changed(await pi.diff("turn"))).toBe("+++ b/a -1 +2 +++ b/x.local +x");
  const whole = await pi.diff();
  expect([changed(whole), whole.files.length, whole.notices]).toEqual(["+++ b/a -0 +2 +++ b/x.local +x", 4, []]);
  expect(whole.notShown).toEqual([
    { path: join(root, ".env"), change: "changed", why: "secret" },
    { path: join(root, "data/rows"), change: "deleted", why: "ignored" },
  ]);
});

test("a diff does not show a secret file under its new name", async () => {
  const pi = project(scratch({ ".env": "KEY=made-up\n" }));
  await pi.turn("go", run("mv .env env.old"));
  expect(await pi.diff()).toMatchObject({ patch: "", notShown: [{ why: "secret" }, { why: "secret" }] });
});

test("checkpoints follow a fork and a moved project, and go with the last session that has them", async () => {
  const home = scratch({ "proj/a": "0" });
  const old = project(join(home, "proj"));
  await old.turn("go", write("a", "1"));
  const original = old.store.latest();
  const { journal } = await old.store.fork(original);
  journal.close();
  await old.store.remove(original);

  renameSync(join(home, "proj"), join(home, "proj2"));
  const pi = project(join(home, "proj2"), { data: old.data });
  (await pi.store.adopt(journal.path)).journal.close();
  expect([(await pi.undo()).files, pi.read("a")]).toMatchObject([[{ path: join(home, "proj2/a") }], "0"]);
  await pi.store.remove(pi.store.latest());
  expect(readdirSync(pi.checkpoints)).toEqual(["pruned"]);
});

test("a moved project still tells what its file tools wrote", async () => {
  const home = scratch({ "proj/a": "0", "proj/.gitignore": "b" });
  const old = project(join(home, "proj"));
  await old.turn("one", write("a", "1"));
  await old.turn("two", write("b", "1"));
  renameSync(join(home, "proj"), join(home, "proj2"));
  const pi = project(join(home, "proj2"), { data: old.data });
  (await pi.store.adopt(old.store.latest())).journal.close();
  expect(pi.brief(await pi.diff())).toEqual(["a changed by file_tool", "b added by file_tool"]);
});

test("checkpoints of a newer format are neither used, changed nor pruned", async () => {
  const pi = project(scratch({ a: "0" }));
  await pi.turn("one", write("a", "1"));
  sh(
    pi.checkpoints,
    `for at in */format.json; do echo '{"version":3}' > $at; done; touch -t 202001010000 pruned */owners/*/*`,
  );
  const [store] = readdirSync(pi.checkpoints).filter((name) => name !== "pruned");
  const before = filesIn(join(pi.checkpoints, store));
  for (const action of [pi.undo, pi.diff, () => pi.store.remove(pi.store.latest())]) {
    await expect(action()).rejects.toThrow(/A newer pi2 made the checkpoints .* Update pi2/);
  }
  await pi.turn("two", write("a", "2"));
  await project(scratch(), { data: pi.data }).turn("pruning", write("a", "1"));
  expect(pi.notices).toEqual([expect.stringMatching(/^A checkpoint failed: .* Update pi2\.$/)]);
  expect([pi.read("a"), filesIn(join(pi.checkpoints, store))]).toEqual(["2", before]);
});

test("a turn whose checkpoint entries are of a newer version is not taken back without its files", async () => {
  const pi = project(scratch({ a: "0" }));
  await pi.turn("one", write("a", "1"));
  const newer = readFileSync(pi.store.latest(), "utf8").replaceAll(
    'checkpoint","version":1',
    'checkpoint","version":2',
  );
  writeFileSync(pi.store.latest(), newer);
  await expect(pi.undo()).rejects.toThrow("Update pi2");
  expect([pi.read("a"), readFileSync(pi.store.latest(), "utf8")]).toEqual(["1", newer]);
});
