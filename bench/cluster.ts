// 24 independent tasks on a model that takes 2 s a reply, on a cluster of eight slots against one of a single slot.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { setTimeout as sleep } from "node:timers/promises";
import { Rig } from "../apps/goal-cluster/test/rig.ts";
import { type ReceivedRequest, type Step, startServer } from "../packages/testkit/src/index.ts";
import { objects } from "../packages/testkit/src/json.ts";
import { interleaved, machine, report, timed } from "./support/measure.ts";
import { ROOT, scratch } from "./support/places.ts";

const IDS = Array.from({ length: 24 }, (_, at) => `t${at + 1}`);
const REPLY_MS = 2000;
execFileSync(process.execPath, ["scripts/cluster.mjs", "prepare"], { stdio: "inherit" });

/** A task takes two replies: a write, and the answer. */
async function reply({ body: { messages } }: ReceivedRequest): Promise<Step> {
  await sleep(REPLY_MS);
  if (objects(messages).at(-1)?.role === "tool") return "Done.";
  const [, id] = /your task, \{(\w+)\}/.exec(JSON.stringify(messages)) ?? assert.fail("The request names no task.");
  return { calls: [{ name: "write_file", input: { path: `${id}.txt`, content: id } }] };
}

/** `slots` has a number for each worker. */
async function goalOn(slots: number[]) {
  const rig = new Rig(ROOT, scratch());
  const server = await startServer({ script: Array(2 * IDS.length).fill(reply) });
  try {
    await rig.startServer();
    await Promise.all(slots.map((count) => rig.startWorker(["--slots", `${count}`, "-e", server.url, "-m", "mock"])));
    const tasks = IDS.map((id) => `- [ ] {${id}} Write ${id} (files: ${id}.txt) (verify: test -f ${id}.txt)\n`);
    const project = await rig.project({ "PLAN.md": tasks.join("") });
    const goal = ["--goal", "Write the files", "--until", `cat ${IDS.map((id) => `${id}.txt`).join(" ")}`];
    const where = ["--parallel", "--cluster", rig.address, "--remote", "origin", "--branch", "result"];
    where.push("--workers", String(slots.reduce((sum, count) => sum + count)));
    const ms = await timed(async () => {
      const { code, stderr } = await project.pi2(...goal, ...where);
      assert.equal(code, 0, stderr);
    });
    assert.equal(server.requests.length, 2 * IDS.length);
    assert.equal(Number(await project.onRemote("rev-list", "--count", "result")), 1 + IDS.length);
    return ms;
  } finally {
    await Promise.all([rig.close(), server.close()]);
  }
}

const runs = Number(process.argv[2] ?? 3);
const { one, eight } = await interleaved(runs, { one: () => goalOn([1]), eight: () => goalOn([4, 4]) });
console.log(machine());
report("24 tasks, one slot", one / 1000, "s");
report("24 tasks, eight slots on two workers", eight / 1000, "s");
report(`Eight slots against one (${(one / eight).toFixed(1)} times as fast)`, (100 * eight) / one, "%", 20);
