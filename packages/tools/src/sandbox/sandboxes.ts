import { mkdirSync, mkdtempSync } from "node:fs";
import { join } from "node:path";
import { messageOf } from "@pi2/agent-core/internal";
import type { SandboxOptions, ToolboxContext } from "../context.ts";
import { helperEnv } from "../host-programs.ts";
import { isWithin, realPath } from "../paths.ts";
import type { SandboxState } from "../policy/assessment.ts";
import { showControls } from "../text/control-pictures.ts";
import { type Backend, backendFor } from "./backend.ts";
import { keepAliveDuring, removeLater } from "./clean-up.ts";
import type { SandboxKind } from "./confinement.ts";
import { openKeptFolder } from "./kept-folder.ts";
import type { Layout } from "./layout.ts";
import { newMaskNotes } from "./notes.ts";
import { isInOwnTmp } from "./own-tmp.ts";
import { markIdle, startInTurn, unmarkIdle } from "./pool.ts";
import { checkAfterKill, RepositoryWatch } from "./repository-watch.ts";
import { Sandbox } from "./sandbox.ts";

const MISSING =
  "There is no sandbox, so pi2 asks before each command that is not read-only or git. With --sandbox off, auto runs them unconfined.";
const restarted = (defect: string) =>
  showControls(`The sandbox was started afresh, because ${defect}. Its earlier jobs are gone.`);
/** A machine that has no sandbox is asked again only by a new toolbox. */
type Availability = { backend: Backend; problem?: undefined } | { backend?: undefined; problem: string };

/** A toolbox's sandboxes: at most one of each kind. They share a `/tmp`, which outlasts a restart. */
export class Sandboxes {
  /** Whether this machine has been found to have none. */
  isMissing = false;
  readonly #toolbox: ToolboxContext;
  readonly #options: SandboxOptions;
  readonly #byKind = new Map<SandboxKind, Sandbox>();
  readonly #told = new Set<string>();
  #queue: Promise<unknown> = Promise.resolve();
  #availability: Promise<Availability> | undefined;
  #folders: { parent: string; own: string; tmp: string; kept: string; remove(): Promise<unknown> } | undefined;
  #canLayer: boolean | undefined;
  #repositories: RepositoryWatch | undefined;
  #news: string[] = [];
  #hasWorked = false;
  #lacksFiles = false;

