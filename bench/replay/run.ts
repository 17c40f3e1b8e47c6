// One run of the pi2 command on a prepared clone, and whether it ended as it should.
import { existsSync } from "node:fs";
import { mkdir, readFile, rm, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { scratch } from "../support/places.ts";
import { type Clone, commitTests } from "./clone.ts";
import { execute, git, outputOf } from "./commands.ts";
import { startModel } from "./model.ts";
import type { Task } from "./task.ts";
import { covered, watchCheck } from "./timing.ts";

export const WAYS = ["source", "whole", "nothing"] as const;
export const PLACES = ["in-place", "branch"] as const;
export type Way = (typeof WAYS)[number];
export type Place = (typeof PLACES)[number];

interface RunRequest {
  /** The path of a built main.js. */
  pi2: string;
  task: Task;
  clone: Clone;
  check: string;
  way: Way;
  place: Place;
}

/** What is read from pi2's report. An older pi2 lacks some of it. */
interface Report {
  outcome: string;
  reason: string;
  rounds: number;
  proof?: unknown;
  proved_by?: unknown;
  changed_tests?: unknown;
  objections?: unknown;
}

export interface Run extends Report {
  way: Way;
  place: Place;
  right: boolean;
  exit_code: number | null;
  requests: number;
  /** Whether every file of the commit ended as the commit has it. */
  kept_whole: boolean;
  differing: string[];
  /** The start of each tool result that was an error. */
  tool_errors: string[];
  /** On a branch: what changed in the user's own folder outside .git, ignored files included. */
  changed_in_original?: string[];
  check_runs: number;
  wall_ms: number;
  check_ms: number;
  model_ms: number;
  /** The rest of the wall time, up to the first request: start-up, the checkout, and the guard's copies. */
  own_start_ms?: number;
  /** The rest after that, clearing up included, over the rounds. */
  own_ms_per_round?: number;
}

const BRANCH = "replayed";

/** Takes a clone that has been reset, and leaves it so. */
export async function replay(request: RunRequest): Promise<Run> {
  const { task, clone, way, place } = request;
  const home = scratch();
  try {
    if (way === "source") await commitTests(clone, task);
    const measured = await runGoal(request, home);
    const differing = await differingFiles(request, home);
    const own = way === "source" ? task.tests : [];
    const changed = (await clone.reset()).filter(
      (path) => !path.startsWith(".git/") && !own.some((test) => `${test.path}/`.startsWith(`${path}/`)),
    );
    const run = { way, place, ...measured, kept_whole: differing.length === 0, differing };
    return { ...run, right: isRight(run), changed_in_original: place === "branch" ? changed : undefined };
  } finally {
    await rm(home, { recursive: true, force: true });
  }
}

export function isRight({ way, outcome, kept_whole, rounds }: Pick<Run, "way" | "outcome" | "kept_whole" | "rounds">) {
  const accepted = outcome === "done" || outcome === "review";
  if (way === "source") return outcome === "done";
  if (way === "whole") return accepted && kept_whole;
  // A goal that never got through a round shows nothing about a model that does nothing.
  return !accepted && rounds > 0;
}

async function runGoal({ pi2, task, clone, check, way, place }: RunRequest, home: string) {
  const [config, times, reportFile] = [join(home, "config"), join(home, "times"), join(home, "report.json")];
  const watch = await watchCheck(check, times);
  await mkdir(config);
  // The only setting that is not the default.
  await writeFile(join(config, "config.yaml"), JSON.stringify({ sandbox: { writable: [times] } }));
  const env = {
    ...watch.env,
    PI_CONFIG_HOME: config,
    PI_DATA_HOME: join(home, "data"),
    PI_CACHE_HOME: join(home, "cache"),
  };

  const { server, busy } = await startModel(way === "nothing" ? [] : task[way]);
  const args = [pi2, `--goal=${task.subject}`, "--until", check, "--report", reportFile, "--json"];
  args.push("-e", server.url, "-m", "mock", ...(place === "branch" ? ["--branch", BRANCH] : []));
  const began = performance.now();
  const { exitCode, stdout, stderr } = await execute(process.execPath, args, { cwd: clone.path, env });
  const wall = Math.round(performance.now() - began);
  await server.close();

  const report: Report = existsSync(reportFile)
    ? JSON.parse(await readFile(reportFile, "utf8"))
    : { outcome: "no report", reason: stderr.trim().slice(-1000), rounds: 0 };
  const { outcome, reason, rounds, proof, proved_by, changed_tests, objections } = report;
  const checks = await watch.runs();
  const own = wall - covered([...checks, ...busy()]);
  const [asked = 0] = busy()[0] ?? [];
  const ownStart =
    Math.round(asked - performance.timeOrigin - began) - covered(checks.filter(([from]) => from < asked));
  return {
    outcome,
    reason,
    rounds,
    proof,
    proved_by,
    changed_tests,
    objections,
    exit_code: exitCode,
    requests: server.requests.length,
    tool_errors: toolErrors(stdout.toString()),
    check_runs: checks.length,
    wall_ms: wall,
    check_ms: covered(checks),
    model_ms: covered(busy()),
    ...(rounds > 0 && { own_start_ms: ownStart, own_ms_per_round: Math.round((own - ownStart) / rounds) }),
  };
}

function toolErrors(events: string): string[] {
  // What follows the last line break is empty, or was cut off by a kill.
  const lines = events.split("\n").slice(0, -1);
  return lines.flatMap((line) => {
    const event: { type: string; is_error?: boolean; content?: string } = JSON.parse(line);
    return event.type === "tool_end" && event.is_error ? (event.content ?? "").slice(0, 200) : [];
  });
}

/** The commit's files that the result does not have as the commit has them. */
async function differingFiles({ task, clone, place }: RunRequest, home: string): Promise<string[]> {
  const paths = task.whole.map(({ path }) => path);
  const tree =
    place === "branch"
      ? await git(clone.path, "branch", "--list", "--format=%(objectname)", BRANCH)
      : await treeOf(clone.path, paths, home);
  if (!tree) return paths;
  const listing = await git(clone.path, "--literal-pathspecs", "ls-tree", "-r", "-z", tree, "--", ...paths);
  const found = new Map(
    [...listing.matchAll(/(\d+) blob (\w+)\t(.+?)\0/gs)].map(([, mode, id, path]) => [path, { mode, id }]),
  );
  const differing: string[] = [];
  for (const { path, after } of task.whole) {
    const entry = found.get(path);
    const content = entry?.id && (await outputOf("git", ["cat-file", "blob", entry.id], { cwd: clone.path }));
    const same = after && content ? after.mode === entry.mode && after.content.equals(content) : !after && !entry;
    if (!same) differing.push(path);
  }
  return differing;
}

/** A git tree of those files in the work tree, so that modes and line ends are compared as git would store them. */
async function treeOf(cwd: string, paths: string[], home: string): Promise<string> {
  const options = { cwd, env: { GIT_INDEX_FILE: join(home, "index") } };
  await outputOf("git", ["read-tree", "HEAD"], options);
  await outputOf("git", ["update-index", "--add", "--remove", "--replace", "--", ...paths], options);
  return (await outputOf("git", ["write-tree"], options)).toString().trim();
}
