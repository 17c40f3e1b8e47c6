import { didYouMean, oneLine, table, UsageError } from "@pi2/ai/text";
import { canSend, type SlashCommand, type SlashContext, type SlashResult } from "./command.ts";
import { parseGoal } from "./goal-flags.ts";
import { INSPECTION_COMMANDS } from "./inspection.ts";
import { PERMISSIONS_COMMAND } from "./permissions.ts";
import { PROVIDER_COMMANDS } from "./providers.ts";
import { SESSION_COMMANDS } from "./sessions.ts";
import { isOn, SETTING_COMMANDS } from "./settings.ts";
import { WORK_COMMANDS } from "./work.ts";

const quit: SlashCommand = { help: "Leave", needs: ["terminal"], run: async () => "" };

export const BUILT_IN: Record<string, SlashCommand> = {
  help: {
    help: "List the commands and keys",
    fromTop: true,
    async run(context) {
      const rows = [...(await slashCommands(context))].flatMap(([name, command]) =>
        command.aliasOf ? [] : [[usageOf(name, command), command.help]],
      );
      const keys = context.terminal?.keys;
      if (!keys) return table(rows);
      const { shortcuts } = await context.execute({ type: "commands" });
      return table([...rows, [], ...keys.map((row) => [...row]), ...shortcuts.map(({ key, help }) => [key, help])]);
    },
  },
  goal: {
    help: "Work until a check proves it done; start with --keep-green for a refactor or docs, or --attempts N",
    argument: "text",
    sends: "goal",
    needs: ["ask", "goals"],
    exclusive: true,
    async run({ ask, goals }, given) {
      const { goal: text, ...options } = parseGoal(given);
      const goal = text || (await ask?.("What is the goal?"));
      if (!goal) return "No goal was started.";
      const check = await ask?.("Which command passes when it is done?", { suggested: await goals?.suggestCheck() });
      if (!check) return "No goal was started.";
      await goals?.run({ type: "goal", goal, until: [check], ...options });
      return "";
    },
  },
  ...WORK_COMMANDS,
  detach: {
    help: "Leave, and let the work go on as a run; pi2 attach comes back to it",
    needs: ["runs"],
    overridable: true,
    run: async ({ runs }) => runs?.detach() ?? "",
  },
  runs: {
    help: "Pick one of this project's runs, and attach to it or read its account",
    needs: ["runs"],
    overridable: true,
    run: async ({ runs }) => (await runs?.pick()) ?? "",
  },
  ...SETTING_COMMANDS,
  permissions: PERMISSIONS_COMMAND,
  ...PROVIDER_COMMANDS,
  ...SESSION_COMMANDS,
  ...INSPECTION_COMMANDS,
  prompt: {
    help: "List the prompt files, or add one to the system prompt",
    argument: "name|clear",
    async run({ execute }, given) {
      const name = /^clear$/i.test(given) ? null : given;
      if (given) return `prompt: ${(await execute({ type: "set_prompt", name })).name ?? "none"}`;
      const { prompts } = await execute({ type: "prompts" });
      const rows = prompts.map(({ name, description, active }) => [
        active ? "*" : " ",
        name,
        oneLine(description ?? "", 80),
      ]);
      return table(rows) || "There are no prompt files.";
    },
  },
  reload: {
    help: "Read the config, skills and prompts again",
    sends: "reload",
    exclusive: true,
    run: ({ execute }) => execute({ type: "reload" }).then(() => "Reloaded."),
  },
  mouse: {
    help: "Off leaves selecting text to the terminal, and the wheel no longer scrolls",
    argument: "on|off",
    needs: ["terminal"],
    async run({ terminal }, text) {
      if (!terminal?.mouse) return "Line mode always leaves the mouse to the terminal.";
      return `mouse: ${terminal.mouse(text ? isOn(text) : undefined) ? "on" : "off"}`;
    },
  },
  quit,
  exit: quit,
};

const isBuiltIn = (name: string) => Object.hasOwn(BUILT_IN, name);

/** Whether pi2's own command of this name hides a prompt, skill or plugin that has it too. */
export const isReserved = (name: string) => isBuiltIn(name) && !BUILT_IN[name]?.overridable;

export const isQuit = (line: string) => /^\/(quit|exit)\s*$/i.test(line);

export const usageOf = (name: string, { argument }: SlashCommand) => `/${name}${argument ? ` [${argument}]` : ""}`;

/** The commands that fit this front end. Those of plugins and prompt files come last, and replace only the overridable. */
export async function slashCommands(context: SlashContext): Promise<Map<string, SlashCommand>> {
  const fits = ({ sends, needs = [] }: SlashCommand) =>
    (!sends || canSend(context, sends)) && needs.every((need) => context[need]);
  const commands = new Map(Object.entries(BUILT_IN).filter(([, command]) => fits(command)));
  for (const added of (await context.execute({ type: "commands" })).commands) {
    const { name, help, argument = "text", alias_of: aliasOf } = added;
    if (added.is_fallback && isBuiltIn(name)) continue;
    const sends = added.is_prompt ? "fill_prompt" : "run_command";
    const run: SlashCommand["run"] = ({ execute }, argument) => execute<typeof sends>({ type: sends, name, argument });
    // Also where the user's own cannot be run, so that a name does not mean one thing here and another there.
    if (commands.get(name)?.overridable) commands.delete(name);
    if (!commands.has(name) && canSend(context, sends))
      commands.set(name, { help: oneLine(help, 80), argument, aliasOf, sends, run });
  }
  return commands;
}

/**
 * Returns nothing if the line does not start with a slash and a name, as in `/var/log/app.log shows a crash`.
 * `command` is missing if the name is unknown; each front end decides whether that is a mistake or a prompt.
 */
export function parseSlash(
  line: string,
  commands: ReadonlyMap<string, SlashCommand>,
): { name: string; argument: string; command?: SlashCommand } | undefined {
  const [, word = "", rest = ""] = /^\/(\S+)(.*)/s.exec(line) ?? [];
  const name = word.toLowerCase();
  const command = commands.get(name);
  return command || /^[\p{L}\p{N}](\.?[\p{L}\p{N}_:-])*$/u.test(word)
    ? { name, argument: rest.trim(), command }
    : undefined;
}

/**
 * Runs the command that `line` names. Throws a `UsageError` if that is not one of `commands`. `files` are those that
 * the line mentions, which go to the model with a prompt or a request for a plan.
 */
export async function runSlash(
  context: SlashContext,
  commands: ReadonlyMap<string, SlashCommand>,
  line: string,
  files: string[] = [],
): Promise<SlashResult> {
  const { name = "", argument, command } = parseSlash(line, commands) ?? {};
  if (!command) {
    const added = canSend(context, "run_command") ? [] : (await context.execute({ type: "commands" })).commands;
    if (isBuiltIn(name) || added.some((each) => each.name === name))
      throw new UsageError(`/${name} is not available here. See /help.`);
    const names = [...commands.keys()].map((known) => `/${known}`);
    throw new UsageError(`Unknown command /${name}.${didYouMean(`/${name}`, names)} See /help.`);
  }
  if (argument && !command.argument) throw new UsageError(`/${name} takes no argument.`);
  const result = await command.run(context, argument ?? "", files);
  if (typeof result === "string") return { text: result };
  return result.prompt && files.length > 0 ? { files, ...result } : result;
}
