// Where shell hooks are declared, and which of them are trusted.
import { relative } from "node:path";
import type { Json, JsonObject } from "@pi2/ai";
import { oneLine } from "@pi2/ai/text";
import { readHooks, type ShellHook, scriptsOf } from "@pi2/extensions/internal/hooks";
import { readClaudeSettings } from "../config/claude-settings.ts";
import { nameOnce, someOf } from "../config/not-used.ts";
import { projectPlaces, type SettingsFile } from "../config/places.ts";
import { trusts } from "../config/project-trust.ts";
import type { ExtensionHost } from "../runtime/extension.ts";

export interface TrustedHook extends ShellHook {
  ofProject: boolean;
  /** The folder that `$CLAUDE_PROJECT_DIR` stands for, from the workspace root. */
  folder: string;
  /** The workspace's programs that it names, as they were when it was trusted. */
  scripts: string[];
}

interface Source extends SettingsFile {
  hooks?: Json;
  /** Nobody has trusted its text yet. A project's config has been trusted as a whole. */
  foreign?: boolean;
}

interface Host extends ExtensionHost {
  /** Gets a sentence on each guard that will not run. */
  missing: string[];
}

const MAX_LISTED = 12;
const GUARDING = /\b(PreToolUse|UserPromptSubmit)\b/;

const lapsed = (file: string) =>
  `A hook in ${file} guards nothing, since it has changed after you trusted it. Read it, then pass --trust-project.`;

/** `settingsFiles` are Claude Code's, the user's own first. */
export async function trustedHooks(given: ExtensionHost, settingsFiles: SettingsFile[]) {
  const missing: string[] = [];
  const host = { ...given, missing, setup: { ...given.setup, places: projectPlaces(given.setup.places) } };
  const { config, places } = host.setup;
  if (config.projectFile?.losesGuards) missing.push(lapsed(config.projectFile.path));
  const settings = settingsFiles.map((each) => ({ ...each, content: readSettings(each, host) }));
  // A project can turn off its own hooks, but not the user's.
  const isOff = (ofProject: boolean) =>
    settings.some((each) => each.content.disableAllHooks === true && (ofProject || !each.project));
  const sources: Source[] = [
    { file: config.file, hooks: config.hooks },
    { file: config.projectFile?.path ?? "", hooks: config.projectFile?.hooks, project: places.root },
    ...settings.flatMap(({ content: { hooks }, ...each }) =>
      isOff(each.project !== undefined) ? [] : { ...each, hooks, foreign: each.project !== undefined },
    ),
  ];
  const all = new Map<string, TrustedHook>();
  for (const source of sources) {
    for (const hook of await hooksOf(source, host)) {
      // One that is declared twice runs once.
      const key = JSON.stringify([hook.folder, hook.event, hook.matcher, hook.condition, hook.command, hook.args]);
      if (!all.has(key)) all.set(key, hook);
    }
  }
  return { hooks: [...all.values()], missing };
}

function readSettings(source: SettingsFile, { setup: { places }, notify, missing }: Host): JsonObject {
  const { content, problem, losesGuards, unusedKeys, unusedRules } = readClaudeSettings(source, places);
  if (problem) notify(`${problem} None of its hooks or rules apply.`);
  if (losesGuards) missing.push(`${source.file} cannot be read, so its hooks and rules guard nothing. Mend it.`);
  const ofRules = unusedKeys.some((key) => key.startsWith("permissions"));
  const advice = ". /permissions lists the rules that apply, and adds others";
  if (unusedKeys.length > 0)
    nameOnce(places, notify, `${someOf(unusedKeys, 8)}, in ${source.file}${ofRules ? advice : ""}`);
  // Each in full, since the user may be counting on it.
  if (unusedRules.length > 0)
    nameOnce(places, notify, `${unusedRules.join(", ")}, among the rules in ${source.file}${advice}`);
  return content;
}

async function hooksOf({ file, hooks: declared, project, foreign }: Source, host: Host) {
  const { setup, options, notify } = host;
  const { hooks: read, unused, problems } = readHooks(declared);
  for (const problem of problems) notify(`${file}: ${problem.replace(/(?<!\?)$/, ".")} It will not run.`);
  if (problems.some((problem) => GUARDING.test(problem)))
    host.missing.push(`A hook in ${file} has a mistake, so it guards nothing. Mend it.`);
  if (unused.length > 0) nameOnce(setup.places, notify, `${someOf(unused, MAX_LISTED)}, in ${file}`);

  const places = { ...setup.places, root: project ?? setup.places.root };
  const origin = { ofProject: project !== undefined, folder: relative(setup.places.root, places.root) };
  const hooks = read.map((hook): TrustedHook => ({ ...hook, ...origin, scripts: scriptsOf(hook, places) }));
  // Even the user's own hook runs a stranger's code if it names a script of the project.
  const doubtful = hooks.filter(({ scripts }) => foreign || scripts.length > 0);
  if (doubtful.length === 0) return hooks;
  const commands = doubtful.map(
    ({ command, args = [], unconfined }) =>
      `\`${oneLine([command, ...args].join(" "), 120)}\`${unconfined ? " outside the sandbox" : ""}`,
  );
  const question = {
    file: foreign ? file : `A script that the hooks of ${file} run`,
    text: JSON.stringify(doubtful),
    prefix: `hooks:${project ? relative(setup.places.root, file) : file}:`,
    risk: `The hooks would run, without asking: ${someOf([...new Set(commands)], MAX_LISTED)}.`,
    otherwise: foreign ? "its hooks do not run" : "the hooks that name it do not run",
    onLapse: () => doubtful.some(({ event }) => GUARDING.test(event)) && host.missing.push(lapsed(file)),
  };
  const trusted = await trusts(question, setup.places, { ...options, notify });
  return trusted ? hooks : hooks.filter((hook) => !doubtful.includes(hook));
}
