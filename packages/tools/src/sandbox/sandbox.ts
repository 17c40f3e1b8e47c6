import { once } from "node:events";
import { constants, copyFileSync, existsSync, lstatSync, mkdirSync, mkdtempSync } from "node:fs";
import { basename, join } from "node:path";
import type { SandboxLimits, SandboxOptions, ToolboxContext } from "../context.ts";
import { helperEnv } from "../host-programs.ts";
import { realPath, shortPath } from "../paths.ts";
import { inMemoryGroup } from "../processes/memory.ts";
import { endGradually } from "../processes/process-groups.ts";
import {
  type Child,
  type Exit,
  processesOf,
  type StartOptions,
  startFailure,
  unattended,
} from "../processes/processes.ts";
import { Channel } from "./channel.ts";
import { keepAliveDuring, removeLater } from "./clean-up.ts";
import { keepAbsent } from "./git-settings.ts";
import { GuardedState } from "./guarded-state.ts";
import { type Layout, planLayout, type SandboxSetup } from "./layout.ts";
import { MaskFile } from "./mask-copies.ts";
import type { NetworkPermit } from "./network/gate.ts";
import type { SandboxNetwork } from "./network/network.ts";
import type { RefusedHost } from "./network/refusal.ts";
import { NewSecrets } from "./new-secrets.ts";
import { OutputPipes } from "./output-pipes.ts";
import { releasePlaceholders } from "./placeholders.ts";
import { descendantsOf, mountsOf } from "./proc.ts";
import { SUPERVISOR } from "./supervisor.ts";
import { rememberMasked } from "./workspace-masks.ts";

/** What the sandboxes of one toolbox share. */
export interface SharedSetup extends Omit<SandboxSetup, "state" | "shared" | "standIn"> {
  /** Tells the user now, and the model with its next result. */
  announce(message: string): void;
  /** Something may write from now until the returned function is called. */
  beginWrites(layout: Layout): () => void;
  onIdle(sandbox: Sandbox): void;
}

export interface SandboxStart extends StartOptions {
  permit?: NetworkPermit;
  /** Who it runs for. A `job` is one that the model has asked to run in the background. */
  role?: "model" | "job" | "harness";
}

interface Parts {
  layout: Layout;
  standIn: MaskFile;
  newSecrets: NewSecrets;
  /** A folder that it shares with us. */
  shared: string;
  pipes: OutputPipes;
  holder: Child;
  network?: SandboxNetwork;
  /** Removes what a command must not leave behind. */
  sweep(): void;
  /** Removes what was made for the sandbox. */
  clear(): unknown;
}

/** One long-lived sandbox. Its commands share a loopback, so a server outlives the call that starts it. */
export class Sandbox {
  readonly limits: SandboxLimits;
  readonly kind: SandboxSetup["kind"];
  #outdated = false;
  #starting = 0;
  #reservations = 0;
  readonly #toolbox: ToolboxContext;
  readonly #around: SharedSetup;
  readonly #parts: Parts;
  readonly #channel: Channel;
  readonly #cleared: Promise<unknown>;
  readonly #guarded: GuardedState;
  readonly #sessions: number[] = [];
  readonly #roles = new Map<number, "command" | "job">();
  #endWrites: (() => void) | undefined;

  /** Throws the backend's reason if it will not start. */
  static async open(toolbox: ToolboxContext, options: SandboxOptions, around: SharedSetup): Promise<Sandbox> {
    const { kind, backend } = around;
    const env = helperEnv(toolbox);
    const state = mkdtempSync(`${around.parent}/`);
    const shared = join(state, "shared");
    mkdirSync(shared);
    const standIn = new MaskFile(state);
    const newSecrets = new NewSecrets(toolbox);
    const layout = planLayout(toolbox, options, { ...around, state, shared, standIn: standIn.path });
    const remove = removeLater(state, env.PATH, layout.banned, layout.placeholders);
    const absent = keepAbsent(layout.banned);
    let network: SandboxNetwork | undefined;
    const clear = () => {
      absent.stop();
      network?.close();
      // A sandbox that fails to start is cleared twice.
      releasePlaceholders(layout.placeholders.splice(0));
      return remove();
    };

    try {
      const isolated = kind !== "files";
      if (!around.online) {
        const { SandboxNetwork } = await import("./network/network.ts");
        network = await SandboxNetwork.open(toolbox, backend.ownLoopback ? shared : undefined);
      }
      const rules = {
        paths: layout.paths,
        isolated,
        network: network ? { port: network.port } : "all",
        folder: state,
      } as const;
      const supervisor = [process.execPath, "-e", SUPERVISOR, isolated && backend.ownLoopback ? "own" : "shared"];
      const argv = backend.command(rules, supervisor);
      const guarded = new GuardedState(toolbox, layout);
      // Commands bring their own environment. The user's NODE_OPTIONS are not meant for the supervisor.
      const holder = await processesOf(toolbox).start(isolated ? inMemoryGroup(argv) : argv, {
        cwd: "/",
        input: true,
        isHelper: true,
        overrides: { PATH: env.PATH ?? "", NODE_OPTIONS: "", NODE_EXTRA_CA_CERTS: "" },
      });
      const parts = {
        layout,
        standIn,
        newSecrets,
        holder,
        network,
        clear,
        shared,
        sweep: absent.sweep,
        pipes: new OutputPipes(shared, env),
      };
      const sandbox = new Sandbox(toolbox, around, parts, guarded);
      const channel = sandbox.#channel;
      const { error } = await channel.ask({ sessions: [], signal: 0 });
      if (error) throw new Error(error.message);
      const roleOf = (session: number) => sandbox.#roles.get(session);
      await network?.connect({ channel, pid: holder.pid, roleOf, announce: around.announce });
      return sandbox;
    } catch (error) {
      await keepAliveDuring(clear());
      throw error;
    }
  }

