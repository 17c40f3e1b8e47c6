import { oneLine, oneOf, table, UsageError } from "@pi2/ai/text";
import { counted } from "../wording/figures.ts";
import { age } from "../wording/sessions.ts";
import { rewindText } from "../wording/undo.ts";
import { parseCount, type SlashCommand, type SlashContext, type SlashResult } from "./command.ts";

const KEEP_FILES = "--keep-files";

/** Goes back to before a prompt, which the user picks unless `argument` has its number. */
export async function rewind(context: SlashContext, argument = ""): Promise<SlashResult> {
  const { execute, pick, showConversation, cwd, attended } = context;
  const points = (await execute({ type: "tree" })).points.filter(({ current }) => current);
  if (points.length === 0) return { text: "There is no prompt to go back to." };
  if (!argument && !pick) {
    const rows = points.map(({ turn, text }) => [String(turn), oneLine(text, 80)]);
    return { text: `${table(rows)}\n/rewind N goes back to before that prompt.` };
  }

  const [number, option] = argument.split(/\s+/);
  const choices = points.map(({ turn, text, time }) => ({ label: oneLine(text), detail: age(time), value: turn }));
  const turn = number ? parseCount(number) : await pick?.("Go back to before which prompt?", choices.reverse());
  if (turn === undefined) return {};
  const point = points[turn - 1];
  if (!point) throw new UsageError(`There is no prompt ${turn}. /rewind lists them.`);

  const keep_files = argument
    ? Boolean(option && oneOf("option", option, [KEEP_FILES]))
    : await pick?.(`Take back ${counted(points.length - turn + 1, "turn")}`, [
        { label: "Conversation and files", detail: "your own edits stay", value: false },
        { label: "Conversation only", detail: "files stay as they are", value: true },
      ]);
  if (keep_files === undefined) return {};
  const report = await execute({ type: "rewind", point: point.id, keep_files, ask: attended });
  await showConversation?.();
  return { text: rewindText(report, cwd), draft: report.draft };
}

export const REWIND_COMMAND: SlashCommand = {
  help: "Go back to before an earlier prompt, files too",
  argument: `N [${KEEP_FILES}]`,
  sends: "rewind",
  exclusive: true,
  overridable: true,
  run: rewind,
};
