import { oneLine, pathOfPatch, table } from "@pi2/ai/text";
import { counted } from "./figures.ts";

/** One file's part of a patch that git wrote. */
export interface FilePatch {
  path: string;
  change: "added" | "changed" | "deleted";
  added: number;
  removed: number;
  /** Its hunks, after any line on a change of mode or on binary content. */
  patch: string;
}

/** What the fields of a `FilePatch` say already, or what tells a reader nothing. */
const HEADER = /^(diff --git|index|---|\+\+\+|(new|deleted) file mode) .*\n?/gm;

export function changedLines(diff: string): Pick<FilePatch, "added" | "removed"> {
  const hunks = diff.replace(/^--- .*\n\+\+\+ .*\n(?=@@)/gm, "");
  return { added: hunks.match(/(^|\n)\+/g)?.length ?? 0, removed: hunks.match(/(^|\n)-/g)?.length ?? 0 };
}

export function filesOfPatch(patch: string): FilePatch[] {
  return patch.split(/(?<=\n)(?=diff --git )/).flatMap((part): FilePatch | [] => {
    if (!part.startsWith("diff --git ")) return [];
    const headEnd = `${part}\n@@ `.indexOf("\n@@ ") + 1;
    const [head, hunks] = [part.slice(0, headEnd), part.slice(headEnd)];
    const mode = /^(new|deleted) file mode /m.exec(head)?.[1];
    return {
      path: pathOfPatch(head),
      change: mode === "new" ? "added" : mode ? "deleted" : "changed",
      ...changedLines(hunks),
      patch: head.replace(HEADER, "") + hunks,
    };
  });
}

/** Such as `2 files changed`, with the totals. */
export function patchTotals(files: readonly FilePatch[]) {
  const sum = (kind: "added" | "removed") => files.reduce((total, file) => total + file[kind], 0);
  return { heading: `${counted(files.length, "file")} changed`, added: sum("added"), removed: sum("removed") };
}

export function patchSummary(files: readonly FilePatch[]): string {
  const { heading, added, removed } = patchTotals(files);
  const rows = files.map((file) => [`  ${file.change}`, `+${file.added} −${file.removed}`, oneLine(file.path, 4096)]);
  return `${heading}, +${added} −${removed}\n${table(rows)}`;
}
