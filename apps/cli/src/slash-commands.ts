import {
  COMMANDS,
  didYouMean,
  footer,
  MODES,
  oneLine,
  oneOf,
  REASONING_LEVELS,
  routeText,
  type Session,
  type StateEvent,
  table,
  UsageError,
} from "@pi2/sdk";
import { contextText, reversalText, sessionsText, treeText } from "./reports.ts";

type Execute = Session["execute"];

interface Slash {
  help: string;
  /** How its optional argument is written. */
  argument?: string;
  /** Translates to commands of the table, and words their answer. */
  run(execute: Execute, argument: string): Promise<string>;
}

/** With an argument it sets a value. Either way it shows it. */
function setting(
  help: string,
  argument: string,
  set: (execute: Execute, text: string) => Promise<unknown>,
  show: (state: StateEvent) => string,
): Slash {
  async function run(execute: Execute, text: string) {
    if (text) await set(execute, text);
    return show(await execute({ type: "state" }));
  }
  return { help, argument, run };
}

const isOn = (text: string) => oneOf("value", text, ["on", "off"]) === "on";

function whole(text: string): number {
  if (/^\d+$/.test(text)) return Number(text);
  throw new UsageError(`"${text}" is not a number.`);
}

async function tree(execute: Execute, argument: string): Promise<string> {
  const { points } = await execute({ type: "tree" });
  if (!argument) return treeText(points);
  const [number = "", option] = argument.split(/\s+/);
  const point = whole(number) === 0 ? null : points[whole(number) - 1]?.id;
  if (point === undefined) throw new UsageError(`There is no turn ${number}. /tree lists them.`);
  const { turn } = await execute({
    type: "move",
    point,
    summarise: option !== undefined && Boolean(oneOf("option", option, ["summary"])),
  });
  return `Going on after ${turn} ${turn === 1 ? "turn" : "turns"}. Files are as they were.`;
}

const startNew: Slash = {
  help: COMMANDS.new_session.help,
  run: (execute) => execute({ type: "new_session" }).then(() => "New session."),
};

