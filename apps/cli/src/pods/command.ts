import { once } from "node:events";
import { oneOf, UsageError } from "@pi2/ai/text";
import { PodError, type Pods, type Progress, sshLine } from "@pi2/pods";
import { stripEscapes } from "@pi2/sdk";
import { readKey, type Setup } from "@pi2/sdk/manage";
import { jsonLine } from "@pi2/sdk/protocol";
import { EXIT } from "../exit-codes.ts";
import type { Flags } from "../flags.ts";
import type { Output } from "../output.ts";
import { onEndingSignal } from "../signals.ts";
import type { SubcommandContext, SubcommandResult } from "../subcommands/run.ts";
import { POD_ACTIONS, type PodAction, type PodActionName } from "./actions.ts";
import { forgetKeys, instanceOf, logMasker } from "./keys.ts";
import { openPods } from "./open-pods.ts";
import { progressPrinter } from "./progress.ts";
import { startModel } from "./start.ts";
import { modelData, podData, podsTable, presetsTable, statusTable } from "./tables.ts";

export interface PodContext {
  pods: Pods;
  setup: Setup;
  flags: Flags;
  output: Output;
  /** The word after the action. */
  name: string;
  /** The words for ssh, vLLM or the pod's shell. */
  passed: string[];
  attended: boolean;
  /** Its reason is the exit code. */
  signal: AbortSignal;
  onProgress(progress: Progress): void;
}

/** One word is a line that is still to be split. */
const lineOrWords = (words: string[]) => (words.length > 1 ? words : words[0]);

const HANDLERS: Record<PodActionName, (context: PodContext) => Promise<SubcommandResult>> = {
  list: async ({ pods }) => podsTable(pods.list(), pods.defaultPod, pods.models()),

  async add({ pods, setup, name, passed, flags, output, signal, onProgress }) {
    const before = pods.list().find((pod) => pod.name === name.toLowerCase());
    const { vllm, mount, "models-dir": modelsDir } = flags;
    const given = { ssh: lineOrWords(passed), cwd: setup.places.cwd, vllm, mount, modelsDir };
    try {
      const pod = await pods.add(name, { ...given, signal, onProgress });
      if (before && sshLine(before.ssh) !== sshLine(pod.ssh))
        output.note(`${pod.name} was ${sshLine(before.ssh)}. Nothing was stopped there.`, "yellow");
      const choice = pods.defaultPod === pod.name ? "" : ` --pod ${pod.name}`;
      const text = `${pod.name} is ready. pi2 pods models${choice} shows what fits, and pi2 pods start MODEL${choice} starts one.`;
      return { text, data: podData(pod, pods.defaultPod) };
    } catch (error) {
      if (!signal.aborted) throw error;
      return { text: "Interrupted. Run the same command to go on; what was downloaded is kept.", code: signal.reason };
    }
  },

  async use({ pods, name }) {
    pods.use(name);
    return { text: `${pods.defaultPod} is the default pod.` };
  },

  async remove({ pods, setup, name }) {
    const pod = pods.pod(name);
    const models = (await pods.remove(name)).map((model) => model.name);
    await forgetKeys(setup, models, pod.name);
    const running = models.length > 0 ? `, so ${models.join(", ")} may still be running` : "";
    return {
      text: `Forgot ${pod.name}. Nothing was changed there${running}. A rented machine costs until you end it.`,
    };
  },

  models: async ({ pods, flags }) => presetsTable((flags.pod ?? pods.defaultPod) ? pods.pod(flags.pod) : undefined),

  start: startModel,

  async ps({ pods, flags, signal }) {
    const found = await pods.status(flags.pod, signal);
    return {
      ...statusTable(found, pods.models()),
      code: found.some(({ problem }) => problem) ? EXIT.failed : EXIT.done,
    };
  },

  async logs({ pods, setup, name, flags, output, signal }) {
    output.onClosed = () => process.exit(EXIT.done);
    const mask = logMasker(
      setup,
      pods.list().map((pod) => pod.name),
      name.toLowerCase(),
    );
    function onLine(raw: string) {
      const line = mask(stripEscapes(raw));
      output.out(flags.json ? jsonLine({ line }) : `${line}\n`);
    }
    await pods.logs(name, { pod: flags.pod, follow: flags.follow, onLine, signal });
    return { text: "" };
  },

  async stop({ pods, setup, name, flags }) {
    const result = await pods.stop(name || undefined, flags.pod);
    const { pod, stopped, ended } = result;
    const elsewhere = pods.models().map((model) => model.name);
    await forgetKeys(
      setup,
      [...stopped, ...ended].filter((one) => !elsewhere.includes(one)),
    );
    const lines = [
      ...stopped.map((one) => `Stopped ${one} on ${pod}.`),
      ...ended.map((one) => `${one} had already ended.`),
    ];
    return { text: lines.join("\n") || `No model is running on ${pod}.`, data: result };
  },

  async tunnel(context) {
    const { pods, flags, output, signal } = context;
    const model = pods.model(context.name);
    const tunnel = await pods.tunnel(model.name, { key: keyOf(context), port: flags.port });
    try {
      const served = await tunnel.ready();
      output.note(
        `Serving ${served.model}. Its key is printed by: pi2 pods key ${model.name}. Ctrl-C closes the tunnel.`,
      );
      output.out(flags.json ? jsonLine({ ...modelData({ ...model, ...served }), url: tunnel.url }) : `${tunnel.url}\n`);
      if (!signal.aborted) await once(signal, "abort");
      output.note(`The tunnel is closed. ${model.name} goes on running on ${model.pod}.`);
      return { text: "", code: signal.reason };
    } finally {
      tunnel.close();
    }
  },

  key: async (context) => ({ text: keyOf(context), data: { key: keyOf(context) } }),

  shell: async ({ pods, flags }) => ({ text: "", code: await pods.shell(flags.pod) }),

  exec: async ({ pods, flags, passed }) => ({ text: "", code: await pods.shell(flags.pod, lineOrWords(passed)) }),
};

