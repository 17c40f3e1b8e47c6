// What git does not keep: the permissions of folders, and hard links.
import { beforeEach, expect, test } from "vitest";
import { needs, scratch } from "#test-support";
import { elsewhere, said, sh } from "./harness.ts";
import { meanwhile, project, run } from "./project.ts";

beforeEach((context) => needs(context, "git"));

function setUp(prepare: string) {
  const root = scratch({ "a/file": "", "b/deep/file": "", "c/file": "" });
  sh(root, `chmod 755 a b b/deep c; git init -q; git add .; git commit -qm one; ${prepare}`);
  const modes = (paths: string) => sh(root, `ls -ld ${paths} | cut -c2-10 | xargs`).trim();
  return { root, modes, pi: project(root) };
}

test("a deleted folder comes back with the permissions that it got since the last checkpoint", async () => {
  const { root, modes, pi } = setUp("mkdir -p hollow/empty");
  await pi.turn("one", run("touch first"));
  sh(root, "chmod 700 b/deep hollow .git; chmod 750 b");
  await pi.turn("two", run("rm -rf b hollow .git"));
  await pi.undo();
  expect(modes(".git b b/deep hollow")).toBe("rwx------ rwxr-x--- rwx------ rwx------");
});

test("a command's change to a folder's permissions is taken back, and brought back", async () => {
  const { modes, pi } = setUp("chmod 700 . a c");
  const before = modes(". a b c");
  await pi.turn("go", run("chmod 755 . a; chmod 500 b; rm -r c; mkdir -m 755 c"));
  const after = modes(". a b c");
  expect((await pi.undo({ dryRun: true })).notices).toEqual([expect.stringMatching(/permissions back: .*\ba\b/)]);
  expect(modes(". a b c")).toBe(after);
  await pi.undo();
  expect(modes(". a b c")).toBe(before);
  await pi.redo();
  expect(modes(". a b c")).toBe(after);
  await pi.undo();
});

test.runIf(process.platform === "linux")("the permissions that the user sets during or after a turn stay", async () => {
  const { root, modes, pi } = setUp(":");
  await pi.turn("go", run("chmod 777 b; mkdir -m 700 new"), meanwhile(root, "chmod 700 a", run("touch a/more")));
  sh(root, "chmod 700 b c; touch new/mine");
  expect((await pi.undo()).notices).toEqual([]);
  expect(modes("a b c new")).toBe("rwx------ rwx------ rwx------ rwx------");
});

test.each([
  ["writes to one", "echo more >> a/file"],
  ["deletes one", "rm a/file"],
  ["replaces one", "echo new > draft; mv draft twin"],
  ["deletes all", "rm a/file twin c/third"],
])("hard links are one file again after a command that %s", async (_, command) => {
  const { root, pi } = setUp("ln a/file twin; ln a/file c/third");
  await pi.turn("go", run(command));
  await pi.undo();
  expect(sh(root, "echo one >> twin; cat a/file c/third c/file; ls -A a")).toBe("one\none\nfile\n");
});

test("a restored file is not linked to another name that the user has edited since", async () => {
  const { root, pi } = setUp("ln a/file twin");
  await pi.turn("go", run("rm a/file"));
  sh(root, "echo mine > twin");
  await pi.undo();
  expect([pi.read("a/file"), pi.read("twin")]).toEqual(["", "mine\n"]);
});

test.for(["000", "644"])("redo deletes no file that chmod %s has put out of sight", async (mode) => {
  const [root, data] = [scratch({ "src/file": "f", "src/deep/file": "g" }), scratch()];
  // Root can read everything, so there the process gives up being root, once it has loaded all its code.
  const isRoot = process.getuid() === 0;
  if (isRoot) sh(root, `chown -R 65534 . ${data}`);
  const { printed } = await elsewhere(
    `import { chmodSync, readFileSync } from "node:fs";
    async function play(root, data, mode) {
      const { journal } = new pi.SessionStore(data + "/sessions", root).create();
      const snapshots = pi.gitSnapshots({ folder: data + "/checkpoints", roots: [root], owner: "one", env: process.env });
      const hooks = pi.checkpointHooks(snapshots);
      const call = { id: "1", effects: [{ kind: "run", command: "chmod" }] };
      journal.append(${JSON.stringify(said("go"))});
      await hooks.beforeTurn({}, { conversation: { custom: [] }, emit() {}, record: async (one) => journal.append(one) });
      await hooks.beforeToolCall(call);
      await hooks.beforeToolRun(call);
      const startedAt = Date.now();
      chmodSync(root + "/src", mode);
      await hooks.afterToolResult({ call, startedAt });
      await hooks.afterTurn();
      await pi.undo(journal, snapshots);
      const undone = readFileSync(root + "/src/file", "utf8");
      const { files } = await pi.redo(journal, snapshots);
      return [undone, files];
    }
    await play("${scratch({ "src/file": "" })}", "${scratch()}", 0o700);
    if (${isRoot}) process.setuid(65534);
    console.log(JSON.stringify(await play("${root}", "${data}", 0o${mode})));`,
  );
  expect(printed).toEqual(["f", []]);
  expect(sh(root, "chmod 755 src; cat src/file src/deep/file")).toBe("fg");
});
