/** What the supervisor is asked. Each is answered once, under the same `id`. */
export type Request =
  | { start: string[]; cwd: string; env: Record<string, string | undefined>; output: string; input?: boolean }
  | { to: number; text: string }
  | { sessions: number[]; signal: NodeJS.Signals | 0 };

export interface Reply {
  id?: number;
  pid?: number;
  error?: { code?: string; message: string };
  /** Whether any process got the signal. */
  alive?: boolean;
  /** Unasked: a child has ended. */
  exit?: { exitCode: number | null; signal: NodeJS.Signals | null };
}

/**
 * The first program in the sandbox, which starts all the others, so that they share its mounts and its loopback. It
 * speaks JSON lines on stdio and ends, and the sandbox with it, when its input closes. It is text so that it survives
 * bundling.
 */
export const SUPERVISOR = `
const fs = require("fs");
const children = new Map();
const say = (reply) => process.stdout.write(JSON.stringify(reply) + "\\n");
const attempt = (work) => { try { return work(); } catch {} };

async function start({ start: [program, ...args], cwd, env, output, input }) {
  const fd = fs.openSync(output, "w");
  try {
    const stdio = [input ? "pipe" : "ignore", fd, fd];
    const child = require("child_process").spawn(program, args, { cwd, env, stdio, detached: true });
    const { pid } = child;
    if (!pid) await require("events").once(child, "spawn");
    child.stdin?.on("error", () => {});
    child.on("exit", (exitCode, signal) => children.delete(pid) && say({ pid, exit: { exitCode, signal } }));
    children.set(pid, child);
    return { pid };
  } finally {
    fs.closeSync(fd);
  }
}

function signalSessions({ sessions, signal }) {
  const groups = new Set();
  for (const pid of fs.readdirSync("/proc").filter(Number)) {
    const stat = attempt(() => fs.readFileSync("/proc/" + pid + "/stat", "utf8")) ?? "";
    const [state, , group, session] = stat.slice(stat.lastIndexOf(")") + 2).split(" ");
    if (state !== "Z" && sessions.includes(Number(session))) groups.add(Number(group));
  }
  for (const group of groups) attempt(() => process.kill(-group, signal));
  return { alive: groups.size > 0 };
}

async function answer(request) {
  if (request.start) return start(request);
  if (request.sessions) return signalSessions(request);
  children.get(request.to)?.stdin.write(request.text);
}

require("readline").createInterface({ input: process.stdin }).on("close", process.exit).on("line", async (line) => {
  const request = JSON.parse(line);
  const reply = await answer(request).catch(({ code, message }) => ({ error: { code, message } }));
  say({ ...reply, id: request.id });
});
`;
