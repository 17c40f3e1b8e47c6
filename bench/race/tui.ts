import assert from "node:assert/strict";
import { execFile } from "node:child_process";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { promisify } from "node:util";
import { scratch } from "../support/places.ts";
import type { Lane } from "./lane.ts";
import type { Model } from "./model.ts";
import { agentCpuMs, agentRssMb, endAgent } from "./namespace.ts";
import { LAST_WORD } from "./play.ts";
import type { Figures } from "./scenarios.ts";

const SETTLE_MS = 3000;
const IDLE_MS = 2000;
/** Enter that follows typing at once is taken for part of a paste. */
const BEFORE_ENTER_MS = 400;
const LIMIT_MS = 60_000;

const tenLines = (n: number) => `## Change ${n}

Change ${n} makes **load** call \`check\` on every *entry*.
- what it does to record ${n} and its readers
- where it is tested, in \`test/case${n}.ts\`

\`\`\`ts
const total${n} = list.map((item) => item.size + ${n});
\`\`\`

`;
const MARKDOWN = `${Array.from({ length: 200 }, (_, n) => tenLines(n)).join("")}${LAST_WORD}\n`;

/** The console, in a tmux of its own: start, idle, and 2,000 lines of Markdown at 500 deltas a second. */
export async function tui({ agent, work, env }: Lane, model: Model): Promise<Figures> {
  if (!agent.console) return {};
  const flags = ["-u", "-S", join(scratch(), "tmux"), "-f", "/dev/null"];
  const tmux = (...args: string[]) => promisify(execFile)("tmux", [...flags, ...args], { cwd: work, env });

  /** Resolves to the time at which the screen was seen to match. */
  async function shown(pattern: RegExp, everyMs: number): Promise<number> {
    for (const limit = performance.now() + LIMIT_MS; ; await sleep(everyMs)) {
      const { stdout } = await tmux("capture-pane", "-p");
      if (pattern.test(stdout)) return performance.now();
      assert(performance.now() < limit, `The screen never showed ${pattern}:\n${stdout.trim()}`);
    }
  }

  const log = model.load([{ text: MARKDOWN, chunk: 12, rate: 500 }]);
  // The pane is opened first, so that the start of tmux is not timed.
  await tmux("new-session", "-d", "-x", "120", "-y", "40", "cat", ";", "set", "remain-on-exit", "on");
  try {
    const started = performance.now();
    // tmux gives a command of one word to a shell.
    const args = agent.console.args.length > 0 ? agent.console.args : ["--"];
    await tmux("respawn-pane", "-k", "-c", work, agent.program, ...args);
    const drawnMs = (await shown(agent.console.ready, 10)) - started;

    await sleep(SETTLE_MS);
    const settled = agentCpuMs();
    await sleep(IDLE_MS);
    const idle = { idleRssMb: agentRssMb(), idleCpuPct: (100 * (agentCpuMs() - settled)) / IDLE_MS };

    await tmux("send-keys", "-l", "hello");
    await sleep(BEFORE_ENTER_MS);
    const typed = agentCpuMs();
    await tmux("send-keys", "Enter");
    await shown(/Change/, 100);
    // Looking only from the stream's end on, it can look often enough to tell the lag.
    await log.last?.closed;
    const finished = await shown(new RegExp(LAST_WORD), 1);
    const streamCpuMs = agentCpuMs() - typed;
    const { began = Number.NaN, ended = Number.NaN } = log.times[0] ?? {};
    return {
      drawnMs,
      ...idle,
      streamCpuMs,
      streamMs: ended - began,
      lagMs: Math.max(0, finished - ended),
      endRssMb: agentRssMb(),
    };
  } finally {
    await tmux("kill-server");
    await endAgent();
  }
}
