import { messageOf } from "@pi2/agent-core/internal";
import type { SandboxOptions, Workbench } from "../workbench.ts";
import { Sandbox } from "./sandbox.ts";

/** A toolbox's sandbox, and a second one with the network for the commands that a rule has granted it. */
export class Sandboxes {
  readonly #bench: Workbench;
  readonly #options: SandboxOptions;
  readonly #byNetwork = new Map<boolean, Sandbox>();
  #queue: Promise<unknown> = Promise.resolve();
  #hasWorked = false;
  #problem: string | undefined;
  #told = false;
  #usedByModel = false;
  #restarted = false;

  constructor(bench: Workbench, options: SandboxOptions) {
    this.#bench = bench;
    this.#options = options;
  }

  /** Why there can be no sandbox here, if that is so. */
  async probe(): Promise<string | undefined> {
    return this.#sound(false).then(() => this.#problem, messageOf);
  }

  /** Nothing if this machine has none and may do without. */
  async get(network: boolean, forModel: boolean): Promise<Sandbox | undefined> {
    const sandbox = await this.#sound(network).catch((error: unknown) => {
      this.#tell(messageOf(error));
      throw error;
    });
    this.#usedByModel ||= forModel && sandbox !== undefined;
    if (sandbox) return sandbox;
    if (this.#options.required) throw new Error(`The sandbox is required, so no command can run. ${this.#problem}`);
    this.#tell(`There is no sandbox, so commands are judged only by their text. ${this.#problem}`);
    return undefined;
  }

  /** True once for each time that a sandbox that the model had used was replaced. */
  takeRestart(): boolean {
    const restarted = this.#restarted;
    this.#restarted = false;
    return restarted;
  }

  async close(): Promise<void> {
    await this.#queue;
    await Promise.all([...this.#byNetwork.values()].map((sandbox) => sandbox.close()));
    this.#byNetwork.clear();
  }

  #tell(message: string): void {
    if (!this.#told) this.#options.notify?.(message);
    this.#told = true;
  }

  /** One at a time, since agents that run side by side must not each start their own. */
  #sound(network: boolean): Promise<Sandbox | undefined> {
    const next = this.#queue.then(() => this.#renew(network || this.#options.network === true));
    this.#queue = next.catch(() => {});
    return next;
  }

  async #renew(network: boolean): Promise<Sandbox | undefined> {
    if (this.#problem) return undefined;
    const old = this.#byNetwork.get(network);
    if (old?.isSound) return old;
    if (old) {
      // Both go, since one may be mounted on placeholders that the other removes.
      for (const sandbox of this.#byNetwork.values()) await sandbox.close();
      this.#byNetwork.clear();
      // The model has lost nothing in one that ran none of its commands.
      this.#restarted ||= this.#usedByModel;
      this.#usedByModel = false;
    }
    try {
      if (process.platform !== "linux") throw new Error("It needs Linux.");
      const sandbox = await Sandbox.open(this.#bench, { ...this.#options, network });
      this.#byNetwork.set(network, sandbox);
      this.#hasWorked = true;
      return sandbox;
    } catch (cause) {
      // Otherwise a command could get out by breaking its sandbox.
      if (this.#hasWorked) throw new Error(`The sandbox would not start again: ${messageOf(cause)}`, { cause });
      // Nor may anything in a workspace turn the sandbox off, as if the machine had none.
      if (Sandbox.isPossible(this.#bench)) {
        throw new Error(`The sandbox would not start in this workspace. ${messageOf(cause)}`, { cause });
      }
      this.#problem = /not on the PATH/.test(messageOf(cause))
        ? "bubblewrap is not installed. Install the package bubblewrap."
        : `bubblewrap would not start: ${messageOf(cause)}`;
      return undefined;
    }
  }
}
