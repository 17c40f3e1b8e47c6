import { createHash, randomUUID } from "node:crypto";
import { messageOf, PodError } from "./error.ts";
import type { Hub } from "./model-facts.ts";
import { place } from "./placement.ts";
import type { Plan, StartOptions } from "./plan.ts";
import { bytesIn, type Machine, requireGpus, type ServerSpec, serversIn } from "./remote/machine.ts";
import { LAUNCH, POST_MORTEM, STOP, SURVEY, WATCH } from "./remote/scripts.ts";
import { type Reply, whileUnreachable } from "./ssh/connection.ts";
import { gigabytes, masked, quoted } from "./text.ts";
import { type Served, Tunnel } from "./tunnel/tunnel.ts";
import { READ, serveArguments } from "./vllm/arguments.ts";
import { DISK_FULL, diagnose } from "./vllm/failures.ts";
import { probeToolCall } from "./vllm/probe.ts";
import { FIXED_VARIABLES, KEY_VARIABLE, STAGES } from "./vllm/release.ts";

const SURVEY_TIMEOUT_MS = 300_000;
const RECONNECT_MS = 60_000;
const STOP_GRACE_S = 20;
/** With less than this free, the log could not have said that the disk was full. */
const FULL_BYTES = 1e6;
/** For a GPU whose memory is the machine's. Left to itself, vLLM would take it all. */
const RAM_SHARE = 0.8;

/** Stops one server, or all. Resolves to those that were running, and those that had ended by themselves. */
export async function stopServers(machine: Machine, name?: string): Promise<{ stopped: string[]; ended: string[] }> {
  const reply = await machine.run(STOP, { values: { name, grace: STOP_GRACE_S }, timeoutMs: 0 });
  return { stopped: reply.all("stopped"), ended: reply.all("ended") };
}

/** One start of one model, from the choice of GPUs to its first tool call. */
export class Start {
  readonly #machine: Machine;
  readonly #hub: Hub;
  readonly #plan: Plan;
  readonly #options: StartOptions & { name: string };
  /** What earlier downloads had left unfinished, in bytes. */
  #partial = 0;
  /** The server ended, or was stopped for being of no use. */
  hasEnded = false;

  constructor(machine: Machine, hub: Hub, plan: Plan, options: StartOptions & { name: string }) {
    this.#machine = machine;
    this.#hub = hub;
    this.#plan = plan;
    this.#options = options;
  }

