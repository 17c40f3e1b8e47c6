import { spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import { closeSync, constants, lstatSync, mkdirSync, mkdtempSync, openSync, rmSync } from "node:fs";
import { Socket } from "node:net";
import { join } from "node:path";
import { endGradually } from "../commands/process-groups.ts";
import {
  type Child,
  type Exit,
  processesOf,
  type StartOptions,
  startFailure,
  unattended,
} from "../commands/processes.ts";
import { orNothing, realPath } from "../paths.ts";
import type { SandboxLimits, SandboxOptions, Workbench } from "../workbench.ts";
import { Channel } from "./channel.ts";
import { keepAbsent } from "./git-settings.ts";
import { planLayout, unsavedPlaces } from "./layout.ts";
import { mountArguments } from "./mounts.ts";
import { releasePlaceholders } from "./placeholders.ts";
import { SUPERVISOR } from "./supervisor.ts";

const ISOLATION = ["--unshare-all", "--cap-drop", "ALL", "--die-with-parent", "--new-session", "--chdir", "/"];
/**
 * Its input closes when the sandbox ends, or however we die. It then clears up. Its arguments are the sandbox's own
 * folder, the files that must not be left, a `-`, and the placeholders, which it leaves to us if it is sent a line.
 */
const JANITOR = `read -r alive; state=$1; shift
while [ "$1" != - ]; do rm -f -- "$1"; shift; done
shift; [ -n "$alive" ] || rmdir -- "$@"; chmod -R u+rwX -- "$state"; rm -rf -- "$state"`;
const BARE_MOUNTS = ["--ro-bind", "/", "/", "--dev", "/dev", "--proc", "/proc"];
const FOREVER_MS = 2 ** 30;

interface Upkeep {
  /** Removes what was made for the sandbox. */
  clear(): unknown;
  /** Removes what a command must not leave behind. */
  sweep(): void;
  isUnchanged(): boolean;
}

/** One long-lived bubblewrap. Its commands share a loopback and a `/tmp`, so a server outlives the call that starts it. */
export class Sandbox {
  readonly limits: SandboxLimits;
  readonly #bench: Workbench;
  readonly #state: string;
  readonly #bwrap: Child;
  readonly #channel: Channel;
  readonly #cleared: Promise<unknown>;
  readonly #upkeep: Upkeep;
  readonly #sessions: number[] = [];
  #pipes = 0;

  /** Whether this machine can have one at all, whatever the workspace holds. */
  static isPossible({ env }: Workbench): boolean {
    const args = [...ISOLATION, ...BARE_MOUNTS, "--", "/bin/sh", "-c", ":"];
    return process.platform === "linux" && spawnSync("bwrap", args, { env, stdio: "ignore" }).status === 0;
  }

  /** Throws bubblewrap's reason if it will not start. */
  static async open(bench: Workbench, options: SandboxOptions): Promise<Sandbox> {
    const parent = join(bench.cacheDir, "sandbox");
    mkdirSync(parent, { recursive: true, mode: 0o700 });
    const state = realPath(mkdtempSync(`${parent}/`));
    mkdirSync(join(state, "tmp"));
    const { mounts, limits, placeholders, watched, banned } = planLayout(bench, options, state);
    const janitor = spawn("/bin/sh", ["-c", JANITOR, "sh", state, ...banned, "-", ...placeholders], {
      cwd: "/",
      env: { PATH: `${bench.env.PATH}:/usr/bin:/bin` },
      stdio: ["pipe", "ignore", "ignore"],
      detached: true,
    });
    const janitorDone = once(janitor, "exit").catch(() => {});
    janitor.unref();
    janitor.stdin.on("error", () => {});
    const absent = keepAbsent(banned);
    const clear = () => {
      absent.stop();
      // A sandbox that fails to start is cleared twice.
      releasePlaceholders(placeholders.splice(0));
      if (janitor.stdin.writable) janitor.stdin.end("alive\n");
      return janitorDone;
    };

    try {
      const identify = () => [identityOf(watched), ...unsavedPlaces(bench)].join();
      const identity = identify();
      const network = options.network === true ? ["--share-net"] : [];
      // Without the user's NODE_OPTIONS, which are meant for their own programs.
      const supervisor = ["--unsetenv", "NODE_OPTIONS", "--", process.execPath, "-e", SUPERVISOR];
      const argv = ["bwrap", ...ISOLATION, ...network, ...mountArguments(mounts, state), ...supervisor];
      const bwrap = await processesOf(bench).start(argv, { cwd: "/", input: true });
      const sandbox = new Sandbox(bench, state, bwrap, limits, {
        clear,
        sweep: absent.sweep,
        isUnchanged: () => identify() === identity,
      });
      const { error } = await sandbox.#channel.ask({ sessions: [], signal: 0 });
      if (error) throw new Error(error.message);
      return sandbox;
    } catch (error) {
      await holding(clear());
      throw error;
    }
  }

  private constructor(bench: Workbench, state: string, bwrap: Child, limits: SandboxLimits, upkeep: Upkeep) {
    this.limits = limits;
    this.#bench = bench;
    this.#state = state;
    this.#bwrap = bwrap;
    this.#channel = new Channel(bwrap);
    this.#cleared = this.#channel.closed.then(upkeep.clear);
    this.#upkeep = upkeep;
  }

  /** Whether it still runs, and still protects what it should. */
  get isSound(): boolean {
    return this.#channel.open && this.#upkeep.isUnchanged();
  }

  /** stdout and stderr always come merged. The child's `pid` means something only inside. */
  async start(argv: string[], { cwd, input, overrides }: StartOptions): Promise<Child> {
    const env = { ...unattended({ ...this.#bench.env, ...overrides }), TMPDIR: "/tmp" };
    const output = join(this.#state, `output-${++this.#pipes}`);
    spawnSync("mkfifo", [output], { env: this.#bench.env, stdio: "ignore" });
    const fd = openSync(output, constants.O_RDONLY | constants.O_NONBLOCK);
    // A pipe that has no writer yet reads as ended.
    const writer = openSync(output, constants.O_WRONLY);
    const reader = new Socket({ fd, readable: true, writable: false });
    const drained = once(reader, "close").catch(() => {});
    let onExit = (_: Exit) => {};
    const exited = new Promise<Exit>((resolve) => {
      onExit = resolve;
    }).finally(this.#upkeep.sweep);
    const { pid, error } = await this.#channel.ask({ start: argv, cwd, env, output, input }, onExit);
    closeSync(writer);
    rmSync(output, { force: true });
    if (!pid) throw startFailure(argv, cwd, error);

    this.#sessions.push(pid);
    return {
      pid,
      output: [reader],
      exited,
      drained,
      send: (text) => void this.#channel.ask({ to: pid, text }),
      stop: () => holding(this.#end([pid]).then(() => exited)),
      kill: () => void this.#channel.ask({ sessions: [pid], signal: "SIGKILL" }),
      unref: () => reader.unref(),
    };
  }

  /** Ends what runs in it as gently as outside, and waits until it has left no trace. */
  async close(): Promise<void> {
    await this.#end(this.#sessions);
    this.#bwrap.kill();
    await holding(this.#cleared);
  }

  #end(sessions: number[]): Promise<void> {
    return endGradually(async (signal) => (await this.#channel.ask({ sessions, signal })).alive === true);
  }
}

function identityOf(paths: string[]): string {
  const stats = paths.map((path) => orNothing(() => lstatSync(path, { throwIfNoEntry: false })));
  return stats.map((found) => found && `${found.ino}:${found.birthtimeMs}`).join();
}

/** Keeps our process alive for `work`, which waits only on handles that do not. */
async function holding(work: Promise<unknown>): Promise<void> {
  const timer = setTimeout(() => {}, FOREVER_MS);
  await work.finally(() => clearTimeout(timer));
}
