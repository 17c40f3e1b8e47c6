import { join, resolve } from "node:path";
import {
  Agent,
  type AgentSetup,
  Budget,
  Bus,
  type CustomEntry,
  type Hooks,
  type Policy,
  type Prompter,
} from "@pi2/agent-core";
import { type OpenSession, SessionError, SessionStore } from "@pi2/session";
import { createPolicy, createTools, MODES, type Mode, type Toolbox } from "@pi2/tools";
import { type Choices, choicesEntry, choicesInEnvironment, overlay, savedChoices } from "./choices.ts";
import type { SessionEvent } from "./events.ts";
import { deeperInstructions, type Instructions, startingInstructions } from "./instructions.ts";
import { credentialsFile } from "./keys/keyring.ts";
import { cleanResults, withoutKeys } from "./keys/secrets.ts";
import { isPromoted, MINIMAL_PROMPT, promotion } from "./minimal-start.ts";
import { failureAdvice } from "./models/failure-advice.ts";
import { createHost } from "./models/host.ts";
import { Router } from "./models/router.ts";
import type { SessionOptions } from "./options.ts";
import { expandHome, type Places } from "./places.ts";
import { readSetup, type Setup } from "./setup.ts";
import { systemPrompt } from "./system-prompt.ts";
import { oneOf, UsageError } from "./usage-error.ts";

/** The one place where the layers are put together. Commands act on this. */
export class Runtime {
  readonly bus: Bus<SessionEvent>;
  readonly setup: Setup;
  readonly toolbox: Toolbox;
  readonly router: Router;
  mode: Mode;
  agent: Agent;
  journal: OpenSession["journal"];
  readonly #options: SessionOptions;
  readonly #store: SessionStore;
  readonly #policy: Policy;
  readonly #budget?: Budget;
  #choices: Choices;
  #instructions: Instructions[] = [];

  static async start(options: SessionOptions): Promise<Runtime> {
    const bus = new Bus<SessionEvent>();
    if (options.onEvent) bus.on(options.onEvent);
    const setup = await readSetup(options, (message) => bus.emit({ type: "notice", message }));
    const { config, places } = setup;
    const folder = config.sessionDir
      ? resolve(places.config, expandHome(config.sessionDir, places.home))
      : join(places.data, "sessions");
    const store = new SessionStore(folder, places.root);
    const session = options.continue ? await openLatest(store, places) : store.create();
    const runtime = new Runtime(options, bus, setup, store, session);
    await runtime.#chosen();
    return runtime;
  }

