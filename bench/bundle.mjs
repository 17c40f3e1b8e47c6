// The shared helpers, for a benchmark that is run as plain JavaScript.
import { bundle } from "../scripts/bundle.mjs";

export { bundle, scratch } from "../scripts/bundle.mjs";
export const { interleaved, machine, median, report, timed } = await import(await bundle("bench/support/measure.ts"));
