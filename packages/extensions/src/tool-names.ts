/** Claude Code's names for pi2's tools, the usual one first. Agents and hooks that were written for it use them. */
export const TOOL_NAMES: Record<string, string[]> = {
  bash: ["Bash"],
  git: ["Bash"],
  job: ["BashOutput", "KillShell", "KillBash", "TaskOutput", "TaskStop"],
  read_file: ["Read", "NotebookRead"],
  write_file: ["Write"],
  edit_file: ["Edit", "MultiEdit", "NotebookEdit"],
  glob: ["Glob", "LS"],
  grep: ["Grep"],
  web_fetch: ["WebFetch"],
  spawn_agent: ["Agent", "Task"],
  ask_user: ["AskUserQuestion"],
  update_plan: ["TodoWrite"],
};

/** Claude Code's names for a tool, and then pi2's. */
export const namesOfTool = (name: string) => [
  ...(Object.hasOwn(TOOL_NAMES, name) ? (TOOL_NAMES[name] ?? []) : []),
  name,
];
