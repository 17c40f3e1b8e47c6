import type { ToolboxContext } from "../context.ts";
import { withFileErrors } from "../files/file-errors.ts";
import { requireChangeableSize } from "../files/stored-file.ts";
import { count } from "../text/amounts.ts";
import { showControls } from "../text/control-pictures.ts";
import { changeFile, type WriteOptions } from "./change-file.ts";
import { reindent } from "./indentation.ts";
import { spliceKeepingEndings, toLf } from "./line-endings.ts";
import { findExact, listLines, type Span } from "./matches.ts";
import { nearestLines } from "./nearest-lines.ts";
import type { EditInput, ReplacementInput } from "./tools.ts";
import type { Rewrite } from "./unified-diff.ts";
import { findLoose } from "./whitespace-match.ts";

/** Each edit is a pass over the file. */
const MAX_EDITS = 100;

export function editFile(
  toolbox: ToolboxContext,
  input: EditInput,
  options?: WriteOptions,
): Promise<Rewrite & { report: string }> {
  const name = showControls(input.path);
  return withFileErrors(name, async () => {
    const edits = editsOf(input);
    const reports: string[] = [];

    const rewrite = await changeFile(
      toolbox,
      input.path,
      (original, spell, encoding) =>
        edits.reduce((units, edit, index) => {
          const [wanted, replacement] = [spell(edit.old_string), spell(edit.new_string)];
          const fail = (problem: string): never => {
            const which =
              edits.length > 1 ? `Edit ${index + 1} of ${edits.length} failed, so nothing was written: ` : "";
            throw new Error(which + problem);
          };
          if (wanted === "") fail("old_string is empty. Quote the text to replace, or use write_file.");
          if (wanted === replacement) fail("old_string and new_string are the same. Put the change in new_string.");

          const text = toLf(units);
          const exact = findExact(text, wanted, edit.replace_all);
          const spans: Span[] = exact.length > 0 ? exact : findLoose(text, wanted);
          const loose = exact.length === 0 ? spans[0] : undefined;
          if (spans.length === 0) {
            const shown = new TextDecoder(encoding.label).decode(encoding.bytesOf(text));
            fail(`old_string is not in ${name}. ${nearestLines(toolbox.redactor.redact(shown), edit.old_string)}`);
          }
          const lines = listLines(text, spans);
          if (spans.length > 1 && loose) fail(`old_string fits ${lines} but for whitespace. Quote one place exactly.`);
          if (spans.length > 1 && !edit.replace_all) {
            fail(`old_string occurs more than once, at ${lines}. Add surrounding text, or set replace_all.`);
          }

          requireChangeableSize("The result", units.length + spans.length * (replacement.length - wanted.length));
          const note = loose ? " (old_string differed in whitespace; the file's own indentation was used)" : "";
          reports.push(`${count(spans.length, "replacement")} at ${lines}${note}`);
          return spliceKeepingEndings(units, spans, loose ? reindent(text, loose, wanted, replacement) : replacement);
        }, original),
      options,
    );
    return { ...rewrite, report: `Edited ${name}: ${reports.join("; ")}.` };
  });
}

function editsOf({ edits = [], old_string, new_string, replace_all }: EditInput): ReplacementInput[] {
  if (edits.length > MAX_EDITS) throw new Error(`At most ${MAX_EDITS} edits fit in one call. Split them up.`);
  // Some models fill every field that they do not use, with an empty value or with one of the edits.
  const isRepeated = edits.some((edit) => edit.old_string === old_string && edit.new_string === new_string);
  if (edits.length > 0 && ((!old_string && !new_string) || isRepeated))
    return edits.map((edit) => ({ replace_all, ...edit }));
  if (edits.length === 0 && old_string !== undefined && new_string !== undefined) {
    return [{ old_string, new_string, replace_all }];
  }
  throw new Error("Give either old_string and new_string, or edits.");
}
