import { isKind, messageOf, PodError } from "./error.ts";
import { factsFromFolder, factsFromHub, type Hub, type ModelFacts } from "./model-facts.ts";
import type { Needs } from "./placement.ts";
import type { Watched } from "./progress.ts";
import type { Machine } from "./remote/machine.ts";
import { checkedName } from "./store.ts";
import { flagsIn, READ } from "./vllm/arguments.ts";
import { type Family, familyOf, presetOf, weightsOf } from "./vllm/presets.ts";

export interface StartOptions extends Watched {
  /** A Hugging Face repository, or the whole path of a folder on the pod. */
  model: string;
  /** The key that the server will ask for. It is sent on stdin, and not stored. */
  key: string;
  /** By default, `defaultName(model)`. */
  name?: string;
  pod?: string;
  gpus?: number;
  /** In tokens. By default, the most that fits. */
  context?: number;
  /** The share of each GPU's memory, so that several models can use one. */
  memory?: number;
  /** More flags for `vllm serve`. */
  args?: readonly string[];
  hubToken?: string;
  /** Asks whether code from the model's repository may run on the pod. Without it, none does. */
  trustRemoteCode?(): Promise<boolean>;
  /** Called once the server's process runs. From then on it outlives an abort or a lost connection. */
  onLaunch?(): void | Promise<void>;
}

/** What is settled about a model before its GPUs are chosen. */
export interface Plan {
  needs: Needs;
  facts: ModelFacts;
  family?: Family;
  toolParser: string;
  trustRemoteCode: boolean;
}

const REPOSITORY = /^\w[\w.-]*(\/\w[\w.-]*)?$/;

/** Takes a repository's address too, and a preset without its owner. Spells a preset as its owner does. */
export function checkedModel(given: string): string {
  const model = given.trim().replace(/^(https:\/\/)?(huggingface\.co|hf\.co)\/([^/]+\/[^/?#]+).*/, "$3");
  if (REPOSITORY.test(model) || /^\/[^\n]+$/.test(model)) return presetOf(model)?.model ?? model;
  throw new PodError(
    "usage",
    `"${given}" is not a model. Give a Hugging Face name such as Qwen/Qwen3-32B, or the whole path of a folder on the pod.`,
  );
}

/** The last part of the model's name. */
export function defaultName(model: string): string {
  const last = checkedModel(model).split("/").findLast(Boolean) ?? "";
  return checkedName(
    last
      .replace(/[^\w.-]+/g, "-")
      .replace(/^[._-]+/, "")
      .slice(0, 40) || "model",
  );
}

export async function planStart(machine: Machine, hub: Hub, options: StartOptions): Promise<Plan> {
  const { model, gpus, context, memory, signal } = options;
  const flags = flagsIn(options.args ?? []);
  const preset = presetOf(model);
  const warn = (text: string) => options.onProgress?.({ type: "warning", text });

  const facts = model.startsWith("/")
    ? await factsFromFolder(machine, model, signal)
    : await factsFromHub(hub, model, flags.get(READ.revision), signal).catch((error: unknown): ModelFacts => {
        if (!isKind(error, "unreachable")) throw error;
        if (!preset && !flags.has(READ.toolParser))
          throw new PodError(
            "failed",
            `Cannot look up ${model}: ${messageOf(error)}. Try again, or name its parser with: -- ${READ.toolParser} NAME`,
          );
        warn(`${messageOf(error)}, so ${preset ? "the preset's size is used" : "the model's size is unknown"}.`);
        return { images: false, hasCode: false, download: preset && weightsOf(preset) };
      });

  const family = familyOf(model, facts.architecture);
  const toolParser = flags.get(READ.toolParser) ?? family?.toolParser;
  if (!toolParser)
    throw new PodError(
      "failed",
      `pi2 does not know how ${model} (${facts.architecture ?? "no architecture in its config.json"}) writes tool calls, so nothing was downloaded. ` +
        `Its model card should name vLLM's parser. Add: -- ${READ.toolParser} NAME`,
    );

  const mayRunCode = facts.hasCode && !flags.has(READ.trust);
  const trustRemoteCode = mayRunCode && (await options.trustRemoteCode?.()) === true;
  signal?.throwIfAborted();
  if (mayRunCode && !trustRemoteCode) warn(`${model} comes with code of its own. It is started without that code.`);

  // Either of these makes the weights smaller in the GPUs than on disk, by a factor that only vLLM knows.
  const isShrunk = flags.has(READ.quantization) || flags.has(READ.offload);
  const weights = isShrunk ? undefined : (facts.weights ?? (preset && weightsOf(preset)));
  const groups = (Number(flags.get(READ.pipelines)) || 1) * (Number(flags.get(READ.replicas)) || 1);
  return {
    needs: { ...facts, model, weights, gpus, context, memory, groups },
    facts,
    family,
    toolParser,
    trustRemoteCode,
  };
}
