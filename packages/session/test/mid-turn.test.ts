// What the user writes while a turn runs survives that turn's later calls.
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { beforeEach, describe, expect, test } from "vitest";
import { needs, scratch } from "#test-support";
import { filesIn, linesOf, sh } from "./harness.ts";
import { meanwhile, project, run, write } from "./project.ts";

beforeEach((context) => needs(context, "git"));

const textsIn = (folder) =>
  Object.fromEntries(Object.entries(filesIn(folder)).map(([path, file]) => [path, file.slice("100644 ".length)]));

async function recovered(pi, id) {
  const folder = scratch();
  await pi.snapshots.recover(id, { folder });
  return textsIn(folder);
}
const during = (pi, { kept }) => recovered(pi, `${kept.removed}-during`);

describe.each([
  ["with a watch on each folder", undefined],
  ["when the watches run out", 2],
])("%s", (_, watches) => {
  test("what a command destroys comes back as the user left it", async () => {
    const root = scratch({ a: "0", "src/deep/b": "0", ours: "0" });
    const pi = project(root, { limits: { watches } });
    const user = "mkdir -p new/deep; printf me | tee a src/deep/b new/deep/c made/d";
    await pi.turn("go", run("printf 1 > ours; mkdir made; printf 1 > made/e"), meanwhile(root, user, run("rm -r *")));
    const { kept, notices } = await pi.undo();
    expect(textsIn(root)).toEqual({ a: "me", "src/deep/b": "me", "new/deep/c": "me", "made/d": "me", ours: "0" });
    expect([notices, kept.during]).toEqual([[expect.stringMatching(/as you left them.*new\/deep\/c/)], undefined]);
    expect(await recovered(pi, kept.earlier)).toEqual({ a: "0", "src/deep/b": "0", ours: "0" });
    await pi.redo();
    expect(textsIn(root)).toEqual({});
  });

  test("a folder that the user moves in is theirs, and one that a command moved is not", async () => {
    const [root, outside] = [scratch({ "old/a": "0", "old/b": "0" }), scratch({ "one/x": "me", "two/y": "me" })];
    const pi = project(root, { limits: { watches } });
    const user = `mv ${outside}/* .; printf me > new/b`;
    await pi.turn("go", run("mv old new"), meanwhile(root, user, run("rm -r one new/b")));
    await pi.undo();
    expect(textsIn(root)).toEqual({ "old/a": "0", "old/b": "0", "new/b": "me", "one/x": "me", "two/y": "me" });
  });
});

test("an edit is seen in a folder that was made again, and under any name", async () => {
  const root = scratch({ "src/a": "0" });
  const pi = project(root);
  const user = `printf me | tee src/src src/__proto__ "src/$(printf 'caf\\351')"`;
  await pi.turn("go", run("rm -r src; mkdir src"), meanwhile(root, user, run("rm -r src")));
  await pi.undo();
  expect(textsIn(root)).toEqual({ "src/a": "0", "src/src": "me", "src/__proto__": "me", "src/café": "me" });
});

test("an edit is seen though the system has dropped its event", async () => {
  const root = scratch({ a: "0", b: "0", mine: "0" });
  const pi = project(root);
  const flood = `for n in $(seq $(cat /proc/sys/fs/inotify/max_queued_events || echo 1)); do : > a; : > b; done`;
  await pi.turn("go", run("true"), meanwhile(root, `${flood}; printf me > mine`, run("rm mine")));
  await pi.undo();
  expect(pi.read("mine")).toBe("me");
});

test.each([
  ["a command", run("printf 1 > a"), "a"],
  ["a file tool", write("a", "1"), "a"],
  ["a file tool, in a cache", write("node_modules/a", "1"), "node_modules/a"],
])("an edit made while the question about %s is open comes back", async (_, step, path) => {
  const root = scratch({ [path]: "0" });
  const check = meanwhile(root, `printf me > ${path}`, { allowed: true });
  const pi = project(root, { policy: () => ({ check }) });
  await pi.turn("go", step);
  const { kept } = await pi.undo();
  const others = { ...(await recovered(pi, kept.earlier)), ...(await during(pi, { kept })) };
  expect([pi.read(path), Object.values(others)]).toEqual(["me", expect.arrayContaining(["0"])]);
});

