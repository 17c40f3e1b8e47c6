import { dirname, join, resolve } from "node:path";
import type { Coverage, PermissionAnswer, PermissionQuestion, Prompter } from "@pi2/agent-core";
import { credentialsFile } from "@pi2/ai/internal";
import { oneOf, UsageError } from "@pi2/ai/text";
import { createTools, MODES, type Mode, type Toolbox } from "@pi2/tools";
import { pathRule } from "@pi2/tools/internal";
import { grantsFile } from "../config/grants.ts";
import { userServerFiles } from "../config/mcp-files.ts";
import { type Places, SERVER_PORT } from "../config/places.ts";
import { knownProfiles } from "../providers/registry.ts";
import type { SessionEvent } from "../session/events.ts";
import type { SessionOptions } from "../session/options.ts";
import { sessionFolder } from "../session/project-sessions.ts";
import { commandEnvironment } from "../setup/secrets.ts";
import type { Setup } from "../setup/setup.ts";
import { Rules } from "./rules.ts";

export interface ToolboxOptions {
  /** Variables for every command, on top of the session's. */
  env?: Record<string, string>;
  /** Rules on top of the session's. */
  deny?: string[];
  /** It runs a goal's checks and no command of a model, so it may read what `hide` hides. */
  runsChecks?: boolean;
  sandbox?: { original?: string; unmasked?: string[]; network?: boolean | "packages"; required?: boolean };
}

/** The mode, rules and sandbox that the options, the config and earlier answers add up to, and tools under them. */
export class Permissions {
  mode: Mode;
  readonly rules: Rules;
  /** Nobody is waiting for a goal's servers, so their ports are not forwarded. */
  runningGoals = 0;
  readonly #options: SessionOptions;
  readonly #setup: Setup;
  readonly #emit: (event: SessionEvent) => void;
  /** Of the open session's checkpoints. */
  readonly #coverage: () => Coverage | undefined;
  /** Each with what gives its rules. */
  readonly #toolboxes = new Map<Toolbox, () => ReturnType<Rules["in"]>>();
  readonly #hidden = new Map<object, readonly string[]>();
  #questions = 0;
  #asking: Promise<unknown> = Promise.resolve();

