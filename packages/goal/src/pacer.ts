import { setImmediate } from "node:timers/promises";

const SLICE_MS = 10;

/**
 * The guard's file calls are synchronous, which is several times faster for many small files. A long loop awaits the
 * returned function in each iteration, so that keys, signals and other tasks are not starved.
 */
export function pacer(): () => Promise<void> {
  let since = performance.now();
  return async () => {
    if (performance.now() - since < SLICE_MS) return;
    await setImmediate();
    since = performance.now();
  };
}

/** `items.flatMap(each)`, yielding to the event loop now and then. */
export async function pacedFlatMap<Item, Result>(
  items: readonly Item[],
  each: (item: Item, index: number) => Result[] | Promise<Result[]>,
): Promise<Result[]> {
  const pause = pacer();
  const results: Result[][] = [];
  for (const [index, item] of items.entries()) {
    await pause();
    results.push(await each(item, index));
  }
  return results.flat();
}
