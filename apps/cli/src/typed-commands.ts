// What the console and line mode share about the commands that a user types.
import { existsSync } from "node:fs";
import { isReserved, parseSlash, type SlashCommand, type SlashContext } from "@pi2/client";

/** `!command`, for the user's own shell. */
export const isShellCommand = (line: string) => /^!\s*\S/.test(line);

/** An unknown name counts, so that a typo is reported, unless it is a path: `/tmp is full` is a prompt. */
export function isSlashCommand(line: string, commands: ReadonlyMap<string, SlashCommand>): boolean {
  const parsed = parseSlash(line, commands);
  return parsed !== undefined && (parsed.command !== undefined || !existsSync(line.replace(/\s.*/s, "")));
}

export const suggestCheck = async (cwd: string) => (await import("@pi2/sdk/manage")).suggestCheck(cwd);

/**
 * Returns a function that warns, once each, of added commands and shortcuts that can never run. `ownKeys` are
 * those that the front end keeps for itself.
 */
export function shadowWarner(
  execute: SlashContext["execute"],
  warn: (message: string) => void,
  ownKeys: readonly string[] = [],
) {
  const warned = new Set<string>();
  return async (): Promise<void> => {
    const { commands, shortcuts } = await execute({ type: "commands" });
    const messages = [
      ...commands
        .filter(({ name, alias_of }) => isReserved(name) && !alias_of)
        .map(
          ({ name }) =>
            `/${name} is pi2's own command, so the plugin, prompt or skill that adds one needs another name for it.`,
        ),
      ...shortcuts
        .filter(({ key }) => ownKeys.includes(key))
        .map(({ key }) => `${key} is the console's own key, so the plugin that takes it as a shortcut needs another.`),
    ];
    for (const message of messages.filter((message) => !warned.has(message))) {
      warned.add(message);
      warn(message);
    }
  };
}
