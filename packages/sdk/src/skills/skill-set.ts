import { dirname } from "node:path";
import type { ToolContext } from "@pi2/agent-core";
import { forwardSpend } from "@pi2/agent-core/internal";
import { type Folder, loadSkills, type Skill, workflowTool } from "@pi2/extensions/internal/skills";
import { childAgent } from "../runtime/assembly.ts";
import type { Extension, ExtensionHost } from "../runtime/extension.ts";
import { withNotes } from "../runtime/instructions.ts";
import type { Runtime } from "../runtime/runtime.ts";
import { promptCommands } from "./prompt-set.ts";
import { readFolders } from "./read-folders.ts";

/** Every request carries the list. */
const MAX_LIST_CHARS = 32_000;
const RESERVED = [
  ...["read", "write", "edit", "read_file", "write_file", "edit_file", "glob", "grep", "git", "bash"],
  ...["job", "ask_user", "update_plan", "spawn_agent", "str_replace_editor", "web_fetch", "recall", "mcp_search"],
];
// biome-ignore lint/suspicious/noTemplateCurlyInString: it is Claude Code's placeholder.
const FOLDER_VARIABLE = "${CLAUDE_SKILL_DIR}";
const INTRODUCTION =
  "Skills are instructions for particular tasks. When one fits the task, read its file first and follow it. " +
  "Paths in a skill start from its folder.";

export interface SkillSet {
  list(): readonly Skill[];
}

export async function skillSet(
  host: ExtensionHost,
  folders: Folder[],
  findAgain: () => Folder[],
): Promise<Extension & SkillSet> {
  let skills: Skill[] = [];
  let paragraph: string | undefined;

  async function load(folders: Folder[]) {
    skills = await readFolders(host, folders, (folders, options) =>
      loadSkills(folders, { ...options, reserved: RESERVED }),
    );
    paragraph = skillsParagraph(
      skills.filter(({ manual, workflow }) => !manual && !workflow),
      host.notify,
    );
  }

  await load(folders);
  return {
    list: () => skills,
    system: () => paragraph,
    tools(runtime) {
      const ports = { tools: () => runtime.conversation.agent.state.tools, ask: askModel.bind(undefined, runtime) };
      return skills.flatMap(({ workflow, ...skill }) => (workflow ? workflowTool({ ...skill, workflow }, ports) : []));
    },
    hooks: () => [
      {
        name: "skills",
        afterToolResult({ call, output }) {
          const isRead = ({ path }: Skill) => call.effects.some((one) => one.kind === "read" && one.path === path);
          const notes = skills
            .filter((skill) => isRead(skill) && skill.body.includes(FOLDER_VARIABLE))
            .map(({ path }) => `[Write ${dirname(path)} wherever this skill has ${FOLDER_VARIABLE}.]`);
          return withNotes(output, notes);
        },
      },
    ],
    commands: () =>
      skills.flatMap((skill) =>
        skill.workflow ? [] : promptCommands(skill, `Follow this skill, from ${skill.path}:\n\n`),
      ),
    async reload() {
      await load(findAgain());
      host.changed();
    },
  };
}

function skillsParagraph(skills: Skill[], notify: ExtensionHost["notify"]): string | undefined {
  let size = 0;
  const lines = skills
    .map(({ name, description, path }) => `- ${name}: ${description} (${path})`)
    .filter((line) => {
      size += line.length;
      return size <= MAX_LIST_CHARS;
    });
  if (lines.length < skills.length) {
    const fitting = `Only ${lines.length} of the ${skills.length} skills fit the system prompt`;
    notify(`${fitting}: those before ${skills[lines.length]?.name}. Remove some, or shorten their descriptions.`);
  }
  return lines.length > 0 ? [INTRODUCTION, ...lines].join("\n") : undefined;
}

/** With the session's model, fallback and budget. */
async function askModel(runtime: Runtime, prompt: string, { signal, callId }: ToolContext): Promise<string> {
  const { system: _system, tools: _tools, ...route } = runtime.conversation.agent.setup;
  const journal = runtime.conversation.journal.child();
  const agent = childAgent(
    runtime,
    { parent: runtime.conversation.agent, callId },
    { ...route, maxCalls: 1, journal: forwardSpend(runtime.conversation.agent, journal) },
  );
  agent.on((event) => {
    if (event.type === "recover" || event.type === "notice")
      runtime.bus.emit({ type: "notice", message: event.message });
  });
  const { outcome, text, reason } = await agent
    .run(runtime.setup.redactor.redact(prompt), { signal })
    .finally(() => journal.close());
  if (outcome !== "done") throw new Error(reason);
  return text;
}
