// Agents and tests run in a sandbox that starts empty. It is shown the system, the toolchains and one task, so an
// answer is out of reach wherever it is kept.
import { spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import { createWriteStream, existsSync, realpathSync } from "node:fs";
import { rm } from "node:fs/promises";
import { homedir } from "node:os";
import { basename, delimiter, dirname, isAbsolute, join } from "node:path";
import { finished } from "node:stream/promises";
import { execute, outputOf } from "../bench/replay/commands.ts";
import { copyExactly } from "../bench/replay/restore.ts";
import { UsageError } from "../packages/ai/src/index.ts";
import { isWithin } from "../packages/tools/src/paths.ts";
import { whyItFails } from "../packages/tools/src/sandbox/backends/bubblewrap.ts";

export interface Mount {
  from: string;
  at: string;
  writable?: boolean;
}

export interface Job {
  argv: string[];
  /** Becomes /app, the working folder. */
  work: string;
  /** Becomes the home folder. Only a set-up's changes to it last. */
  home: string;
  /** A task's own set-up, which no model wrote. It alone has the network. */
  isSetup?: boolean;
  mounts?: Mount[];
  env?: Record<string, string>;
  /** The file for its output. */
  log: string;
  timeoutMs: number;
  /** How long it may take to end once its stdin has, before it is killed. */
  graceMs?: number;
  onStdout?(text: string): void;
  /** Ends it as the timeout does. */
  stop?: AbortSignal;
}

export interface Exit {
  code: number | null;
  timedOut: boolean;
  /** The end of stdout and stderr. */
  output: string;
}

const SYSTEM = ["/usr", "/bin", "/sbin", "/lib", "/lib32", "/lib64", "/etc", "/sys", "/nix/store"];
const TOOLCHAINS_IN_HOME = [".rustup", ".cargo/config.toml", ".config/go/env", ".local/lib"];
/** These may hold passwords. */
const REGISTRY_SETTINGS = [".npmrc", ".m2/settings.xml", ".config/pip", ".pip", ".config/uv"];
const TOOLCHAIN_VARIABLE =
  /^(PATH|LANG|LC_\w+|TZ|USER|JAVA_HOME|GO(ROOT|FLAGS|TOOLCHAIN)|RUSTUP_(HOME|TOOLCHAIN)|PYENV_(ROOT|VERSION))$/;
const REGISTRY_VARIABLE = /proxy$|^(npm_config|pip|uv)_|^GO(NO)?SUMDB$|CERT|_CA_BUNDLE$|CAINFO$/i;
const OFFLINE = { CARGO_NET_OFFLINE: "true", GOPROXY: "off", npm_config_offline: "true" };
const ISOLATION = ["--unshare-all", "--die-with-parent", "--new-session", "--cap-drop", "ALL"];
const OWN_SERVICES = ["--dev", "/dev", "--proc", "/proc", "--ro-bind", "/proc/sys", "/proc/sys", "--tmpfs", "/tmp"];
const KEPT_CHARACTERS = 16_000_000;
const LOGGED_BYTES = 64_000_000;

/** A command may lock its own files away, as Go does its modules. This follows no link. */
export const makeAccessible = (path: string) => execute("chmod", ["-R", "u+rwX", path], { cwd: "/", detached: true });

export const remove = (path: string) =>
  rm(path, { recursive: true, force: true }).catch(async () => {
    await makeAccessible(path);
    await outputOf("rm", ["-rf", path], { cwd: "/" });
  });

/** A folder of the PATH, and the installation around it if its programs have their libraries there. */
function installationOf(folder: string): string[] {
  const prefix = dirname(folder);
  const isShared = isWithin(prefix, homedir()) || basename(prefix) === ".local";
  const hasLibraries = ["lib", "libexec", "installs"].some((name) => existsSync(join(prefix, name)));
  return /^(s?bin|shims)$/.test(basename(folder)) && hasLibraries && !isShared ? [prefix] : [folder];
}

export class Sandbox {
  readonly #view: string[];
  readonly #canLayer: boolean;
  readonly #halt: AbortSignal;

  /** `hidden` stays out of sight even inside a folder that is shown. `halt` kills what runs, and makes `run` throw. */
  constructor({ shown, hidden, halt }: { shown: string[]; hidden: string[]; halt: AbortSignal }) {
    const attempt = (...more: string[]) =>
      spawnSync("bwrap", [...ISOLATION, "--ro-bind", "/", "/", ...OWN_SERVICES, ...more, "true"], { encoding: "utf8" });
    const { error, status, stderr } = attempt();
    if (error) throw new UsageError("The eval runs code that a model wrote, so it needs Linux with bubblewrap.");
    if (status !== 0) throw new UsageError(whyItFails(stderr).replace(/ If the container is .*/, ""));
    this.#canLayer = attempt("--overlay-src", "/etc", "--tmp-overlay", "/tmp").status === 0;
    this.#halt = halt;

    const secret = hidden.filter(existsSync).map((path) => realpathSync(path));
    const path = [dirname(process.execPath), ...(process.env.PATH ?? "").split(delimiter)].filter(isAbsolute);
    const toolchains = [
      ...path.flatMap(installationOf).filter((folder) => !isWithin(folder, homedir())),
      ...TOOLCHAINS_IN_HOME.map((name) => join(homedir(), name)),
      ...["JAVA_HOME", "GOROOT", "RUSTUP_HOME"].flatMap((name) => process.env[name] || []),
    ].filter((one) => existsSync(one) && !secret.some((folder) => isWithin(folder, realpathSync(one))));
    const all = [...new Set([...SYSTEM.filter(existsSync), ...toolchains, ...shown])];
    const outermost = all.filter((one) => !all.some((other) => other !== one && isWithin(other, one)));
    this.#view = outermost.flatMap((at) => {
      const real = realpathSync(at);
      const inside = secret.filter((folder) => isWithin(real, folder));
      return ["--ro-bind", real, at, ...inside.flatMap((folder) => ["--tmpfs", at + folder.slice(real.length)])];
    });
  }

  async run(job: Job): Promise<Exit> {
    if (job.isSetup) return this.#start(job, ["--bind", job.home]);
    if (this.#canLayer) return this.#start(job, ["--overlay-src", job.home, "--tmp-overlay"]);
    const copy = `${job.log}.home`;
    await remove(copy);
    await copyExactly(job.home, copy);
    return this.#start(job, ["--bind", copy]).finally(() => remove(copy));
  }

  async #start(job: Job, home: string[]): Promise<Exit> {
    this.#halt.throwIfAborted();
    const forSetup = [...REGISTRY_SETTINGS.map((name) => join(homedir(), name)), "/run/systemd/resolve"];
    const args = [
      ...ISOLATION,
      ...OWN_SERVICES,
      ...[...home, homedir(), ...this.#view],
      ...(job.isSetup ? ["--share-net", ...forSetup.flatMap((path) => ["--ro-bind-try", path, path])] : []),
      ...["--bind", job.work, "/app", "--chdir", "/app"],
      ...(job.mounts ?? []).flatMap(({ from, at, writable }) => [writable ? "--bind" : "--ro-bind", from, at]),
    ];
    const passed = Object.entries(process.env).filter(
      ([name]) => TOOLCHAIN_VARIABLE.test(name) || (job.isSetup && REGISTRY_VARIABLE.test(name)),
    );
    const env = { ...Object.fromEntries(passed), HOME: homedir(), ...(!job.isSetup && OFFLINE), ...job.env };
    // Detached, so that Ctrl-C does not reach it. Its processes all end with the first.
    const child = spawn("bwrap", [...args, "--json-status-fd", "3", "--", ...job.argv], {
      env,
      detached: true,
      stdio: ["pipe", "pipe", "pipe", "pipe"],
    });
    let status = "";
    child.stdio[3]?.on("data", (chunk) => {
      status += chunk;
    });

    const log = createWriteStream(job.log);
    const logged = finished(log);
    let [output, bytes] = ["", 0];
    for (const stream of [child.stdout, child.stderr]) {
      stream.setEncoding("utf8").on("data", (text: string) => {
        bytes += text.length;
        if (bytes < LOGGED_BYTES) log.write(text);
        output += text;
        if (output.length > 2 * KEPT_CHARACTERS) output = output.slice(-KEPT_CHARACTERS);
        if (stream === child.stdout) job.onStdout?.(text);
      });
    }

    const kill = () => void child.kill("SIGKILL");
    const timers: NodeJS.Timeout[] = [];
    const end = () => {
      child.stdin.on("error", () => {}).end();
      timers.push(setTimeout(kill, job.graceMs ?? 0));
    };
    let timedOut = false;
    const expire = () => {
      timedOut = true;
      end();
    };
    timers.push(setTimeout(expire, job.timeoutMs));
    if (job.graceMs === undefined) child.stdin.end();
    job.stop?.addEventListener("abort", end);
    this.#halt.addEventListener("abort", kill);
    try {
      await Promise.all([once(child, "close").finally(() => log.end()), logged]);
    } finally {
      kill();
      for (const timer of timers) clearTimeout(timer);
      job.stop?.removeEventListener("abort", end);
      this.#halt.removeEventListener("abort", kill);
    }
    this.#halt.throwIfAborted();
    // Its own failure must not pass for that of the agent or the tests.
    if (child.exitCode && !status.includes('"exit-code"'))
      throw new Error(`The sandbox did not start: ${output.trim()}`);
    return { code: child.exitCode, timedOut, output };
  }
}
