// 95% intervals. The task is the unit, since the repeats of one task tend to agree.

export interface Estimate {
  value: number;
  low: number;
  high: number;
}

const Z = 1.959964;
const SMALL_T = [12.706, 4.303, 3.182, 2.776];

export const mean = (values: number[]) => values.reduce((total, value) => total + value, 0) / values.length;

/** Of the mean of `values`. */
function varianceOf(values: number[]): number {
  const centre = mean(values);
  return mean(values.map((value) => (value - centre) ** 2)) / (values.length - 1);
}

/** Student's t at 97.5%, by the Cornish-Fisher expansion. */
const t = (df: number) =>
  SMALL_T[df - 1] ?? Z + (Z ** 3 + Z) / (4 * df) + (5 * Z ** 5 + 16 * Z ** 3 + 3 * Z) / (96 * df ** 2);

/**
 * The mean of the tasks' shares of success, with Wilson's interval at the effective number of trials (Korn and
 * Graubard). That lies between the number of tasks, if repeats always agree, and `trials`, if they are independent.
 */
export function shareSolved(shares: number[], trials: number): Estimate {
  const value = mean(shares);
  const effective = ((value * (1 - value)) / varianceOf(shares)) * (Z / t(shares.length - 1)) ** 2;
  const n = Math.min(trials, Math.max(shares.length, effective || 0));
  const centre = (value + Z ** 2 / (2 * n)) / (1 + Z ** 2 / n);
  const margin = (Z * Math.sqrt((value * (1 - value)) / n + Z ** 2 / (4 * n ** 2))) / (1 + Z ** 2 / n);
  return { value, low: Math.max(0, centre - margin), high: Math.min(1, centre + margin) };
}

/**
 * The mean of the tasks' differences between two variants. The interval counts one more task won by each side (Bonett
 * and Price), so that a few tasks which agree do not pass for certainty.
 */
export function pairedDifference(differences: number[]): Estimate {
  const padded = [...differences, 1, -1];
  const [value, centre] = [mean(differences), mean(padded)];
  const margin = t(padded.length - 1) * Math.sqrt(varianceOf(padded));
  return {
    value,
    low: Math.max(-1, Math.min(value, centre - margin)),
    high: Math.min(1, Math.max(value, centre + margin)),
  };
}
