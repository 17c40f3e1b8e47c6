import { existsSync } from "node:fs";
import { resolve } from "node:path";
import { parseArgs } from "node:util";
import { oneOf } from "@pi2/ai/text";
import { MODES, REASONING_LEVELS, UsageError } from "@pi2/sdk";
import type { ClusterWorkerOptions } from "@pi2/sdk/cluster";
import { OPTIONS } from "./flags.ts";

export const HELP = `Usage: pi2-worker --cluster HOST:PORT [--slots N] [flags]

Does the tasks, checks and merges of pi2 goals, with this machine's keys and config.

  --cluster HOST:PORT  The Temporal server. TEMPORAL_NAMESPACE, TEMPORAL_TLS* and TEMPORAL_API_KEY apply
  --slots N            Tasks at a time (default: 1)
  --remote URL         Use only this git remote, whatever a goal names
  --setup CMD          Let goals have this --setup, which runs outside the sandbox (repeatable)
  --mode MODE          The most that any goal gets: ${MODES.join(", ")} (default: auto)
  -v, --version        Print the version
  -h, --help           Print this help

As in pi2 --help: --provider, -m, -e, --context-window, --reasoning, --allow, --deny, --sandbox, --sandbox-network, --yes
`;

export function parseArguments(args: string[]) {
  const flags = flagsIn(args);
  const { cluster, help, version, remote, provider, model, endpoint, allow, deny, yes } = flags;
  const count = (name: "slots" | "context-window") => {
    const text = flags[name];
    if (text === undefined || /^[1-9]\d{0,8}$/.test(text)) return text === undefined ? undefined : Number(text);
    throw new UsageError(`--${name} takes a whole number from 1 up, not "${text}".`);
  };
  const choice = <Value extends string>(
    name: "mode" | "reasoning" | `sandbox${"" | "-network"}`,
    values: readonly Value[],
  ) => {
    const text = flags[name];
    return text === undefined ? undefined : oneOf(`value of --${name}`, text, values);
  };
  const sandbox = choice("sandbox", ["on", "off"]);
  const network = choice("sandbox-network", ["on", "off", "packages"]);
  const options: ClusterWorkerOptions = {
    provider,
    model,
    endpoint,
    allow,
    deny,
    yes,
    remote: remote && existsSync(remote) ? resolve(remote) : remote,
    setups: flags.setup,
    contextWindow: count("context-window"),
    reasoning: choice("reasoning", REASONING_LEVELS),
    mode: choice("mode", MODES),
    sandbox: sandbox && sandbox === "on",
    sandboxNetwork: network === "packages" ? network : network && network === "on",
  };
  return { cluster, help, version, slots: count("slots") ?? 1, options };
}

function flagsIn(args: string[]) {
  try {
    return parseArgs({ args, options: OPTIONS }).values;
  } catch (error) {
    throw new UsageError(`${(error as Error).message.split(/\.\s/)[0]}. See pi2-worker --help.`);
  }
}
