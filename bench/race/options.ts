import { existsSync } from "node:fs";
import { homedir } from "node:os";
import { dirname, join, resolve } from "node:path";
import { parseArgs } from "node:util";
import { AGENTS, type AgentName, PEERS, peerProgram } from "./agents.ts";
import { SCENARIOS, type ScenarioName } from "./scenarios.ts";

const ALL_AGENTS = Object.keys(AGENTS) as AgentName[];
const ALL_SCENARIOS = Object.keys(SCENARIOS) as ScenarioName[];

export const HELP = `Usage: npm run bench -- race [OPTIONS]

  -a, --agents A,B     Of ${ALL_AGENTS.join(", ")} (default: all that can run)
  -s, --scenarios A,B  Of ${ALL_SCENARIOS.join(", ")} (default: all but scaling)
  -n, --rounds N       How often each agent runs each scenario (default: 5)
      --peers DIR      Where pi and Codex are installed (default: $PEERS_DIR, or ~/.cache/pi2-peers)
      --json FILE      Also write every round's figures there

It exits with 1 if a run fails or a target is missed.`;

export type Options = ReturnType<typeof readOptions>;

/** Throws what the user must put right. */
export function readOptions() {
  const { values } = parseArgs({
    options: {
      agents: { type: "string", short: "a" },
      scenarios: { type: "string", short: "s" },
      rounds: { type: "string", short: "n", default: "5" },
      peers: { type: "string", default: process.env.PEERS_DIR || join(homedir(), ".cache/pi2-peers") },
      json: { type: "string" },
      help: { type: "boolean", short: "h" },
    },
  });
  if (!/^[1-9]\d*$/.test(values.rounds))
    throw new Error(`--rounds takes a whole number from 1, not "${values.rounds}".`);
  // npm runs scripts in the repository's root, and not where the user is.
  const fromUser = (path: string) => resolve(process.env.INIT_CWD ?? ".", path);
  const json = values.json && fromUser(values.json);
  if (json && !existsSync(dirname(json))) throw new Error(`There is no folder ${dirname(json)} for --json.`);

  const peers = fromUser(values.peers);
  const wanted = pick("agent", values.agents, ALL_AGENTS) ?? ALL_AGENTS;
  const absences = wanted.flatMap((name) => whyAbsent(name, peers) ?? []);
  if (values.agents && absences.length > 0) throw new Error(absences.join("\n"));
  return {
    agents: wanted.filter((name) => !whyAbsent(name, peers)),
    absences,
    scenarios: pick("scenario", values.scenarios, ALL_SCENARIOS) ?? ALL_SCENARIOS.filter((name) => name !== "scaling"),
    rounds: Number(values.rounds),
    peers,
    json,
    help: values.help,
  };
}

function pick<Name extends string>(kind: string, list: string | undefined, known: Name[]): Name[] | undefined {
  if (list === undefined) return undefined;
  const given = list.split(",").map((name) => name.trim().toLowerCase());
  const unknown = given.find((name) => !known.includes(name as Name));
  if (unknown !== undefined) throw new Error(`There is no ${kind} "${unknown}". Choose from ${known.join(", ")}.`);
  return known.filter((name) => given.includes(name));
}

function whyAbsent(name: AgentName, peers: string): string | undefined {
  if (name !== "pi" && name !== "codex") return undefined;
  if (!existsSync(peerProgram(peers, name))) {
    return `${name} is not in ${peers}. Name its folder with --peers, or install it:\n  npm install --prefix ${join(peers, name)} ${PEERS[name]}`;
  }
  if (name === "pi" && Number.parseInt(process.versions.node, 10) < 22) {
    return `pi does not start on Node ${process.versions.node}. Every agent runs on the race's Node, so run it with Node 24.`;
  }
  return undefined;
}
