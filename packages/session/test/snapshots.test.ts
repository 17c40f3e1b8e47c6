import { existsSync, mkdtempSync, readdirSync, readFileSync, rmSync, statSync, utimesSync } from "node:fs";
import { join, relative } from "node:path";
import { beforeEach, expect, onTestFinished, test, vi } from "vitest";
import { fc, needs, scratch } from "#test-support";
import { gitSnapshots } from "../src/index.ts";
import { elsewhere, filesIn, sh } from "./harness.ts";

beforeEach((context) => needs(context, "git"));

const COMMIT = "git init -q; git add .; git commit -qm start";

function setUp(prepare, { root = scratch(), folder = scratch(), ...options } = {}) {
  sh(root, prepare);
  const snapshots = gitSnapshots({ folder, roots: [root], owner: "one", env: process.env, ...options });
  /** Runs a command between two snapshots. */
  async function around(command) {
    const before = await snapshots.take();
    sh(root, command);
    const after = await snapshots.take([before.id]);
    const changes = await snapshots.changes(before.id, after.id);
    const paths = changes.filter(({ change }) => change !== "unsaved").map(({ path }) => path);
    return {
      before: before.id,
      notices: [...before.notices, ...after.notices],
      changes: changes.map(({ path, change }) => `${change} ${relative(root, path)}`),
      back: () => snapshots.restore(before.id, paths),
      forth: () => snapshots.restore(after.id, paths),
    };
  }
  /** Checks that what the command does can be taken back, and put back, exactly. */
  async function roundTrip(command) {
    const before = filesIn(root);
    const { back, forth, changes } = await around(command);
    const after = filesIn(root);
    expect([await back(), filesIn(root)]).toEqual([[], before]);
    expect([await forth(), filesIn(root)]).toEqual([[], after]);
    return changes;
  }
  return { root, folder, snapshots, around, roundTrip };
}

const AWKWARD = `
  printf '* text=auto\\n*.id ident\\n*.rot filter=rot\\n' > .gitattributes
  printf 'a\\r\\nb\\r\\n' > crlf.txt; printf '$Id: x $' > a.id; echo abc > a.rot; printf '\\0\\377' > binary; : > empty
  mkdir -m 700 private; echo s > private/key; chmod 600 private/key; echo x > run; chmod 4751 run; ln -s nowhere link
  for name in ' a b' '*' '-f' '"q' 'new
line' 日本 __proto__ constructor "$(printf 'caf\\351')"; do echo odd > "./$name"; chmod 640 "./$name"; done`;
const FILTER = "git init -q; git config filter.rot.clean 'tr a-c x-z'";
// Old enough for git to trust its index, rather than read the files again.
const AGE = "find . -exec touch -h -t 202001010000 {} +";
const ERASE = "find . -mindepth 1 -delete";

test.each([
  ["outside a repository", ":"],
  ["with enough new files to pack", "for n in $(seq 250); do echo $((n / 2)) > many-$n; done"],
  ["in a repository", `${FILTER}; ${COMMIT}`],
  ["in a packed repository", `${FILTER}; ${COMMIT}; git gc -q`],
  ["with a split index", `${COMMIT}; git update-index --split-index`],
  ["with SHA-256 objects", `git init -q --object-format=sha256; ${COMMIT}`],
  [
    "with files that git is told to overlook",
    `${COMMIT}; git update-index --assume-unchanged run; git update-index --skip-worktree binary; echo y > run; printf ab > binary`,
  ],
])("bytes, modes and links come back exactly %s, even once .git is gone", async (_, prepare) => {
  const { root, roundTrip, around } = setUp(`${AWKWARD}; ${AGE}; ${prepare}`);
  const whole = filesIn(root);
  await (await around(ERASE)).back();
  expect([filesIn(root), statSync(join(root, "private")).mode & 0o777]).toEqual([whole, 0o700]);
  await roundTrip("chmod 604 crlf.txt; ln -sf run link; echo more >> binary");
});

