/** What the supervisor is asked. Each is answered once, under the same `id`. */
export type Request =
  | { start: string[]; cwd: string; env: Record<string, string | undefined>; output: string; input?: boolean }
  | { to: number; text: string; end?: boolean }
  | { sessions: number[]; signal: NodeJS.Signals | 0 }
  /** Listens on a free port, and passes each connection on to the proxy's socket. */
  | { proxy: string }
  /** Listens on just these ports, and has the proxy connect each to the same port outside. */
  | { share: number[] }
  /** Connects to a port inside, and to the proxy under this name. */
  | { dial: number; name: string };

export interface Reply {
  id?: number;
  pid?: number;
  port?: number;
  error?: { code?: string; message: string };
  /** Whether any process got the signal. */
  alive?: boolean;
  /** Unasked: a child has ended. */
  exit?: { exitCode: number | null; signal: NodeJS.Signals | null };
  /** With `exit` or `alive`: whether anything still runs. */
  busy?: boolean;
}

/**
 * The first program in the sandbox, which starts all the others, so that they share its mounts and its loopback. It
 * speaks JSON lines on stdio and ends, and the sandbox with it, when its input closes. Its argument says whether it
 * sees only the sandbox's processes. It is text so that it survives bundling.
 */
export const SUPERVISOR = String.raw`
const fs = require("fs"), net = require("net"), { once } = require("events");
const ownProcesses = process.argv[1] === "own";
const children = new Map(), shared = new Map(), started = new Set();
const say = (reply) => process.stdout.write(JSON.stringify(reply) + "\n");
const attempt = (work) => { try { return work(); } catch {} };
const pids = () => fs.readdirSync("/proc").filter(Number);
let proxy;

async function start({ start: [program, ...args], cwd, env, output, input }) {
  const fd = fs.openSync(output, "w");
  try {
    const stdio = [input ? "pipe" : "ignore", fd, fd];
    const child = require("child_process").spawn(program, args, { cwd, env, stdio, detached: true });
    const { pid } = child;
    if (!pid) await once(child, "spawn");
    child.stdin?.on("error", () => {});
    child.on("exit", (exitCode, signal) => children.delete(pid) && say({ pid, exit: { exitCode, signal }, busy: isBusy() }));
    children.set(pid, child);
    if (!ownProcesses) started.add(pid);
    return { pid };
  } finally {
    fs.closeSync(fd);
  }
}

function isBusy() {
  if (ownProcesses) return pids().length > 2;
  for (const id of started) if (!attempt(() => process.kill(-id, 0))) started.delete(id);
  return started.size > 0;
}

function signalSessions({ sessions, signal }) {
  // Outside, the system may have given the id of a finished command to another program.
  if (!ownProcesses) return { alive: sessions.filter((id) => started.has(id) && attempt(() => process.kill(-id, signal))).length > 0 };
  const groups = new Set();
  for (const pid of pids()) {
    const stat = attempt(() => fs.readFileSync("/proc/" + pid + "/stat", "utf8")) ?? "";
    const [state, , group, session] = stat.slice(stat.lastIndexOf(")") + 2).split(" ");
    if (state !== "Z" && sessions.includes(Number(session))) groups.add(Number(group));
  }
  for (const group of groups) attempt(() => process.kill(-group, signal));
  return { alive: groups.size > 0 };
}

function join(one, other) {
  for (const [from, to] of [[one, other], [other, one]])
    from.on("error", () => to.destroy()).on("close", () => from.readableEnded || to.destroy()).pipe(to);
}

function toProxy(name) {
  const socket = net.connect({ path: proxy, allowHalfOpen: true });
  if (name) socket.write("CONNECT " + name + " HTTP/1.1\r\n\r\n");
  return socket;
}

const listen = (port, accept) => net.createServer({ allowHalfOpen: true }, accept).listen(port, "127.0.0.1");

async function share(ports) {
  for (const [port, server] of shared) if (!ports.includes(port) && shared.delete(port)) server.close();
  for (const port of ports.filter((port) => !shared.has(port))) {
    const server = listen(port, (client) => join(client, toProxy("shared:" + port)));
    await once(server, "listening").then(() => shared.set(port, server), () => {});
  }
}

async function dial({ dial: port, name }) {
  const connect = async (host) => {
    const socket = net.connect({ port, host, allowHalfOpen: true });
    return once(socket, "connect").then(() => socket);
  };
  join(await connect("127.0.0.1").catch(() => connect("::1")), toProxy(name));
}

async function answer(request) {
  if (request.start) return start(request);
  if (request.sessions) return { ...signalSessions(request), busy: isBusy() };
  if (request.share) return share(request.share);
  if (request.dial) return dial(request);
  if (!request.proxy) return void children.get(request.to)?.stdin[request.end ? "end" : "write"](request.text);
  // The whole path may be too long for a socket.
  process.chdir(require("path").dirname(request.proxy));
  proxy = require("path").basename(request.proxy);
  const server = listen(0, (client) => join(client, toProxy()));
  await once(server, "listening");
  return { port: server.address().port };
}

function end() {
  if (!ownProcesses) signalSessions({ sessions: [...started], signal: "SIGKILL" });
  process.exit();
}

process.on("SIGTERM", end);
process.stdout.on("error", end);
require("readline").createInterface({ input: process.stdin }).on("close", end).on("line", async (line) => {
  const request = JSON.parse(line);
  const reply = await answer(request).catch(({ code, message }) => ({ error: { code, message } }));
  say({ ...reply, id: request.id });
});
`;
