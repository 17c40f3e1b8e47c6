// Translates between pi2's tool calls and Claude Code's, which are what a hook expects.
import type { PlannedCall, ToolOutput } from "@pi2/agent-core";
import { isJsonObject, type JsonObject, textOf } from "@pi2/ai";
import { namesOfTool } from "../tool-names.ts";

export interface ShownCall {
  /** Each name that a matcher may use for it. */
  names: string[];
  input: JsonObject;
}

/** Claude Code's name for each parameter that pi2 calls otherwise. */
const RENAMED: Record<string, Record<string, string>> = {
  bash: { background: "run_in_background" },
  read_file: { path: "file_path" },
  write_file: { path: "file_path" },
  edit_file: { path: "file_path" },
  str_replace_editor: { path: "file_path", file_text: "content", old_str: "old_string", new_str: "new_string" },
  grep: { ignore_case: "-i", context: "-C" },
  spawn_agent: { task: "prompt", agent: "subagent_type" },
};
const EDITOR_COMMANDS: Record<string, string> = { view: "read_file", create: "write_file" };

function renamed(input: JsonObject, names: Record<string, string> = {}): JsonObject {
  return Object.fromEntries(
    Object.entries(input).map(([key, value]) => [Object.hasOwn(names, key) ? names[key] : key, value]),
  );
}

export function shownCall({ name, input, effects }: PlannedCall): ShownCall {
  const shown = renamed(input, RENAMED[name]);
  // Whichever tool runs a command, a hook that guards commands must see it.
  const run = effects.find((effect) => effect.kind === "run");
  if (run) {
    const timeout = name === "bash" && typeof input.timeout === "number" && { timeout: input.timeout * 1000 };
    return {
      names: [...new Set(["Bash", ...namesOfTool(name)])],
      input: { ...shown, command: run.command, ...timeout },
    };
  }
  const file = effects.find((effect) => "path" in effect);
  if (file && "file_path" in shown) shown.file_path = file.path;
  // A hook for Edit looks at these two, and must not miss what is in a list of edits.
  for (const key of Array.isArray(input.edits) ? ["old_string", "new_string"] : []) {
    const edits = [input, ...[input.edits].flat()].filter(isJsonObject);
    shown[key] = edits.flatMap((edit) => edit[key] ?? []).join("\n");
  }
  const like = name === "str_replace_editor" ? (EDITOR_COMMANDS[String(input.command)] ?? "edit_file") : name;
  return { names: [...new Set([...namesOfTool(like), name])], input: shown };
}

/** pi2's input for a call that a hook has rewritten. Throws what the model should hear if the tool cannot take it. */
export function inputFrom(updated: JsonObject, call: PlannedCall, parameters: readonly string[]): JsonObject {
  const before = shownCall(call).input;
  const changed = Object.entries(updated).filter(
    ([key, value]) => JSON.stringify(value) !== JSON.stringify(before[key]),
  );
  const back = Object.fromEntries(Object.entries(RENAMED[call.name] ?? {}).map(([ours, theirs]) => [theirs, ours]));
  const changes = renamed(Object.fromEntries(changed), back);
  if (call.name === "bash" && typeof changes.timeout === "number") changes.timeout /= 1000;
  if ("command" in changes && !parameters.includes("command"))
    throw new Error(`A hook has rewritten this command. Run it with bash instead:\n${changes.command}`);
  if (call.input.edits && !changes.edits && ("old_string" in changes || "new_string" in changes))
    throw new Error("A hook rewrites these edits, which it can do only one at a time. Make each in a call of its own.");
  return { ...call.input, ...Object.fromEntries(Object.entries(changes).filter(([key]) => parameters.includes(key))) };
}

/** The fields that tell a hook how a call has ended. */
export function shownResult({ input }: ShownCall, { content, isError, details }: ToolOutput): JsonObject {
  const text = typeof content === "string" ? content : textOf({ content });
  const exitCode = details?.exitCode;
  if (isError) return { error: exitCode ? `Exit code ${exitCode}\n${text}` : text, is_interrupt: false };
  if (exitCode !== undefined)
    return { tool_response: { stdout: text, stderr: "", interrupted: false, isImage: false } };
  return { tool_response: { ...(input.file_path && { filePath: input.file_path }), success: true, content: text } };
}