test.each([
  ["a shared clone", (from) => `git clone -q --shared ${from} .`],
  ["a linked worktree", (from) => `git -C ${from} worktree add -q --detach "$PWD"`],
])("%s does not depend on the repository that it came from", async (_, prepare) => {
  const from = scratch({ "src/a": "a", b: "b" });
  sh(from, COMMIT);
  const { roundTrip } = setUp(`${prepare(from)}; ${AGE}; git status`);
  expect(await roundTrip(`rm -rf ${from}/.git src b`)).toEqual(["deleted b", "deleted src/a"]);
});

test("the store may be on another file system", async () => {
  const folder = mkdtempSync(join(existsSync("/dev/shm") ? "/dev/shm" : scratch(), "pi2-test-"));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  const { roundTrip } = setUp(`echo a > a; ${AGE}; ${COMMIT}`, { folder });
  expect(await roundTrip(ERASE)).toEqual(["deleted a"]);
});

test("any run of commands can be taken back", { timeout: 120_000 }, async () => {
  const path = fc.constantFrom("a", "b", "a/b", "a/c", "b/a/c");
  const command = fc.tuple(fc.nat(7), path, path, fc.nat(9)).map(([kind, one, other, n]) => {
    const room = `mkdir -p $(dirname ${one}) && rm -rf ${one}`;
    const commands = [
      `${room} && echo ${n} > ${one}`,
      `test -f ${one} && echo ${n} > ${one}`,
      `rm -rf ${one}`,
      `test -f ${one} && chmod ${[600, 755, 640][n % 3]} ${one}`,
      `${room} && ln -s ${other} ${one}`,
      `mv ${one} ${other}`,
      `rm -rf repos/${other} && git init -q repos/${one} && echo ${n} > repos/${one}/file`,
      "git init -q && git add .",
    ];
    return `(${commands[kind]}) || :`;
  });
  const script = fc.array(command, { minLength: 1, maxLength: 5 }).map((commands) => commands.join("\n"));
  await fc.assert(
    fc.asyncProperty(script, script, script, async (prepare, first, second) => {
      const { roundTrip } = setUp(prepare);
      await roundTrip(first);
      await roundTrip(second);
    }),
    { numRuns: 12 },
  );
});

test("the user's repository is not touched, and nothing that their git is set to run is run", async () => {
  const trap = scratch();
  const prepare = `echo a > a; echo '* filter=x' > .gitattributes; ${COMMIT}; echo b > a; git stash -q; echo c > a; git add a
    printf '#!/bin/sh\\ntouch ${trap}/ran; cat' > ${trap}/post-index-change; chmod +x ${trap}/*
    for key in core.fsmonitor filter.x.clean; do git config -f ${trap}/.gitconfig $key ${trap}/post-index-change; done
    git config -f ${trap}/.gitconfig core.hooksPath ${trap}; cat ${trap}/.gitconfig >> .git/config`;
  const root = scratch();
  const variables = {
    HOME: trap,
    GIT_CONFIG_GLOBAL: join(trap, ".gitconfig"),
    GIT_INDEX_FILE: join(root, ".git/index"),
    GIT_OBJECT_DIRECTORY: join(root, ".git/objects"),
  };
  for (const [name, value] of Object.entries(variables)) vi.stubEnv(name, value);
  onTestFinished(() => void vi.unstubAllEnvs());
  const { roundTrip } = setUp(prepare, { root });
  const repository = filesIn(join(root, ".git"));
  await roundTrip("echo d > a; echo e > b");
  expect([filesIn(join(root, ".git")), existsSync(join(trap, "ran"))]).toEqual([repository, false]);
});

test("files in submodules and nested repositories are saved, with or without a commit", async () => {
  const { roundTrip } = setUp(
    `mkdir sub; (cd sub; echo a > a; ${COMMIT}); ${COMMIT}; git init -q new/deep; git init -q new; echo b > new/deep/b`,
  );
  expect(await roundTrip("echo x > sub/a; rm new/deep/b")).toEqual(["deleted new/deep/b", "changed sub/a"]);
});

