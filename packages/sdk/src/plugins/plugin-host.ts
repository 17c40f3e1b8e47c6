import { oneLine } from "@pi2/ai/text";
import { outsidePlugins, type PluginHost } from "@pi2/extensions/internal/plugins";
import type { Session } from "../commands/session-interface.ts";
import type { ExtensionHost } from "../runtime/extension.ts";
import { addProvider } from "../setup/added-providers.ts";
import type { PluginEvent, PluginSession } from "./define-plugin.ts";
import { plainText } from "./plugin-trust.ts";

/** What a plugin can import without installing it. */
export const MODULES = {
  "@pi2/sdk": () => import("@pi2/sdk"),
  "@pi2/agent-core": () => import("@pi2/agent-core"),
  "@pi2/ai": () => import("@pi2/ai"),
  "@sinclair/typebox": () => import("@sinclair/typebox"),
};

const MAX_PANEL_CHARS = 10_000;

/** A record, so that a new event does not compile until it is listed. */
const EVENTS: Record<PluginEvent["type"], true> = {
  turn_start: true,
  step_start: true,
  delta: true,
  discard: true,
  message: true,
  turn_end: true,
  tool_start: true,
  tool_update: true,
  tool_denied: true,
  tool_end: true,
  job_start: true,
  job_end: true,
  checklist: true,
  permission_request: true,
  permission_withdrawn: true,
  question: true,
  question_withdrawn: true,
  sign_in: true,
  recover: true,
  auto: true,
  escalate: true,
  compaction: true,
  notice: true,
  status: true,
  panel: true,
  progress: true,
  error: true,
  turn_complete: true,
  goal_start: true,
  goal_status: true,
  goal_end: true,
};

/** The host side of the plugin API, shared by the trusted plugins of one session. */
export class PluginHosts {
  session?: Session;
  /** Plugins do not hear the events that plugins emit, or one that answers a notice with a notice would never stop. */
  readonly emitted = new WeakSet<object>();
  readonly #host: ExtensionHost;

  constructor(host: ExtensionHost) {
    this.#host = host;
  }

  for(path: string): PluginHost<PluginSession> {
    const host = this.#host;
    // An unattended goal must not block on a question.
    const prompter = host.options.unattended ? undefined : host.options.prompter;
    const emit = (event: PluginEvent) => {
      this.emitted.add(event);
      host.emit(event);
    };
    return {
      cwd: host.setup.places.cwd,
      modules: MODULES,
      events: Object.keys(EVENTS),
      changed: host.changed,
      addProvider: (provider) => addProvider(host.setup, provider),
      session: this.#restricted,
      mask: (text) => plainText(host, text),
      notify: (message) => emit({ type: "notice", message: plainText(host, message) }),
      status: (text) => emit({ type: "status", key: `plugin:${path}`, text: oneLine(plainText(host, text), 200) }),
      panel: ({ title, body, language }) =>
        emit({
          type: "panel",
          key: `plugin:${path}`,
          title: title && oneLine(plainText(host, title), 200),
          body: body && plainText(host, body).slice(0, MAX_PANEL_CHARS),
          language: language && oneLine(plainText(host, language), 40),
        }),
      confirm: async (question, signal) => (await prompter?.confirm?.(plainText(host, question), signal)) ?? false,
      async select(question, options, signal) {
        const shown = options.map((option) => plainText(host, option));
        const choice = await prompter?.select?.(plainText(host, question), shown, signal);
        return choice === undefined ? undefined : options[shown.indexOf(choice)];
      },
    };
  }

  readonly #restricted = restrict(() => {
    if (this.session) return this.session;
    throw new Error("The session is not open yet.");
  });
}

function restrict(session: () => Session): PluginSession {
  return {
    get state() {
      return session().state;
    },
    get busy() {
      return session().busy;
    },
    get file() {
      return session().file;
    },
    execute: (command) => outsidePlugins(() => session().execute(command)),
  };
}