function keyOf({ pods, setup, name }: PodContext): string {
  const key = readKey(setup, instanceOf(pods.model(name).name));
  if (key) return key;
  throw new UsageError(`The key of ${name} has been removed. Run the command that started it again.`);
}

function checkUsage(action: PodActionName, { secondArgument: name, passed = [], flags }: SubcommandContext): void {
  const actions = Object.entries<PodAction>(POD_ACTIONS);
  for (const flag of Object.keys(flags)) {
    const owners = actions.flatMap(([owner, one]) => (one.flags.some((own) => own === flag) ? owner : []));
    if (owners.length > 0 && !owners.includes(action))
      throw new UsageError(`--${flag} belongs to pi2 pods ${owners.join(", ")}. See pi2 pods --help.`);
  }
  const { usage } = POD_ACTIONS[action];
  const isWrong =
    action === "exec"
      ? passed.length === 0
      : (name === undefined ? /^[A-Z]/.test(usage) : !usage || !name.trim()) ||
        (passed.length > 0 && !usage.includes(" "));
  if (isWrong) throw new UsageError(`Usage: pi2 pods ${action} ${usage}`.trimEnd());
}

export async function managePods(context: SubcommandContext): Promise<SubcommandResult> {
  const { flags, output } = context;
  const action = oneOf("action", context.argument || "list", Object.keys(POD_ACTIONS) as PodActionName[]);
  checkUsage(action, context);
  const setup = await context.setup();
  const attended = Boolean(process.stdin.isTTY && process.stderr.isTTY);
  const interrupt = new AbortController();
  const { signal } = interrupt;
  // The others have nothing to wind down.
  if (["add", "start", "logs", "tunnel"].includes(action)) onEndingSignal((code) => interrupt.abort(code));
  const pods = openPods(setup.env, attended);
  const words = { name: context.secondArgument?.trim() ?? "", passed: context.passed ?? [] };
  try {
    return await HANDLERS[action]({
      pods,
      setup,
      flags,
      output,
      ...words,
      attended,
      signal,
      onProgress: progressPrinter(output),
    });
  } catch (error) {
    if (signal.aborted) return { text: "", code: signal.reason };
    throw error instanceof PodError && error.kind === "usage" ? new UsageError(error.message) : error;
  } finally {
    output.pin([]);
  }
}
