import { spawn } from "node:child_process";
import { constants } from "node:os";
import { join, resolve } from "node:path";
import { directGet, type HttpGet } from "./download.ts";
import { messageOf, PodError } from "./error.ts";
import { install } from "./install.ts";
import { place } from "./placement.ts";
import { checkedModel, defaultName, planStart, type StartOptions } from "./plan.ts";
import type { Watched } from "./progress.ts";
import { Machine } from "./remote/machine.ts";
import { LOGS } from "./remote/scripts.ts";
import { type PodStatus, statusOf } from "./remote/status.ts";
import { type Environment, Ssh, type SshSettings } from "./ssh/connection.ts";
import { parseTarget } from "./ssh/target.ts";
import { Start, stopServers } from "./start.ts";
import { checkedName, type Gpu, type Pod, type PodModel, Records } from "./store.ts";
import { quoted } from "./text.ts";
import { Tunnel } from "./tunnel/tunnel.ts";
import { type Preset, weightsOf } from "./vllm/presets.ts";
import { VLLM_VERSION } from "./vllm/release.ts";

export interface PodsOptions {
  /** Keeps the list of pods and of their models. It holds no key. */
  folder: string;
  /** For ssh. `HF_ENDPOINT` names another hub to look models up at. */
  env: Environment;
  /** ssh may ask at the terminal about a new host key, or for a passphrase. */
  interactive?: boolean;
  get?: HttpGet;
}

export interface AddOptions extends Watched {
  /** A destination or a whole ssh line, as one text or as words. A pod that is known keeps its own by default. */
  ssh?: string | readonly string[];
  /** What relative paths in that line start from. */
  cwd?: string;
  /** A version, or `nightly`. */
  vllm?: string;
  /** On the pod. By default, its Hugging Face cache. */
  modelsDir?: string;
  /** A shell command that mounts that folder. It is run again whenever the folder is found unmounted. */
  mount?: string;
}

export interface LogOptions {
  pod?: string;
  /** Go on until the server ends or the signal aborts. */
  follow?: boolean;
  onLine(line: string): void;
  signal?: AbortSignal;
}

const LOG_LINES = 1000;

/** The user's GPU machines, and the models on them. Each method rejects with a `PodError`. */
export class Pods {
  readonly #pods: Records<Pod>;
  readonly #models: Records<PodModel>;
  readonly #choices: Records<{ name: "default"; pod: string }>;
  readonly #ssh: SshSettings;
  readonly #get: HttpGet;

