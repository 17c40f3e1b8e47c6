/** For work whose failure is an answer in itself: a file that has gone, say. */
export function attempt<Result>(work: () => Result): Result | undefined {
  try {
    return work();
  } catch {
    return undefined;
  }
}
