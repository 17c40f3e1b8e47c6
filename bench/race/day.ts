// A real day: a large repository, skills, an MCP server, the agent's sandbox if it has one, and a long session.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { existsSync, mkdirSync, rmSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { sum } from "../support/measure.ts";
import { ROOT } from "../support/places.ts";
import { type Lane, openLane } from "./lane.ts";
import type { Model } from "./model.ts";
import { LAST_WORD, play } from "./play.ts";
import type { Figures } from "./scenarios.ts";
import { source, times } from "./source.ts";

const FILES = 20_000;
const FILE_BYTES = 4000;
const SKILLS = 20;
/** Of four steps each: a read, a search, a write and a check. */
const EDITS = 100;
const SERVER = join(ROOT, "packages/extensions/node_modules/@modelcontextprotocol/server-filesystem/dist/index.js");

const pathOf = (n: number) => `packages/p${Math.floor(n / 400)}/src/m${Math.floor(n / 10) % 40}/f${n}.ts`;

function write(path: string, text: string): void {
  mkdirSync(dirname(path), { recursive: true });
  writeFileSync(path, text);
}

function furnish({ name, setting }: Lane): Lane {
  const lane = openLane(name, { ...setting, mcpServer: { command: process.execPath, args: [SERVER, "."] } });
  const { work, env } = lane;
  for (let n = 0; n < FILES; n++) write(join(work, pathOf(n)), source(`f${n}`, FILE_BYTES));
  write(join(work, "AGENTS.md"), "Run `sh check.sh FILE` after each change.\n".repeat(50));
  write(join(work, "check.sh"), 'test -s "$1" && echo "$1 passes"\n');
  for (let n = 0; n < SKILLS; n++) {
    const text = `---\nname: skill-${n}\ndescription: How to do task ${n} here.\n---\n${"A line of advice.\n".repeat(100)}`;
    write(join(env.HOME ?? "", `.agents/skills/skill-${n}/SKILL.md`), text);
  }
  const git = (...args: string[]) => execFileSync("git", args, { cwd: work, env, stdio: "ignore" });
  git("-c", "core.bigFileThreshold=1", "add", "--all");
  git("-c", "user.name=race", "-c", "user.email=race@example.com", "commit", "--message", "Start");
  return lane;
}

const lanes = new Map<Lane, Lane>();

export async function day(usual: Lane, model: Model): Promise<Figures> {
  // pi2 already runs in `auto` here.
  if (usual.name.startsWith("pi2-")) return {};
  const lane = lanes.get(usual) ?? furnish(usual);
  lanes.set(usual, lane);
  const { agent, work } = lane;
  const made = (n: number) => pathOf(n * 197).replace(".ts", ".test.ts");
  const steps = times(EDITS, (n) => [
    agent.read(join(work, pathOf(n * 197))),
    agent.shell(`grep -rl f${n * 197}_1 ${dirname(made(n))}`),
    agent.write(join(work, made(n)), source(`t${n}`, FILE_BYTES)),
    agent.shell(`sh check.sh ${made(n)}`),
  ]).flat();
  const done = { text: LAST_WORD };
  try {
    const { firstRequestMs, stepsMs, wallMs, cost, last } = await play(lane, model, [
      ...steps.map((call) => ({ calls: [call] })),
      done,
    ]);
    const sent = JSON.stringify(last.body);
    assert(sent.includes(`${made(EDITS - 1)} passes`) && existsSync(join(work, made(0))), "It did not do the work.");
    assert(lane.name === "floor" || sent.includes(`skill-${SKILLS - 1}`), "It did not list the skills.");
    const resumeMs = (await play(lane, model, [done], { resume: true })).firstRequestMs;
    const [stepMs, slowestStepMs] = [sum(stepsMs) / stepsMs.length, Math.max(...stepsMs)];
    return { firstRequestMs, stepMs, slowestStepMs, resumeMs, wallMs, ...cost };
  } finally {
    for (let n = 0; n < EDITS; n++) rmSync(join(work, made(n)), { force: true });
  }
}
