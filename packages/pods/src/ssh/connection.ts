import { spawn } from "node:child_process";
import { createHash } from "node:crypto";
import { mkdirSync } from "node:fs";
import { createInterface } from "node:readline";
import { setTimeout as sleep } from "node:timers/promises";
import { isKind, PodError } from "../error.ts";
import { lastLines, quoted } from "../text.ts";
import { sshFailure } from "./failures.ts";
import { type SshTarget, sshLine } from "./target.ts";

export type Environment = Readonly<Record<string, string | undefined>>;

export interface SshSettings {
  /** For the sockets of shared connections. ssh runs in it, since a socket's whole path may be too long. */
  folder: string;
  env: Environment;
  /** ssh may ask at the terminal about a new host key, or for a passphrase. */
  interactive: boolean;
}

export interface RunOptions {
  /** Shell variables for the script. */
  values?: Record<string, string | number | undefined>;
  /** Its positional parameters. */
  args?: readonly string[];
  /** Its stdin. Without this, stdin stays open for as long as we wait. */
  input?: Uint8Array;
  /** Takes each line as it comes, in place of the reply. */
  onLine?(line: string): void;
  /** How long it may take once it has begun. By default a minute; 0 is for ever. */
  timeoutMs?: number;
  signal?: AbortSignal;
}

/** What a script printed. A line `@TAG VALUE` is a value, and any other is some program's complaint. */
export class Reply {
  readonly lines: string[] = [];

  all(tag: string): string[] {
    return this.lines.flatMap((line) => (`${line} `.startsWith(`@${tag} `) ? line.slice(tag.length + 2) : []));
  }

  one(tag: string): string | undefined {
    return this.all(tag)[0];
  }

  get complaints(): string[] {
    return this.lines.filter((line) => !line.startsWith("@"));
  }
}

/**
 * The only command that the login shell sees, and one that sh, zsh, fish and csh read alike. The script and its values
 * come as one line on stdin, so that they are in no process's arguments.
 */
const BOOTSTRAP = `exec sh -c 'IFS= read -r script && eval "$(printf %b "$script")"'`;
/** All before this line is a banner. */
export const BEGIN = "pi2-output-begins";
/**
 * These come before the user's options, since ssh keeps the first value that it is given. The log level is fixed
 * because we tell its failures apart by their messages.
 */
const REQUIRED = ["ClearAllForwardings=yes", "RemoteCommand=none", "PermitLocalCommand=no", "LogLevel=INFO"];
const DEFAULTS = ["ConnectTimeout=15", "ServerAliveInterval=5", "ServerAliveCountMax=4"];
const KEEP_WARM = "5m";
const MAX_STDERR = 16_384;

export const optionFlags = (options: readonly string[]) => options.flatMap((option) => ["-o", option]);

/** Runs scripts on one machine with the system's ssh. */
export class Ssh {
  readonly name: string;
  readonly target: SshTarget;
  readonly settings: SshSettings;
  readonly #sharing: string[];

