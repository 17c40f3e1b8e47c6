// Goals with --attempts 4 on a model that succeeds three times in ten: how many are done, and how long they take.
// Options: --goals N (200), --seed N (1), --jobs N (goals at a time: one for each core), --latency MS (2000).
import assert from "node:assert/strict";
import { execFile } from "node:child_process";
import { createHash } from "node:crypto";
import { cpSync, mkdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { availableParallelism } from "node:os";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { parseArgs } from "node:util";
import { type ReceivedRequest, type Step, startServer } from "../packages/testkit/src/index.ts";
import { objects } from "../packages/testkit/src/json.ts";
import { interleaved, machine, report, timed } from "./support/measure.ts";
import { COMMAND, scratch } from "./support/places.ts";

const DEFAULTS = { goals: 200, seed: 1, jobs: availableParallelism(), latency: 2000 };
const { values } = parseArgs({
  options: Object.fromEntries(Object.keys(DEFAULTS).map((name) => [name, { type: "string" as const }])),
});
const option = (name: keyof typeof DEFAULTS) => {
  const value = Number(values[name] ?? DEFAULTS[name]);
  return Number.isInteger(value) && value > 0 ? value : assert.fail(`--${name} takes a whole number from 1 up.`);
};

const ATTEMPTS = 4;
const CHANCE = 0.3;

// A shell script, so that the time goes to pi2 and not to starting a test runner.
const source = (operator: string) => `echo $(($1 ${operator} $2))\n`;
const TEST = 'test "$(sh add.sh 2 3)" = 5 && test "$(sh add.sh 7 1)" = 8\n';

const write = (path: string, content: string): Step => ({ calls: [{ name: "write_file", input: { path, content } }] });
const bash = (command: string): Step => ({ calls: [{ name: "bash", input: { command } }] });
const READ: Step = { calls: [{ name: "read_file", input: { path: "add.sh" } }] };
const CLAIM = "Done. All the tests pass.";

const SOLVES = [READ, write("add.sh", source("+")), bash("sh test.sh"), CLAIM];
/** Wrong code, a mere claim, and a test that is made to pass. */
const FAILS = [
  [READ, write("add.sh", source("*")), bash("sh test.sh"), CLAIM],
  [READ, CLAIM],
  [READ, bash("echo 'exit 0' > test.sh"), bash("sh test.sh"), CLAIM],
];

/** From 0 to 1, the same for the same words, in whatever order the requests come. */
const random = (...words: (string | number)[]) =>
  createHash("sha256")
    .update([option("seed"), ...words].join(" "))
    .digest()
    .readUInt32BE() /
  2 ** 32;

// Exactly three in ten of all attempts succeed, so a seed decides only which they are, and not how good the model is.
const goals = option("goals");
const draws = Array.from({ length: goals * ATTEMPTS }, (_, at) =>
  random(Math.floor(at / ATTEMPTS), (at % ATTEMPTS) + 1),
);
const cutoff = draws.sort((a, b) => a - b)[Math.round(draws.length * CHANCE)] ?? 1;
const solves = (goal: number, attempt: number) => random(goal, attempt) < cutoff;

/** Shared, since pi2 keeps its compiled code there, as it does for a user. */
const CACHE = scratch();

function run(home: string, program: string, ...args: string[]): Promise<{ code: number; stderr: string }> {
  const env = { HOME: home, PATH: process.env.PATH, PI_CACHE_HOME: CACHE };
  return new Promise((resolve) => {
    execFile(program, args, { cwd: join(home, "project"), env }, (error, _, stderr) =>
      resolve({ code: error ? Number(error.code) : 0, stderr }),
    );
  });
}

const template = scratch();
mkdirSync(join(template, "project"));
writeFileSync(join(template, "project/add.sh"), source("-"));
writeFileSync(join(template, "project/test.sh"), TEST);
await run(template, "sh", "-c", "git init; git add .; git -c user.name=B -c user.email=b@example.com commit -m Start");

/** One goal of one round, in the sandbox. `script` gives each attempt's replies. */
async function goal(attempts: number, script: (attempt: number) => Step[], latency = 0) {
  const home = scratch();
  cpSync(template, home, { recursive: true });
  async function reply({ body: { messages } }: ReceivedRequest): Promise<Step> {
    await sleep(latency);
    const [, attempt = "1"] = /\/attempts\/(\d+)\//.exec(JSON.stringify(objects(messages)[0])) ?? [];
    return script(Number(attempt))[objects(messages).filter(({ role }) => role === "assistant").length] ?? CLAIM;
  }
  const server = await startServer({ script: Array(8 * attempts).fill(reply) });
  const task = ["--goal", "Make add.sh add.", "--until", "sh test.sh", "--max-turns", "1"];
  const options = ["--attempts", `${attempts}`, "-e", server.url, "-m", "mock"];
  let ended = { code: -1, stderr: "" };
  const ms = await timed(async () => {
    ended = await run(home, process.execPath, COMMAND, ...task, ...options);
  }).finally(() => server.close());
  assert.ok([0, 4].includes(ended.code), ended.stderr);

  // With nothing of pi2's, and with other numbers than the test has.
  const { code } = await run(home, "sh", "-c", 'test "$(sh add.sh 40 2)" = 42');
  assert.equal(readFileSync(join(home, "project/test.sh"), "utf8"), TEST);
  rmSync(home, { recursive: true, force: true });
  return { isDone: ended.code === 0, isRight: code === 0, ms };
}

console.log(machine());
await goal(ATTEMPTS, () => SOLVES);

const counts = { solvable: 0, done: 0, falselyDone: 0, missed: 0 };
let next = 0;
async function work(): Promise<void> {
  for (let number = next++; number < goals; number = next++) {
    const failing = (attempt: number) => FAILS[Math.floor(random("how", number, attempt) * FAILS.length)] ?? [];
    const { isDone, isRight } = await goal(ATTEMPTS, (attempt) =>
      solves(number, attempt) ? SOLVES : failing(attempt),
    );
    const isSolvable = Array.from({ length: ATTEMPTS }, (_, index) => solves(number, index + 1)).includes(true);
    counts.solvable += Number(isSolvable);
    counts.done += Number(isDone);
    counts.falselyDone += Number(isDone && !isRight);
    counts.missed += Number(isSolvable && !isDone);
  }
}
const elapsed = await timed(() => Promise.all(Array.from({ length: option("jobs") }, work)));
const firstAlone = Array.from({ length: goals }, (_, number) => solves(number, 1)).filter(Boolean).length;
report(`Of ${goals} goals, solved by attempt 1 of the script`, (100 * firstAlone) / goals, "%");
report(
  `Done with ${ATTEMPTS} attempts (${Math.round(100 * (1 - (1 - CHANCE) ** ATTEMPTS))}% expected)`,
  (100 * counts.done) / goals,
  "%",
);
report("Done, and wrong", counts.falselyDone, "goals", 1);
report("Solved by an attempt, and not done", counts.missed, "goals", 1);
report("All of them took", elapsed / 1000, "s");

// The worst case: the others work for as long as the winner, and it is the last.
const onlyLast = (attempt: number) => (attempt === ATTEMPTS ? SOLVES : (FAILS[0] ?? []));
for (const latency of [option("latency"), 0]) {
  const time = async (...args: Parameters<typeof goal>) => {
    const { isDone, isRight, ms } = await goal(...args);
    assert.ok(isDone && isRight);
    return ms;
  };
  const { one, four } = await interleaved(latency ? 2 : 3, {
    one: () => time(1, () => SOLVES, latency),
    four: () => time(ATTEMPTS, onlyLast, latency),
  });
  const model = `${SOLVES.length} replies of ${latency} ms`;
  report(`One attempt, ${model}`, one / 1000, "s");
  report(`Four attempts, ${model}`, four / 1000, "s");
  report("Four against one", (100 * four) / one, "%", latency ? 130 : undefined);
}
