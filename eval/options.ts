import { existsSync, statSync } from "node:fs";
import { availableParallelism } from "node:os";
import { resolve } from "node:path";
import { parseArgs } from "node:util";
import { messageOf, table, UsageError } from "../packages/ai/src/text/index.ts";
import type { History } from "./sources/history.ts";
import { PRESETS, readVariants } from "./variants.ts";

export const HELP = `Usage: npm run eval -- FOLDER... [OPTIONS] [-- FLAGS FOR PI2]
       npm run eval -- --history REPO --check CMD [--setup CMD] [--commits RANGE] [OPTIONS]

Runs agents on tasks, and reports how many they solve. The same command goes on where it stopped. See docs/guides/evals.md.

Tasks
  FOLDER                Aider's polyglot set, or tasks in Harbor's layout such as eval/tasks
  --history REPO        Make tasks of this repository's commits that change both tests and source
  --check CMD           For --history: runs the tests
  --setup CMD           For --history: installs what they need
  --commits RANGE       For --history: where to look, such as v1.0..main (default: HEAD)
  --only A,B            Only tasks whose name has one of these, such as python/,go/
  --limit N             At most N tasks: a fixed sample, or the latest commits (default for --history: 20)
  --hide-tests          Show agents no tests of an exercise, and none that a commit adds

Agents
  --provider NAME, -m ID, -e URL    The model, as for pi2
  --variant A,B         Variants of pi2, compared with the first (default: print; repeatable)
  --variant NAME=FLAGS  One of your own: -p or --goal, and more flags
  --agent NAME=COMMAND  Another agent. Its shell has $PROMPT, $BASE_URL, $MODEL and $API_KEY (repeatable)
  --show PATH           Let the sandbox read this, such as that agent's installation (repeatable)

${table(Object.entries(PRESETS)).replace(/^/gm, "    ")}

Run
  -n, --repeats N       Trials of each task for each variant (default: 1)
  -j, --jobs N          Trials at once (default: the number of cores, up to 4)
  --budget USD          For everything in --out. A model that costs money needs one
  --trial-budget USD    For one trial (default with --budget: 1)
  --timeout TIME        For one trial (default: 15m)
  --test-timeout TIME   For one run of a task's tests (default: 5m)
  --out FOLDER          For results and logs (default: eval-results)
  --keep                Keep each trial's files
  --dry-run             Only set the tasks up, and say which can be scored`;

const text = { type: "string" } as const;
const list = { type: "string", multiple: true } as const;
const flag = { type: "boolean" } as const;
const FLAGS = {
  history: text,
  check: text,
  setup: text,
  commits: text,
  only: text,
  limit: text,
  "hide-tests": flag,
  provider: text,
  model: { ...text, short: "m" },
  endpoint: { ...text, short: "e" },
  variant: list,
  agent: list,
  show: list,
  repeats: { ...text, short: "n" },
  jobs: { ...text, short: "j" },
  budget: text,
  "trial-budget": text,
  timeout: text,
  "test-timeout": text,
  out: text,
  keep: flag,
  "dry-run": flag,
  help: { ...flag, short: "h" },
} as const;

const UNIT_MS: Record<string, number> = { s: 1000, m: 60_000, h: 3_600_000 };
const DAY_MS = 86_400_000;
const DEFAULT_TRIAL_BUDGET = 1;

function whole(name: string, given: string | undefined): number | undefined {
  if (given === undefined || /^[1-9]\d{0,3}$/.test(given)) return given === undefined ? undefined : Number(given);
  throw new UsageError(`--${name} takes a whole number from 1 to 9999, not "${given}".`);
}

function money(name: string, given: string | undefined): number | undefined {
  const amount = Number(given?.replace(/^\$/, ""));
  if (given === undefined || (amount > 0 && Number.isFinite(amount))) return given === undefined ? undefined : amount;
  throw new UsageError(`--${name} takes an amount in dollars above 0, not "${given}".`);
}

function time(name: string, given: string): number {
  const [, amount, unit = ""] = /^([\d.]+) ?([smh])$/.exec(given.toLowerCase()) ?? [];
  const ms = Number(amount) * (UNIT_MS[unit] ?? 0);
  if (ms >= 1000 && ms <= DAY_MS) return ms;
  throw new UsageError(`--${name} takes a time from 1s to 24h, such as 15m, not "${given}".`);
}

function folder(path: string): string {
  if (existsSync(path) && statSync(path).isDirectory()) return resolve(path);
  throw new UsageError(`There is no folder ${resolve(path)}.`);
}

function parse(args: string[]) {
  try {
    return parseArgs({ args, options: FLAGS, allowPositionals: true });
  } catch (error) {
    const cause = messageOf(error).replace(/\. To specify a positional.*/s, "");
    throw new UsageError(`${cause}. See npm run eval -- --help; flags for pi2 go after another --.`);
  }
}

export type Options = NonNullable<ReturnType<typeof readOptions>>;

/** Undefined if help is asked for. */
export function readOptions(args: string[]) {
  const end = args.includes("--") ? args.indexOf("--") : args.length;
  const { values, positionals } = parse(args.slice(0, end));
  if (values.help || args.length === 0) return undefined;
  const { check, setup, commits, provider, model, endpoint } = values;
  if (!values.history && positionals.length === 0) throw new UsageError("Name a folder of tasks, or give --history.");
  if (!values.history && (check ?? setup ?? commits))
    throw new UsageError("--check, --setup and --commits need --history.");
  if (values.history && !check) throw new UsageError("--history needs --check, the command that runs the tests.");
  const history: History | undefined =
    values.history && check ? { repo: folder(values.history), check, setup, commits: commits ?? "HEAD" } : undefined;

  const shown = (values.show ?? []).map((path) => resolve(path));
  const absent = shown.find((path) => !existsSync(path));
  if (absent) throw new UsageError(`There is no ${absent} for --show.`);

  const variants = readVariants(values.variant ?? [], values.agent ?? []);
  const pi2Flags = args.slice(end + 1);
  const flags = [...pi2Flags, ...variants.flatMap(({ kind, text }) => (kind === "command" ? [] : text))].join(" ");
  const own = /(?:^| )(--provider|--endpoint|-e|--budget|--max-time|--branch|--detach)\b/.exec(flags)?.[1];
  if (own) throw new UsageError(`The eval cannot pass ${own} on to pi2. See npm run eval -- --help for its own flags.`);

  const budget = money("budget", values.budget);
  const trialBudget = money("trial-budget", values["trial-budget"]) ?? (budget && DEFAULT_TRIAL_BUDGET);
  if (budget && trialBudget && budget < trialBudget * variants.length) {
    throw new UsageError(
      `--budget must cover one trial of each variant, at $${trialBudget} each. Raise it, or lower --trial-budget.`,
    );
  }
  return {
    folders: positionals.map(folder),
    history,
    only: values.only?.split(",").flatMap((part) => part.trim().toLowerCase() || []),
    limit: whole("limit", values.limit),
    hideTests: !!values["hide-tests"],
    target: { provider, model, endpoint },
    variants,
    pi2Flags,
    shown,
    repeats: whole("repeats", values.repeats) ?? 1,
    jobs: whole("jobs", values.jobs) ?? Math.min(4, availableParallelism()),
    budget,
    trialBudget,
    timeoutMs: time("timeout", values.timeout ?? "15m"),
    testTimeoutMs: time("test-timeout", values["test-timeout"] ?? "5m"),
    out: resolve(values.out ?? "eval-results"),
    keep: !!values.keep,
    dryRun: !!values["dry-run"],
  };
}
