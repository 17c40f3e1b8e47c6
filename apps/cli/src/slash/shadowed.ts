import type { Front } from "./slash.ts";
import { isBuiltIn } from "./table.ts";

/**
 * Returns a function that tells, once each, of the added commands and shortcuts that can never run. `ownKeys` are
 * those that the front end keeps for itself.
 */
export function shadowWatch(
  execute: Front["execute"],
  tell: (message: string) => void,
  ownKeys: readonly string[] = [],
) {
  const told = new Set<string>();
  return async (): Promise<void> => {
    const { commands, shortcuts } = await execute({ type: "commands" });
    const messages = [
      ...commands
        .filter(({ name }) => isBuiltIn(name))
        .map(
          ({ name }) =>
            `/${name} is pi2's own command, so the plugin, prompt or skill that adds one needs another name for it.`,
        ),
      ...shortcuts
        .filter(({ key }) => ownKeys.includes(key))
        .map(({ key }) => `${key} is the console's own key, so the plugin that takes it as a shortcut needs another.`),
    ];
    for (const message of messages.filter((message) => !told.has(message))) {
      told.add(message);
      tell(message);
    }
  };
}
