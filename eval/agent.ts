// Runs one agent on one task, and says what it claimed and what it used.
import { existsSync } from "node:fs";
import { mkdir, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { quoted } from "../bench/replay/commands.ts";
import { isLoopback } from "../packages/ai/src/http/address.ts";
import type { Usage } from "../packages/ai/src/index.ts";
import { addUsage, NO_USAGE } from "../packages/ai/src/internal.ts";
import { oneLine } from "../packages/ai/src/text/index.ts";
import { plain } from "../packages/goal/src/checks/report.ts";
import type { SessionEvent } from "../packages/sdk/src/index.ts";
import type { Setup } from "../packages/sdk/src/setup/setup.ts";
import { type Exchange, startGateway } from "./gateway/gateway.ts";
import { loopbackUrl, PLACEHOLDER, type Upstream } from "./gateway/upstream.ts";
import type { Options } from "./options.ts";
import { type Mount, makeAccessible, remove, type Sandbox } from "./sandbox.ts";
import type { Task } from "./sources/task.ts";
import type { Variant } from "./variants.ts";
import type { Prepared } from "./verdict.ts";

export interface AgentRun {
  /** pi2's own word, or `exit N`; `time` or `budget` if the eval ended it. */
  outcome: string;
  claimed: boolean;
  requests: number;
  usage: Usage;
  /** In USD; null if a model has no price. */
  cost: number | null;
  ms: number;
  /** Why this run says nothing about the agent. */
  unscored?: string;
}

export interface Surroundings {
  options: Options;
  setup: Setup;
  sandbox: Sandbox;
  /** The first is the one that was chosen. */
  upstreams: [Upstream, ...Upstream[]];
  /** The built pi2 at /eval/pi2, and inside.ts at /eval/inside.mjs. */
  programs: Mount[];
}

const GIVING_UP = "NOT DONE";
const GRACE_MS = 30_000;
/** An unfinished trial is not scored if the provider's failures took this much of its time. */
const LOST_SHARE = 0.2;

export const promptFor = ({ instruction, check }: Pick<Task, "instruction" | "check">) =>
  [
    "Do this task in the current folder. There is no network, and nobody to ask.",
    instruction,
    ...(check ? [`The tests are run with: ${check}`] : []),
    `If you cannot finish, end your last message with the words ${GIVING_UP}.`,
  ].join("\n\n");

const givesUp = (answer: string) => new RegExp(`${GIVING_UP}\\W*$`).test(plain(answer).slice(-200));

function commandOf({ kind, text }: Variant, { options, upstreams: [main] }: Surroundings): string {
  if (kind === "command") return text;
  const flags = [
    ...(main.provider ? ["--provider", main.provider] : ["--endpoint", main.urlForPi2 ?? ""]),
    ...(options.target.model ? ["--model", main.url ? options.target.model : main.model] : []),
    // The eval's sandbox is around all of pi2, as it is around any other agent.
    ...["--json", "--mode", "yolo", "--sandbox", "off"],
    ...["--max-time", `${Math.ceil(options.timeoutMs / 1000)}s`],
    ...(options.trialBudget ? ["--budget", String(options.trialBudget)] : []),
    ...options.pi2Flags,
  ];
  const way = kind === "goal" ? '--goal="$PROMPT" --until="$CHECK"' : '--print="$PROMPT"';
  const pi2 = [process.execPath, "/eval/pi2/apps/cli/dist/main.js", ...flags].map(quoted).join(" ");
  return `exec env -u PROMPT -u CHECK ${pi2} ${way} ${text}`;
}

/** pi2's folders: its defaults and the providers, with none of the user's instructions, skills or servers. */
async function pi2Folders(state: string, { setup, upstreams }: Surroundings) {
  const { data, cache } = setup.places;
  const providers = Object.fromEntries(
    upstreams.flatMap(({ provider, config }) => (provider ? [[provider, config]] : [])),
  );
  await mkdir(join(state, "config"), { recursive: true });
  await writeFile(join(state, "config/config.yaml"), JSON.stringify({ providers, pricing: setup.config.pricing }));
  const [main] = upstreams;
  const mounts: Mount[] = [
    { from: state, at: "/eval/state", writable: true },
    { from: join(data, "packages"), at: "/eval/state/data/packages" },
    { from: join(data, "providers"), at: "/eval/state/data/providers" },
    { from: join(cache, "models"), at: "/eval/state/cache/models" },
    ...(!main.url && main.model.startsWith("/") ? [{ from: main.model, at: main.model }] : []),
  ];
  const env = {
    PI_CONFIG_HOME: "/eval/state/config",
    PI_DATA_HOME: "/eval/state/data",
    PI_CACHE_HOME: "/eval/state/cache",
    PI_API_KEY: PLACEHOLDER,
    PI_NOTIFY: "off",
    ...(upstreams.some(({ url }) => url && !isLoopback(url)) && {
      HTTP_PROXY: `http://127.0.0.1:${main.port}`,
      NO_PROXY: "localhost,127.0.0.1,::1",
    }),
  };
  return { env, mounts: mounts.filter(({ from }) => existsSync(from)) };
}

type Ending = Extract<SessionEvent, { type: "turn_complete" | "goal_end" }>;

/** Finds the event that ends pi2's output, which arrives in pieces. */
function endingReader(type: Ending["type"]) {
  let rest = "";
  const reader: { ending?: Ending; replies: number; take(text: string): void } = {
    replies: 0,
    take(text) {
      const lines = (rest + text).split("\n");
      rest = lines.pop() ?? "";
      for (const line of lines.filter((one) => one.includes(`"type":"${type}"`) || one.includes('"type":"turn_end"'))) {
        try {
          const event: SessionEvent = JSON.parse(line);
          if (event.type === "turn_end") reader.replies++;
          else if (event.type === type && !("agent_id" in event)) reader.ending = event;
        } catch {
          // A command has written into pi2's output.
        }
      }
    },
  };
  return reader;
}

/** Why the provider is to blame for how a trial ended, if it is. `exchanges` are in the order in which they ended. */
export function blameProvider(
  exchanges: Exchange[],
  { ended, ms, timedOut }: { ended: number; ms: number; timedOut: boolean },
) {
  const failures = exchanges.filter(({ outage }) => outage);
  const lost = exchanges
    .toSorted((a, b) => a.began - b.began)
    .reduce(
      (total, { outage, began }, index, all) => total + (outage ? (all[index + 1]?.began ?? ended) - began : 0),
      0,
    );
  return exchanges.at(-1)?.outage ?? (timedOut && lost > LOST_SHARE * ms ? failures.at(-1)?.outage : undefined);
}

/** The agent works in `folder`/work. `onSpend` hears of each request as it ends. */
export async function runAgent(
  { task, home }: Prepared,
  variant: Variant,
  folder: string,
  surroundings: Surroundings,
  onSpend: (cost: number) => void,
): Promise<AgentRun> {
  const { options, setup, sandbox, upstreams, programs } = surroundings;
  const [main] = upstreams;
  const exchanges: Exchange[] = [];
  const spent = () => exchanges.reduce((total, { cost }) => total + (cost ?? 0), 0);
  const overBudget = new AbortController();
  let unpriced: string | undefined;
  const gateway = await startGateway({
    upstreams,
    redact: (text) => setup.redactor.redact(text),
    objection(priced) {
      if (!options.trialBudget) return undefined;
      if (!priced) unpriced = "It asked for a model that has no price. Add it to `pricing` in pi2's config.";
      else if (spent() < options.trialBudget) return undefined;
      overBudget.abort();
      return unpriced ?? "The budget of this trial is spent.";
    },
    onExchange(exchange) {
      exchanges.push(exchange);
      if (exchange.cost) onSpend(exchange.cost);
    },
  });

  const isPi2 = variant.kind !== "command";
  const state = join(folder, "state");
  const own = isPi2
    ? await pi2Folders(state, surroundings)
    : { mounts: [], env: { BASE_URL: loopbackUrl(main) ?? "", MODEL: main.model, API_KEY: PLACEHOLDER } };
  const reader = endingReader(variant.kind === "goal" ? "goal_end" : "turn_complete");
  let answer = "";
  const ports = upstreams.map(({ port }) => port).join();
  const log = join(folder, "agent.log");
  const began = performance.now();
  const exit = await sandbox
    .run({
      argv: [process.execPath, "/eval/inside.mjs", "/eval/gateway", ports, commandOf(variant, surroundings)],
      work: join(folder, "work"),
      home,
      mounts: [...programs, { from: gateway.socket, at: "/eval/gateway" }, ...own.mounts],
      env: { ...own.env, PROMPT: promptFor(task), CHECK: task.check ?? "" },
      log,
      // pi2 is told both limits and stops by itself, which lets a goal put its best attempt in place.
      timeoutMs: options.timeoutMs + (isPi2 ? GRACE_MS : 0),
      stop: isPi2 ? undefined : overBudget.signal,
      graceMs: GRACE_MS,
      onStdout(text) {
        if (isPi2) reader.take(text);
        else answer = (answer + text).slice(-1000);
      },
    })
    .finally(() => gateway.close());
  const ended = performance.now();
  await remove(state);
  await makeAccessible(join(folder, "work"));

  const { ending } = reader;
  const ms = Math.round(ended - began);
  const timedOut = exit.timedOut || (ms >= options.timeoutMs && ending?.outcome === "limit");
  const cutOff = timedOut ? "time" : overBudget.signal.aborted && ending?.outcome !== "done" ? "budget" : undefined;
  const saysDone = isPi2
    ? ending?.outcome === "done" && !(ending.type === "turn_complete" && givesUp(ending.text))
    : !givesUp(answer);
  const claimed = exit.code === 0 && !cutOff && saysDone;

  // A model inside pi2 makes no requests, so only pi2 can count its tokens.
  const stated = ending && {
    ...ending.usage,
    cacheRead: ending.usage.cache_read,
    cacheWrite: ending.usage.cache_write,
  };
  const usages = main.url ? exchanges.flatMap(({ usage }) => usage ?? []) : stated ? [stated] : [];
  const requests = main.url ? usages.length : reader.replies;
  const outage = ending?.outcome === "done" ? undefined : blameProvider(exchanges, { ended, ms, timedOut });
  const complaint = /^.*error\b.*/im.exec(exit.output)?.[0] ?? exit.output.slice(-300);
  const lastWords = ending?.type === "goal_end" ? ending.report.reason : (ending?.reason ?? complaint);
  const unanswered = requests === 0 && `The model never answered: ${oneLine(plain(lastWords), 300)} (${log})`;
  const { input, output, cacheRead, cacheWrite } = usages.reduce(addUsage, NO_USAGE);
  return {
    outcome: cutOff ?? ending?.outcome ?? `exit ${exit.code}`,
    claimed,
    requests,
    usage: { input, output, cacheRead, cacheWrite },
    cost: exchanges.some(({ cost }) => cost === null) ? null : spent(),
    ms,
    unscored: unpriced ?? (outage ? `The provider failed: ${oneLine(plain(outage), 300)}` : unanswered || undefined),
  };
}
