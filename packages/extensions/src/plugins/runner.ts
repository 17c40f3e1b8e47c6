import { Console } from "node:console";
import { basename } from "node:path";
import { Writable } from "node:stream";
import { inspect } from "node:util";
import type { ToolView } from "@pi2/agent-core";
import { untilAborted } from "@pi2/ai";
import type { PluginContext } from "./api.ts";
import type { PluginSources } from "./sources.ts";
import { asOwner, catchPluginErrors, type Owner, outsidePlugins } from "./stray-errors.ts";

/** How a plugin reaches the user. */
export interface PluginUi<Session> {
  session: Session;
  /** Takes keys out of a text. */
  mask(text: string): string;
  notify(message: string): void;
  status(text: string): void;
  panel(view: ToolView): void;
  select(question: string, options: readonly string[], signal: AbortSignal): Promise<string | undefined>;
  confirm(question: string, signal: AbortSignal): Promise<boolean>;
}

/** How long a hook or a command may go on after an abort. */
const GRACE_MS = 1000;
const MAX_COMPLAINTS = 20;

/** All of one plugin's code is called through this, so that each failure has the plugin's name on it. */
export class Runner<Session> {
  readonly name: string;
  readonly #files: string[];
  readonly #front: PluginUi<Session>;
  readonly #life = new AbortController();
  readonly #complaints = new Set<string>();
  readonly #owner: Owner = {
    threw: (error) => this.#origin(error) !== "",
    report: (error) => this.complain("in the background", error),
  };
  #status = "";
  #panel = "{}";

  constructor(name: string, { files }: PluginSources, front: PluginUi<Session>) {
    this.name = name;
    this.#files = [...files.keys()];
    this.#front = front;
    catchPluginErrors(this.#owner, this.#life.signal);
  }

  /** Prints as notices, since stdout may be carrying a protocol, or a screen. */
  newConsole(): Console {
    const write = (text: string, _: unknown, done: () => void) => {
      this.#notify(`${this.name}: ${text.trimEnd()}`);
      done();
    };
    return new Console({ stdout: new Writable({ write, decodeStrings: false }), colorMode: false });
  }

  context(cwd: string, signal: AbortSignal = this.#life.signal): PluginContext<Session> {
    const front = this.#front;
    const named = (text: string) => `${this.name}: ${text}`;
    return {
      cwd,
      signal,
      session: front.session,
      notify: (message) => this.#notify(named(message)),
      status: (text) => this.#setStatus(String(text ?? "")),
      panel: (view) => this.#setPanel(typeof view === "string" ? { body: view } : (view ?? {})),
      confirm: async (question) => !signal.aborted && outsidePlugins(() => front.confirm(named(question), signal)),
      async select(question, options) {
        if (signal.aborted || options.length === 0) return undefined;
        const choice = await outsidePlugins(() => front.select(named(question), options.map(String), signal));
        return options.find((option) => String(option) === choice);
      },
    };
  }

  mask(text: string): string {
    return this.#front.mask(text);
  }

  run<Result>(work: () => Result): Result {
    return asOwner(this.#owner, work);
  }

  /** What it throws is thrown again, with the plugin's name. */
  async named<Result>(place: string, work: () => Result): Promise<Awaited<Result>> {
    try {
      return await this.run(work);
    } catch (error) {
      throw new Error(this.describe(place, error), { cause: error });
    }
  }

  /** Stops waiting for it soon after `signal`, so that a plugin that hangs holds nothing up. */
  async interruptibly<Result>(signal: AbortSignal, work: () => Result): Promise<Awaited<Result>> {
    const running = Promise.resolve(this.run(work));
    try {
      return await untilAborted(running, signal);
    } catch (error) {
      if (!signal.aborted) throw error;
      return within(GRACE_MS, running);
    }
  }

  /** Such as `The plugin guard.ts failed in beforeToolCall: x is not defined (guard.ts:7)`. */
  describe(place: string, error: unknown): string {
    const message = error instanceof Error ? error.message : typeof error === "string" ? error : inspect(error);
    return `The plugin ${this.name} failed ${place}: ${message}${this.#origin(error)}`;
  }

  /** Reports each message once, or a failing timer would fill the screen. */
  complain(place: string, error: unknown): void {
    const complaint = this.describe(place, error);
    if (this.#complaints.has(complaint) || this.#complaints.size >= MAX_COMPLAINTS) return;
    this.#complaints.add(complaint);
    const last = this.#complaints.size === MAX_COMPLAINTS ? " Its further failures are not shown." : "";
    this.#notify(complaint + last);
  }

  end(): void {
    this.#setStatus("");
    this.#setPanel({});
    this.run(() => this.#life.abort());
  }

  #notify(message: string): void {
    outsidePlugins(() => this.#front.notify(message));
  }

  #setStatus(text: string): void {
    if (text === this.#status || this.#life.signal.aborted) return;
    this.#status = text;
    outsidePlugins(() => this.#front.status(text));
  }

  #setPanel({ title, body, language }: ToolView): void {
    if ([title, body, language].some((part) => part !== undefined && typeof part !== "string"))
      throw new TypeError("A panel's title, body and language must be strings.");
    const view = { title, body, language };
    if (JSON.stringify(view) === this.#panel || this.#life.signal.aborted) return;
    this.#panel = JSON.stringify(view);
    outsidePlugins(() => this.#front.panel(view));
  }

  #origin(error: unknown): string {
    const frames = error instanceof Error ? String(error.stack).split("\n") : [];
    for (const frame of frames) {
      const [, path = "", line] = /^\s+at (?:.*? \(|async )?(\/.*):(\d+):\d+\)?$/.exec(frame) ?? [];
      if (this.#files.includes(path)) return ` (${basename(path)}:${line})`;
    }
    return "";
  }
}

export async function within<Result>(ms: number, work: Result): Promise<Awaited<Result>> {
  let timer: NodeJS.Timeout | undefined;
  const late = new Promise<never>((_, reject) => {
    timer = setTimeout(() => reject(new Error(`It did not finish within ${ms / 1000} s.`)), ms);
  });
  try {
    return await Promise.race([work, late]);
  } finally {
    clearTimeout(timer);
  }
}