test("of several versions the last comes back, and the others can be had", async () => {
  const root = scratch({ a: "0" });
  const pi = project(root);
  const [first, second] = [
    meanwhile(root, "printf one > a", run("rm a")),
    meanwhile(root, "printf two > a", write("a", "2")),
  ];
  await pi.turn("go", write("a", "1"), first, second);
  const { kept } = await pi.undo();
  expect([pi.read("a"), await recovered(pi, kept.during)]).toEqual(["two", { "a.~1~": "one", "a.~2~": "two" }]);
});

test("what a command destroyed can be had though the user then wrote the file again", async () => {
  const root = scratch({ a: "0" });
  const pi = project(root);
  await pi.turn("go", run("rm a"), meanwhile(root, "printf me > a", run("true")));
  const { kept } = await pi.undo();
  expect([pi.read("a"), await recovered(pi, kept.earlier)]).toEqual(["me", { a: "0" }]);
});

test("a new mode makes a command's file the user's, and a hard link to it does not", async () => {
  const root = scratch({ a: "0", b: "0" });
  const pi = project(root);
  await pi.turn("go", run("printf 1 | tee a b"), meanwhile(root, "ln a twin; chmod 600 b", "Done."));
  await pi.undo();
  expect(textsIn(root)).toEqual({ a: "0", twin: "1", b: "1" });
});

test("an edit to a file with hard links comes back under all its names", async () => {
  const root = scratch({ a: "0", "sub/b": "0" });
  sh(root, "ln a sub/twin");
  const pi = project(root);
  await pi.turn("go", run("true"), meanwhile(root, "printf me > a", run("rm -r *")));
  await pi.undo();
  expect(textsIn(root)).toEqual({ a: "me", "sub/b": "0", "sub/twin": "me" });
});

/** Runs a turn, and leaves things as a kill after its last step would. */
async function killed(pi, ...steps) {
  const cutOff = {};
  const look = () => {
    cutOff.log = linesOf(pi.store.latest());
    cutOff.store = scratch();
    return sh(pi.checkpoints, `cp -a . ${cutOff.store}`) || "Done.";
  };
  await pi.turn("go", ...steps, look);
  writeFileSync(pi.store.latest(), `${cutOff.log.join("\n")}\n`);
  sh(pi.checkpoints, `rm -rf *; cp -a ${cutOff.store}/. .; sleep 0.05`);
}

test("the user's version comes back after a kill", async () => {
  const root = scratch();
  const pi = project(root);
  await killed(pi, run("true"), meanwhile(root, "printf me > a", run("rm a")));
  await pi.undo();
  expect(pi.read("a")).toBe("me");
});

test.each(["at once", "after another turn"])("what the user does after a kill stays, with an undo %s", async (when) => {
  const root = scratch({ ours: "0", gone: "0", both: "0", mine: "0", deleted: "0", named: "0", "src/a": "0" });
  const pi = project(root);
  await killed(pi, write("written", "1"), write("tool", "1"), run("printf 1 | tee ours both made src/a; rm gone"));
  sh(root, "printf me | tee both mine new tool; rm deleted; mv named renamed; mv src lib");
  if (when !== "at once") await pi.turn("next").then(() => pi.undo());
  const { notices } = await pi.undo();
  const users = { both: "me", mine: "me", new: "me", tool: "me", renamed: "0", "lib/a": "1" };
  expect([textsIn(root), notices]).toEqual([{ ours: "0", gone: "0", ...users }, []]);
});

test("a commit or a reset that the user makes after a kill stays", async () => {
  const root = scratch({ a: "0" });
  sh(root, "git init -qb main; git add .; git commit -qm one; git commit -q --allow-empty -m two");
  const pi = project(root);
  await killed(pi, run("printf 1 > a"));
  sh(root, "git reset -q HEAD~");
  await pi.undo();
  expect([pi.read("a"), sh(root, "git log --format=%s")]).toEqual(["0", "one\n"]);
});

