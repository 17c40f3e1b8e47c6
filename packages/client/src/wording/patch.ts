import { oneLine, table } from "@pi2/ai/text";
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
const ESCAPES: Record<string, string | undefined> = { a: "\x07", b: "\b", t: "\t", n: "\n", v: "\v", f: "\f", r: "\r" };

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
      path: pathIn(head),
      change: mode === "new" ? "added" : mode ? "deleted" : "changed",
      ...changedLines(hunks),
      patch: head.replace(HEADER, "") + hunks,
    };
  });
}

/** Unless the file was renamed, the first line has its name twice, so the second half is the name whatever it holds. */
function pathIn(head: string): string {
  const renamed = /^(?:rename|copy) to (.*)/m.exec(head)?.[1];
  const names = head.slice("diff --git ".length).split("\n", 1)[0] ?? "";
  return renamed ? unquoted(renamed) : unquoted(names.slice((names.length + 1) / 2)).slice("b/".length);
}

/** git quotes an unusual name as C would, with its UTF-8 in octal. */
function unquoted(name: string): string {
  if (!name.startsWith('"')) return name;
  const bytes = (octal: string) => Uint8Array.from(octal.match(/\d+/g) ?? [], (byte) => Number.parseInt(byte, 8));
  return name
    .slice(1, -1)
    .replace(/((?:\\[0-7]{3})+)|\\(.)/g, (_, octal: string | undefined, letter: string) =>
      octal ? new TextDecoder().decode(bytes(octal)) : (ESCAPES[letter] ?? letter),
    );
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
