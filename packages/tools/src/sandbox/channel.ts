import { createInterface } from "node:readline";
import { orNothing } from "@pi2/ai/internal";
import type { Child, Exit } from "../processes/processes.ts";
import { abbreviate } from "../text/clip.ts";
import { stripEscapes } from "../text/escape-filter.ts";
import type { Reply, Request } from "./supervisor.ts";

/** A supervisor that does not reply for this long has been stopped by one of its children. */
const REPLY_TIMEOUT_MS = 30_000;
const MAX_COMPLAINT_CHARS = 500;
const KILLED: Exit = { exitCode: null, signal: "SIGKILL" };

/**
 * The connection to a sandbox's supervisor. Its replies are untrusted: no pid in them is ever signalled from outside.
 */
export class Channel {
  open = true;
  /** Whether anything may still run in it. */
  busy = false;
  /** The backend's stderr. */
  complaint = "";
  readonly closed: Promise<void>;
  readonly #holder: Child;
  readonly #waiting = new Map<number, (reply: Reply) => void>();
  readonly #exits = new Map<number, (exit: Exit) => void>();
  #asked = 0;

  constructor(holder: Child) {
    this.#holder = holder;
    const [stdout, stderr] = holder.output;
    createInterface({ input: stdout }).on("line", (line) => this.#hear(orNothing(() => JSON.parse(line)) ?? {}));
    stderr?.on("data", (chunk) => {
      this.complaint = abbreviate(this.complaint + stripEscapes(String(chunk)), MAX_COMPLAINT_CHARS);
    });
    holder.unref();
    this.closed = Promise.all([holder.exited, holder.drained]).then(() => {
      this.open = false;
      for (const answer of this.#waiting.values()) answer(this.#ended());
      for (const exit of this.#exits.values()) exit(KILLED);
    });
  }

  /** `onExit` hears of the end of the child that the request starts. */
  ask(request: Request, onExit?: (exit: Exit) => void): Promise<Reply> {
    if (!this.open) return Promise.resolve(this.#ended());
    const id = ++this.#asked;
    this.#holder.send(`${JSON.stringify({ id, ...request })}\n`);
    return new Promise((resolve) => {
      const timer = setTimeout(this.#holder.kill, REPLY_TIMEOUT_MS);
      this.#waiting.set(id, (reply) => {
        clearTimeout(timer);
        this.#waiting.delete(id);
        if (onExit && reply.pid) this.#exits.set(reply.pid, onExit);
        this.busy ||= reply.pid !== undefined;
        resolve(reply);
      });
    });
  }

  #hear(reply: Reply): void {
    const { id = 0, pid = 0, exit } = reply;
    this.#waiting.get(id)?.(reply);
    if (reply.busy !== undefined) this.busy = reply.busy === true;
    if (!exit) return;
    this.#exits.get(pid)?.(exit);
    this.#exits.delete(pid);
  }

  #ended(): Reply {
    return { error: { message: this.complaint.trim() || "the sandbox ended." } };
  }
}
