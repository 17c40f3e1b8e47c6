// The networking of a sandbox without the machine's network: the proxy, and ports forwarded in both directions.
import { once } from "node:events";
import { closeSync, openSync } from "node:fs";
import type { Server } from "node:http";
import type { AddressInfo, Socket } from "node:net";
import { join as joinPath } from "node:path";
import type { Duplex } from "node:stream";
import type { ToolboxContext } from "../../context.ts";
import { allProcesses } from "../../processes/process-groups.ts";
import type { Channel } from "../channel.ts";
import { listeners, socketsOf } from "../proc.ts";
import { Forwarder } from "./forwarder.ts";
import { Gate } from "./gate.ts";
import { createProxy, dial, join } from "./proxy.ts";

const SOCKET = "proxy";
const POLL_MS = 250;
/** From here on the system picks ports, as it does for a build tool's daemon. Only a job's are of use to the user. */
const FIRST_EPHEMERAL_PORT = 32768;

interface SandboxLink {
  channel: Channel;
  /** The process that holds the sandbox. */
  pid: number;
  /** What each session of the sandbox is. One that a finished command has left behind is neither. */
  roleOf(session: number): "command" | "job" | undefined;
  announce(message: string): void;
}

export class SandboxNetwork {
  readonly gate: Gate;
  /** The proxy's, as commands see it. */
  port = 0;
  readonly #toolbox: ToolboxContext;
  readonly #server: Server;
  readonly #connections = new Set<Socket>();
  #socket: { path: string; folder: number } | undefined;
  #inside: SandboxLink | undefined;
  #forwarder: Forwarder | undefined;
  #timer: NodeJS.Timeout | undefined;
  /** The ports of this machine's loopback that are open inside too. */
  #shared: number[] = [];

  /** With `folder`, the proxy listens on a socket there, and else on the machine's loopback. */
  static async open(toolbox: ToolboxContext, folder?: string): Promise<SandboxNetwork> {
    const network = new SandboxNetwork(toolbox);
    const server = network.#server;
    if (folder) network.#socket = { path: joinPath(folder, SOCKET), folder: openSync(folder, "r") };
    // By way of the open folder, since the path of a socket may have only 108 bytes.
    if (network.#socket) server.listen(`/proc/self/fd/${network.#socket.folder}/${SOCKET}`);
    else server.listen(0, "127.0.0.1");
    await once(server.unref(), "listening");
    if (!folder) network.port = (server.address() as AddressInfo).port;
    return network;
  }

  private constructor(toolbox: ToolboxContext) {
    this.#toolbox = toolbox;
    this.gate = new Gate(toolbox, { packages: toolbox.sandbox?.network === "packages" });
    this.#server = createProxy({
      route: (target) => this.gate.route(target),
      claim: (name, socket) => this.#forwarder?.claim(name, socket) || this.#claimShared(name, socket),
    }).on("connection", (socket) => {
      this.#connections.add(socket.unref());
      socket.on("close", () => this.#connections.delete(socket));
    });
  }

