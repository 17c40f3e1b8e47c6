import { linesByPath, oneLine, oneOf, UsageError } from "@pi2/ai/text";
import { counted } from "../wording/figures.ts";
import { filesOfPatch, patchSummary } from "../wording/patch.ts";
import { sessionChoices, sessionsText, treeLines, treeText } from "../wording/sessions.ts";
import { reversalText } from "../wording/undo.ts";
import { parseCount, type SlashCommand, type SlashContext } from "./command.ts";
import { REWIND_COMMAND } from "./rewind.ts";

const PREVIEWED_MESSAGES = 4;

async function resume(context: SlashContext, argument: string): Promise<string> {
  const { execute, pick, showConversation } = context;
  const sessions = argument ? [] : (await execute({ type: "sessions" })).sessions;
  if (!argument && !(pick && sessions.length > 0)) return sessionsText(sessions);
  const session = argument || (await pick?.("Resume a session", sessionChoices(sessions)));
  if (!session) return "";
  const heading = `Resumed: ${(await execute({ type: "resume", session })).title}`;
  if (showConversation) return showConversation().then(() => heading);
  const said = (await execute({ type: "history" })).messages.filter(({ role, text }) => role !== "tool" && text);
  return [heading, ...said.slice(-PREVIEWED_MESSAGES).map(({ role, text }) => `  ${role}: ${oneLine(text)}`)].join(
    "\n",
  );
}

async function tree({ execute, pick, showConversation }: SlashContext, argument: string): Promise<string> {
  const { points } = await execute({ type: "tree" });
  if (!argument && !(pick && points.length > 0)) return treeText(points);
  let [number, option] = argument ? argument.split(/\s+/) : [];
  if (pick && !argument) {
    const tip = points.findLastIndex(({ current }) => current) + 1;
    const turns = treeLines(points).map(({ number, text }) => ({
      label: text,
      value: String(number),
      current: number === tip,
    }));
    number = await pick("Go on from the end of a turn", [{ label: "(the start)", value: "0" }, ...turns]);
    if (number === undefined || Number(number) === tip) return "";
    option = await pick("What should the model know of the turns that you leave?", [
      { label: "Nothing", value: "" },
      { label: "A summary", detail: "costs one request", value: "summary" },
    ]);
    if (option === undefined) return "";
  }
  const point = parseCount(number ?? "") === 0 ? null : points[Number(number) - 1]?.id;
  if (point === undefined) throw new UsageError(`There is no turn ${number}. /tree lists them.`);
  const { turn } = await execute({
    type: "move",
    point,
    summarise: Boolean(option && oneOf("option", option, ["summary"])),
  });
  await showConversation?.();
  return `Going on after ${counted(turn, "turn")}. Files are as they were.`;
}

const startNew: SlashCommand = {
  help: "Start a new session, keeping the old",
  sends: "new_session",
  exclusive: true,
  async run({ execute, showConversation }) {
    await execute({ type: "new_session" });
    await showConversation?.();
    return "New session.";
  },
};

const undo: SlashCommand = {
  help: "Take back the last turn: its files and its messages",
  argument: "--dry-run",
  sends: "undo",
  exclusive: true,
  async run({ execute, showConversation, cwd, attended }, option) {
    const dry_run = Boolean(option && oneOf("option", option, ["--dry-run"]));
    const report = await execute({ type: "undo", dry_run, ask: attended });
    if (!dry_run) await showConversation?.();
    return reversalText("undo", report, cwd);
  },
};

const redo: SlashCommand = {
  help: "Bring back what /undo or /rewind took",
  sends: "redo",
  exclusive: true,
  async run({ execute, showConversation, cwd }) {
    const report = await execute({ type: "redo" });
    await showConversation?.();
    return reversalText("redo", report, cwd);
  },
};

export const SESSION_COMMANDS: Record<string, SlashCommand> = {
  new: startNew,
  clear: { ...startNew, help: "The same as /new" },
  resume: { help: "Switch to another session", argument: "N|path", sends: "resume", exclusive: true, run: resume },
  name: {
    help: "Give this session a title",
    argument: "text",
    run: async ({ execute }, name) => `name: ${(await execute({ type: "set_name", name })).name}`,
  },
  fork: {
    help: "Go on in a copy of this session, or of its first turns",
    argument: "turns",
    sends: "fork",
    exclusive: true,
    async run({ execute, showConversation }, turns) {
      const { file } = await execute({ type: "fork", turns: turns ? parseCount(turns) : undefined });
      if (turns) await showConversation?.();
      return `Forked. You are now in the copy: ${file}`;
    },
  },
  tree: {
    help: "Go on from any turn, with or without a summary of what is left",
    argument: "N [summary]",
    sends: "move",
    exclusive: true,
    run: tree,
  },
  undo,
  rewind: REWIND_COMMAND,
  redo,
  diff: {
    help: "Show what has changed in this session, or in its last turn",
    argument: "turn",
    exclusive: true,
    fromTop: true,
    async run({ execute, cwd }, scope) {
      const { patch, not_shown, notices } = await execute({
        type: "diff",
        last_turn: Boolean(scope && oneOf("option", scope, ["turn"])),
      });
      const named = linesByPath(not_shown, cwd, ({ change, why }) => [change, ` (${why})`]);
      const notes = [...(named.length > 0 ? ["Not shown:", ...named] : []), ...notices].join("\n");
      if (!patch) return [named.length === 0 && "Nothing has changed.", notes].filter(Boolean).join("\n");
      const files = filesOfPatch(patch);
      const text = [patchSummary(files), notes, `\n${patch.trimEnd()}`].filter(Boolean).join("\n");
      // A patch may only name files that are too large to compare.
      return files.length > 0 ? { text, diff: true, changes: { files, notes } } : `${patch}${notes}`.trimEnd();
    },
  },
  compact: {
    help: "Summarise the conversation now",
    exclusive: true,
    run: async ({ execute }) =>
      // A compaction is reported by its own event.
      (await execute({ type: "compact" })).compacted ? "" : "Nothing was compacted.",
  },
};