const SLASHES: Record<string, Slash> = {
  new: startNew,
  clear: { ...startNew, help: "The same as /new" },
  resume: {
    help: "List the sessions, or switch to one",
    argument: "N|path",
    run: async (execute, session) =>
      session
        ? `Resumed: ${(await execute({ type: "resume", session })).title}`
        : sessionsText((await execute({ type: "sessions" })).sessions),
  },
  name: {
    help: COMMANDS.set_name.help,
    argument: "text",
    run: async (execute, name) => `name: ${(await execute({ type: "set_name", name })).name}`,
  },
  fork: {
    help: COMMANDS.fork.help,
    argument: "turns",
    run: async (execute, turns) =>
      `Forked. ${(await execute({ type: "fork", turns: turns ? whole(turns) : undefined })).file}`,
  },
  tree: {
    help: "List every turn, or go on from one, with a summary of what is left",
    argument: "N [summary]",
    run: tree,
  },
  undo: { help: COMMANDS.undo.help, run: async (execute) => reversalText("undo", await execute({ type: "undo" })) },
  redo: { help: COMMANDS.redo.help, run: async (execute) => reversalText("redo", await execute({ type: "redo" })) },
  diff: {
    help: COMMANDS.diff.help,
    argument: "turn",
    async run(execute, scope) {
      const { patch, notices } = await execute({
        type: "diff",
        last_turn: scope !== "" && Boolean(oneOf("option", scope, ["turn"])),
      });
      return [patch.trimEnd() || "Nothing has changed.", ...notices].join("\n");
    },
  },
  jobs: {
    help: "List the commands that are still running, or stop one",
    argument: "stop ID",
    async run(execute, text) {
      const { jobs } = await execute({ type: "jobs", stop: text ? whole(text.replace(/^stop\s+/i, "")) : undefined });
      return (
        table(jobs.map(({ id, command, log = "" }) => [String(id), oneLine(command, 60), log])) || "Nothing is running."
      );
    },
  },
  compact: {
    help: COMMANDS.compact.help,
    run: async (execute) => ((await execute({ type: "compact" })).compacted ? "Compacted." : "Nothing was compacted."),
  },
  context: { help: COMMANDS.context.help, run: async (execute) => contextText(await execute({ type: "context" })) },
  usage: {
    help: "Show the tokens used, and their cost",
    run: async (execute) => footer(await execute({ type: "state" })),
  },
  history: {
    help: COMMANDS.history.help,
    run: async (execute) =>
      (await execute({ type: "history" })).messages.map(({ role, text }) => `${role}: ${oneLine(text)}`).join("\n"),
  },
  tools: { help: "List the tools", run: async (execute) => (await execute({ type: "state" })).tools.join("\n") },
  provider: setting(
    COMMANDS.set_provider.help,
    "name",
    (execute, name) => execute({ type: "set_provider", name }),
    ({ provider }) => `provider: ${provider}`,
  ),
  model: setting(
    COMMANDS.set_model.help,
    "id",
    (execute, model) => execute({ type: "set_model", model }),
    ({ model }) => `model: ${model || "whichever the server has loaded"}`,
  ),
  reasoning: setting(
    COMMANDS.set_reasoning.help,
    "level",
    (execute, level) => execute({ type: "set_reasoning", level: oneOf("reasoning level", level, REASONING_LEVELS) }),
    ({ reasoning }) => `reasoning: ${reasoning ?? "the model's default"}`,
  ),
  mode: setting(
    COMMANDS.set_mode.help,
    "mode",
    (execute, mode) => execute({ type: "set_mode", mode: oneOf("mode", mode, MODES) }),
    ({ mode }) => `mode: ${mode}`,
  ),
  auto: setting(
    COMMANDS.set_auto.help,
    "on|off",
    (execute, text) => execute({ type: "set_auto", on: isOn(text) }),
    ({ auto }) => `auto: ${auto ? "on" : "off"}`,
  ),
  escalate: setting(
    COMMANDS.set_escalate.help,
    "on|off",
    (execute, text) => execute({ type: "set_escalate", on: isOn(text) }),
    ({ ladder }) => `escalate: ${ladder.map(routeText).join(" → ") || "off"}`,
  ),
  fallback: setting(
    COMMANDS.set_fallback.help,
    "a,b|clear",
    (execute, text) =>
      execute({ type: "set_fallback", chain: /^clear$/i.test(text) ? [] : text.split(/[\s,]+/).filter(Boolean) }),
    ({ fallback }) => `fallback: ${fallback.join(", ") || "none"}`,
  ),
  help: {
    help: "List the commands",
    run: async () =>
      table([
        ...Object.entries(SLASHES).map(([name, { argument, help }]) => [
          `/${name}${argument ? ` [${argument}]` : ""}`,
          help,
        ]),
        ["/quit, /exit", "Leave"],
      ]),
  },
};

export const isQuit = (line: string) => /^\/(quit|exit)$/i.test(line);

/** A line such as `/var/log/app.log shows a crash` is a prompt. */
export const isSlashCommand = (line: string) => /^\/[a-z]+(\s|$)/i.test(line);

/** Resolves to the answer, in words. */
export function runSlashCommand(execute: Execute, line: string): Promise<string> {
  const [word = ""] = line.slice(1).split(/\s/);
  const name = word.toLowerCase();
  const argument = line.slice(word.length + 1).trim();
  const slash = Object.hasOwn(SLASHES, name) ? SLASHES[name] : undefined;
  if (!slash) {
    const names = [...Object.keys(SLASHES), "quit", "exit"].map((known) => `/${known}`);
    throw new UsageError(`Unknown command /${word}.${didYouMean(`/${name}`, names)} See /help.`);
  }
  if (argument && !slash.argument) throw new UsageError(`/${name} takes no argument.`);
  return slash.run(execute, argument);
}