test("ignored and large files come back, also after a write in place", async () => {
  const { roundTrip } = setUp(
    `printf '.env\\ndata/' > .gitignore; mkdir data; echo 1 | tee .env data/a; seq 300000 | tee data/big > big; ${COMMIT}`,
  );
  const overwrite = (path) => `printf X | dd of=${path} conv=notrunc status=none`;
  expect(await roundTrip(`: > .env; ${overwrite("big")}; ${overwrite("data/big")}; mv data datasets`)).toEqual([
    ...["changed .env", "changed big", "deleted data/a", "deleted data/big"],
    ...["added datasets/a", "added datasets/big"],
  ]);
});

test("tracked files come back though the repository's objects were overwritten in place", async () => {
  const { roundTrip } = setUp(`echo a > a; ${AGE}; ${COMMIT}; git gc -q; sleep 1.2`);
  await roundTrip("chmod -R u+w .; find . -type f -exec truncate -s 0 {} +");
});

const CACHES = {
  "node_modules/a/index.js": "",
  "pkg/__pycache__/a.pyc": "",
  "env/pyvenv.cfg": "",
  "env/bin/python": "",
  "scratch/CACHEDIR.TAG": "",
  "scratch/anything": "",
  "target/CACHEDIR.TAG": "# created by cargo.",
  "target/debug/deps/a": "",
  "target/debug/app": "\x7fELF",
  "c/a.o": "",
  "native/CMakeCache.txt": "",
  "native/CMakeFiles/a.make": "",
  "dist/index.js": "",
  "dist/esm/index.d.ts": "",
  "dist/mapped.cjs": "",
  "dist/mapped.cjs.map": "",
  "dist/chunk-5QXK3ABC.js": "",
  "dist/assets/page-Bx4kQzra.js": "",
  "dist/main.3f9a1c2e.js": "",
};
const WORK = [
  ...[
    "target/debug/app.db",
    "target/results/r.csv",
    "native/deploy",
    "native/toolchain.cmake",
    "dist/index.html",
    "c/a.c",
    "c/vendor.o",
    "docs/site-packages/a.md",
  ],
  "build/release.js",
  "src/index.ts",
  ...["deploy.js", "types.d.ts", "report-20240101.js", "fix-UserName.js", "world.map"].map((name) => `dist/${name}`),
  "data/rows.csv",
  "native/results.csv",
  "env/notes.md",
  "dist/NOTES.md",
  ".cache/paid",
];

test("only what a tool can make again is left out, and nothing is said about it", async () => {
  const files = { ...CACHES, ...Object.fromEntries(WORK.map((path) => [path, "mine"])) };
  const root = scratch({ ...files, "package.json": '{"scripts":{"build":"tsup"}}', ".gitignore": "*/" });
  const { around } = setUp(":", { root });
  const { changes, notices } = await around("rm -r -- */ .cache");
  expect([changes, notices]).toEqual([WORK.map((path) => `deleted ${path}`).sort(), []]);
});

test("a file is saved though it looks like a cache, if git tracks it or it was saved before", async () => {
  const { around, roundTrip } = setUp(
    `mkdir -p node_modules/a data; echo a > node_modules/a/x; echo b > data/y; ${COMMIT}; echo c > data/z`,
  );
  await around("touch data/CACHEDIR.TAG");
  expect(await roundTrip("echo 1 | tee node_modules/a/x data/z")).toEqual([
    "changed data/z",
    "changed node_modules/a/x",
  ]);
});

test.each([".", "nested"])("build output that the repository in %s comes to track is saved", async (folder) => {
  const { root, snapshots, roundTrip } = setUp(
    `mkdir -p ${folder}/dist; cd ${folder}; echo '{"build":1}' > package.json; ${COMMIT}; echo 1 > dist/a.js`,
  );
  await snapshots.take();
  sh(join(root, folder), "git add dist; echo mine > dist/a.js");
  expect(await roundTrip(`rm ${folder}/dist/a.js`)).toEqual([`deleted ${join(folder, "dist/a.js")}`]);
});

