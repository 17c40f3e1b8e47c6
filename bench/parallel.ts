// Four independent tasks on a model that takes 2 s a reply, with four workers against one.
import assert from "node:assert/strict";
import { execFile } from "node:child_process";
import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { promisify } from "node:util";
import { type ReceivedRequest, type Step, startServer } from "../packages/testkit/src/index.ts";
import { objects } from "../packages/testkit/src/json.ts";
import { interleaved, machine, report, timed } from "./support/measure.ts";
import { COMMAND, scratch } from "./support/places.ts";

const IDS = ["a", "b", "c", "d"];
const REPLY_MS = 2000;

/** A task takes two replies: a write, and the answer. */
async function reply({ body: { messages } }: ReceivedRequest): Promise<Step> {
  await sleep(REPLY_MS);
  if (objects(messages).at(-1)?.role === "tool") return "Done.";
  const [, id] = /your task, \{(\w+)\}/.exec(JSON.stringify(messages)) ?? assert.fail("The request names no task.");
  return { calls: [{ name: "write_file", input: { path: `${id}.txt`, content: id } }] };
}

async function goalWith(workers: number) {
  const home = scratch();
  const cwd = join(home, "project");
  const run = (program: string, ...args: string[]) =>
    promisify(execFile)(program, args, { cwd, env: { HOME: home, PATH: process.env.PATH } });
  mkdirSync(cwd);
  await run("git", "init");
  await run("git", "-c", "user.name=B", "-c", "user.email=b@example.com", "commit", "--allow-empty", "-m", "Start");
  const tasks = IDS.map((id) => `- [ ] {${id}} Write ${id} (files: ${id}.txt) (verify: test -f ${id}.txt)\n`);
  writeFileSync(join(cwd, "PLAN.md"), tasks.join(""));

  const server = await startServer({ script: Array(2 * IDS.length).fill(reply) });
  const goal = ["--goal", "Write the files", "--until", `cat ${IDS.map((id) => `${id}.txt`).join(" ")}`];
  const options = ["--parallel", "--workers", `${workers}`, "--mode", "auto", "-e", server.url, "-m", "mock"];
  const ms = await timed(() => run(process.execPath, COMMAND, ...goal, ...options)).finally(() => server.close());
  assert.equal(server.requests.length, 2 * IDS.length);
  assert.equal(Number((await run("git", "rev-list", "--count", "HEAD")).stdout), 1 + IDS.length);
  return ms;
}

const { one, four } = await interleaved(3, { one: () => goalWith(1), four: () => goalWith(4) });
console.log(machine());
report("Four tasks, one worker", one / 1000, "s");
report("Four tasks, four workers", four / 1000, "s");
report("Four workers against one", (100 * four) / one, "%", 40);
