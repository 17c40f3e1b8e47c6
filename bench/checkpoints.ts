// What a turn's checkpoints cost in a large repository, against `git status`. The first argument is its number of files.
import assert from "node:assert/strict";
import { execFile } from "node:child_process";
import { randomBytes } from "node:crypto";
import { appendFileSync, mkdirSync, rmSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { promisify } from "node:util";
import { type GitSnapshots, gitSnapshots } from "../packages/session/src/index.ts";
import { interleaved, machine, report, timed } from "./support/measure.ts";
import { scratch } from "./support/places.ts";

const FILES = Number(process.argv[2] ?? 200_000);
const env = { PATH: process.env.PATH };
const SETTINGS = ["user.name=B", "user.email=b@example.com", "gc.auto=0"].flatMap((setting) => ["-c", setting]);
const git = (cwd: string, ...args: string[]) => promisify(execFile)("git", [...SETTINGS, ...args], { cwd, env });
const sourceAt = (n: number) => `package-${n % 50}/folder-${n % 10_000}/file-${n}.ts`;
const snapshotsOf = (root: string, folder = scratch()) => gitSnapshots({ folder, roots: [root], owner: "bench", env });

function fill(root: string, count: number, pathOf: (n: number) => string, contentOf: (n: number) => string | Buffer) {
  for (let n = 0; n < count; n++) {
    mkdirSync(dirname(join(root, pathOf(n))), { recursive: true });
    writeFileSync(join(root, pathOf(n)), contentOf(n));
  }
}

async function repository(files: number): Promise<string> {
  const root = scratch();
  fill(root, files, sourceAt, (n) => randomBytes(100 + (n % 500)).toString("hex"));
  writeFileSync(join(root, ".gitignore"), "node_modules/\ndata/\n");
  writeFileSync(join(root, ".gitattributes"), "* text=auto\n");
  // Git reads again every file that is as new as its index, which would flatter us.
  await sleep(2000);
  for (const args of [["init"], ["add", "."], ["commit", "-qm", "Start"], ["gc", "-q"]]) await git(root, ...args);
  return root;
}

let edits = 0;

/** All that a turn which changes six files asks of the store, with its watch for the user's edits. */
async function turn(root: string, snapshots: GitSnapshots): Promise<number> {
  const watchers = (await snapshots.store()).watchers();
  const skip = () => Promise.all(watchers.map((watcher) => watcher.skip()));
  let before = "";
  const start = await timed(async () => {
    [, { id: before }] = await Promise.all([skip(), snapshots.take()]);
  });
  for (let count = 0; count < 5; count++) appendFileSync(join(root, sourceAt((++edits * 997) % 1000)), "// edited\n");
  writeFileSync(join(root, `new-${edits}.ts`), `${edits}`);
  // The model's last answer takes longer than this.
  await sleep(50);
  const end = await timed(async () => {
    await skip();
    for (const watcher of watchers) watcher.close();
    const { id } = await snapshots.take([before]);
    await (await snapshots.store()).interim(before).settle(id);
    assert.equal((await snapshots.changes(before, id)).length, 6);
  });
  return start + end;
}

async function first(root: string): Promise<number> {
  const folder = scratch();
  const snapshots = snapshotsOf(root, folder);
  const watchers = (await snapshots.store()).watchers();
  const ms = await timed(() => Promise.all([...watchers.map((watcher) => watcher.skip()), snapshots.take()]));
  for (const watcher of watchers) watcher.close();
  rmSync(folder, { recursive: true });
  return ms;
}

async function withTurns(root: string) {
  const snapshots = snapshotsOf(root);
  const firstMs = await timed(() => snapshots.take());
  assert.deepEqual(snapshots.coverage.gaps(), []);
  return { root, firstMs, turn: () => turn(root, snapshots) };
}

console.log(machine());
const large = await withTurns(await repository(FILES));
const status = () => timed(() => git(large.root, "status", "--porcelain"));
const times = await interleaved(7, { status, first: () => first(large.root), later: large.turn });
report(`git status, ${FILES} files`, times.status, "ms");
report("first checkpoint", times.first, "ms");
report("  against git status", times.first / times.status, "x", 8);
report("a later turn's checkpoints, 6 files changed", times.later, "ms");
report("  against git status", times.later / times.status, "x", 3);

const smallRepository = () => repository(1000);
const [plain, twin] = [await smallRepository(), await smallRepository()];
const [modules, data] = [await smallRepository(), await smallRepository()];
fill(modules, 100_000, (n) => `node_modules/package-${n % 2000}/lib/file-${n}.js`, String);
// Half in a few large files, and half in many small ones.
fill(
  data,
  10,
  (n) => `data/part-${n}.bin`,
  () => randomBytes(100 * 2 ** 20),
);
fill(
  data,
  4000,
  (n) => `data/images/${n % 20}/${n}.jpg`,
  () => randomBytes(2 ** 18),
);
await sleep(2000);
const small = {
  plain: await withTurns(plain),
  twin: await withTurns(twin),
  modules: await withTurns(modules),
  data: await withTurns(data),
};
const turns = await interleaved(61, {
  plain: small.plain.turn,
  twin: small.twin.turn,
  modules: small.modules.turn,
  data: small.data.turn,
});
report("a later turn, 1000 files", turns.plain, "ms");
report("  added by nothing, which shows the noise", turns.twin - turns.plain, "ms");
report("  added by 100,000 files in node_modules", turns.modules - turns.plain, "ms");
report("  added by an unchanged 2 GB data folder", turns.data - turns.plain, "ms", 100);
report("first checkpoint, 1000 files", small.plain.firstMs, "ms");
report("  with node_modules", small.modules.firstMs, "ms");
report("  with the data folder", small.data.firstMs, "ms");
