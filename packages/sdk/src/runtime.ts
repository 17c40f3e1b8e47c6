import { join, resolve } from "node:path";
import { Agent, type AgentSetup, Bus, type Policy, type Prompter } from "@pi2/agent-core";
import { type OpenSession, SessionError, SessionStore } from "@pi2/session";
import { createPolicy, createTools, MODES, type Mode, Redactor, type Toolbox } from "@pi2/tools";
import { type Choices, choicesEntry, configuredChoices, overlay, savedChoices } from "./choices.ts";
import { type LoadedConfig, loadConfig } from "./config/load.ts";
import type { SessionEvent } from "./events.ts";
import { failureAdvice } from "./failure-advice.ts";
import { deeperInstructions, type Instructions, startingInstructions } from "./instructions.ts";
import type { SessionOptions } from "./options.ts";
import { type Environment, expandHome, findPlaces, type Places } from "./places.ts";
import { type Connected, connect } from "./providers.ts";
import { cleanResults, commandEnvironment, knownKeys } from "./secrets.ts";
import { systemPrompt } from "./system-prompt.ts";
import { oneOf, UsageError } from "./usage-error.ts";

interface Surroundings {
  env: Environment;
  places: Places;
  config: LoadedConfig;
  store: SessionStore;
}

/** The one place where the layers are put together. Commands act on this. */
export class Runtime {
  readonly bus = new Bus<SessionEvent>();
  readonly redactor = new Redactor();
  readonly toolbox: Toolbox;
  readonly env: Environment;
  readonly places: Places;
  readonly config: LoadedConfig;
  mode: Mode;
  choices: Choices;
  connected: Connected;
  agent: Agent;
  journal: OpenSession["journal"];
  readonly #options: SessionOptions;
  readonly #store: SessionStore;
  readonly #policy: Policy;
  #instructions: Instructions[] = [];

  static async start(options: SessionOptions): Promise<Runtime> {
    const env = options.env ?? process.env;
    const places = findPlaces(options.cwd ?? process.cwd(), options.addDirs ?? [], env);
    const config = await loadConfig(places, env);
    const folder = config.sessionDir
      ? resolve(places.config, expandHome(config.sessionDir, places.home))
      : join(places.data, "sessions");
    const store = new SessionStore(folder, places.root);
    const session = options.continue ? await openLatest(store, places) : store.create();
    const runtime = new Runtime(options, { env, places, config, store }, session);
    await runtime.#saveChoices();
    return runtime;
  }

  private constructor(options: SessionOptions, { env, places, config, store }: Surroundings, session: OpenSession) {
    this.#options = options;
    this.#store = store;
    this.env = env;
    this.places = places;
    this.config = config;
    if (options.onEvent) this.bus.on(options.onEvent);
    this.mode = oneOf("mode", options.mode ?? config.mode ?? "normal", MODES);
    this.choices = overlay(overlay(configuredChoices(config), savedChoices(session.history) ?? {}), options);
    this.connected = connect(this.choices, config, env);

    for (const [name, key] of knownKeys(config, env)) this.redactor.add(name, key);
    const { cwd, home, workspace, cache } = places;
    // The config may hold keys, and it sets the mode of later runs.
    const secretPaths = [config.file, join(places.config, "credentials.json")];
    this.toolbox = createTools({
      secretPaths,
      cwd,
      home,
      cacheDir: cache,
      env: commandEnvironment(config, env),
      redactor: this.redactor,
    });
    const prompter = options.prompter && this.#announcing(options.prompter);
    this.#policy = createPolicy({ mode: () => this.mode, workspace, home, secretPaths, prompter });
    this.journal = session.journal;
    this.agent = this.#agentFor(session);
  }

  /** Changes the provider, model or anything else that was chosen, from the next request on. */
  async choose(change: Choices): Promise<void> {
    const choices = overlay(this.choices, change);
    const connected = connect(choices, this.config, this.env);
    this.agent.configure(this.#setup(choices, connected));
    this.choices = choices;
    this.connected = connected;
    await this.#saveChoices();
  }

  /** Goes on in a new, empty session. */
  async restart(): Promise<void> {
    const session = this.#store.create();
    this.journal.close();
    this.journal = session.journal;
    this.agent = this.#agentFor(session);
    await this.#saveChoices();
  }

  #agentFor({ journal, history, damaged }: OpenSession): Agent {
    const notify = (message: string) => this.bus.emit({ type: "notice", message });
    if (damaged.length > 0) {
      notify(`${journal.path} is damaged at line ${damaged.slice(0, 10).join(", ")}; the rest was read.`);
    }
    this.#instructions = startingInstructions(this.places, notify);
    const { hooks = [], maxCalls = this.config.maxCalls } = this.#options;
    const agent = new Agent({
      ...this.#setup(this.choices, this.connected),
      hooks: [deeperInstructions(this.places), ...hooks, failureAdvice(() => this), cleanResults(this.redactor)],
      policy: this.#policy,
      journal,
      history,
      maxCalls,
    });
    agent.on((event) => this.bus.emit(event));
    return agent;
  }

  #setup(choices: Choices, { model }: Connected): AgentSetup {
    const { temperature, maxTokens } = this.config;
    const all = [...this.toolbox.tools, ...(this.#options.extraTools ?? [])];
    const names = all.map((tool) => tool.name);
    const offered = (choices.tools ?? this.config.tools)?.map((name) => oneOf("tool", name, names)) ?? names;
    const system = this.redactor.redact(systemPrompt(choices, this.places, this.#instructions));
    const tools = all.filter((tool) => offered.includes(tool.name));
    return { model, system, tools, reasoning: choices.reasoning, temperature, maxTokens };
  }

  async #saveChoices(): Promise<void> {
    const saved = savedChoices(this.agent.state.custom);
    const entry = choicesEntry(this.choices);
    if (JSON.stringify(saved) !== JSON.stringify(entry.data)) await this.agent.record(entry);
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
