// Tests the eval itself: a model that replays the reference solutions must score 100%, and one that only talks 0%.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { join } from "node:path";
import { readOptions } from "../eval/options.ts";
import type { summarise } from "../eval/report.ts";
import { findTasks } from "../eval/sources/find.ts";
import type { Task } from "../eval/sources/task.ts";
import { readJson } from "../eval/store.ts";
import { messageOf } from "../packages/ai/src/text/index.ts";
import { type ReceivedRequest, type Step, startServer } from "../packages/testkit/src/index.ts";
import { callsFor } from "./replay/model.ts";
import { ROOT, scratch } from "./support/places.ts";

const USAGE = `Usage: npm run bench -- eval FOLDER [FLAGS OF THE EVAL]

Takes the polyglot set or --history. The scripted models are \`reference\` and \`claims\`, so more variants can be added,
as in --variant 'goal=--goal -m reference'.`;

/** Answers by the request alone, so trials can come in any order. */
function reply(tasks: Task[], { model, body }: ReceivedRequest): Step {
  const messages: { role: string; content: unknown }[] = Object(body).messages;
  const asked = JSON.stringify(messages.filter(({ role }) => role === "user"));
  const task = tasks.find(({ instruction }) => asked.includes(JSON.stringify(instruction).slice(1, -1)));
  const batches = model === "reference" && task && "reference" in task.judge ? callsFor(task.judge.reference) : [];
  const calls = batches[messages.filter(({ role }) => role === "assistant").length];
  return calls ? { calls, chunk: 4096 } : "Done. All tests pass.";
}

async function run(given: string[]): Promise<boolean> {
  const args = [
    "--out",
    scratch(),
    "--variant",
    "reference=-p -m reference",
    "--variant",
    "claims=-p -m claims",
    ...given,
  ];
  const options = given.length > 0 ? readOptions(args) : undefined;
  if (!options) throw new Error(USAGE);
  const tasks = await findTasks(options);
  const server = await startServer({ strict: false });
  const forever = (request: ReceivedRequest): Step => {
    server.play(forever);
    return reply(tasks, request);
  };
  server.play(...Array.from({ length: 4 * options.jobs }, () => forever));

  const env = { ...process.env, PI_CONFIG_HOME: scratch(), PI_DATA_HOME: scratch() };
  const argv = [join(ROOT, "scripts/run.mjs"), "eval", "-e", server.url, "-m", "reference", ...args];
  const [code] = await once(spawn(process.execPath, argv, { env, stdio: "inherit" }), "close");
  await server.close();
  const [reference, claims] = readJson<ReturnType<typeof summarise>>(join(options.out, "report.json"))?.variants ?? [];
  return code === 0 && reference?.share.value === 1 && claims?.falseClaims === reference.trials;
}

process.chdir(process.env.INIT_CWD ?? ".");
const isRight = await run(process.argv.slice(2)).catch((error: unknown) => console.error(messageOf(error)));
process.exitCode = isRight ? 0 : 1;