  /** `controlPath`: the socket of a connection to use. By default, commands share one that stays open for a while. */
  constructor(name: string, target: SshTarget, settings: SshSettings, controlPath?: string) {
    this.name = name;
    this.target = target;
    this.settings = settings;
    const id = createHash("sha256").update(JSON.stringify(target)).digest("hex").slice(0, 8);
    this.#sharing = optionFlags(
      controlPath
        ? ["ControlMaster=no", `ControlPath=${controlPath}`]
        : ["ControlMaster=auto", `ControlPath=./${id}-%C`, `ControlPersist=${KEEP_WARM}`],
    );
  }

  /** ssh's arguments up to the remote command, with `first` overriding all else. */
  arguments(first: readonly string[]): string[] {
    const required = optionFlags(this.settings.interactive ? REQUIRED : [...REQUIRED, "BatchMode=yes"]);
    const { options, destination } = this.target;
    return [...first, ...required, ...options, ...optionFlags(DEFAULTS), "-a", "-x", "--", destination];
  }

  get spawnOptions() {
    const { folder, env, interactive } = this.settings;
    mkdirSync(folder, { recursive: true, mode: 0o700 });
    // Without a terminal, not even the ssh of a jump host can ask a question in the middle of another program's screen.
    return { cwd: folder, env, detached: !interactive };
  }

  failure(stderr: string): PodError {
    return sshFailure(this.name, this.target, stderr);
  }

  /** Runs a POSIX script. One that ends with a failure may say why in a line `@fail`. */
  async run(script: string, options: RunOptions = {}): Promise<Reply> {
    const { input, onLine, timeoutMs = 60_000, signal } = options;
    signal?.throwIfAborted();
    const source = sourceOf(script, options);
    const child = spawn("ssh", [...this.arguments(["-T", ...this.#sharing]), BOOTSTRAP], this.spawnOptions);
    child.stdin.on("error", () => {}).write(source);
    if (input) child.stdin.end(input);

    const reply = new Reply();
    const banner: string[] = [];
    const stderr = collect(child.stderr);
    let begun = false;
    let timer: NodeJS.Timeout | undefined;
    let onAbort = () => {};
    const code = await new Promise<number | null>((resolve, reject) => {
      onAbort = () => reject(signal?.reason);
      signal?.addEventListener("abort", onAbort);
      const giveUp = () => reject(new PodError("unreachable", `${this.name} did not answer in ${timeoutMs / 1000} s.`));
      const lines = createInterface({ input: child.stdout, crlfDelay: Number.POSITIVE_INFINITY });
      lines.on("line", (line) => {
        if (begun) return onLine ? onLine(line) : reply.lines.push(line);
        begun = line === BEGIN;
        banner.push(line);
        if (begun && timeoutMs) timer = setTimeout(giveUp, timeoutMs);
      });
      // Not the child's `close`: a shared connection that it has left running can hold its stderr open.
      const read = new Promise((done) => lines.on("close", done));
      child.on("exit", (status) => read.then(() => resolve(status)));
      child.on("error", (error) => reject(this.failure(error.message)));
    }).finally(() => {
      clearTimeout(timer);
      signal?.removeEventListener("abort", onAbort);
      child.kill();
      child.stdin.destroy();
      child.stdout.destroy();
    });

    const said = await stderr(code !== 0);
    if (code === 255 || code === null) throw this.failure(said);
    if (!begun) {
      const shown = lastLines([...banner, ...said.split("\n")], 3);
      throw new PodError(
        "access",
        `${this.name} accepted the login but ran no command. pi2 needs a direct SSH server, on which this works: ${sshLine(this.target)} true${shown}`,
      );
    }
    if (code !== 0) throw scriptFailure(this.name, reply, code);
    return reply;
  }

  /** Asks the shared connection for something, as with `-O exit`. Resolves to its complaint, if it has one. */
  control(request: readonly string[]): Promise<string | undefined> {
    const args = this.arguments([...request, ...optionFlags(["ClearAllForwardings=no"]), ...this.#sharing]);
    const child = spawn("ssh", args, this.spawnOptions);
    const stderr = collect(child.stderr);
    return new Promise((resolve) => {
      child.on("error", (error) => resolve(error.message));
      child.on("close", (code) => resolve(code === 0 ? undefined : stderr(true)));
    });
  }
}

function sourceOf(script: string, { values = {}, args = [] }: RunOptions): string {
  const source = [
    `exec 2>&1; echo; echo ${BEGIN}`,
    ...Object.entries(values).map(([name, value = ""]) => `${name}=${quoted(String(value))}`),
    `set -- ${args.map(quoted).join(" ")}`,
    script,
  ].join("\n");
  if (source.includes("\0")) throw new PodError("usage", "A name or an argument holds a NUL character.");
  return `${source.replaceAll("\\", "\\\\").replaceAll("\n", "\\n")}\n`;
}

function scriptFailure(name: string, reply: Reply, code: number): PodError {
  const said = lastLines(reply.complaints, 6);
  if (/No space left|Disk quota exceeded/.test(said))
    return new PodError("failed", `The disk of ${name} is full. Make room there, and run this again.${said}`);
  return new PodError("failed", `On ${name}: ${reply.one("fail") ?? `a command ended with status ${code}.`}${said}`);
}

/** Returns a function that gives the end of what the stream has said, on request after a short wait for the rest. */
export function collect(stream: NodeJS.ReadableStream & { destroy(): void }): (wait: boolean) => Promise<string> {
  let text = "";
  stream.setEncoding("utf8").on("data", (chunk: string) => {
    text = (text + chunk).slice(-MAX_STDERR);
  });
  const ended = new Promise((resolve) => stream.on("close", resolve));
  return async (wait) => {
    if (wait) await Promise.race([ended, sleep(200)]);
    stream.destroy();
    return text;
  };
}

/** Tries again while the machine cannot be reached, until it has been away for `patienceMs`. */
export async function whileUnreachable<Value>(
  work: () => Promise<Value>,
  patienceMs: number,
  signal?: AbortSignal,
): Promise<Value> {
  let deadline: number | undefined;
  for (let delay = 200; ; delay = Math.min(delay * 2, 3000)) {
    const began = Date.now();
    try {
      return await work();
    } catch (error) {
      // Work that ran for a long time had reached the machine, so this is a new outage.
      if (deadline === undefined || Date.now() - began > patienceMs) deadline = Date.now() + patienceMs;
      if (!isKind(error, "unreachable") || Date.now() >= deadline) throw error;
    }
    await sleep(delay, undefined, { signal });
  }
}
