// `npm run eval`: how often does an agent solve a task, and how often does it only say so? See docs/guides/evals.md.
import { setMaxListeners } from "node:events";
import { existsSync } from "node:fs";
import { copyFile, mkdir, rename, writeFile } from "node:fs/promises";
import { constants } from "node:os";
import { join } from "node:path";
import { copyExactly } from "../bench/replay/restore.ts";
import { dollars, messageOf, UsageError } from "../packages/ai/src/text/index.ts";
import { overlay } from "../packages/sdk/src/models/choices.ts";
import { isInstance } from "../packages/sdk/src/providers/registry.ts";
import { readSetup, type Setup } from "../packages/sdk/src/setup/setup.ts";
import { stripEscapes } from "../packages/tools/src/text/escape-filter.ts";
import { promptFor, type Surroundings } from "./agent.ts";
import { findUpstream } from "./gateway/upstream.ts";
import { HELP, type Options, readOptions } from "./options.ts";
import { type LeftOut, prepare } from "./prepare.ts";
import { reportText, summarise } from "./report.ts";
import { type Mount, remove, Sandbox } from "./sandbox.ts";
import { runGroups } from "./schedule.ts";
import { findTasks, foldersWithAnswers } from "./sources/find.ts";
import { digestOf, digestOfFolder, type Task } from "./sources/task.ts";
import { Store, writeJson } from "./store.ts";
import { agentRunOf, type Result, resultOf, runTrial, type Trial } from "./trial.ts";
import { targetsIn } from "./variants.ts";
import type { Prepared } from "./verdict.ts";

export interface Programs {
  /** The repository, with pi2 built. */
  root: string;
  /** inside.ts, bundled. */
  inside: string;
}

interface Stops {
  /** Start nothing more. */
  stopping: AbortSignal;
  /** End what is running. */
  halt: AbortSignal;
}

const DIST = "apps/cli/dist";
/** npm passes on a Ctrl-C that this process has already had from the terminal. */
const SAME_SIGNAL_MS = 500;

const say = (line: string) => console.error(stripEscapes(line));

/** Resolves to the exit code. */
export async function main(args: string[], programs: Programs): Promise<number> {
  const [stopping, halt] = [new AbortController(), new AbortController()];
  setMaxListeners(0, halt.signal);
  let [stoppedAt, signalled] = [0, 0];
  function onSignal(signal: NodeJS.Signals): void {
    signalled = 128 + constants.signals[signal];
    if (signal !== "SIGINT" || (stoppedAt && performance.now() - stoppedAt > SAME_SIGNAL_MS)) halt.abort();
    else if (!stoppedAt) say("\nFinishing what has begun, since it is paid for. Press Ctrl-C again to drop it.");
    stoppedAt ||= performance.now();
    stopping.abort();
  }
  const signals = ["SIGINT", "SIGTERM", "SIGHUP"] as const;
  for (const signal of signals) process.on(signal, onSignal);
  try {
    const options = readOptions(args);
    if (!options) console.log(HELP);
    const code = options ? await evaluate(options, programs, { stopping: stopping.signal, halt: halt.signal }) : 0;
    return signalled || code;
  } catch (error) {
    if (signalled) return signalled;
    say(process.env.PI_DEBUG && error instanceof Error ? String(error.stack) : messageOf(error));
    return error instanceof UsageError ? 2 : 1;
  } finally {
    for (const signal of signals) process.off(signal, onSignal);
  }
}

