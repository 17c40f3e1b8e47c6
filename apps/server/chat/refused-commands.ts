import type { CommandName, Mode } from "@pi2/sdk";

/**
 * The commands behind slash commands that the server refuses, given the modes that it allows. The server's own list is
 * in src/admission.ts, and a test holds this one to it.
 */
export function refusedCommands(modes: readonly Mode[]): CommandName[] {
  const refused: CommandName[] = ["new_session", "resume", "reload", "login", "providers", "permissions"];
  // The server takes it, but leaves this session where it was.
  refused.push("fork");
  if (!modes.includes("strict")) refused.push("undo", "redo", "goal");
  if (!modes.includes("yolo")) refused.push("run_command");
  return refused;
}