test("a file without a copy is named though it became small enough for one", async () => {
  const { around } = setUp("seq 1000 > big", { limits: { fileBytes: 1024 } });
  expect((await around("echo 1 > big")).changes).toEqual(["unsaved big"]);
});

test("the store keeps to its cap by dropping the oldest snapshots", async () => {
  const MB = 1024 * 1024;
  const { folder, around, snapshots } = setUp("seq 300000 > log", { limits: { storeBytes: 10 * MB } });
  const turns = [];
  for (let turn = 0; turn < 10; turn++) {
    turns.push(await around(`echo ${turn} >> log`));
    expect(Number.parseInt(sh(folder, "du -sb ."), 10)).toBeLessThan(10.2 * MB);
  }
  await expect(snapshots.restore(turns[0].before, [])).rejects.toThrow("made room for newer ones");
  expect([await turns[9].back(), await turns[8].back(), turns[9].notices]).toEqual([[], [], []]);
});

test("what would fill over half of the store is a gap, and stays one in the next process", async () => {
  const options = { root: scratch(), folder: scratch(), limits: { storeBytes: 10 * 1024 * 1024 } };
  sh(options.root, "mkdir a b c; for at in a b c; do seq 300000 | tr 1 $at > $at/big; done; seq 1000 >> c/big");
  for (const _ of [1, 2]) {
    const { snapshots, roundTrip } = setUp(":", options);
    await roundTrip("echo more >> source");
    expect(snapshots.coverage.gaps()).toEqual([
      { path: join(options.root, "c/big"), reason: expect.stringContaining("too large") },
    ]);
  }
});

test("the folders that a turn made go with its files, and one that was there stays", async () => {
  const { root, around } = setUp("mkdir out; sleep 0.1");
  await (await around("mkdir -p out/new/deep; : > out/new/deep/a")).back();
  expect(readdirSync(root, { recursive: true })).toEqual(["out"]);
});

test("nothing is restored through a folder that has become a link", async () => {
  const outside = scratch();
  const { root, around } = setUp("mkdir src; echo a > src/a");
  const { back } = await around("rm -r src");
  sh(root, `ln -s ${outside} src`);
  expect([await back(), readdirSync(outside)]).toMatchObject([
    [{ reason: expect.stringContaining("no longer a folder") }],
    [],
  ]);
});

test("a huge file or folder is left out with a notice, and the rest is still saved", async () => {
  const limits = { fileBytes: 1024, newFiles: 10 };
  const { root, around } = setUp("mkdir -p src/data; (cd src/data; touch $(seq 20)); echo a > src/a; echo b > grows", {
    limits,
  });
  const { changes, notices, back } = await around("seq 1000 > grows; rm src/a src/data/1");
  expect(changes).toEqual(["unsaved grows", "deleted src/a", "unsaved src/data"]);
  expect(notices.at(-1)).toBe(`Undo has no copy of ${root}/grows, ${root}/src/data: it is too large for checkpoints.`);
  expect([await back(), existsSync(join(root, "src/a"))]).toEqual([[], true]);
});

test("files that were unreadable do not pass for new ones once they can be read", async () => {
  const [root, folder] = [scratch({ secret: "s", "shut/file": "f" }), scratch()];
  // Root can read everything, so there the process gives up being root, once it has loaded all its code.
  const isRoot = process.getuid() === 0;
  sh(root, `chmod 0 secret shut; ${isRoot ? `chown -R 65534 . ${folder}` : ""}`);
  const { printed } = await elsewhere(
    `import { chmodSync } from "node:fs";
    const snapshots = pi.gitSnapshots({ ...${JSON.stringify({ folder, roots: [root], owner: "one" })}, env: process.env });
    await pi.gitSnapshots({ folder: "${scratch()}", roots: ["${scratch()}"], owner: "load", env: process.env }).take();
    if (${isRoot}) process.setuid(65534);
    const before = await snapshots.take();
    for (const name of ["secret", "shut"]) chmodSync("${root}/" + name, 0o700);
    console.log(JSON.stringify([before.notices, await snapshots.changes(before.id, (await snapshots.take()).id)]));`,
  );
  expect(printed).toEqual([[expect.stringMatching(/secret, .*shut: it cannot be read/)], []]);
});

