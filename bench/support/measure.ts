import { cpus, loadavg, totalmem } from "node:os";

export const sum = (values: number[]) => values.reduce((total, value) => total + value, 0);

/** NaN of nothing. */
export function median(values: number[]): number {
  const middle = values.toSorted((a, b) => a - b).slice((values.length - 1) >> 1, (values.length >> 1) + 1);
  return sum(middle) / middle.length;
}

export async function timed(work: () => unknown): Promise<number> {
  const began = performance.now();
  await work();
  return performance.now() - began;
}

type Side = (round: number) => number | Promise<number>;

/** Runs each side once a round, so that all meet the same load. A side returns its figure; the result has the medians. */
export async function interleaved<Name extends string>(rounds: number, sides: Record<Name, Side>) {
  const runs = Object.entries<Side>(sides).map(([name, side]) => ({ name, side, figures: [] as number[] }));
  for (let round = 0; round < rounds; round++) {
    for (const { side, figures } of runs) figures.push(await side(round));
  }
  return Object.fromEntries(runs.map(({ name, figures }) => [name, median(figures)])) as Record<Name, number>;
}

/** Prints a figure. One that is not below its target fails the run. */
export function report(label: string, value: number, unit: string, target?: number): void {
  const missed = target !== undefined && !(value < target);
  const verdict = target === undefined ? "" : `  (target: under ${target}${missed ? "; MISSED" : ""})`;
  console.log(`${label.padEnd(52)}${value.toFixed(value < 20 ? 1 : 0).padStart(7)} ${unit}${verdict}`);
  if (missed) process.exitCode = 1;
}

export const machine = () =>
  `Node ${process.version}, ${cpus().length} x ${cpus()[0]?.model}, ${Math.round(totalmem() / 2 ** 30)} GB, load ${loadavg()[0]?.toFixed(1)}`;
