import { spawn } from "node:child_process";
import { randomBytes } from "node:crypto";
import { mkdtempSync, readdirSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import type { Readable, Writable } from "node:stream";
import { BEGIN, collect, optionFlags, Ssh } from "../ssh/connection.ts";

/** Becomes ssh, beside a shell that ends it when our end of a pipe closes, as it does even if we are killed. */
const WATCHED_SSH = '{ read -r _ <&3 || kill $$; } >/dev/null 2>&1 & exec ssh "$@" 3<&-';
const HOLD = `exec sh -c 'echo ${BEGIN}; exec cat'`;
/** An sshd that is not root, as in many containers, hangs up when it cannot take over a terminal. */
const NO_TERMINAL = /PTY allocation request failed|Connection to \S+ closed by remote host/;
/** macOS allows a socket 104 bytes of path, and the rest of ours takes up to 40. */
const MAX_FOLDER_BYTES = 60;

/** A connection of its own to a pod, which lasts no longer than this process. */
export class Link {
  /** Runs scripts over this connection. */
  readonly ssh: Ssh;
  readonly #name: string;
  readonly #sockets = new Map<string, string>();
  #spareFolder?: string;
  #kill = () => {};
  #isOpen = false;

  constructor({ name, target, settings }: Ssh) {
    this.#name = `tunnel-${process.pid}-${randomBytes(4).toString("hex")}`;
    this.ssh = new Ssh(name, target, settings, `./${this.#name}`);
  }

  get isOpen(): boolean {
    return this.#isOpen;
  }

  async open(signal: AbortSignal): Promise<void> {
    removeLeftovers(this.ssh.spawnOptions.cwd);
    // Only for a session with a terminal do both ends turn off Nagle's algorithm, which holds a reply for 40 ms.
    let complaint = await this.#connect("-tt", signal);
    if (NO_TERMINAL.test(complaint ?? "")) complaint = await this.#connect("-T", signal);
    signal.throwIfAborted();
    if (complaint !== undefined) throw this.ssh.failure(complaint);
  }

  /** The path of a socket that leads to one on the pod. Unlike a port here, only this user can open it. */
  async socketTo(remote: string): Promise<string> {
    const known = this.#sockets.get(remote);
    if (known) return known;
    const { folder } = this.ssh.settings;
    const file = `${this.#name}-${this.#sockets.size}`;
    if (Buffer.byteLength(folder) > MAX_FOLDER_BYTES) this.#spareFolder ??= mkdtempSync(join(tmpdir(), "pi2-"));
    const path = join(this.#spareFolder ?? folder, file);
    // With no config, since ssh would also ask for every forwarding that is in it.
    const request = ["-F", "none", "-O", "forward", "-L", `${this.#spareFolder ? path : `./${file}`}:${remote}`];
    const bare = new Ssh(this.ssh.name, { options: [], destination: "pod" }, this.ssh.settings, `./${this.#name}`);
    const complaint = await bare.control(request);
    if (complaint !== undefined) throw this.ssh.failure(complaint);
    this.#sockets.set(remote, path);
    return path;
  }

  close(): void {
    this.#isOpen = false;
    this.#kill();
    const paths = [join(this.ssh.settings.folder, this.#name), ...this.#sockets.values(), this.#spareFolder];
    for (const path of paths) if (path) rmSync(path, { force: true, recursive: true });
  }

  /** Resolves once it is open, or else to what ssh said. */
  #connect(terminal: string, signal: AbortSignal): Promise<string | undefined> {
    signal.throwIfAborted();
    const sharing = [
      "ControlMaster=yes",
      `ControlPath=./${this.#name}`,
      "ControlPersist=no",
      "StreamLocalBindMask=0177",
    ];
    const args = [...this.ssh.arguments([terminal, ...optionFlags(sharing)]), HOLD];
    const stdio = Array<"pipe">(4).fill("pipe");
    const child = spawn("sh", ["-c", WATCHED_SSH, "pi2-tunnel", ...args], { ...this.ssh.spawnOptions, stdio });
    const [stdout, watcher] = [child.stdout as Readable, child.stdio[3] as Writable];
    const stderr = collect(child.stderr as Readable);
    const kill = () => void child.kill();
    this.#kill = kill;
    signal.addEventListener("abort", kill);
    watcher.on("error", () => {});

    return new Promise((resolve) => {
      let seen = "";
      stdout.setEncoding("utf8").on("data", (chunk: string) => {
        seen = seen.slice(-BEGIN.length) + chunk;
        if (!seen.includes(BEGIN) || child.exitCode !== null) return;
        this.#isOpen = true;
        resolve(undefined);
      });
      child.on("error", (error) => resolve(error.message));
      child.on("exit", () => {
        this.#isOpen = false;
        signal.removeEventListener("abort", kill);
        watcher.end("\n");
        resolve(stderr(true));
      });
    });
  }
}

/** The sockets of processes that were killed. */
function removeLeftovers(folder: string): void {
  for (const file of readdirSync(folder)) {
    const pid = /^tunnel-(\d+)-/.exec(file)?.[1];
    try {
      if (pid) process.kill(Number(pid), 0);
    } catch {
      rmSync(join(folder, file), { force: true });
    }
  }
}
