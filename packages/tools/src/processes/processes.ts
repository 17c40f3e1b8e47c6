// Starts processes outside the sandbox, and ends them when pi2 ends.
import { type ChildProcess, type StdioOptions, spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import { closeSync, existsSync } from "node:fs";
import type { Socket } from "node:net";
import { delimiter, resolve } from "node:path";
import { startWatchdog, WATCHDOG_NAME } from "@pi2/agent-core/internal";
import type { ToolboxContext } from "../context.ts";
import { handOver, type Started } from "./hand-over.ts";
import { firstToDie } from "./memory.ts";
import { PipeSupply } from "./pipe-supply.ts";
import { endSessions, liveGroups, signalSessions } from "./process-groups.ts";

export interface Exit {
  exitCode: number | null;
  signal: NodeJS.Signals | null;
}

export interface Child {
  /** Also the id of its process group. */
  pid: number;
  /** stdout and stderr, or one stream for both. */
  output: [Socket, ...Socket[]];
  exited: Promise<Exit>;
  /** Settles when nothing holds the output open any more, which may be long after the exit. */
  drained: Promise<unknown>;
  /** Writes to its stdin, if it was started with `input`, and with `end` closes that. */
  send(text: string, end?: boolean): void;
  /** For a shell: tells its sandbox that it runs `command` until the returned function is called. */
  beginCommand?(command: string, cwd: string): () => void;
  /** Tells its sandbox that no call waits for it any more. */
  becomeJob?(): Promise<void>;
  /** Ends it and all that it started, and waits. */
  stop(): Promise<void>;
  /** Ends it alone, at once, and closes its input. */
  kill(): void;
  /** Lets our own process end while it runs. */
  unref(): void;
}

export interface StartOptions {
  cwd: string;
  /** stdout and stderr in one stream, in the order in which they were written. */
  merged?: boolean;
  /** Keeps stdin open, for `send`. */
  input?: boolean;
  /** Variables on top of the environment. */
  overrides?: Record<string, string>;
  /** One of pi2's own helper processes, not a command. */
  isHelper?: boolean;
  /** Given for a command of the model's, which `keep` can leave running. */
  command?: string;
}

/** With no terminal and no stdin, these are the remaining ways for a command to wait for a person. */
const UNATTENDED = {
  EDITOR: "false",
  VISUAL: "false",
  // Accepts the message that git proposes, so that `rebase --continue` works.
  GIT_EDITOR: "true",
  GIT_SEQUENCE_EDITOR: "true",
  PAGER: "cat",
  GIT_PAGER: "cat",
  GIT_TERMINAL_PROMPT: "0",
  GCM_INTERACTIVE: "never",
  SSH_ASKPASS_REQUIRE: "never",
  // Or any `npm run` would look for a newer npm, and the sandbox would ask about that connection.
  npm_config_update_notifier: "false",
};

/**
 * Its input closes however we die, even by SIGKILL. It then ends the sessions on the last line that it was sent, as
 * `endSessions` would, and stays until they have gone: undo waits for it. A line with `+` announces a program
 * whose id we may not live to send, and which Linux lets it find by its environment. A path is the turn's
 * `activityFile`.
 */
const WATCHDOG = String.raw`log=
while read -r line; do case $line in +*) mark=$line;; /*) log=$line;; *) sessions=$line mark=;; esac; done
trap '[ ! -f "$log" ] || echo >> "$log"' EXIT
PATH=/usr/bin:/bin:$PATH
[ -z "$mark" ] || for file in $(grep -lsF "PI2_START=$mark" /proc/[0-9]*/environ); do
  id=$(sed -E 's/.*\) . [0-9]+ [0-9]+ ([0-9]+) .*/\1/' "$(dirname $file)/stat") && sessions="$id|$sessions"
done
sessions=$(echo "$sessions" | sed 's/|$//')
[ -n "$sessions" ] || exit
groups() {
  if [ -r /proc/self/stat ]; then cat /proc/[0-9]*/stat | sed -nE "s/.*\) [^Z] [0-9]+ ([0-9]+) ($sessions) .*/-\1/p" | sort -u
  else IFS='|'; for id in $sessions; do kill -s 0 -- "-$id" && echo "-$id"; done; fi
}
for signal in TERM KILL; do
  for pause in 0 0.02 0.08 0.2 0.2 0.5 0.5 0.5; do
    sleep $pause; alive=$(groups); [ -n "$alive" ] || exit
    [ $pause != 0 ] || kill -s $signal -- $alive
  done
done`;

/** The system reuses ids, so a session is forgotten soon after it has emptied. */
const SWEEP_MS = 2000;

const SPAWN_ERRORS: Record<string, string> = {
  ENOENT: "it is not on the PATH. Install it.",
  E2BIG: "the command is too long. Put it in a file with write_file, and run that.",
  ERR_INVALID_ARG_VALUE: "an argument holds a NUL character. Remove it.",
};

export function processesOf(toolbox: ToolboxContext): Processes {
  toolbox.running.processes ??= new Processes(toolbox);
  return toolbox.running.processes;
}

export const unattended = (env: ToolboxContext["env"]) => ({ ...env, ...UNATTENDED });

export function startFailure([program]: string[], cwd: string, cause: unknown): Error {
  const { code = "", message } = cause as NodeJS.ErrnoException;
  const why = existsSync(cwd) ? (SPAWN_ERRORS[code] ?? message) : `the folder ${cwd} is gone. Create it again.`;
  return new Error(`Could not start ${program}: ${why}`, { cause });
}

/** Two streams would lose the order between them. A program that is missing is left to fail as such. */
function joiningOutput(program: string, args: string[], { PATH = "" }: ToolboxContext["env"]): string[] {
  const isFound = PATH.split(delimiter).some((folder) => existsSync(resolve(folder, program)));
  return [...(isFound ? ["/bin/sh", "-c", 'exec "$0" "$@" 2>&1'] : []), program, ...args];
}

export class Processes {
  readonly #toolbox: ToolboxContext;
  readonly #pipes: PipeSupply;
  #sessions = new Set<number>();
  /** The children that have not exited. */
  readonly #leaders = new Set<number>();
  readonly #helpers = new Set<number>();
  #keepable: Started[] = [];
  #watchdog: ChildProcess | undefined;
  #sweeper: NodeJS.Timeout | undefined;

  constructor(toolbox: ToolboxContext) {
    this.#toolbox = toolbox;
    this.#pipes = new PipeSupply(toolbox.cacheDir, (paths) =>
      spawnSync("mkfifo", paths, { env: toolbox.env, stdio: "ignore" }),
    );
  }

  get #env() {
    return unattended(this.#toolbox.env);
  }

  /** Those of the commands that may still run. */
  get commandSessions(): Set<number> {
    return new Set([...this.#sessions].filter((id) => !this.#helpers.has(id)));
  }

  async start(
    [program = "", ...args]: string[],
    { cwd, merged, input, overrides, isHelper, command }: StartOptions,
  ): Promise<Child> {
    const pipe = merged ? this.#pipes.take() : undefined;
    const stdio: StdioOptions = [input ? "pipe" : "ignore", pipe?.writer ?? "pipe", pipe?.writer ?? "pipe"];
    try {
      const mark = `+${process.pid}-${process.hrtime.bigint()}`;
      const env = unattended({ ...this.#toolbox.env, ...overrides, PI2_START: mark });
      // First, or a kill in between would leave the command running for good.
      this.#watchdog ??= startWatchdog("/bin/sh", ["-c", WATCHDOG, WATCHDOG_NAME, `${process.pid}`], this.#env);
      const log = this.#toolbox.coverage?.activityFile?.();
      this.#watchdog.stdin?.write(log && !log.includes("\n") ? `${log}\n${mark}\n` : `${mark}\n`);
      // Detached, it leads a session with no terminal, so it cannot prompt on ours.
      const [first = "", ...rest] = merged && !pipe ? joiningOutput(program, args, env) : [program, ...args];
      const child = firstToDie(() => spawn(first, rest, { cwd, env, stdio, detached: true }));
      if (child.pid === undefined) throw (await once(child, "error"))[0];
      if (isHelper) this.#helpers.add(child.pid);
      const output: Child["output"] = pipe ? [pipe.reader] : [child.stdout as Socket, child.stderr as Socket];
      if (command !== undefined) this.#keepable.push({ pid: child.pid, command, mark, input: child.stdin, output });
      return this.#adopt(child, child.pid, output);
    } catch (cause) {
      pipe?.reader.destroy();
      throw startFailure([program], cwd, cause);
    } finally {
      if (pipe) closeSync(pipe.writer);
    }
  }

  /** What the model's commands still have running is no longer ended with us. */
  async keep(): Promise<{ pid: number; command: string; groups: number[] }[]> {
    const kept = [];
    for (const started of this.#keepable.splice(0)) {
      const groups = await handOver(started, this.#toolbox.env.PATH);
      this.#sessions.delete(started.pid);
      this.#watch();
      if (groups.length > 0) kept.push({ pid: started.pid, command: started.command, groups });
    }
    return kept;
  }

  async dispose(): Promise<void> {
    await endSessions(this.#sessions);
    this.#release();
  }

  kill(): void {
    signalSessions(this.#sessions, "SIGKILL");
    this.#release();
  }

  #adopt(child: ChildProcess, pid: number, output: Child["output"]): Child {
    this.#sessions.add(pid);
    this.#leaders.add(pid);
    child.once("exit", () => this.#leaders.delete(pid));
    this.#watch();
    // A broken pipe is ignored: the exit status reports the failure.
    child.stdin?.on("error", () => {});
    return {
      pid,
      output,
      exited: new Promise((resolve) => child.once("exit", (exitCode, signal) => resolve({ exitCode, signal }))),
      drained: Promise.allSettled(output.map((stream) => once(stream, "close"))),
      send: (text, end) => void (end ? child.stdin?.end(text) : child.stdin?.write(text)),
      stop() {
        // So that whoever waits for the exit next keeps our process alive.
        child.ref();
        return endSessions(new Set([pid]));
      },
      kill() {
        child.kill("SIGKILL");
        child.stdin?.destroy();
      },
      unref() {
        for (const handle of [child, child.stdin as Socket | null, ...output]) handle?.unref();
      },
    };
  }

  #watch(): void {
    this.#watchdog?.stdin?.write(`${[...this.#sessions].join("|")}\n`);
    if (this.#sessions.size > 0) this.#sweeper ??= setTimeout(() => this.#sweep(), SWEEP_MS).unref();
  }

  #sweep(): void {
    // To read all of /proc is slow, and a process may hold many toolboxes.
    const leaderless = new Set([...this.#sessions].filter((id) => !this.#leaders.has(id)));
    const alive = new Set(liveGroups(leaderless).values());
    for (const id of leaderless) if (!alive.has(id)) this.#sessions.delete(id);
    this.#keepable = this.#keepable.filter(
      ({ pid, output }) => this.#sessions.has(pid) || output.some(({ destroyed }) => !destroyed),
    );
    this.#sweeper = undefined;
    this.#watch();
  }

  #release(): void {
    clearTimeout(this.#sweeper);
    this.#watchdog?.kill("SIGKILL");
    this.#pipes.close();
    this.#sweeper = this.#watchdog = undefined;
    this.#sessions = new Set();
  }
}