  private constructor(
    options: SessionOptions,
    bus: Bus<SessionEvent>,
    setup: Setup,
    store: SessionStore,
    session: OpenSession,
  ) {
    const { config, places, redactor } = setup;
    this.#options = options;
    this.#store = store;
    this.bus = bus;
    this.setup = setup;
    this.mode = oneOf("mode", options.mode ?? config.mode ?? "normal", MODES);
    this.#choices = [choicesInEnvironment(setup.env), options].reduce(overlay, savedChoices(session.history) ?? {});
    this.router = new Router(this.#choices, setup, createHost(setup, { ...options, emit: (event) => bus.emit(event) }));
    this.#budget = options.budget === undefined ? undefined : new Budget(options.budget);
    for (const { model } of this.#budget ? this.router.usualRoutes() : []) {
      const objection = model.info.model && Budget.objectionTo(model.info);
      if (objection) throw new UsageError(objection);
    }

    const { cwd, home, workspace, cache } = places;
    // The config may hold keys, and it sets the mode of later runs.
    const secretPaths = [config.file, credentialsFile(places.config)];
    const env = withoutKeys(setup, config.bash?.passEnv);
    this.toolbox = createTools({ secretPaths, cwd, home, cacheDir: cache, env, redactor });
    const prompter = options.prompter && this.#announcing(options.prompter);
    this.#policy = createPolicy({ mode: () => this.mode, workspace, home, secretPaths, prompter });
    this.journal = session.journal;
    this.agent = this.#agentFor(session);
  }

  /** Changes the provider, model or anything else that was chosen, from the next request on. */
  async choose(change: Choices): Promise<void> {
    const choices = overlay(this.#choices, change);
    this.router.choose(choices);
    this.#choices = choices;
    this.agent.configure({ ...this.router.first, ...this.#equipment(this.agent.state.custom) });
    await this.#chosen();
  }

  /** Goes on in a new, empty session. */
  async restart(): Promise<void> {
    const session = this.#store.create();
    this.journal.close();
    this.journal = session.journal;
    this.agent = this.#agentFor(session);
    await this.#chosen();
  }

  async dispose(): Promise<void> {
    await Promise.all([this.toolbox.dispose(), this.router.dispose()]);
    this.journal.close();
  }

  #notify = (message: string) => this.bus.emit({ type: "notice", message });

  #agentFor({ journal, history, damaged }: OpenSession): Agent {
    if (damaged.length > 0)
      this.#notify(`${journal.path} is damaged at line ${damaged.slice(0, 10).join(", ")}; the rest was read.`);
    this.#instructions = startingInstructions(this.setup.places, this.#notify);
    const { temperature, maxTokens, maxCalls } = this.setup.config;
    const agent = new Agent({
      ...this.router.first,
      ...this.#equipment(history.filter((entry) => entry.type === "custom")),
      temperature,
      maxTokens,
      maxCalls: this.#options.maxCalls ?? maxCalls,
      hooks: this.#hooks(),
      policy: this.#policy,
      history,
      journal: {
        append: (entry) => {
          this.#budget?.count(entry);
          journal.append(entry);
        },
      },
    });
    agent.on((event) => this.bus.emit(event));
    return agent;
  }

  #hooks(): Hooks[] {
    const { setup, router } = this;
    const custom = () => this.agent.state.custom;
    return [
      ...router.hooks(),
      promotion({
        pending: () => router.plan.minimal && !isPromoted(custom()),
        trigger: () => this.#choices.promote,
        equipment: () => this.#equipment(custom()),
      }),
      deeperInstructions(setup.places),
      ...(this.#options.hooks ?? []),
      ...(this.#budget ? [this.#budget] : []),
      failureAdvice(setup, () => router.plan.first.provider === undefined),
      cleanResults(setup.redactor),
    ];
  }

  /** The system prompt and the tools. */
  #equipment(custom: CustomEntry[]): Pick<AgentSetup, "system" | "tools"> {
    const { config, places, redactor } = this.setup;
    const { minimal } = this.router.plan;
    const first = minimal ? this.toolbox.minimalTools : [];
    const others = [...this.toolbox.tools, ...(this.#options.extraTools ?? [])];
    const all = [...first, ...others.filter((tool) => !first.some(({ name }) => name === tool.name))];
    const names = all.map((tool) => tool.name);
    const wanted = (this.#choices.tools ?? config.tools)?.map((name) => oneOf("tool", name, names)) ?? names;
    const offered = (tools: typeof all) => tools.filter((tool) => wanted.includes(tool.name));
    if (minimal && !isPromoted(custom)) return { system: MINIMAL_PROMPT, tools: offered(first) };
    const system = systemPrompt(this.#choices, places, this.#instructions, minimal ? MINIMAL_PROMPT : undefined);
    return { system: redactor.redact(system), tools: offered(all) };
  }

  /** Logs the choices. What the config filled in counts as chosen, since a resumed session beats the config. */
  async #chosen(): Promise<void> {
    for (const warning of this.router.fallbackWarnings()) this.#notify(warning);
    const entry = choicesEntry({ ...this.#choices, ...this.router.plan.settled });
    if (JSON.stringify(savedChoices(this.agent.state.custom)) !== JSON.stringify(entry.data))
      await this.agent.record(entry);
  }

  /** Each question is an event too, whichever front end answers it. */
  #announcing(prompter: Prompter): Prompter {
    let asked = 0;
    return {
      permission: (question, signal) => {
        this.bus.emit({ type: "permission_request", permission_id: String(++asked), ...question });
        return prompter.permission(question, signal);
      },
    };
  }
}

async function openLatest(store: SessionStore, { root }: Places): Promise<OpenSession> {
  const path = store.latest();
  if (!path) throw new UsageError(`${root} has no session to continue. Leave out -c to start one.`);
  return store.open(path).catch((error: unknown) => {
    throw error instanceof SessionError ? new UsageError(error.message) : error;
  });
}