test("what the user deletes between two commands stays deleted, and what they delete comes back", async () => {
  const root = scratch({ a: "0", mine: "0", b: "0", "node_modules/tracked/c": "0", "old/d": "0" });
  sh(root, "git init -q; git add .");
  const pi = project(root);
  const last = run("rm b node_modules/tracked/c; mv old new; mkdir old");
  await pi.turn("go", run("rm a"), meanwhile(root, "rm mine", last));
  await pi.undo();
  expect(textsIn(root)).toEqual({ a: "0", b: "0", "node_modules/tracked/c": "0", "old/d": "0" });
});

test("an edit that the same command destroys can be had", async () => {
  const root = scratch({ a: "0" });
  const pi = project(root);
  const isSaved = `grep -qsx either ${pi.checkpoints}/*/copies/*`;
  const command = `printf either > a; for n in $(seq 200); do ${isSaved} && break; sleep 0.05; done; echo 1 > a`;
  await pi.turn("go", run(command));
  const undone = await pi.undo();
  expect([pi.read("a"), await during(pi, undone)]).toEqual(["0", { "a.~1~": "either" }]);
  expect(undone.notices).toEqual([expect.stringContaining(`recover ${undone.kept.removed}-during`)]);
});

test("so can a large one, or one beside many other changes, that a later command destroys", async () => {
  const root = scratch({ a: "0" });
  const pi = project(root);
  const edits = "mkdir out; (cd out; touch $(seq 1100)); printf either > a; seq 200000 > large; sleep 0.2";
  await pi.turn("go", run(edits), run("rm -r out large; echo 1 > a"));
  expect(Object.keys(await during(pi, await pi.undo()))).toEqual(["a.~1~", "large.~1~"]);
});

test("what may be the user's or a long command's is taken back, and can be had", async () => {
  const root = scratch({ a: "0" });
  const pi = project(root);
  await pi.turn("go", run("printf either > a; sleep 0.3"), run("printf 1 > a"));
  const undone = await pi.undo();
  expect([pi.read("a"), await during(pi, undone)]).toEqual(["0", { "a.~1~": "either" }]);
});

test("so is what changes beside a job of the turn", async () => {
  const root = scratch({ a: "0" });
  const jobs = [];
  const pi = project(root, { jobs: () => jobs });
  await pi.turn("go", () => jobs.push({}) && run("true"), meanwhile(root, "printf either > a", run("printf 1 > a")));
  const undone = await pi.undo();
  expect([pi.read("a"), await during(pi, undone)]).toEqual(["0", { "a.~1~": "either" }]);
});

test("an edit that cannot be saved is a gap for the policy, and stops a call that was admitted without knowing", async () => {
  const root = scratch();
  const seen = [];
  const policy = (coverage) => ({
    check() {
      if (seen.push(coverage.gaps().map(({ path }) => path)) === 1) sh(root, "seq 1000 > big");
      return { allowed: seen.length !== 2, reason: "no copy" };
    },
  });
  const pi = project(root, { policy, limits: { fileBytes: 100 } });
  await pi.turn("go", run("rm big"), run("rm big"), meanwhile(root, "rm big", run("true")));
  expect([seen, pi.notices]).toEqual([[[], [join(root, "big")], []], [expect.stringContaining("no copy of")]]);
});

test("commands between which nothing changes start no git", async () => {
  const bin = scratch();
  sh(bin, `printf '#!/bin/sh\\necho >> ${bin}/calls; exec %s "$@"' "$(command -v git)" > git; chmod +x git`);
  const pi = project(scratch({ a: "0" }), { env: { PATH: bin } });
  const counts = [];
  const step = () => counts.push(sh(bin, "cat calls").length) && run("echo 1 >> a");
  await pi.turn("go", run("true"), step, step, step, step);
  expect(new Set(counts).size).toBe(1);
});
