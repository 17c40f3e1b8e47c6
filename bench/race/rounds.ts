import { type Lane, openLane } from "./lane.ts";
import { startModel } from "./model.ts";
import type { Options } from "./options.ts";
import { type Figures, SCENARIOS, type ScenarioName } from "./scenarios.ts";
import { shown } from "./tables.ts";
import type { Samples } from "./targets.ts";

/** Runs the race, and tells of its progress on stderr. */
export async function runRounds({ agents, scenarios, rounds, peers }: Options, installed: string) {
  const model = await startModel();
  const lanes = agents.map((name) => openLane(name, { origin: model.server.origin, peers, installed }));
  const samples: Samples = {};
  const failures: string[] = [];

  const attempt = (scenario: ScenarioName, lane: Lane): Promise<Figures> =>
    SCENARIOS[scenario](lane, model).catch((error: Error) => {
      failures.push(`${lane.name} failed ${scenario}. ${error.message}`);
      console.error(failures.at(-1));
      return {};
    });

  // Not scored: a first start fills caches and creates databases.
  for (const lane of lanes) await attempt("hello", lane);

  for (const scenario of scenarios) {
    for (let round = 1; round <= rounds; round++) {
      // Agents take turns, there and back, so that a change in the machine's load favours none.
      for (const lane of round % 2 ? lanes : lanes.toReversed()) {
        const figures = Object.entries(await attempt(scenario, lane));
        for (const [name, value] of figures) {
          const row = samples[`${scenario}.${name}`];
          samples[`${scenario}.${name}`] = { ...row, [lane.name]: [...(row?.[lane.name] ?? []), value] };
        }
        const line = figures.map(([name, value]) => `${name}=${shown(value)}`).join(" ");
        if (line) console.error(`${scenario} ${round}/${rounds} ${lane.name}: ${line}`);
      }
    }
  }
  await model.server.close();
  return { samples, failures };
}
