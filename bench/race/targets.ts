import { median } from "../support/measure.ts";
import type { AgentName } from "./agents.ts";

/** For each row, such as "hello.rssMb", each agent's figure in every round. */
export type Samples = Record<string, Partial<Record<AgentName, number[]>>>;

export interface Verdict {
  row: string;
  target: string;
  figure: number;
  holds: boolean;
}

/** The rows of time and memory: the most that pi2 may take, as a share of what pi takes. */
const COSTS = {
  "hello.firstRequestMs": 0.28,
  "hello.rssMb": 0.65,
  "shell.last20Ms": 0.45,
  "read.last20Ms": 0.5,
  "read.rssMb": 0.4,
  "read.resumeMs": 0.33,
  "stream.ms": 0.25,
  "args1m.ms": 0.35,
  "tui.drawnMs": 0.3,
  "tui.streamCpuMs": 0.3,
};
/** The same, as a multiple of what the floor takes. */
const NEAR_FLOOR = {
  "hello.firstRequestMs": 1.8,
  "read.last20Ms": 1.5,
  "read.resumeMs": 2,
  "stream.ms": 1.5,
  "args1m.ms": 1.5,
  "tui.drawnMs": 1.8,
  "tui.streamCpuMs": 2.5,
};
const SIZES = { "hello.requestBytes": 1, "install.diskMb": 0.15 };
/** What shows that no work was left out. */
const EXACT = {
  "hello.tools": 9,
  "read.filesKept": 100,
  "read.prefixBreaks": 0,
  "read.resumeBreaks": 0,
  "args1m.written": 1,
};
const OTHER_WIRES = ["pi2-messages", "pi2-responses"] as const;
const CONFINED = ["pi2-auto", "pi2-normal"] as const;
const WIRE_LIMIT = 1.3;

/** NaN where nothing was measured. */
export const figureOf = (samples: Samples, row: string, agent: AgentName) => median(samples[row]?.[agent] ?? []);

export const ratioOf = (samples: Samples, row: string, agent: AgentName, base: AgentName) =>
  figureOf(samples, row, agent) / figureOf(samples, row, base);

/** Every target. One whose figure is NaN was not measured, and does not hold. */
export function judge(samples: Samples): Verdict[] {
  const atMost = (row: string, limit: number, agent: AgentName, base: AgentName): Verdict => {
    const figure = ratioOf(samples, row, agent, base);
    return { row, target: `${agent} at most ${limit}× ${base}`, figure, holds: figure <= limit };
  };
  const underCodex = (row: string): Verdict => {
    const figure = ratioOf(samples, row, "pi2", "codex");
    return { row, target: "pi2 under 1× codex", figure, holds: figure < 1 };
  };
  const exactly = (row: string, wanted: number): Verdict => {
    const rounds = samples[row]?.pi2 ?? [];
    const figure = rounds.find((value) => value !== wanted) ?? median(rounds);
    return { row, target: `pi2 at ${wanted} in every round`, figure, holds: figure === wanted };
  };
  const linear = (row: string): Verdict => {
    const figure = figureOf(samples, `${row}@10`, "pi2") / figureOf(samples, `${row}@1`, "pi2");
    return { row, target: "pi2 at most 10× for ten times the work", figure, holds: figure <= 10 };
  };

  // The console is raced on one wire only.
  const onEachWire = Object.keys(COSTS).filter((row) => !row.startsWith("tui."));
  return [
    ...Object.entries(COSTS).flatMap(([row, limit]) => [atMost(row, limit, "pi2", "pi"), underCodex(row)]),
    ...Object.entries(NEAR_FLOOR).map(([row, limit]) => atMost(row, limit, "pi2", "floor")),
    atMost("tui.lagMs", 1, "pi2", "pi"),
    ...Object.entries(SIZES).map(([row, limit]) => atMost(row, limit, "pi2", "pi")),
    ...Object.entries(EXACT).map(([row, wanted]) => exactly(row, wanted)),
    ...CONFINED.map((agent) => atMost("shell.last20Ms", 2, agent, "floor")),
    ...OTHER_WIRES.flatMap((wire) => onEachWire.map((row) => atMost(row, WIRE_LIMIT, wire, "pi2-chat"))),
    ...Object.keys(samples).flatMap((row) => (row.endsWith("@10") ? linear(row.replace("@10", "")) : [])),
  ];
}
