import { median, sum } from "../bench/support/measure.ts";
import { addUsage, NO_USAGE } from "../packages/ai/src/internal.ts";
import { dollars, table, tokens } from "../packages/ai/src/text/index.ts";
import type { LeftOut } from "./prepare.ts";
import { type Estimate, mean, pairedDifference, shareSolved } from "./statistics.ts";
import type { Result } from "./trial.ts";

export interface Findings {
  model: string;
  variants: string[];
  /** The scored trials. */
  results: Result[];
  /** How many trials a whole run has. */
  planned: number;
  leftOut: LeftOut[];
  spent: number;
  stopped?: string;
}

/** Counts only the repeats of a task that every variant has finished, so that all are measured on the same. */
export function summarise({ model, variants, results, planned, leftOut, spent, stopped }: Findings) {
  const groupOf = ({ task, repeat }: Result) => `${repeat} ${task}`;
  const sizes = new Map<string, number>();
  for (const result of results) sizes.set(groupOf(result), (sizes.get(groupOf(result)) ?? 0) + 1);
  const counted = results.filter((result) => sizes.get(groupOf(result)) === variants.length);
  const tasks = [...new Set(counted.map(({ task }) => task))].sort();
  const trialsOf = (name?: string) => counted.filter(({ variant }) => variant === name);
  const sharesOf = (trials: Result[]) =>
    tasks.map((name) => mean(trials.filter(({ task }) => task === name).map(({ solved }) => Number(solved))));
  const baseline = sharesOf(trialsOf(variants[0]));

  const rows = (tasks.length > 0 ? variants : []).map((name, index) => {
    const trials = trialsOf(name);
    const shares = sharesOf(trials);
    const { input, output, cacheRead, cacheWrite } = trials.map(({ usage }) => usage).reduce(addUsage, NO_USAGE);
    const outcomes: Record<string, number> = {};
    for (const { outcome } of trials) outcomes[outcome] = (outcomes[outcome] ?? 0) + 1;
    return {
      name,
      trials: trials.length,
      solved: trials.filter(({ solved }) => solved).length,
      share: shareSolved(shares, trials.length),
      againstFirst: index > 0 ? pairedDifference(shares.map((share, at) => share - (baseline[at] ?? 0))) : undefined,
      claims: trials.filter(({ claimed }) => claimed).length,
      falseClaims: trials.filter(({ claimed, solved }) => claimed && !solved).length,
      outcomes,
      usage: { input, output, cacheRead, cacheWrite },
      cost: trials.some(({ cost }) => cost === null) ? null : sum(trials.map(({ cost }) => cost ?? 0)),
      medianMs: median(trials.map(({ ms }) => ms)),
    };
  });
  const [waiting, missing] = [results.length - counted.length, planned - results.length];
  return { model, tasks: tasks.length, variants: rows, waiting, missing, leftOut, spent, stopped, trials: results };
}

const percent = (share: number) => `${(share * 100).toFixed(1).replace(/\.0$/, "")}%`;
const points = (share: number) => `${share > 0 ? "+" : ""}${(share * 100).toFixed(1)}`;
const plural = (count: number, noun: string) => `${count} ${noun}${count === 1 ? "" : "s"}`;

function comparison(name: string, first: string, { value, low, high }: Estimate): string {
  const reading = low > 0 ? "better" : high < 0 ? "worse" : "within the noise";
  return `${name} against ${first}: ${points(value)} points (${points(low)} to ${points(high)}), ${reading}`;
}

export function reportText(report: ReturnType<typeof summarise>): string {
  const { variants, waiting, missing, leftOut } = report;
  const rows = variants.map(({ name, trials, solved, share, claims, falseClaims, usage, cost, medianMs }) => {
    const input = usage.input + usage.cacheRead + usage.cacheWrite;
    return [
      name,
      `${percent(share.value)} (${solved}/${trials})`,
      `${percent(share.low)} to ${percent(share.high)}`,
      `${falseClaims} of ${claims}`,
      `${tokens(Math.round(input / trials))} / ${tokens(Math.round(usage.output / trials))}`,
      percent(usage.cacheRead / (input || 1)),
      dollars(cost === null ? null : cost / trials),
      `${(medianMs / 1000).toFixed(1)} s`,
    ];
  });
  const heads = ["Variant", "Solved", "95% interval", "False claims", "Tokens in / out", "Cached", "Cost", "Time"];
  const paragraphs = [
    variants.length > 0
      ? [
          `${report.model}, on ${plural(report.tasks, "task")}. Tokens and cost are a trial's mean, and time its median.`,
        ]
      : ["No task has been scored for every variant."],
    variants.length > 0 ? [table([heads, ...rows])] : [],
    variants.flatMap(({ name, againstFirst }) =>
      againstFirst ? comparison(name, variants[0]?.name ?? "", againstFirst) : [],
    ),
    leftOut.map(({ task, why }) => `Left out: ${task}: ${why}`).sort(),
    [
      ...(report.stopped ? [`Stopped early. ${report.stopped}`] : []),
      ...(missing > 0 ? [`${plural(missing, "trial")} to go. Run the same command to go on.`] : []),
      ...(waiting > 0
        ? [`${plural(waiting, "finished trial")} will count once the other variants have done that task.`]
        : []),
      ...(report.spent > 0 ? [`Spent in all: ${dollars(report.spent)}.`] : []),
    ],
  ];
  return paragraphs.flatMap((lines) => (lines.length > 0 ? lines.join("\n") : [])).join("\n\n");
}