  constructor(
    options: SessionOptions,
    setup: Setup,
    emit: (event: SessionEvent) => void,
    coverage: () => Coverage | undefined,
  ) {
    const { config } = setup;
    this.#options = options;
    this.#setup = setup;
    this.#emit = emit;
    this.#coverage = coverage;
    this.mode = oneOf("mode", options.mode ?? config.mode ?? (options.unattended ? "auto" : "normal"), MODES);
    this.rules = new Rules(options, setup, this.#notify, this.#useRules);
  }

  /** The session's main toolbox. Rejects if a sandbox is required and does not start. */
  async firstToolbox(): Promise<Toolbox> {
    const { sandbox, mode = this.#setup.config.mode, unattended, privateFolder } = this.#options;
    const { places, ownCheckout } = this.#setup;
    const toolbox = this.toolboxIn(places, { env: ownCheckout?.env, sandbox: { original: places.original } });
    // `auto` is the default for unattended work only because of the sandbox.
    const byDefault = unattended && mode === undefined;
    // A host of many sessions should not hold a sandbox for each that only talks. Without one, its commands fail.
    const needsSandbox = privateFolder === undefined && (sandbox || (unattended && this.mode === "auto"));
    const obstacle =
      sandbox === false ? byDefault && "The sandbox is off." : needsSandbox && (await toolbox.probeSandbox());
    if (!obstacle) return toolbox;
    await toolbox.dispose();
    throw new UsageError(
      sandbox
        ? `--sandbox on: ${obstacle}`
        : `Without a sandbox, a goal needs your word that commands may run unconfined: --mode auto --sandbox off, or --mode yolo. ${obstacle}`,
    );
  }

  /** For the project itself, or for a checkout of it. */
  toolboxIn(
    { cwd, workspace, root, cache }: Pick<Places, "cwd" | "workspace" | "root" | "cache">,
    extra: ToolboxOptions = {},
  ): Toolbox {
    const options = this.#options;
    const setup = this.#setup;
    const { config, places, redactor } = setup;
    const isFirst = this.#toolboxes.size === 0;
    const own = options.privateFolder === undefined ? undefined : dirname(places.cache);
    const inHome = this.#setup.openInHome?.(this.rules.in(root).allow);
    const hidden = [
      ...(inHome ? [places.home] : []),
      places.config,
      places.data,
      sessionFolder(setup),
      ...((own && config.trace?.dir && [config.trace.dir]) || []),
    ];
    // Skills and hooks may have scripts.
    const shown = [
      ...["skills", "hooks"].map((name) => join(places.config, name)),
      ...(own ? [own] : []),
      ...(inHome ?? []),
    ];
    const rules = () => {
      const usual = this.rules.in(root);
      return {
        ...usual,
        deny: [...usual.deny, ...(extra.deny ?? []), ...(extra.runsChecks ? [] : this.#hiding(root))],
      };
    };
    const toolbox = createTools({
      cwd,
      workspace,
      redactor,
      home: places.home,
      cacheDir: cache,
      // A reload can bring a provider or a server whose key is in a variable.
      get env() {
        return commandEnvironment(setup);
      },
      envOverrides: extra.env,
      // The config may hold keys, and it and the approvals decide what later runs may do.
      secretPaths: [config.file, ...userServerFiles(places), credentialsFile(places.config), grantsFile(places)],
      // File tools run in pi2's own process, whose /proc leads to every session's files.
      closed: own
        ? { folders: [...hidden, "/proc", ...(places.original ? [places.original] : [])], open: [...shown, cache] }
        : undefined,
      mode: () => this.mode,
      ...rules(),
      prompter: options.prompter?.permission && this.#oneAtATime(options.prompter),
      // Those of a goal's checkouts have ids of their own, and end with them.
      onJob: isFirst ? this.#emit : undefined,
      remember: (rule) => this.rules.add("allow", rule),
      // A checkout holds only copies.
      coverage: {
        gaps: () => (root === places.root && this.#coverage()?.gaps()) || [],
        isSaved: (path) => this.#coverage()?.isSaved(path) ?? false,
        activityFile: () => (root === places.root ? this.#coverage()?.activityFile?.() : undefined),
      },
      sandbox: {
        enabled: () => options.sandbox ?? (options.keepSandbox || this.mode === "auto"),
        confinesUnasked: () => options.sandbox !== false && this.mode !== "yolo",
        forwardPorts: () => isFirst && !own && !options.unattended && this.runningGoals === 0,
        reservedPorts: () => reservedPorts(setup, options.endpoint),
        project: { root: places.original ?? places.root, cache: places.cache },
        required: options.sandbox === true,
        network: options.sandboxNetwork ?? config.sandbox?.network,
        writable: config.sandbox?.writable,
        neverLeft: own !== undefined,
        pooled: own !== undefined,
        hidden,
        shown,
        notify: isFirst ? this.#notify : undefined,
        ...extra.sandbox,
      },
    });
    this.#toolboxes.set(toolbox, rules);
    return { ...toolbox, dispose: () => toolbox.dispose().finally(() => this.#toolboxes.delete(toolbox)) };
  }

  /** Keeps every model from reading these files, in place of those that `owner` gave before. A relative path is from each root. */
  hide(owner: object, paths: readonly string[]): void {
    if (paths.length === 0 && !this.#hidden.has(owner)) return;
    if (paths.length > 0) this.#hidden.set(owner, paths);
    else this.#hidden.delete(owner);
    this.#useRules();
  }

  /** What `hide` hides. */
  get hiddenFiles(): string[] {
    return [...new Set([...this.#hidden.values()].flat())];
  }

  /** Queues a question behind the policy's own. Returns undefined if there is no prompter. */
  ask(question: PermissionQuestion, signal: AbortSignal): Promise<PermissionAnswer | undefined> | undefined {
    const { prompter } = this.#options;
    return prompter?.permission && this.#oneAtATime(prompter).permission(question, signal);
  }

  /** Ends at once whatever any of its toolboxes has running. */
  kill(): void {
    for (const toolbox of this.#toolboxes.keys()) toolbox.kill();
  }

  #notify = (message: string) => this.#emit({ type: "notice", message });

  #useRules = () => {
    for (const [toolbox, rules] of this.#toolboxes) toolbox.useRules(rules());
  };

  #hiding(root: string): string[] {
    const roots = new Set([root, this.#setup.places.root]);
    const paths = this.hiddenFiles.flatMap((path) => [...roots].map((base) => resolve(base, path)));
    return [...new Set(paths)].map((path) => pathRule("read", path, root));
  }

  /** Workers ask at the same time. Each question is an event too, whichever front end answers it. */
  #oneAtATime(prompter: Prompter): Required<Pick<Prompter, "permission">> {
    return {
      permission: (question, signal) => {
        const answer = this.#asking.then(() => {
          // It was withdrawn while it waited its turn.
          if (signal.aborted) return { decision: "no" } as const;
          const numbered = { permission_id: String(++this.#questions), ...question };
          this.#emit({ type: "permission_request", ...numbered });
          return prompter.permission?.(numbered, signal) ?? ({ decision: "no" } as const);
        });
        this.#asking = answer.catch(() => {});
        return answer;
      },
    };
  }
}

/** What listened on one of these could pose as the model, or as `pi2 serve`, and be sent a key. */
function reservedPorts({ config }: Setup, endpoint: string | undefined): number[] {
  const providers = [...knownProfiles(config).values(), ...Object.values(config.providers ?? {})];
  const addresses = [endpoint, ...providers.map(({ baseUrl }) => baseUrl)];
  const ports = addresses.flatMap((address = "") => (URL.canParse(address) && Number(new URL(address).port)) || []);
  return [...ports, SERVER_PORT, config.server?.port ?? SERVER_PORT];
}