  async connect(inside: SandboxLink): Promise<void> {
    if (!this.#socket) return;
    this.#inside = inside;
    const { channel, pid, roleOf, announce } = inside;
    this.port = Number((await channel.ask({ proxy: this.#socket.path })).port);
    this.#forwarder = new Forwarder({
      pid,
      announce,
      isReserved: (port) => this.#isReserved(port),
      wants: (session, port) =>
        this.#toolbox.sandbox?.forwardPorts?.() === true &&
        ![this.port, ...this.#shared].includes(port) &&
        (roleOf(session) === "job" || (session > 0 && !roleOf(session) && port < FIRST_EPHEMERAL_PORT)),
      async dial(port, name) {
        if ((await channel.ask({ dial: port, name })).error) throw new Error("Nothing listens there.");
      },
    });
  }

  /** For a command's environment. Java reads no variables, and would announce `JAVA_TOOL_OPTIONS` in every program. */
  variables(env: ToolboxContext["env"]): Record<string, string> {
    const url = `http://127.0.0.1:${this.port}`;
    // Without a loopback of its own, a sandbox reaches the machine's through the proxy.
    const direct = this.#socket ? "localhost,127.0.0.1,::1,0.0.0.0" : "";
    const usual = { http_proxy: url, https_proxy: url, all_proxy: url, no_proxy: direct };
    const java = ["http", "https"].map(
      (scheme) => `-D${scheme}.proxyHost=127.0.0.1 -D${scheme}.proxyPort=${this.port}`,
    );
    const withJava = (name: string, ...more: string[]) => ({ [name]: [env[name] ?? [], java, more].flat().join(" ") });
    return {
      ...usual,
      ...Object.fromEntries(Object.entries(usual).map(([name, value]) => [name.toUpperCase(), value])),
      YARN_HTTP_PROXY: url,
      YARN_HTTPS_PROXY: url,
      ...withJava("MAVEN_OPTS", "-Daether.connector.http.useSystemProperties=true"),
      ...withJava("GRADLE_OPTS"),
      ...withJava("SBT_OPTS"),
      // Some versions of Node warn of this at every start.
      ...(this.#toolbox.allowed.has("network") && { NODE_USE_ENV_PROXY: "1" }),
    };
  }

  /** Opens the ports of this machine that commands may reach. Programs go to loopback without asking the proxy. */
  async sharePorts(): Promise<void> {
    if (!this.#inside) return;
    const wanted = [...new Set([...this.gate.loopbackPorts, ...this.#admittedPorts()])].sort();
    if (wanted.join() === this.#shared.join()) return;
    this.#shared = wanted;
    await this.#inside.channel.ask({ share: wanted });
  }

  /** Forwards what listens inside, now and for as long as anything runs there. */
  async watchPorts(): Promise<void> {
    const isBusy = this.#inside?.channel.busy === true;
    if (!this.#forwarder || !(isBusy || this.#timer)) return;
    clearTimeout(this.#timer);
    this.#timer = isBusy ? setTimeout(() => this.watchPorts(), POLL_MS).unref() : undefined;
    await this.#forwarder.update();
  }

  close(): void {
    clearTimeout(this.#timer);
    this.#forwarder?.close();
    this.#forwarder = undefined;
    // The server removes its socket by the name that it was given, so the folder stays open until then.
    this.#server.close();
    for (const socket of this.#connections) socket.destroy();
    if (this.#socket) closeSync(this.#socket.folder);
    this.#socket = undefined;
  }

  #isReserved(port: number): boolean {
    return [...this.gate.loopbackPorts, ...(this.#toolbox.sandbox?.reservedPorts?.() ?? [])].includes(port);
  }

  /** Those of the servers that our own commands have started outside, or all of them if a rule names this machine. */
  #admittedPorts(): number[] {
    const { allowed, denied, running } = this.#toolbox;
    const names = ["localhost", "127.0.0.1"];
    if (names.some((name) => denied.text("network", name))) return [];
    if (names.some((name) => allowed.admits("network", name, (spelled) => spelled === name))) {
      const ours = socketsOf(process.pid);
      const forwarded = this.#forwarder?.ports ?? [];
      const isPi2s = (port: number, inode: string) =>
        ours.includes(inode) && (forwarded.includes(port) || this.#isReserved(port));
      return listeners().flatMap(({ port, inode }) => (isPi2s(port, inode) ? [] : port));
    }
    const sessions = running.processes?.commandSessions;
    if (!sessions?.size) return [];
    const held = allProcesses().flatMap(({ pid, session }) => (sessions.has(session) ? socketsOf(pid) : []));
    return held.length === 0 ? [] : listeners().flatMap(({ port, inode }) => (held.includes(inode) ? port : []));
  }

  #claimShared(name: string, inner: Duplex): boolean {
    const port = this.#shared.find((one) => name === `shared:${one}`);
    if (port === undefined) return false;
    const target = new URL(`http://localhost:${port}`);
    const isAdmitted = async () =>
      this.#admittedPorts().includes(port) || !("refusal" in (await this.gate.route(target)));
    isAdmitted()
      .then(async (yes) => (yes ? join(inner, (await dial(target, ["127.0.0.1", "::1"])).unref()) : inner.destroy()))
      .catch(() => inner.destroy());
    return true;
  }
}
