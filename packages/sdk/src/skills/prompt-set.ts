import { fillArguments, loadPrompts, type Prompt } from "@pi2/extensions/internal/skills";
import type { AddedCommand, Extension, ExtensionHost } from "../runtime/extension.ts";
import { usualFolders } from "./folders.ts";
import { readFolders } from "./read-folders.ts";

export interface PromptSet {
  list(): readonly Prompt[];
}

export async function promptSet(host: ExtensionHost): Promise<Extension & PromptSet> {
  const load = () => readFolders(host, usualFolders("prompts", host), loadPrompts);
  let all = await load();
  let missed: string | undefined;

  return {
    list: () => all,
    system({ router, setup }) {
      const { activePrompt = "" } = router.choices;
      const active = all.find(({ name, aliases }) => name === activePrompt || aliases?.includes(activePrompt));
      if (activePrompt && !active && missed !== activePrompt) {
        missed = activePrompt;
        host.notify(`The prompt ${activePrompt} was active, but its file is gone, so it is left out.`);
      }
      return active && fillArguments(active, "", { CLAUDE_PROJECT_DIR: setup.places.root });
    },
    commands: () => withShortNames(all.flatMap((prompt) => promptCommands(prompt))),
    async reload() {
      all = await load();
      host.changed();
    },
  };
}

/** One command for each of its names. That of its path is the main one, as in the README of a pack. */
export function promptCommands(prompt: Prompt, opening = ""): AddedCommand[] {
  const names = [...(prompt.aliases ?? []), prompt.name.toLowerCase()];
  return names.map((name, index) => ({
    name,
    help: prompt.description,
    argument: prompt.argumentHint,
    aliasOf: index > 0 ? names[0] : undefined,
    isPrompt: true,
    run(argument, { setup, conversation }) {
      const variables = { CLAUDE_PROJECT_DIR: setup.places.root, CLAUDE_SESSION_ID: conversation.journal.id };
      return { prompt: opening + fillArguments(prompt, argument, variables) };
    },
  }));
}

/** `git:ship` is also `ship`, as in Claude Code, unless that could mean two commands. */
function withShortNames(commands: AddedCommand[]): AddedCommand[] {
  const byShortName = new Map<string, AddedCommand | undefined>();
  for (const command of commands.filter(({ name, aliasOf }) => !aliasOf && name.includes(":"))) {
    const name = command.name.replace(/.*:/, "");
    byShortName.set(
      name,
      byShortName.has(name) ? undefined : { ...command, name, aliasOf: command.name, isFallback: true },
    );
  }
  return [...commands, ...[...byShortName.values()].flatMap((command) => command ?? [])];
}
