import { createInterface } from "node:readline/promises";
import { messageOf, tokens } from "@pi2/ai/text";
import { defaultName } from "@pi2/pods";
import { readKey, storeKey } from "@pi2/sdk/manage";
import type { SubcommandResult } from "../subcommands/run.ts";
import type { PodContext } from "./command.ts";
import { forgetKeys, instanceOf, keyFor } from "./keys.ts";
import { modelData } from "./tables.ts";

/** pi2's own prompt and tools, and room for a few files. */
const WORKABLE_WINDOW = 16_000;

export async function startModel(context: PodContext): Promise<SubcommandResult> {
  const { pods, setup, flags, output, name: model, passed: args, signal, onProgress } = context;
  const pod = pods.pod(flags.pod).name;
  const name = flags.name?.toLowerCase() ?? defaultName(model);
  const key = await keyFor(setup, pod, name);
  let isLaunched = false;

  async function trustRemoteCode(): Promise<boolean> {
    await output.drained();
    const lines = createInterface({ input: process.stdin, output: process.stderr, terminal: false });
    const question = `${model} comes with Python code, which would run on ${pod} with your rights. Allow it (--trust-remote-code)? [y/N] `;
    const ended = new Promise<string>((resolve) => lines.on("close", () => resolve("")));
    return /^y(es)?$/i.test(
      (await Promise.race([lines.question(question, { signal }), ended]).finally(() => lines.close())).trim(),
    );
  }

  try {
    const started = await pods.start({
      ...{ model, name, pod, key, args, signal, onProgress },
      gpus: flags.gpus,
      context: flags.context,
      memory: flags.memory,
      hubToken: readKey(setup, "huggingface"),
      trustRemoteCode: context.attended ? trustRemoteCode : undefined,
      async onLaunch() {
        isLaunched = true;
        await storeKey(setup, instanceOf(name), key);
      },
    });
    const { contextWindow: window } = started;
    if (window && window < WORKABLE_WINDOW)
      output.note(
        `${window} tokens are too few for real work. More GPUs or a smaller model would leave room for more.`,
        "yellow",
      );
    return {
      text: `${name} is ready${window ? `, with a window of ${tokens(window)} tokens` : ""}. Use it: pi2 --provider '${instanceOf(name)}'`,
      data: modelData(started),
    };
  } catch (error) {
    const isRunning = isLaunched && pods.models().some((one) => one.name === name);
    if (isLaunched && !isRunning) await forgetKeys(setup, [name]);
    const ways = `Run the same command to wait for it again. pi2 pods logs ${name} follows it, and pi2 pods stop ${name} ends it.`;
    if (!signal.aborted)
      throw isRunning ? new Error(`${messageOf(error)}\n${name} may still be running on ${pod}. ${ways}`) : error;
    const text = isRunning
      ? `${name} is still starting on ${pod}. ${ways}`
      : `pi2 pods ps shows what is running on ${pod}.`;
    return { text: `Interrupted. ${text}`, code: signal.reason };
  }
}
