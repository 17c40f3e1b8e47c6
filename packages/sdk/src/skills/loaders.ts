import type { Prompt } from "@pi2/extensions/internal/skills";
import type { Extension, ExtensionHost } from "../runtime/extension.ts";
import { namedFolders, readFolders, usualFolders } from "./folders.ts";
import type { SkillSet } from "./skill-set.ts";

export async function prompts(host: ExtensionHost): Promise<(Extension & { list(): readonly Prompt[] }) | undefined> {
  if (usualFolders("prompts", host).length === 0) return undefined;
  const { fillArguments, loadPrompts } = await import("@pi2/extensions/internal/skills");
  const load = () => readFolders(host, usualFolders("prompts", host), loadPrompts);
  let all = await load();
  let missed: string | undefined;

  return {
    list: () => all,
    system({ router }) {
      const { activePrompt } = router.choices;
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

export async function skills(host: ExtensionHost): Promise<(Extension & SkillSet) | undefined> {
  const find = () => [...usualFolders("skills", host), ...namedFolders(host)];
  const folders = find();
  if (folders.length === 0) return undefined;
  return (await import("./skill-set.ts")).skillSet(host, folders, find);
}
