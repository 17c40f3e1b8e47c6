import type { Prompt } from "@pi2/extensions/internal/skills";
import type { Extension, ExtensionHost } from "./extension.ts";
import { readFolders, usualFolders } from "./skill-folders.ts";

export async function prompts(host: ExtensionHost): Promise<(Extension & { list(): readonly Prompt[] }) | undefined> {
  if (usualFolders("prompts", host).length === 0) return undefined;
  const { fillArguments, loadPrompts } = await import("@pi2/extensions/internal/skills");
  const load = () => readFolders(host, usualFolders("prompts", host), loadPrompts);
  let all = await load();
  let missed: string | undefined;

  return {
    list: () => all,
    system({ choices: { activePrompt } }) {
      const active = all.find(({ name }) => name === activePrompt);
      if (activePrompt && !active && missed !== activePrompt) {
        missed = activePrompt;
        host.notify(`The prompt ${activePrompt} was active, but its file is gone, so it is left out.`);
      }
      return active && fillArguments(active, "");
    },
    commands: () =>
      all.map((prompt) => ({
        name: prompt.name,
        help: prompt.description,
        argument: prompt.argumentHint,
        run: (argument) => ({ prompt: fillArguments(prompt, argument) }),
      })),
    async reload() {
      all = await load();
      host.changed();
    },
  };
}
