// What the model is told of its project, its mode and its sandbox. The system prompt keeps them as they were when the
// conversation began, and a change comes as a message, so that each request still extends the one before.
import type { Entry, HookContext, Hooks } from "@pi2/agent-core";
import type { Message } from "@pi2/ai";
import type { Mode } from "@pi2/tools";
import { projectOverview } from "../project/overview.ts";
import type { Runtime } from "./runtime.ts";

const NAMESPACE = "pi2.situation";
const VERSION = 1;
const CHANGE = "[This has changed. ";
/** A look at each file for changes takes time, which only a person at a prompt does not notice. */
const MAX_FILES = { withPerson: 10_000, otherwise: 150 };
const MAX_NAMED = 3;

const MODES: Record<Mode, string> = {
  "read-only": "only reading and read-only commands are allowed",
  strict: "every edit and command needs approval",
  normal: "edits in the workspace, local git and read-only commands are free; the rest needs approval",
  auto: "only what is destructive, online or outside the workspace needs approval",
  yolo: "nothing needs approval",
};

type Situation = { project: string; limits: string };

function situationIn(entries: readonly Entry[]): Situation | undefined {
  const entry = entries.find((one) => one.type === "custom" && one.namespace === NAMESPACE && one.version === VERSION);
  return entry?.type === "custom" ? (entry.data as Situation) : undefined;
}

/** For the system prompt. Empty until the first turn. */
export function situationText(entries: readonly Entry[]): string {
  const situation = situationIn(entries);
  return situation ? `When this conversation began:\n${situation.project}\n${situation.limits}` : "";
}

/** Logs the situation at a conversation's first turn. `system` gives the system prompt, which then has it. */
export function firstSituation(runtime: Runtime, system: () => string): Hooks {
  return {
    name: "situation",
    async beforeTurn(_, { conversation, record, configure }) {
      if (situationIn(conversation.custom)) return;
      const { setup, toolbox, options } = runtime;
      const maxFiles = MAX_FILES[options.interactive || options.askByEvents ? "withPerson" : "otherwise"];
      const project = setup.redactor.redact(projectOverview(setup.places, { maxFiles, isHidden: toolbox.isDenied }));
      await record({
        type: "custom",
        namespace: NAMESPACE,
        version: VERSION,
        data: { project, limits: limitsOf(runtime) },
      });
      configure({ system: system() });
    },
  };
}

/** Tells an agent when its mode or sandbox is not what it last read. A compaction may have dropped that. */
export function changeNotes(runtime: Runtime): Hooks {
  let history: HookContext["conversation"]["messages"] | undefined;
  let told: string | undefined;
  const noteOf = (limits?: string) => `${CHANGE}${limits}]`;

  return {
    name: "change notes",
    beforeRequest(_, { conversation: { messages } }) {
      if (history !== messages) [history, told] = [messages, lastNoteIn(messages)];
      const note = noteOf(limitsOf(runtime));
      if (note === (told ?? noteOf(situationIn(runtime.conversation.agent.state.custom)?.limits))) return undefined;
      // A later hook may stop the turn before this is said.
      history = undefined;
      return { say: note };
    },
  };
}

function lastNoteIn(messages: readonly Message[]): string | undefined {
  const parts = messages.flatMap((message) => (message.role === "user" && message.injected ? message.content : []));
  return parts.flatMap((part) => (part.type === "text" && part.text.startsWith(CHANGE) ? part.text : [])).at(-1);
}

function limitsOf({ permissions, toolbox, options, setup }: Runtime): string {
  const { mode, rules } = permissions;
  const confinement = toolbox.confinement();
  if (confinement === "missing" && mode === "auto")
    return `Mode auto, but the sandbox does not start, so ${MODES.normal}.`;
  const said = `Mode ${mode}: ${MODES[mode]}.`;
  const jobs = options.keepJobs ? " Jobs keep running after you finish." : "";
  if (confinement !== "all") return mode === "read-only" ? said : `${said} No sandbox.${jobs}`;

  const network = options.sandboxNetwork ?? setup.config.sandbox?.network;
  const hosts = rules.all.flatMap(({ list, rule }) => (list === "allow" && /^network\((.+)\)$/i.exec(rule)?.[1]) || []);
  const reached = few([...(network === "packages" ? ["package registries"] : []), ...hosts]);
  const writable = few(["the workspace", "a private /tmp", ...(setup.config.sandbox?.writable ?? [])]);
  const online = network === true ? "the network is open" : reached ? `network only to ${reached}` : "no network";
  return `${said} Commands run in a sandbox: writes only to ${writable}; ${online}; secret files are hidden.`;
}

const few = (names: string[]) => names.slice(0, MAX_NAMED).join(", ") + (names.length > MAX_NAMED ? " and more" : "");
