// Counts and times the runs of a check without changing its text, from which pi2 tells the runner.
import { mkdir, readFile, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { quoted } from "./commands.ts";

/** From and to, in milliseconds since 1970. */
export type Interval = [number, number];

/** Needs bash 5. pi2 must be given `env`, and its sandbox must be able to write to `folder`. */
export async function watchCheck(check: string, folder: string) {
  const [hook, log] = [join(folder, "hook.sh"), join(folder, "times")];
  // The first line of a run counts it even if it is killed. Shells that the check starts are not runs.
  const script = `if [[ \${BASH_EXECUTION_STRING-} == *${quoted(check)}* ]]; then
  unset BASH_ENV
  replay_log=${quoted(log)} replay_began=\${EPOCHREALTIME/[.,]/}
  echo "$replay_began $replay_began" >> "$replay_log"
  trap 'echo "$replay_began \${EPOCHREALTIME/[.,]/}" >> "$replay_log"' EXIT
fi
`;
  await mkdir(folder, { recursive: true });
  await Promise.all([writeFile(hook, script), writeFile(log, "")]);
  return {
    env: { BASH_ENV: hook },
    async runs(): Promise<Interval[]> {
      const lines = [...(await readFile(log, "utf8")).matchAll(/^(\d+) (\d+)$/gm)];
      return [...new Map(lines.map(([, began, ended]) => [Number(began) / 1000, Number(ended) / 1000]))];
    },
  };
}

/** The time that the intervals cover, counting an overlap once. */
export function covered(intervals: Interval[]): number {
  let total = 0;
  let reached = 0;
  for (const [from, to] of intervals.toSorted(([a], [b]) => a - b)) {
    total += Math.max(0, to - Math.max(from, reached));
    reached = Math.max(reached, to);
  }
  return Math.round(total);
}
