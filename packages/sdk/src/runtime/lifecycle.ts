// Starting, stopping and closing a runtime.
import { Budget, eventUsage, type Stop, TokenBudget, type TurnComplete } from "@pi2/agent-core";
import { Bus } from "@pi2/agent-core/internal";
import { UsageError } from "@pi2/ai/text";
import type { OpenSession } from "@pi2/session";
import type { Toolbox } from "@pi2/tools";
import { findPlaces } from "../config/places.ts";
import { choicesInEnvironment, overlay, requireKnownEndpoint, savedChoices } from "../models/choices.ts";
import { createHost } from "../models/host.ts";
import { Ledger } from "../models/ledger.ts";
import { Router } from "../models/router.ts";
import { OpenQuestions } from "../permissions/open-questions.ts";
import { Permissions } from "../permissions/permissions.ts";
import type { SessionEvent } from "../session/events.ts";
import type { SessionOptions } from "../session/options.ts";
import { ProjectSessions } from "../session/project-sessions.ts";
import { readSetup } from "../setup/setup.ts";
import { allTools } from "./assembly.ts";
import { CommandLock } from "./command-lock.ts";
import { Conversation } from "./conversation.ts";
import type { Loader } from "./extension.ts";
import { Extensions } from "./extensions.ts";
import type { Runtime } from "./runtime.ts";

export async function startRuntime(given: SessionOptions, loaders: readonly Loader[]): Promise<Runtime> {
  const bus = new Bus<SessionEvent>();
  const emit = (event: SessionEvent) => bus.emit(event);
  const notify = (message: string) => emit({ type: "notice", message });
  const questions = new OpenQuestions(emit, given.prompter);
  const confined = given.privateFolder === undefined ? given : { ...given, sandbox: true };
  const asked = given.askByEvents ? { ...confined, prompter: questions.prompter } : confined;
  const options = asked.ofGoal === undefined ? asked : (await import("../session/goals.ts")).optionsOfGoal(asked);
  if (options.onEvent) bus.on(options.onEvent);
  const usual = await readSetup(options, notify);
  const isApart = options.checkout !== undefined || options.privateFolder !== undefined;
  const setup = isApart ? await (await import("./apart.ts")).setApart(usual, options) : usual;
  let toolbox: Toolbox | undefined;
  let session: OpenSession | undefined;
  let runtime: Runtime | undefined;
  const permissions = new Permissions(options, setup, emit, () => runtime?.conversation.snapshots.coverage);
  const extensions = new Extensions(loaders, { setup, options, notify, emit, on: (listener) => bus.on(listener) });
  try {
    await extensions.load();
    // After the plugins, since the key of a provider that one adds must be kept from commands too.
    toolbox = await permissions.firstToolbox();
    if (options.keepJobs && toolbox.confinement() === "all" && !(await toolbox.probeSandbox()))
      throw new UsageError("--keep-jobs cannot keep jobs in the sandbox, which ends with pi2. Add --sandbox off.");
    // The first prompt is traced before any call has led to a search for secrets.
    if (options.trace ?? setup.config.trace?.enabled) await toolbox.redactor.source?.findFor([], "before");
    session = await new ProjectSessions(setup).open(options, notify);
    const choices = [choicesInEnvironment(setup.env), options].reduce(overlay, savedChoices(session.history) ?? {});
    requireKnownEndpoint(choices, options, setup.places);
    const router = new Router(choices, setup, createHost(setup, { ...options, emit }));
    const ledger = new Ledger(() => router.usualRoutes());
    const lock = new CommandLock();
    const services = { options, setup, bus, lock, permissions, questions, toolbox, extensions, router, ledger };
    runtime = Conversation.open(services, session);
    permissions.rules.checkToolNames(allTools(runtime).map(({ name }) => name));
    await watchBudgets(runtime);
    await runtime.conversation.logChoices();
    questions.answerable = true;
    return runtime;
  } catch (error) {
    session?.journal.close();
    await Promise.all([toolbox?.dispose(), extensions.dispose()]);
    throw error;
  }
}

async function watchBudgets({ ledger, options: { budget, maxTokensTotal: tokens } }: Runtime): Promise<void> {
  if (tokens !== undefined) ledger.watch(typeof tokens === "number" ? new TokenBudget(tokens) : tokens);
  if (budget === undefined) return;
  await ledger.requirePrices();
  ledger.watch(typeof budget === "number" ? new Budget(budget) : budget);
}

/** A fresh conversation in a checkout of the owner's project, with the same models, permissions and budget. */
export function checkoutRuntime(
  owner: Runtime,
  cwd: string,
  taskId?: string,
  env: Record<string, string> = {},
  isAttempt = false,
): Runtime {
  const { cache, sharedCache } = owner.setup.places;
  const places = { ...findPlaces(cwd, [], owner.setup.env), cache, sharedCache };
  const bus = new Bus<SessionEvent>();
  bus.on((event) => {
    if (taskId !== undefined) owner.bus.emit({ ...event, agent_id: taskId });
    else owner.bus.emit(event.type === "turn_complete" && !event.agent_id ? withTotalsOf(owner, event) : event);
  });
  const services = {
    ...owner,
    setup: { ...owner.setup, places },
    bus,
    lock: new CommandLock(),
    toolbox: owner.permissions.toolboxIn(places, { env }),
    router: owner.router.another(),
    checkout: { owner, taskId, env, isAttempt },
  };
  return Conversation.open(services, { journal: owner.conversation.journal.child(), history: [], damaged: [] });
}

/** A turn that a client takes for the session's own ends with the session's totals, whichever agent ran it. */
export function withTotalsOf<Ending extends TurnComplete>({ conversation }: Runtime, ending: Ending): Ending {
  const { usage, cost } = conversation.agent.state;
  return { ...ending, usage: eventUsage(usage), cost_usd: cost };
}

/** Stops the running command, and returns the queued messages that the model has not seen. */
export function abortCommand(runtime: Runtime, stop: Stop = { outcome: "aborted", reason: "Interrupted." }) {
  const queued = runtime.conversation.recipient.abort(stop);
  runtime.questions.declineAll();
  runtime.extensions.interrupt();
  runtime.lock.abort(stop);
  return queued;
}

export async function closeRuntime(runtime: Runtime): Promise<void> {
  const { conversation, toolbox, router, extensions, checkout, options } = runtime;
  if (checkout) await extensions.leaveCheckout(runtime);
  else options.keepJobs?.(await toolbox.keepJobs());
  const owned = checkout ? [toolbox] : [toolbox, router, extensions];
  await Promise.all(owned.map((part) => part.dispose()));
  await conversation.close();
}

/** Ends its processes at once, for when there is no time to close it. */
export function killRuntime({ permissions, extensions }: Runtime): void {
  permissions.kill();
  extensions.kill();
}