async function findUpstreams(options: Options, setup: Setup): Promise<Surroundings["upstreams"]> {
  const { provider, model } = setup.config;
  const chosen = overlay({ provider, model }, options.target);
  options.target.model = chosen.model;
  const main = await findUpstream(
    { provider: chosen.provider, endpoint: chosen.endpoint, model: chosen.model },
    setup,
    0,
  );
  const price = await main.priceOf(main.model);
  if (options.trialBudget && !price && !main.quirks.statesCost) {
    throw new UsageError(
      `${main.model} has no price, so a budget cannot hold. Add it to \`pricing\` in ${setup.config.file}.`,
    );
  }
  if (!options.budget && (price ? price.input + price.output > 0 : main.quirks.statesCost)) {
    throw new UsageError(`${main.model} costs money. Say how much the whole eval may spend, as in --budget 20.`);
  }
  const command = options.variants.find(({ kind }) => kind === "command");
  if (command && !main.url)
    throw new UsageError(`${command.name} cannot use a model inside pi2. Serve it, and give -e.`);

  const flags = [
    ...options.pi2Flags,
    ...options.variants.flatMap(({ kind, text }) => (kind === "command" ? [] : text)),
  ];
  const others = [...new Set(targetsIn(flags.join(" ")))].filter(
    (name) => name !== main.provider && isInstance(name, setup.config),
  );
  return [main, ...(await Promise.all(others.map((provider, index) => findUpstream({ provider }, setup, index + 1))))];
}

/** All that bears on a result, by the words in which a change is reported. */
function settingsOf({ options, upstreams, setup }: Surroundings, tasks: Task[], build: string): Record<string, string> {
  const [main] = upstreams;
  return {
    model: [main.provider, main.url && main.url.origin + main.url.pathname, main.model].filter(Boolean).join(" "),
    ...Object.fromEntries(
      upstreams.map(({ provider = "endpoint", config }) => [`config of ${provider}`, digestOf(config)]),
    ),
    pricing: digestOf(setup.config.pricing),
    "build of pi2": build,
    "list of flags for pi2": options.pi2Flags.join(" "),
    "--trial-budget": String(options.trialBudget ?? "none"),
    "--timeout": `${options.timeoutMs / 1000}s`,
    "--test-timeout": `${options.testTimeoutMs / 1000}s`,
    "--hide-tests": String(options.hideTests),
    ...Object.fromEntries(
      options.variants.map(({ name, kind, text }) => [`variant ${name}`, `${kind} ${text}`.trim()]),
    ),
    ...Object.fromEntries(tasks.map((task) => [`task ${task.name}`, digestOf(task.digest, promptFor(task))])),
  };
}

/** A copy, so that building pi2 again does not change it under a run. */
async function keepPi2({ root, inside }: Programs, build: string, store: Store): Promise<Mount[]> {
  const copy = join(store.folder, "pi2", build);
  if (!existsSync(copy)) {
    await remove(join(store.folder, "pi2"));
    await Promise.all(
      ["apps/cli", "node_modules"].map((name) => mkdir(join(`${copy}.new`, name), { recursive: true })),
    );
    await copyExactly(join(root, DIST), join(`${copy}.new`, DIST));
    await copyFile(join(root, "package.json"), join(`${copy}.new`, "package.json"));
    await rename(`${copy}.new`, copy);
  }
  return [
    { from: copy, at: "/eval/pi2" },
    { from: join(root, "node_modules"), at: "/eval/pi2/node_modules" },
    { from: inside, at: "/eval/inside.mjs" },
  ];
}

function verdictOf({ solved, claimed, why, outcome, ms, cost }: Result): string {
  const verdict = solved ? "solved" : `${claimed ? "FALSE CLAIM" : "not solved"}, ${why}`;
  return `${verdict} (${outcome}, ${(ms / 1000).toFixed(1)} s${cost ? `, ${dollars(cost)}` : ""})`;
}

