// What a checkpoint costs in a 20,000-file repository, against `git status`.
import assert from "node:assert/strict";
import { execFile } from "node:child_process";
import { randomBytes } from "node:crypto";
import { appendFileSync, mkdirSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { promisify } from "node:util";
import { gitSnapshots } from "../packages/session/src/index.ts";
import { interleaved, machine, report, timed } from "./support/measure.ts";
import { scratch } from "./support/places.ts";

const FILES = 20_000;
const project = scratch();
const env = { PATH: process.env.PATH };
const git = (...args: string[]) =>
  promisify(execFile)("git", ["-c", "user.name=B", "-c", "user.email=b@example.com", "-c", "gc.auto=0", ...args], {
    cwd: project,
    env,
  });
const fileAt = (n: number) => join(project, `package-${n % 50}`, `folder-${n % 1000}`, `file-${n}.ts`);
const snapshotsIn = (folder: string) => gitSnapshots({ folder, roots: [project], owner: "bench", env });

for (let n = 0; n < FILES; n++) {
  if (n < 1000) mkdirSync(join(fileAt(n), ".."), { recursive: true });
  writeFileSync(fileAt(n), randomBytes(100 + (n % 1500)).toString("hex"));
}
writeFileSync(join(project, ".gitignore"), "node_modules/\n*.log\n");
writeFileSync(join(project, ".gitattributes"), "* text=auto\n");
// Git reads again every file that is as new as its index, which would flatter us.
await sleep(2000);
for (const args of [["init"], ["add", "."], ["commit", "-qm", "Start"], ["gc", "-q"]]) await git(...args);

const snapshots = snapshotsIn(scratch());
let last = (await snapshots.take()).id;
let edits = 0;
const status = () => timed(() => git("status", "--porcelain"));
const times = await interleaved(15, {
  status,
  first: () => timed(() => snapshotsIn(scratch()).take()),
  async later() {
    for (let count = 0; count < 5; count++) appendFileSync(fileAt((++edits * 997) % FILES), "// edited\n");
    writeFileSync(join(project, `new-${edits}.ts`), `${edits}`);
    const before = last;
    const ms = await timed(async () => {
      last = (await snapshots.take()).id;
    });
    assert.equal((await snapshots.changes(before, last)).length, 6);
    return ms;
  },
});

console.log(machine());
report("git status", times.status, "ms");
report("first checkpoint", times.first, "ms");
report("  against git status", times.first / times.status, "x", 10);
report("later checkpoint, 6 files changed", times.later, "ms");
report("  against git status", times.later / times.status, "x", 3);

rmSync(join(project, ".git"), { recursive: true });
const plain = await interleaved(3, { first: () => timed(() => snapshotsIn(scratch()).take()) });
report("first checkpoint outside a repository", plain.first, "ms");