  constructor(toolbox: ToolboxContext, options: SandboxOptions) {
    this.#toolbox = toolbox;
    this.#options = options;
    checkAfterKill(toolbox, this.#announce);
  }

  /** Whether this machine can have one at all, whatever the workspace holds. */
  availability(): Promise<Availability> {
    this.#availability ??= backendFor(this.#toolbox).then(async (backend) => {
      const problem = await backend.problem();
      this.isMissing = Boolean(problem);
      return problem ? { problem } : { backend };
    });
    return this.#availability;
  }

  /** For the policy. `confinesAll` says whether every command is meant to run in it. */
  async state(confinesAll: boolean): Promise<SandboxState> {
    const { backend, problem } = await this.availability();
    const { required, network } = this.#options;
    if (confinesAll && !backend && !required) this.tell(`${MISSING} ${problem}`);
    const isScratch = (path: string) =>
      confinesAll && (backend?.substitutes ? isInOwnTmp(this.#toolbox, path) : this.holds(path));
    return {
      confines: !(backend || required) ? "nothing" : confinesAll ? "all" : this.#lacksFiles ? "nothing" : "unasked",
      installs: Boolean(network),
      isScratch,
    };
  }

  /** Whether a file of this machine is in what commands see as `/tmp`. */
  holds(path: string): boolean {
    return this.#folders !== undefined && isWithin(this.#folders.tmp, path);
  }

  /** What commands see as `/tmp`. */
  get tmp(): string {
    return this.#open().tmp;
  }

  /** Why there can be no sandbox here, if that is so. */
  async probe(): Promise<string | undefined> {
    const { backend, problem } = await this.availability();
    return backend ? this.#working("full", backend).then((sandbox) => void sandbox.release(), messageOf) : problem;
  }

  /** Reserved for one `start`. Nothing if this machine has none and may do without. */
  async get(kind: SandboxKind): Promise<Sandbox | undefined> {
    const { backend, problem } = await this.availability();
    if (!backend && this.#options.required)
      throw new Error(`The sandbox is required, so no command can run. ${problem}`);
    if (!backend || (kind === "files" && this.#lacksFiles)) return undefined;
    return this.#working(kind, backend).catch((error: unknown) => {
      // These ran unconfined before there was a sandbox for them, and change nothing or only the repository.
      this.#lacksFiles ||= kind === "files";
      this.tell(messageOf(error) + (kind === "files" ? " Read-only and git commands run without it." : ""));
      // This one was admitted because the sandbox would hide denied files. From now on the policy knows better.
      if (kind !== "files" || this.#toolbox.denied.hidesAny) throw error;
      return undefined;
    });
  }

  /** Tells the user, once. */
  tell(message: string): void {
    if (!this.#told.has(message)) this.#options.notify?.(message);
    this.#told.add(message);
  }

  /** The notices that the model has not seen yet. */
  takeNews(): string[] {
    return this.#news.splice(0);
  }

  /** Call it before a command runs outside: git there must find nothing that a confined one has left for it. */
  beforeLeaving(): void {
    this.#repositories?.check();
    // A layer does not notice what is added to the cache under it.
    if (this.#canLayer) this.outdate(["full", "online"]);
  }

  /** Restarts each sandbox once it is idle, to apply new rules. */
  outdate(kinds?: SandboxKind[]): void {
    for (const [kind, sandbox] of this.#byKind) if (kinds?.includes(kind) ?? true) sandbox.outdate();
  }

  /** Ends one, and all that runs in it. */
  end(kind: SandboxKind): Promise<void> {
    return this.#inTurn(() => this.#close((other) => other === kind));
  }

  close(): Promise<void> {
    return this.#inTurn(async () => {
      await this.#close(() => true);
      if (this.#folders) await keepAliveDuring(this.#folders.remove());
      this.#folders = undefined;
    });
  }

  #announce = (message: string) => {
    this.#options.notify?.(message);
    this.#news.push(message);
  };

  #open() {
    if (this.#folders) return this.#folders;
    const { parent, own } = makeFolders(this.#toolbox.cacheDir);
    const remove = removeLater(own, helperEnv(this.#toolbox).PATH);
    this.#folders = { parent, own, tmp: join(own, "tmp"), kept: openKeptFolder(this.#toolbox), remove };
    return this.#folders;
  }

  /** One at a time, since agents that run side by side must not each start their own. */
  #inTurn<Result>(work: () => Promise<Result>): Promise<Result> {
    const next = this.#queue.then(work);
    this.#queue = next.catch(() => {});
    return next;
  }

  async #close(isMeant: (kind: SandboxKind) => boolean): Promise<void> {
    const closing = [...this.#byKind].filter(([kind]) => isMeant(kind) && this.#byKind.delete(kind));
    for (const [, sandbox] of closing) unmarkIdle(sandbox);
    await Promise.all(closing.map(([, sandbox]) => sandbox.close()));
    this.#repositories?.check();
  }

  #working(wanted: SandboxKind, backend: Backend): Promise<Sandbox> {
    const kind = wanted === "online" && this.#options.network === true ? "full" : wanted;
    return this.#inTurn(async () => {
      const old = this.#byKind.get(kind);
      const defect = old?.defect;
      if (old && !defect && (old.isBusy || !old.isOutdated)) {
        unmarkIdle(old);
        return old.reserve();
      }
      if (defect && kind !== "files") {
        const isIsolated = (other: SandboxKind) => other !== "files";
        if ([...this.#byKind].some(([other, { isBusy }]) => isIsolated(other) && isBusy))
          this.#announce(restarted(defect));
        // All are ended, since the change affects them all.
        await this.#close(isIsolated);
      } else if (old) await this.#close((other) => other === kind);
      const start = () => this.#start(kind, backend);
      const sandbox = await (this.#options.pooled ? startInTurn(start) : start()).catch((cause: unknown) => {
        // Otherwise a command could get out by breaking its sandbox, and a workspace by holding what breaks it.
        const what = this.#hasWorked ? "again:" : "in this workspace.";
        throw new Error(`The sandbox would not start ${what} ${messageOf(cause)}`, { cause });
      });
      this.#byKind.set(kind, sandbox);
      this.#hasWorked = true;
      const masked = old?.doubtfulSecrets.filter((path) => sandbox.limits.workspaceSecrets.includes(path)) ?? [];
      for (const note of newMaskNotes(this.#toolbox, masked)) this.#announce(note);
      return sandbox.reserve();
    });
  }

  #start(kind: SandboxKind, backend: Backend): Promise<Sandbox> {
    const folders = this.#open();
    return Sandbox.open(this.#toolbox, this.#options, {
      ...folders,
      kind,
      online: kind === "online" || kind === "files" || this.#options.network === true,
      backend,
      announce: this.#announce,
      onIdle: (sandbox) => {
        const isMeant = (other: SandboxKind) => this.#byKind.get(other) === sandbox && sandbox.isIdle;
        if (this.#options.pooled && isMeant(kind)) markIdle(sandbox, () => this.#inTurn(() => this.#close(isMeant)));
      },
      canLayer: () => {
        this.#canLayer ??= backend.canLayer(folders.own);
        return this.#canLayer;
      },
      beginWrites: ({ limits, guardedRepositories }: Layout) => {
        this.#repositories ??= new RepositoryWatch(this.#toolbox, limits.writable, guardedRepositories, this.#announce);
        this.#repositories.guarded = guardedRepositories;
        return this.#repositories.begin();
      },
    });
  }
}

function makeFolders(cacheDir: string): { parent: string; own: string } {
  try {
    mkdirSync(join(cacheDir, "sandbox"), { recursive: true, mode: 0o700 });
    const parent = realPath(join(cacheDir, "sandbox"));
    const own = mkdtempSync(`${parent}/`);
    mkdirSync(join(own, "tmp"));
    return { parent, own };
  } catch (cause) {
    throw new Error(
      `The sandbox keeps its files in ${cacheDir}, which cannot be written (${(cause as NodeJS.ErrnoException).code}). ` +
        "Repair that folder, or set PI_CACHE_HOME to another.",
      { cause },
    );
  }
}
