import { all } from "../../matches.ts";
import { ifComplete, sum, type Tally, tally } from "../tally.ts";

/**
 * Gives no names of passing examples, even for `--format documentation`: that cannot be told from what the examples
 * print, and one without a description is called differently when it fails.
 */
export function readRspec(text: string): Tally | undefined {
  const summary = all(text, /^Finished in .*\n(\d+ examples?, \d+ failures?.*)/gm).join("\n");
  if (!summary) return undefined;
  const failed = sum(summary, /(\d+) failure/g);
  const skipped = sum(summary, /(\d+) pending/g);
  return tally({
    passed: Math.max(0, sum(summary, /^(\d+)/gm) - failed - skipped),
    failed,
    skipped,
    unloaded: sum(summary, /(\d+) errors? occurred outside/g),
    failing: ifComplete(
      all(text, /^rspec \S+ # (.*)/gm).map((name) => name.trim()),
      failed,
    ),
  });
}
