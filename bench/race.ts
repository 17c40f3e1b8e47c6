// pi2 against pi, Codex and a bare Node script, and its three wires against each other. See `race --help`.
import { writeFileSync } from "node:fs";
import { isIsolated, runIsolated } from "./race/namespace.ts";
import { HELP, type Options, readOptions } from "./race/options.ts";
import { prepare } from "./race/prepare.ts";
import { runRounds } from "./race/rounds.ts";
import { mediansTable, verdictsTable } from "./race/tables.ts";
import { judge } from "./race/targets.ts";
import { machine } from "./support/measure.ts";

const ROUNDS_TO_JUDGE = 5;

async function race(options: Options, installed: string): Promise<number> {
  if (!isIsolated())
    throw new Error("The race is not in a namespace of its own with only loopback, so it will not run.");
  const { agents, rounds, json } = options;
  const { samples, failures } = await runRounds(options, installed);
  const all = judge(samples);
  const verdicts = all.filter(({ figure }) => !Number.isNaN(figure));
  const missed = verdicts.filter(({ holds }) => !holds).length;

  const report = [
    `${machine()}; rounds: ${rounds}`,
    mediansTable(samples, agents),
    verdicts.length > 0 && verdictsTable(verdicts),
    `Targets: ${verdicts.length - missed} held, ${missed} missed, ${all.length - verdicts.length} not measured.`,
    rounds < ROUNDS_TO_JUDGE && `Timings are noisy: judge them by ${ROUNDS_TO_JUDGE} rounds or more.`,
    ...failures,
  ];
  console.log(report.filter(Boolean).join("\n\n"));
  if (json) writeFileSync(json, `${JSON.stringify({ machine: machine(), rounds, samples, verdicts, failures })}\n`);
  return missed + failures.length > 0 ? 1 : 0;
}

try {
  const options = readOptions();
  // Set for the second start of this program, which is the isolated one.
  const installed = process.env.RACE_INSTALLED;
  if (options.help) console.log(HELP);
  else
    process.exitCode = installed ? await race(options, installed) : runIsolated({ RACE_INSTALLED: prepare(options) });
} catch (error) {
  console.error(error instanceof Error ? error.message : error);
  process.exitCode = 2;
}
