import { existsSync } from "node:fs";
import { join } from "node:path";
import { nameOnce } from "../config/not-used.ts";
import type { Extension, ExtensionHost, Loader } from "../runtime/extension.ts";
import { namedFolders, usualFolders } from "./folders.ts";
import type { PromptSet } from "./prompt-set.ts";
import type { SkillSet } from "./skill-set.ts";

/** What other agents read, and pi2 does not. */
const NOT_USED = {
  project: `.cursorrules .cursor/rules .github/copilot-instructions.md GEMINI.md .windsurfrules .clinerules
    .claude/output-styles .codex/config.toml opencode.json opencode.jsonc .opencode/agent .opencode/agents`,
  home: `.claude/plugins .claude/output-styles .codex/config.toml .config/opencode/opencode.json
    .config/opencode/agent .config/opencode/agents`,
};

export async function prompts(host: ExtensionHost): Promise<(Extension & PromptSet) | undefined> {
  return usualFolders("prompts", host).length === 0 ? undefined : (await import("./prompt-set.ts")).promptSet(host);
}

export async function skills(host: ExtensionHost): Promise<(Extension & SkillSet) | undefined> {
  const find = () => [...usualFolders("skills", host), ...namedFolders(host)];
  const folders = find();
  if (folders.length === 0) return undefined;
  return (await import("./skill-set.ts")).skillSet(host, folders, find);
}

export const agents: Loader = async (host) =>
  usualFolders("agents", host).length === 0 ? undefined : (await import("./agent-set.ts")).agentSet(host);

export const ruleFiles: Loader = async (host) =>
  usualFolders("rules", host).length === 0 ? undefined : (await import("./rule-set.ts")).ruleSet(host);

export const otherAgentsFiles: Loader = ({ setup: { places }, notify }) => {
  for (const [base, names] of [
    [places.home, NOT_USED.home],
    [places.root, NOT_USED.project],
  ] as const) {
    const found = names.split(/\s+/).flatMap((name) => (existsSync(join(base, name)) ? join(base, name) : []));
    if (found.length > 0) nameOnce(places, notify, found.join(", "));
  }
  return undefined;
};