  /** Starts the server, unless the same request already has. */
  async launch(): Promise<ServerSpec> {
    const { name, model, key, gpus, context, args = [], signal } = this.#options;
    const { pod } = this.#machine;
    const request = createHash("sha256")
      .update(JSON.stringify([model, gpus, context, this.#options.memory, args, key]))
      .digest("hex");
    for (;;) {
      const survey = await this.#machine.run(SURVEY, { values: this.#values, signal, timeoutMs: SURVEY_TIMEOUT_MS });
      const living = serversIn(survey).filter(({ mark }) => mark);
      const same = living.find((server) => server.name === name);
      if (same?.request === request) {
        this.#step(`${name} is already running on ${pod.name}`);
        return same;
      }
      if (same)
        throw new PodError(
          "usage",
          `${name} is already running on ${pod.name}, with ${same.model} and other settings. Choose another --name, or run: pi2 pods stop ${name}`,
        );
      if (survey.one("installed") === undefined)
        throw new PodError("failed", `vLLM is no longer installed on ${pod.name}. Run: pi2 pods add ${pod.name}`);

      const installed = requireGpus(survey, pod.name);
      const memory = this.#options.memory ?? (installed.some(({ usesRam }) => usesRam) ? RAM_SHARE : undefined);
      const chosen = place({ ...this.#plan.needs, memory }, installed, living);
      this.#partial = bytesIn(survey, "partial") ?? 0;
      this.#checkDisk(survey);
      // Not in the home folder, whose path may be too long for a socket, or whose file system may hold none.
      const spec = { model, gpus: chosen, memory, request, socket: `/tmp/pi2-${randomUUID()}/vllm` };
      // Another start may have come between the survey and this. Then the pod refuses, and we plan again.
      if (await this.#spawn(spec, living.map(({ mark }) => `${mark},`).join(""))) return spec;
    }
  }

  /** Waits until the server has made a tool call. */
  async confirm(): Promise<Served> {
    const { name, key, signal } = this.#options;
    if (!(await whileUnreachable(() => this.#watch(), RECONNECT_MS, signal))) throw await this.#postMortem();

    this.#step("Asking for a tool call");
    const tunnel = await new Tunnel(() => this.#machine, name, key).listen();
    const close = () => tunnel.close();
    signal?.addEventListener("abort", close);
    try {
      signal?.throwIfAborted();
      const served = await tunnel.ready();
      const problem = await probeToolCall({ ...served, url: tunnel.url, key }, signal);
      if (!problem) return served;
      throw await this.#postMortem(problem);
    } catch (error) {
      signal?.throwIfAborted();
      throw error instanceof PodError ? error : await this.#postMortem(undefined, error);
    } finally {
      signal?.removeEventListener("abort", close);
      close();
    }
  }

  get #values() {
    return { name: this.#options.name, repository: `models--${this.#options.model.replaceAll("/", "--")}` };
  }

  #step(text: string): void {
    this.#options.onProgress?.({ type: "step", text });
  }

  #checkDisk(survey: Reply): void {
    const missing = (this.#plan.facts.download ?? 0) - (bytesIn(survey, "downloaded") ?? 0) + this.#partial;
    const free = bytesIn(survey, "free") ?? missing;
    if (free >= missing) return;
    throw new PodError(
      "failed",
      `${this.#options.model} needs ${gigabytes(missing)} in ${survey.one("models")} on ${this.#machine.pod.name}, which has ${gigabytes(free)} free. ` +
        "Make room, or give a larger folder with --models-dir of pi2 pods add.",
    );
  }

  async #spawn(spec: ServerSpec, seen: string): Promise<boolean> {
    const { name, key, context, args = [], signal } = this.#options;
    const { family, trustRemoteCode, needs, toolParser } = this.#plan;
    const variables = {
      ...FIXED_VARIABLES,
      [KEY_VARIABLE]: key,
      HF_TOKEN: this.#hub.token,
      HF_HUB_DISABLE_TELEMETRY: "1",
      // So that CUDA numbers the GPUs as nvidia-smi does.
      CUDA_DEVICE_ORDER: "PCI_BUS_ID",
      CUDA_VISIBLE_DEVICES: spec.gpus.join(),
      // PyTorch's workers listen too, by default on the machine's own address.
      GLOO_SOCKET_IFNAME: "lo",
      NCCL_SOCKET_IFNAME: "lo",
      PYTHONUNBUFFERED: "1",
    };
    const exports = Object.entries(variables).flatMap(([variable, value]) =>
      value ? `export ${variable}=${quoted(value)}` : [],
    );
    const tensorParallel = spec.gpus.length / (needs.groups ?? 1);
    signal?.throwIfAborted();
    // Not given the signal, so that we learn whether it runs.
    const reply = await this.#machine.run(LAUNCH, {
      values: {
        name,
        seen,
        spec: JSON.stringify(spec),
        new_mark: `pi2-${randomUUID()}`,
        new_socket: spec.socket,
        exports: exports.join("\n"),
      },
      args: serveArguments({ ...spec, family, tensorParallel, context, trustRemoteCode, args }),
    });
    if (reply.one("changed") !== undefined) return false;
    const gpus = `GPU${spec.gpus.length > 1 ? "s" : ""} ${spec.gpus.join(", ")}`;
    this.#step(`Starting ${spec.model} on ${gpus} of ${this.#machine.pod.name}, with the tool parser ${toolParser}`);
    return true;
  }

  /** Resolves to whether it became healthy. */
  async #watch(): Promise<boolean> {
    const { signal, onProgress } = this.#options;
    const total = this.#plan.facts.download;
    let [stage, isHealthy] = ["", false];
    const onLine = (line: string) => {
      const [, tag, value = ""] = /^@(\w+) ?(.*)/.exec(line) ?? [];
      isHealthy ||= tag === "healthy";
      const done = Number(value) * 1024 - this.#partial;
      if (tag === "downloaded" && !stage && total && done > 0 && done < total)
        onProgress?.({ type: "detail", text: `Downloading: ${gigabytes(done)} of ${gigabytes(total)}`, done, total });
      const next = tag === "stage" && Object.entries(STAGES).find(([fragment]) => value.includes(fragment))?.[1];
      if (!next) return;
      if (next !== stage) this.#step(next);
      stage = next;
      const percent = /(\d+)%/.exec(value)?.[0];
      if (percent) onProgress?.({ type: "detail", text: `${next}: ${percent}` });
    };
    await this.#machine.run(WATCH, { values: this.#values, args: Object.keys(STAGES), onLine, signal, timeoutMs: 0 });
    return isHealthy;
  }

  /** Finds why the start failed. `problem`: what was wrong with the tool call. `cause`: why none came back. */
  async #postMortem(problem?: string, cause?: unknown): Promise<PodError> {
    const { name, model, key, signal } = this.#options;
    const reply = await this.#machine.run(POST_MORTEM, { values: this.#values, signal });
    const isAlive = reply.one("alive") !== undefined;
    if (isAlive && !problem) return new PodError("stopped", `The request for a tool call failed: ${messageOf(cause)}`);
    await stopServers(this.#machine, name);
    this.hasEnded = true;

    const status = reply.one("exit")?.trim();
    const why = isAlive
      ? `It loaded, but made no right tool call, so it was stopped: ${problem}\n` +
        `The parser ${this.#plan.toolParser} may not suit ${model}. Name another with -- ${READ.toolParser} NAME, or choose a model that can use tools.`
      : (bytesIn(reply, "free") ?? FULL_BYTES) < FULL_BYTES
        ? DISK_FULL
        : diagnose(reply.all("log"), status ? Number(status) : undefined);
    const logs = `pi2 pods logs ${name} --pod ${this.#machine.pod.name}`;
    return new PodError(
      "failed",
      masked(`${name} did not start. ${why}\nThe whole log: ${logs}`, [key, this.#hub.token]),
    );
  }
}