  constructor({ folder, env, interactive = false, get = directGet }: PodsOptions) {
    this.#pods = new Records(
      join(folder, "machines"),
      ({ ssh, gpus, vllm }) => Array.isArray(ssh?.options) && ssh.destination && Array.isArray(gpus) && vllm,
    );
    this.#models = new Records(join(folder, "models"), ({ pod, model }) => pod && model);
    this.#choices = new Records(folder, ({ pod }) => pod);
    this.#ssh = { folder: resolve(folder, "ssh"), env: { ...env, HF_TOKEN: undefined }, interactive };
    this.#get = get;
  }

  list(): Pod[] {
    return this.#pods.all();
  }

  /** Those that were started from here. No pod is asked. */
  models(): PodModel[] {
    return this.#models.all();
  }

  model(name: string): PodModel {
    const found = this.#models.get(name);
    if (found) return found;
    const others = this.#models.names().join(", ");
    const hint = `${others ? `Choose ${others}, or run` : "Run"}: pi2 pods start MODEL --name ${checkedName(name)}`;
    throw new PodError("usage", `${name} has been stopped, or was never started from here. ${hint}`);
  }

  /** The one that was chosen, or the only one. */
  get defaultPod(): string | undefined {
    const names = this.#pods.names();
    const chosen = this.#choices.get("default")?.pod;
    return names.length === 1 ? names[0] : names.find((name) => name === chosen);
  }

  /** Without a name, the default. */
  pod(name = this.defaultPod): Pod {
    const found = name === undefined ? undefined : this.#pods.get(name);
    if (found) return found;
    const names = this.#pods.names().join(", ");
    if (!names) throw new PodError("usage", "There is no pod yet. Add one: pi2 pods add NAME user@host");
    const problem =
      name === undefined ? "No pod is the default. Choose one with --pod or pi2 pods use." : `There is no pod ${name}.`;
    throw new PodError("usage", `${problem} The pods are: ${names}.`);
  }

  use(name: string): void {
    this.#choices.put({ name: "default", pod: this.pod(name).name });
  }

  /** Checks a machine and installs vLLM. Only then is it listed, so a failure changes nothing here. */
  async add(given: string, options: AddOptions = {}): Promise<Pod> {
    if (/^ssh(\s|$)|@/.test(given))
      throw new PodError(
        "usage",
        "A name for the pod comes before its address, as in: pi2 pods add lab root@gpu.example",
      );
    const name = checkedName(given);
    const known = this.#pods.get(name);
    const ssh = options.ssh === undefined && known ? known.ssh : parseTarget(options.ssh ?? [], options.cwd ?? ".");
    const { modelsDir = known?.modelsDir, mount = known?.mount } = options;
    const vllm = options.vllm?.toLowerCase().replace(/^v(?=\d)/, "") ?? known?.vllm ?? VLLM_VERSION;
    if (!/^(nightly|\d+\.\d+[a-z\d.]*)$/.test(vllm))
      throw new PodError("usage", `--vllm takes a version such as ${VLLM_VERSION}, or nightly, not "${options.vllm}".`);
    if (mount && !modelsDir) throw new PodError("usage", "--mount needs --models-dir, the folder that it provides.");

    const planned: Pod = { name, ssh, vllm, gpus: [], modelsDir, mount };
    const isChosen = options.vllm !== undefined || vllm !== VLLM_VERSION;
    const pod = { ...planned, gpus: await install(this.#machine(planned), isChosen, this.#get, options) };
    const usual = this.defaultPod ?? name;
    this.#pods.put(pod);
    this.use(usual);
    return pod;
  }

  /** Forgets a pod, and changes nothing on it. Resolves to its models, which may still be running. */
  async remove(name: string): Promise<PodModel[]> {
    const pod = this.pod(name);
    const models = this.models().filter((model) => model.pod === pod.name);
    for (const model of models) this.#models.remove(model.name);
    this.#pods.remove(pod.name);
    await this.#machine(pod).ssh.control(["-O", "stop"]);
    return models;
  }

  /** Resolves once the model has made a right tool call. The same request again waits for the same server. */
  async start(given: StartOptions): Promise<PodModel> {
    const model = checkedModel(given.model);
    const named = this.models().find((one) => one.name === model.toLowerCase() && one.model !== model);
    if (named)
      throw new PodError(
        "usage",
        `${named.name} is your name for a model. To start that again: pi2 pods start ${named.model} --name ${named.name} --pod ${named.pod}`,
      );
    const name = checkedName(given.name ?? defaultName(model));
    const options = { ...given, model, name };
    const machine = this.#machine(this.pod(given.pod));
    const elsewhere = this.#models.get(name)?.pod;
    if (elsewhere && elsewhere !== machine.pod.name)
      throw new PodError(
        "usage",
        `${name} is a model on ${elsewhere}. Choose another --name, or run: pi2 pods stop ${name}\nIf that machine is gone, run: pi2 pods remove ${elsewhere}`,
      );

    const hub = {
      endpoint: this.#ssh.env.HF_ENDPOINT || "https://huggingface.co",
      token: given.hubToken,
      get: this.#get,
    };
    const plan = await planStart(machine, hub, options);
    const start = new Start(machine, hub, plan, options);
    await start.launch();
    const record = { name, pod: machine.pod.name, model, images: plan.facts.images };
    this.#models.put(record);
    await options.onLaunch?.();
    const served = await start.confirm().finally(() => start.hasEnded && this.#models.remove(name));
    this.#models.put({ ...record, ...served });
    return { ...record, ...served };
  }

  /** Without a name, every model of the pod. Resolves to those that were running, and those that had already ended. */
  async stop(given?: string, podName?: string): Promise<{ pod: string; stopped: string[]; ended: string[] }> {
    const name = given === undefined ? undefined : checkedName(given);
    const pod = this.#podOf(name, podName);
    const { stopped, ended } = await stopServers(this.#machine(pod), name);
    const listed = this.models().filter((one) => one.pod === pod.name && (!name || one.name === name));
    for (const one of listed) this.#models.remove(one.name);
    const gone = [...new Set([...ended, ...listed.map((one) => one.name)])].filter((one) => !stopped.includes(one));
    if (name && stopped.length + gone.length === 0)
      throw new PodError("usage", `${pod.name} has no model named ${name}. pi2 pods ps lists them.`);
    return { pod: pod.name, stopped, ended: gone };
  }

  /** Asks every pod at once, or the one that is named. One that fails has a `problem`. */
  status(podName?: string, signal?: AbortSignal): Promise<PodStatus[]> {
    const asked = (podName === undefined ? this.list() : [this.pod(podName)]).map(async (pod): Promise<PodStatus> => {
      try {
        const status = await statusOf(this.#machine(pod), signal);
        // A machine that was replaced has no trace of them.
        for (const { name, model, pod: at } of this.models()) {
          if (at === pod.name && !status.models.some((one) => one.name === name))
            status.models.push({ name, model, health: "exited", gpus: [] });
        }
        return status;
      } catch (error) {
        signal?.throwIfAborted();
        return { pod: pod.name, gpus: [], models: [], problem: messageOf(error) };
      }
    });
    return Promise.all(asked);
  }

  /** The end of a server's log, which stays after it has stopped. */
  async logs(given: string, { pod: podName, follow, onLine, signal }: LogOptions): Promise<void> {
    const name = checkedName(given);
    const pod = this.#podOf(name, podName);
    let isFound = false;
    await this.#machine(pod).run(LOGS, {
      values: { name, count: LOG_LINES, follow: follow ? 1 : "" },
      onLine(line) {
        if (isFound) onLine(line);
        isFound ||= line === "@found";
      },
      signal,
      timeoutMs: 0,
    });
    if (!isFound)
      throw new PodError("usage", `${pod.name} has no log of a model named ${name}. pi2 pods ps lists them.`);
  }

  /** Listens at once, by default on a free port, and connects when it is first used. */
  async tunnel(name: string, { key, port }: { key: string; port?: number }): Promise<Tunnel> {
    const machine = () => this.#machine(this.pod(this.model(name).pod));
    return new Tunnel(machine, this.model(name).name, key).listen(port);
  }

  /**
   * Gives this process's stdio to a shell on the pod, or to a command: a line for that shell, or words that reach the
   * program unchanged. Resolves to the exit status.
   */
  shell(podName?: string, command?: string | readonly string[]): Promise<number> {
    const { ssh } = this.#machine(this.pod(podName));
    const line = typeof command === "string" ? [command] : command ? [command.map(quoted).join(" ")] : [];
    // The user's own session, so all of their config applies.
    const ours = line.length > 0 ? ["-o", "RemoteCommand=none"] : [];
    const args = [...ours, ...ssh.target.options, "--", ssh.target.destination, ...line];
    return new Promise((resolve, reject) => {
      spawn("ssh", args, { env: this.#ssh.env, stdio: "inherit" })
        .on("error", (error) => reject(ssh.failure(error.message)))
        .on("exit", (code, signal) => resolve(code ?? 128 + constants.signals[signal ?? "SIGTERM"]));
    });
  }

  #podOf(model: string | undefined, podName: string | undefined): Pod {
    return this.pod(podName ?? (model && this.#models.get(model)?.pod));
  }

  #machine(pod: Pod): Machine {
    return new Machine(pod, new Ssh(pod.name, pod.ssh, this.#ssh));
  }
}

/** How many of these GPUs a preset would take if all were free, or undefined if it does not fit. */
export function gpusFor(preset: Preset, gpus: readonly Gpu[]): number | undefined {
  try {
    const idle = gpus.map((gpu) => ({ ...gpu, used: 0, driver: "" }));
    return place({ model: preset.model, weights: weightsOf(preset) }, idle, []).length;
  } catch {
    return undefined;
  }
}