test.runIf(process.getuid() === 0)("a file comes back in another user's folder", async () => {
  const [root, folder] = [scratch({ "theirs/file": "old" }), scratch()];
  sh(root, `chown 65534 . theirs/file ${folder}; chmod 755 theirs`);
  const { printed } = await elsewhere(
    `import { writeFileSync } from "node:fs";
    const snapshots = pi.gitSnapshots({ ...${JSON.stringify({ folder, roots: [root], owner: "one" })}, env: process.env });
    await snapshots.store();
    process.setuid(65534);
    const before = await snapshots.take();
    writeFileSync("${root}/theirs/file", "a longer text");
    console.log(JSON.stringify(await snapshots.restore(before.id, ["${root}/theirs/file"])));`,
  );
  expect([printed, sh(root, "cat theirs/file")]).toEqual([[], "old"]);
});

test("the home folder is not saved, but a file that a tool writes there is", async () => {
  const root = scratch();
  const { snapshots } = setUp("echo a > a; echo b > b", { root, env: { ...process.env, HOME: root } });
  const before = await snapshots.take();
  await snapshots.include(before.id, join(root, "a"));
  sh(root, "rm a b");
  expect(before.notices).toEqual([expect.stringContaining("home folder")]);
  expect(await snapshots.changes(before.id, (await snapshots.take([before.id])).id)).toEqual([
    { path: root, change: "unsaved" },
    { path: join(root, "a"), change: "deleted" },
  ]);
});

test("neither the store nor an excluded file is saved, even inside the workspace", async () => {
  const root = scratch();
  const options = { root, folder: join(root, "data/checkpoints"), exclude: [join(root, "keys [1].json")] };
  const { snapshots, around } = setUp("echo secret > 'keys [1].json'", options);
  const { changes, before } = await around("echo other > 'keys [1].json'; echo a > a");
  expect([changes, (await snapshots.include(before, options.exclude[0])).added]).toEqual([["added a"], false]);
  expect(sh(root, "git --git-dir data/checkpoints/*/git cat-file --batch-all-objects --batch")).not.toMatch(
    /secret|other/,
  );
});

test("sessions can take snapshots at the same time, and get past a damaged index", async () => {
  const { root, folder, snapshots, roundTrip } = setUp("echo a > a");
  const other = gitSnapshots({ folder, roots: [root], owner: "two", env: process.env });
  await Promise.all([snapshots.take(), other.take(), snapshots.take(), other.take()]);
  sh(folder, 'for index in */scans/*/index-*; do echo broken > "$index"; done');
  expect(await roundTrip("echo b > a")).toEqual(["changed a"]);
  expect(statSync(sh(folder, 'printf %s "$PWD"/*/').trim()).mode & 0o077).toBe(0);
});

test("old snapshots are pruned with their contents, and newer ones stay whole", async () => {
  const { root, folder, snapshots, around } = setUp(`echo ancient > a; echo same > b; ${COMMIT}`);
  const old = await around("echo recent > a");
  for (const file of sh(folder, "ls pruned */owners/*/*").trim().split("\n"))
    utimesSync(join(folder, file), 1000, 1000);
  const { back } = await around(ERASE);
  await expect(snapshots.restore(old.before, [])).rejects.toThrow("over 30 days old");
  expect(sh(folder, "git --git-dir */git cat-file --batch-all-objects --batch")).not.toContain("ancient");
  await back();
  expect(["a", "b"].map((name) => readFileSync(join(root, name), "utf8"))).toEqual(["recent\n", "same\n"]);
});