  private constructor(toolbox: ToolboxContext, around: SharedSetup, parts: Parts, guarded: GuardedState) {
    this.limits = parts.layout.limits;
    this.kind = around.kind;
    this.#toolbox = toolbox;
    this.#around = around;
    this.#parts = parts;
    this.#guarded = guarded;
    this.#channel = new Channel(parts.holder);
    this.#cleared = this.#channel.closed.then(() => {
      this.#endWrites?.();
      return parts.clear();
    });
  }

  /** Whether anything may still run in it. */
  get isBusy(): boolean {
    return this.#channel.busy || this.#starting > 0;
  }

  /** Whether nothing runs in it, and nobody is about to start something. */
  get isIdle(): boolean {
    return !this.isBusy && this.#reservations === 0;
  }

  /** Until the next `start` or `release`, it is not idle. */
  reserve(): this {
    this.#reservations++;
    return this;
  }

  /** For one who has reserved it, and starts nothing. */
  release(): void {
    this.#reservations = Math.max(0, this.#reservations - 1);
    if (this.isIdle) this.#around.onIdle(this);
  }

  /** Whether a new one would be better, though no job should end for it. */
  get isOutdated(): boolean {
    const { newSecrets } = this.#parts;
    this.#outdated ||= this.#guarded.hasMinorChange || newSecrets.appeared(this.limits.workspaceSecrets).length > 0;
    return this.#outdated;
  }

  /** The new secret files that take a new sandbox, though one of its commands may have written them. */
  get doubtfulSecrets(): string[] {
    return this.#parts.newSecrets.doubtful;
  }

  outdate(): void {
    this.#outdated = true;
  }

  /** Why it cannot be used any more, worded to follow "because". Nothing while it runs and protects what it should. */
  get defect(): string | undefined {
    if (!this.#channel.open) return "it had ended";
    const { newSecrets } = this.#parts;
    const change = this.#guarded.change;
    if (change || !this.isBusy) return change;
    const secret = newSecrets.appeared(this.limits.workspaceSecrets).find((path) => newSecrets.isUrgent(path));
    return secret && `it had to mask a new secret file, ${shortPath(this.#toolbox, secret)}`;
  }

  /** stdout and stderr always come merged. The child's `pid` may mean something only inside. */
  start(argv: string[], options: SandboxStart): Promise<Child> {
    this.#starting++;
    this.release();
    return this.#start(argv, options).finally(() => this.#starting--);
  }

  async #start(argv: string[], options: SandboxStart): Promise<Child> {
    const { cwd, input, overrides, permit = {}, role = "model", command = argv.join(" ") } = options;
    const { layout, network, newSecrets, pipes, sweep } = this.#parts;
    await network?.sharePorts();
    const env = this.#environment(overrides, permit, role);
    const output = pipes.open();
    const drained = once(output.reader, "close").catch(() => {});
    let endPermit = this.admit(permit);
    if (this.kind !== "files") this.#endWrites ??= this.#around.beginWrites(layout);
    let endCommand = input || role === "job" ? undefined : newSecrets.beginCommand(command, cwd);
    if (!endCommand) newSecrets.beginJob(command, cwd);
    let onExit = (_: Exit) => {};
    const exited = new Promise<Exit>((resolve) => {
      onExit = resolve;
    }).finally(() => {
      sweep();
      endPermit();
      endCommand?.();
      if (pid && this.#roles.get(pid) === "command") this.#roles.delete(pid);
      this.#endWritesIfIdle();
    });
    const { pid, error } = await this.#channel.ask({ start: argv, cwd, env, output: output.path, input }, onExit);
    output.release();
    if (!pid) {
      onExit({ exitCode: null, signal: null });
      throw startFailure(argv, cwd, error);
    }

    this.#sessions.push(pid);
    if (!input || role === "job") this.#roles.set(pid, role === "job" ? "job" : "command");
    if (role === "job") await network?.watchPorts();
    return {
      pid,
      output: [output.reader],
      exited,
      drained,
      send: (text, end) => {
        if (role === "job") newSecrets.beginJob(text, cwd);
        void this.#channel.ask({ to: pid, text, end });
      },
      beginCommand: (line, folder) => newSecrets.beginCommand(line, folder),
      becomeJob: async () => {
        if (this.#roles.get(pid) !== "command") return;
        // From now on it is like one that was started as a job, and asks the user nothing.
        const endFirstPermit = endPermit;
        endPermit = this.admit({ packages: permit.packages });
        endFirstPermit();
        endCommand?.();
        endCommand = undefined;
        this.#roles.set(pid, "job");
        await network?.watchPorts();
      },
      stop: () => keepAliveDuring(this.#end([pid]).then(() => exited)),
      kill: () => void this.#channel.ask({ sessions: [pid], signal: "SIGKILL" }),
      unref: () => output.reader.unref(),
    };
  }

  /** Returns the path of a copy that its commands can read. pi2 itself may be installed where they see nothing. */
  copyIn(path: string): string {
    const copy = join(this.#parts.shared, basename(path));
    if (!lstatSync(copy, { throwIfNoEntry: false })) copyFileSync(path, copy, constants.COPYFILE_EXCL);
    return copy;
  }

  /** Gives connections these permissions until the returned function is called. */
  admit(permit: NetworkPermit): () => void {
    return this.#parts.network?.gate.admit(permit) ?? (() => {});
  }

  /** Call it when a command has ended. Resolves to the hosts that were refused, and the copies of masks that it deleted. */
  async settle(): Promise<{ refused: RefusedHost[]; copies: string[] }> {
    const { network } = this.#parts;
    // What outlived the last command, such as the relay of its terminal, may have ended since.
    if (this.#channel.busy) await this.#channel.ask({ sessions: [], signal: 0 });
    if (this.#starting === 0) this.#endWritesIfIdle();
    // A job goes on writing, but what the command has written is checked now.
    const endEarlierWrites = this.#endWrites;
    if (endEarlierWrites) this.#endWrites = this.#around.beginWrites(this.#parts.layout);
    endEarlierWrites?.();
    await network?.watchPorts();
    const found = { refused: network?.gate.takeRefused() ?? [], copies: this.#tidyMasks() };
    if (this.isIdle) this.#around.onIdle(this);
    return found;
  }

  /** Ends its processes with SIGTERM and then SIGKILL, and waits until its files are removed. */
  async close(): Promise<void> {
    if (this.isBusy) await this.#end(this.#sessions);
    this.#tidyMasks();
    // Without processes of its own, the supervisor outlives its holder, until its input closes.
    this.#parts.holder.kill();
    await keepAliveDuring(this.#cleared);
  }

  #endWritesIfIdle(): void {
    if (this.#channel.busy) return;
    if (this.#starting === 0) this.#parts.newSecrets.endAll();
    this.#endWrites?.();
    this.#endWrites = undefined;
  }

  #environment(overrides: StartOptions["overrides"], permit: NetworkPermit, role: SandboxStart["role"]) {
    const { layout, network } = this.#parts;
    const { allowed, sandbox } = this.#toolbox;
    const online = this.limits.network || permit.packages === true || sandbox?.network === "packages";
    const env = { ...unattended({ ...this.#toolbox.env, ...overrides }), ...layout.variables(online) };
    // A proxy that admits nothing would only change how a check fails.
    const usesProxy = network && (role !== "harness" || online || allowed.has("network"));
    return {
      ...env,
      ...(usesProxy && network.variables(env)),
      ...(this.kind === "files" && withoutBareRepositories(env)),
    };
  }

  #tidyMasks(): string[] {
    const { workspaceSecrets } = this.limits;
    const { standIn, holder } = this.#parts;
    if (!workspaceSecrets.every(existsSync)) {
      // A mask moves with its folder, perhaps to where the next sandbox would not look.
      const mounts = descendantsOf(holder.pid).slice(0, 1).flatMap(mountsOf);
      const moved = mounts.flatMap(({ source, path }) => (basename(source) === basename(standIn.path) ? path : []));
      rememberMasked(this.#around.kept, [], moved);
    }
    return this.kind === "files"
      ? []
      : standIn.removeCopies([...this.#toolbox.workspace.map(realPath), this.#around.tmp]);
  }

  #end(sessions: number[]): Promise<void> {
    return endGradually(async (signal) => (await this.#channel.ask({ sessions, signal })).alive === true);
  }
}

/** A file tool can lay out a bare repository, whose config would have `git log` run a program. */
function withoutBareRepositories(env: ToolboxContext["env"]): Record<string, string> {
  const at = Number(env.GIT_CONFIG_COUNT) || 0;
  return {
    GIT_CONFIG_COUNT: `${at + 1}`,
    [`GIT_CONFIG_KEY_${at}`]: "safe.bareRepository",
    [`GIT_CONFIG_VALUE_${at}`]: "explicit",
  };
}