async function evaluate(options: Options, programs: Programs, stops: Stops): Promise<number> {
  const found = await findTasks(options);
  const setup = await readSetup({ cwd: "/" }, say);
  // A weights file is named from the user's folder, but that folder's project has no say in the eval.
  setup.places.cwd = process.cwd();
  const upstreams = options.dryRun ? undefined : await findUpstreams(options, setup);
  const needsCheck = options.variants.some(({ kind }) => kind === "goal");
  const tasks = found.filter(({ check }) => check || !needsCheck);
  const unchecked = found.filter((task) => !tasks.includes(task));

  const store = await Store.open(options.out);
  try {
    const hidden = [...(await foldersWithAnswers(options)), store.folder, setup.places.config, setup.places.data];
    const sandbox = new Sandbox({ shown: options.shown, hidden, halt: stops.halt });
    const build = digestOfFolder(join(programs.root, DIST));
    const surroundings = upstreams && { options, setup, sandbox, upstreams, programs: [] as Mount[] };
    if (surroundings) {
      store.adopt(settingsOf(surroundings, tasks, build));
      surroundings.programs = await keepPi2(programs, build, store);
    }
    const { ready, leftOut } = await prepare(tasks, { ...options, ...stops, store, sandbox, say });
    leftOut.push(...unchecked.map(({ name }) => ({ task: name, why: "a goal needs a check in its task.toml" })));
    if (stops.stopping.aborted) return 1;
    if (surroundings) return await runTrials(ready, leftOut, store, surroundings, stops);
    for (const { task, why } of leftOut) console.log(stripEscapes(`Left out: ${task}: ${why}`));
    console.log(`${ready.length} of ${found.length} tasks can be scored.`);
    return ready.length > 0 ? 0 : 1;
  } finally {
    await store.close();
  }
}

async function runTrials(
  ready: Prepared[],
  leftOut: LeftOut[],
  store: Store,
  surroundings: Surroundings,
  { stopping, halt }: Stops,
): Promise<number> {
  const { variants, repeats, jobs, budget = Number.POSITIVE_INFINITY, trialBudget = 0 } = surroundings.options;
  // Every task gets its first repeat before any gets its second. Variants take turns to go first, which warms caches.
  const groups = Array.from({ length: repeats }, (_, index) => index + 1).flatMap((repeat) =>
    ready.map((prepared, index) => {
      const first = (index + repeat - 1) % variants.length;
      return [...variants.slice(first), ...variants.slice(0, first)].map(
        (variant): Trial => ({ prepared, variant, repeat }),
      );
    }),
  );
  const planned = groups.flat().length;
  let finished = groups.flat().filter((trial) => resultOf(trial, store)).length;
  const stopped = await runGroups({
    groups: groups.map((group) => group.filter((trial) => !resultOf(trial, store))),
    jobs,
    stopping,
    left: () => budget - store.spent,
    limitOf: (trial) => (agentRunOf(trial, store) ? 0 : trialBudget),
    kindOf: ({ variant }) => variant.name,
    async run(trial, onSpend) {
      const result = await runTrial(trial, store, surroundings, (cost) => {
        store.spend(cost);
        onSpend(cost);
      }).catch((error: unknown) => {
        halt.throwIfAborted();
        return { unscored: messageOf(error) };
      });
      if (!result.unscored) finished++;
      const which = `[${finished}/${planned}] ${trial.prepared.task.name} ${trial.variant.name} #${trial.repeat}`;
      say(`${which}: ${"solved" in result && !result.unscored ? verdictOf(result) : `not scored. ${result.unscored}`}`);
      return result.unscored;
    },
  }).catch((error: unknown) => (halt.aborted ? "You stopped it." : messageOf(error)));

  const [{ model, provider }] = surroundings.upstreams;
  const report = summarise({
    model: model || provider || "The server's model",
    variants: variants.map(({ name }) => name),
    results: groups.flat().flatMap((trial) => resultOf(trial, store) ?? []),
    planned,
    leftOut,
    spent: store.spent,
    stopped,
  });
  const text = stripEscapes(reportText(report));
  writeJson(join(store.folder, "report.json"), report);
  await writeFile(join(store.folder, "report.txt"), `${text}\n`);
  console.log(`\n${text}\n\nResults and logs are in ${store.folder}.`);
  return planned > 0 && report.missing === 0 ? 0 : 1;
}
