// Undo takes back a turn's own work, and keeps what it removes.
import { closeSync, existsSync, openSync, readdirSync } from "node:fs";
import { join, relative } from "node:path";
import { beforeEach, expect, test } from "vitest";
import { needs, scratch } from "#test-support";
import { filesIn, sh } from "./harness.ts";
import { meanwhile, project, run, write } from "./project.ts";

beforeEach((context) => needs(context, "git"));

const namesOf = (root, { leftAlone }) => leftAlone.map(({ path }) => relative(root, path));

test("what the user does between the turn's commands stays", async () => {
  const root = scratch({ mine: "0", ours: "0", gone: "0", shared: "0" });
  const pi = project(root);
  const user = "printf me | tee mine new shared";
  await pi.turn("go", run("printf 1 > ours; rm gone"), meanwhile(root, user, write("shared", "model")), run("true"));
  const undone = await pi.undo();
  expect(["mine", "new", "ours", "gone", "shared"].map(pi.read)).toEqual(["me", "me", "0", "0", "me"]);
  expect(namesOf(root, undone)).toEqual(["mine", "new"]);
});

test("a turn that ran no command takes back only what its file tools wrote, unless the user went on from that", async () => {
  const root = scratch({ a: "0", b: "0", gone: "0" });
  const pi = project(root);
  await pi.turn("go", write("a", "1"), write("b", "1"), meanwhile(root, "rm gone; printf me | tee b", "Done."));
  await pi.undo();
  expect(filesIn(root)).toEqual({ a: "100644 0", b: "100644 me" });
});

test("a file that the turn wrote under several names goes back under all", async () => {
  const root = scratch({ a: "0" });
  sh(root, "ln a twin; ln -s a link; sleep 0.05");
  const pi = project(root);
  await pi.turn("go", write("link", "1"), write("a", "2"), write("twin", "3"));
  expect([(await pi.undo()).leftAlone, pi.read("a"), pi.read("twin")]).toEqual([[], "0", "0"]);
});

test("a file that a command, the user and a file tool changed in turn loses no version", async () => {
  const root = scratch({ a: "0" });
  const pi = project(root);
  await pi.turn("go", run(": > a"), meanwhile(root, "printf me | tee a", write("a", "model")));
  const folder = scratch();
  await pi.snapshots.recover((await pi.undo()).kept.earlier, { folder });
  expect([pi.read("a"), filesIn(folder)]).toEqual(["me", { a: "100644 0" }]);
});

test("the person chooses about what changed while a command ran", async () => {
  const root = scratch({ a: "0" });
  const pi = project(root);
  await pi.turn("go", write("a", "1"), run("echo 1 > b"));
  expect([await pi.undo({ choose: async () => undefined }), pi.read("a")]).toEqual([undefined, "1"]);
  await pi.undo({ choose: async () => "written" });
  expect([pi.read("a"), pi.read("b")]).toEqual(["0", "1\n"]);
});

test("a database is not put back beside a newer log of its own", async () => {
  const root = scratch({ "app.db": "0" });
  const pi = project(root);
  await pi.turn("go", run("printf 1 > app.db"));
  sh(root, "echo later > app.db-wal");
  expect([namesOf(root, await pi.undo()), pi.read("app.db")]).toEqual([["app.db"], "1"]);
});

test("a database that a program has open is left alone, and all of it can be had as it was", async () => {
  const root = scratch({ "app.db": "0", "app.db-wal": "0" });
  const pi = project(root);
  await pi.turn("go", run("printf 1 > app.db-wal"));
  const file = openSync(join(root, "app.db"), "r+");
  const undone = await pi.undo().finally(() => closeSync(file));
  const folder = scratch();
  await pi.snapshots.recover(undone.kept.earlier, { folder });
  expect([namesOf(root, undone), pi.read("app.db-wal"), sh(folder, "cat *")]).toEqual([["app.db-wal"], "1", "00"]);
});

test("empty folders come and go with their turn", async () => {
  const root = scratch({ "data/rows": "1" });
  sh(root, "mkdir -m 700 data/empty kept");
  const pi = project(root);
  await pi.turn("go", run("mv data datasets; mkdir -p new/deep; touch kept/file"));
  await pi.undo();
  expect([readdirSync(root, { recursive: true }).sort(), sh(root, "stat -c %a data/empty")]).toEqual([
    ["data", "data/empty", "data/rows", "kept"],
    "700\n",
  ]);
});

test("what undo removes, and what it leaves alone, can be had after later prompts", async () => {
  const root = scratch({ a: "0", b: "0", c: "0" });
  const pi = project(root);
  await pi.turn("go", run("printf 1 | tee a b c new"));
  sh(root, "printf me > c");
  const { kept } = await pi.undo();
  await pi.turn("later", write("b", "2"));

  const recovered = await pi.snapshots.recover(kept.removed);
  expect([["a", "b", "new"].map(pi.read), namesOf(root, recovered)]).toEqual([["1", "2", "1"], ["b"]]);
  const folder = join(scratch(), "copies");
  await pi.snapshots.recover(kept.earlier, { folder, dryRun: true });
  expect(existsSync(folder)).toBe(false);
  await pi.snapshots.recover(kept.earlier, { folder });
  expect([filesIn(folder), pi.read("c")]).toEqual([{ a: "100644 0", b: "100644 0", c: "100644 0" }, "me"]);
  expect((await pi.snapshots.recoveries()).map(({ id }) => id).sort()).toEqual([kept.removed, kept.earlier]);
});

test("nothing is removed of which the store has lost its copy", async () => {
  const root = scratch();
  const pi = project(root);
  await pi.turn("go", run("seq 300000 > big; sleep 0.05"));
  sh(pi.checkpoints, "rm */copies/*");
  await expect(pi.undo()).rejects.toThrow("Nothing was changed");
  expect(readdirSync(root)).toEqual(["big"]);
});
