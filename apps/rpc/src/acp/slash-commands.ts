import type { AvailableCommand } from "@agentclientprotocol/sdk";
import { parseSlash, runSlash, type SlashContext, type SlashResult, slashCommands } from "@pi2/client";
import type { CommandName } from "@pi2/sdk";
import { fenced } from "./content.ts";

/**
 * An editor has its own controls for the mode, the reasoning level and sessions, and they would go stale. So would
 * its transcript after a move, and its list of commands after a reload.
 */
const REFUSED: CommandName[] = ["set_mode", "set_reasoning", "new_session", "resume", "fork", "move", "reload"];

const contextOf = (execute: SlashContext["execute"]): SlashContext => ({ execute, refused: REFUSED, attended: true });

export async function availableCommands(execute: SlashContext["execute"]): Promise<AvailableCommand[]> {
  return [...(await slashCommands(contextOf(execute)))].map(([name, { help, argument }]) => ({
    name,
    description: help,
    input: argument ? { hint: argument } : undefined,
  }));
}

/** Runs `typed` if it names a command, and gives the text as Markdown. Anything else is a prompt. */
export async function runSlashCommand(execute: SlashContext["execute"], typed: string): Promise<SlashResult> {
  const line = typed.trimStart();
  if (!line.startsWith("/")) return { prompt: typed };
  const context = contextOf(execute);
  const commands = await slashCommands(context);
  const command = parseSlash(line, commands)?.command;
  if (!command) return { prompt: typed };
  const { text, diff, ...rest } = await runSlash(context, commands, line);
  // It is plain text: as Markdown, its lines would run together, and the stars of a rule would vanish.
  const needsFence = text && (text.includes("\n") || command.sends !== "run_command");
  return { text: needsFence ? fenced(text, diff ? "diff" : "") : text, ...rest };
}
