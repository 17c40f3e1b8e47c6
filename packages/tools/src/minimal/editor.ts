import { lstatSync } from "node:fs";
import { isAbsolute } from "node:path";
import type { ToolContext, ToolOutput } from "@pi2/agent-core";
import type { ToolboxContext } from "../context.ts";
import { changeFile } from "../edit/change-file.ts";
import { spliceKeepingEndings, toLf } from "../edit/line-endings.ts";
import { findExact, listLines } from "../edit/matches.ts";
import { withDiff } from "../edit/unified-diff.ts";
import { writeFile } from "../edit/write-file.ts";
import { withFileErrors } from "../files/file-errors.ts";
import { absolutePath } from "../paths.ts";
import { showControls } from "../text/control-pictures.ts";
import type { EditorInput } from "./tools.ts";
import { view } from "./view.ts";

type Command = (toolbox: ToolboxContext, input: EditorInput, context: ToolContext) => Promise<string | ToolOutput>;

const COMMANDS = new Map<string, Command>(Object.entries({ view, create, str_replace: replace, insert }));

export function editor(
  toolbox: ToolboxContext,
  input: EditorInput,
  context: ToolContext,
): Promise<string | ToolOutput> {
  const command = COMMANDS.get(input.command);
  if (!command) throw new Error(`command must be one of ${[...COMMANDS.keys()].join(", ")}.`);
  const path = absolutePath(toolbox, input.path);
  if (!isAbsolute(input.path)) throw new Error(showControls(`The path must be absolute. Did you mean ${path}?`));
  return withFileErrors(path, () => command(toolbox, { ...input, path }, context));
}

async function create(
  toolbox: ToolboxContext,
  { path, file_text }: EditorInput,
  { grant }: ToolContext,
): Promise<ToolOutput> {
  if (file_text === undefined) throw new Error("create needs file_text.");
  if (lstatSync(path, { throwIfNoEntry: false })) {
    throw new Error(`File already exists at: ${showControls(path)}. Change it with str_replace or insert.`);
  }
  const rewrite = await writeFile(toolbox, { path, content: file_text }, { grant });
  return withDiff(toolbox, path, `New file created successfully at: ${showControls(path)}`, rewrite);
}

async function replace(
  toolbox: ToolboxContext,
  { path, old_str, new_str = "" }: EditorInput,
  { grant }: ToolContext,
): Promise<ToolOutput> {
  if (!old_str) throw new Error("str_replace needs an old_str that is not empty.");
  const rewrite = await changeFile(
    toolbox,
    path,
    (units, spell) => {
      const text = toLf(units);
      const spans = findExact(text, spell(old_str));
      if (spans.length === 1) return spliceKeepingEndings(units, spans, spell(new_str));
      throw new Error(
        spans.length === 0
          ? `Nothing was replaced: old_str did not appear verbatim in ${showControls(path)}.`
          : `Nothing was replaced. Multiple occurrences of old_str, at ${listLines(text, spans)}. Quote more around it.`,
      );
    },
    { grant },
  );
  return withDiff(toolbox, path, edited(path), rewrite);
}

async function insert(
  toolbox: ToolboxContext,
  { path, insert_line: after, new_str }: EditorInput,
  { grant }: ToolContext,
): Promise<ToolOutput> {
  if (after === undefined || new_str === undefined) throw new Error("insert needs insert_line and new_str.");
  const rewrite = await changeFile(
    toolbox,
    path,
    (units, spell) => {
      const lines = toLf(units).match(/[^\n]*\n|[^\n]+/g) ?? [];
      if (after < 0 || after > lines.length) throw new Error(`insert_line must be from 0 to ${lines.length}.`);
      const before = lines.slice(0, after).join("");
      const added = spell(new_str).replace(/\n$/, "");
      const text = before === "" || before.endsWith("\n") ? `${added}\n` : `\n${added}`;
      return spliceKeepingEndings(units, [{ start: before.length, end: before.length }], text);
    },
    { grant },
  );
  return withDiff(toolbox, path, edited(path), rewrite);
}

const edited = (path: string) => `The file ${showControls(path)} has been edited successfully.`;
