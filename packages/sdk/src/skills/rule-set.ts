import { relative } from "node:path";
import type { Hooks } from "@pi2/agent-core";
import { loadRuleFiles, type RuleFile } from "@pi2/extensions/internal/skills";
import { pathMatcher } from "@pi2/tools/internal";
import { someOf } from "../config/not-used.ts";
import type { Extension, ExtensionHost } from "../runtime/extension.ts";
import { hasNote, quoteInstructions, withNotes } from "../runtime/instructions.ts";
import type { Runtime } from "../runtime/runtime.ts";
import { usualFolders } from "./folders.ts";
import { readFolders } from "./read-folders.ts";

/** Every request carries them. */
const MAX_CHARS = 256 * 1024;

const quoted = ({ path, body }: RuleFile) => quoteInstructions({ path, text: body });

/** The files of `.claude/rules`: in the system prompt, or with the first result that touches one of their `paths`. */
export async function ruleSet(host: ExtensionHost): Promise<Extension> {
  const shown = (rules: RuleFile[]) => someOf(rules.map(({ path }) => relative(host.setup.places.cwd, path)));
  let always: RuleFile[] = [];
  let scoped: RuleFile[] = [];

  async function load() {
    const all = await readFolders(host, usualFolders("rules", host), loadRuleFiles);
    const general = all.filter(({ paths }) => !paths);
    let size = 0;
    always = general.filter(({ body }) => {
      size += body.length;
      return size <= MAX_CHARS;
    });
    scoped = all.filter(({ paths }) => paths);
    if (always.length > 0) host.notify(`Instructions: ${shown(always)}`);
    if (always.length < general.length)
      host.notify(
        `The rules take more than ${MAX_CHARS / 1024} KB, so ${shown(general.slice(always.length))} did not fit.`,
      );
  }

  function whenTouched({ setup: { places } }: Runtime): Hooks {
    const givenToSubAgents = new Set<string>();
    return {
      name: "rules",
      afterToolResult({ call, output }, { conversation, agentId, emit }) {
        const touched = call.effects.flatMap((effect) => ("path" in effect ? effect.path : []));
        const matches = (glob: string) =>
          touched.some((path) => pathMatcher(glob, places.root, places.home).test(path));
        const notes = scoped.flatMap((rule) => {
          const opening = `The rules of ${rule.path} hold for ${rule.paths?.join(", ")}:\n`;
          const key = `${agentId} ${rule.path}`;
          if (!rule.paths?.some(matches)) return [];
          if (agentId === undefined ? hasNote(conversation.messages, opening) : givenToSubAgents.has(key)) return [];
          givenToSubAgents.add(key);
          emit({ type: "notice", message: `Instructions: ${shown([rule])}` });
          return opening + quoted(rule);
        });
        return withNotes(output, notes);
      },
    };
  }

  await load();
  return {
    system: () => always.map(quoted).join("\n\n"),
    hooks: (runtime) => [whenTouched(runtime)],
    async reload() {
      await load();
      host.changed();
    },
  };
}
