import { existsSync } from "node:fs";
import { didYouMean, oneLine, PERMISSIONS_SLASH, permissionsSlash, table } from "@pi2/client";
import { COMMANDS, UsageError } from "@pi2/sdk";
import { INSPECTING_SLASHES } from "./inspecting.ts";
import { PROVIDER_SLASHES } from "./providers.ts";
import { SESSION_SLASHES } from "./sessions.ts";
import { SETTING_SLASHES } from "./settings.ts";
import { type Front, isOn, type Result, type Slash } from "./slash.ts";

/** The front ends look for these themselves. */
const quit: Slash = { help: "Leave", run: async () => "" };

const BUILT_IN: Record<string, Slash> = {
  help: {
    help: "List the commands and keys",
    fromTop: true,
    async run({ execute, keys }) {
      const commands = [...(await slashesOf(execute))].map(([name, slash]) => [usageOf(name, slash), slash.help]);
      const shortcuts = keys ? (await execute({ type: "commands" })).shortcuts.map(({ key, help }) => [key, help]) : [];
      return table([...commands, ...(keys ? [[], ...keys.map((row) => [...row]), ...shortcuts] : [])]);
    },
  },
  goal: {
    help: "Work until a check proves it done; start with --keep-green for a refactor or docs",
    argument: "text",
    exclusive: true,
    async run({ ask, runGoal, cwd }, given) {
      const text = given.replace(/^--keep-green(\s+|$)|\s+--keep-green$/, "");
      const goal = text || (await ask("What is the goal?"));
      if (!goal) return "No goal was started.";
      const usual = await (await import("@pi2/sdk/manage")).suggestCheck(cwd);
      const check = await ask("Which command passes when it is done?", { suggested: usual });
      if (!check) return "No goal was started.";
      return runGoal({ type: "goal", goal, until: [check], keep_green: text !== given }).then(() => "");
    },
  },
  ...SETTING_SLASHES,
  permissions: { ...PERMISSIONS_SLASH, run: ({ execute }, argument) => permissionsSlash(execute, argument) },
  ...PROVIDER_SLASHES,
  ...SESSION_SLASHES,
  ...INSPECTING_SLASHES,
  prompt: {
    help: "List the prompt files, or add one to the system prompt",
    argument: "name|clear",
    async run({ execute }, given) {
      if (given)
        return `prompt: ${(await execute({ type: "set_prompt", name: /^clear$/i.test(given) ? null : given })).name ?? "none"}`;
      const { prompts } = await execute({ type: "prompts" });
      return (
        table(
          prompts.map(({ name, description, active }) => [active ? "*" : " ", name, oneLine(description ?? "", 80)]),
        ) || "There are no prompt files."
      );
    },
  },
  reload: { help: COMMANDS.reload.help, run: ({ execute }) => execute({ type: "reload" }).then(() => "Reloaded.") },
  mouse: {
    help: "Off leaves selecting text to the terminal, and the wheel no longer scrolls",
    argument: "on|off",
    async run({ mouse }, text) {
      if (!mouse) return "Line mode always leaves the mouse to the terminal.";
      return `mouse: ${mouse(text ? isOn(text) : undefined) ? "on" : "off"}`;
    },
  },
  quit,
  exit: quit,
};

export const isBuiltIn = (name: string) => Object.hasOwn(BUILT_IN, name);

export const isQuit = (line: string) => /^\/(quit|exit)\s*$/i.test(line);

export const usageOf = (name: string, { argument }: Slash) => `/${name}${argument ? ` [${argument}]` : ""}`;

/** Those that plugins and prompt files add come after ours, and never replace one. */
export async function slashesOf(execute: Front["execute"]): Promise<Map<string, Slash>> {
  const slashes = new Map(Object.entries(BUILT_IN));
  for (const { name, help, argument = "text" } of (await execute({ type: "commands" })).commands) {
    const run: Slash["run"] = (front, argument) => front.execute({ type: "run_command", name, argument });
    if (!slashes.has(name)) slashes.set(name, { help: oneLine(help, 80), argument, run });
  }
  return slashes;
}

/** A line such as `/var/log/app.log shows a crash` or `/tmp is full` is a prompt. */
export function isSlashCommand(line: string, slashes: Map<string, Slash>): boolean {
  const word = /^\/[\p{L}\p{N}][\p{L}\p{N}_:-]*(?=\s|$)/u.exec(line)?.[0];
  return word !== undefined && (slashes.has(word.slice(1).toLowerCase()) || !existsSync(word));
}

export function parseSlash(line: string) {
  const [word = ""] = line.slice(1).split(/\s/, 1);
  return { name: word.toLowerCase(), argument: line.slice(word.length + 1).trim() };
}

export async function runSlashCommand(front: Front, slashes: Map<string, Slash>, line: string): Promise<Result> {
  const { name, argument } = parseSlash(line);
  const slash = slashes.get(name);
  if (!slash) {
    const names = [...slashes.keys()].map((known) => `/${known}`);
    throw new UsageError(`Unknown command /${name}.${didYouMean(`/${name}`, names)} See /help.`);
  }
  if (argument && !slash.argument) throw new UsageError(`/${name} takes no argument.`);
  const result = await slash.run(front, argument);
  return typeof result === "string" ? { text: result } : result;
}

/** `!command`, for the user's own shell. */
export const isShellCommand = (line: string) => /^!\s*\S/.test(line);
