// Reads a unified diff, with or without git's headers, or the looser kind that a model writes in a reply.
import { pathOfPatch, unquotedPath } from "@pi2/client";

export interface Row {
  kind: "hunk" | "added" | "removed" | "same";
  text: string;
  number?: number;
}

export interface FileDiff {
  /** Empty if the diff names no file. */
  path: string;
  /** Such as "new" or "renamed from a.ts". */
  remarks: string[];
  rows: Row[];
  added: number;
  removed: number;
}

const HUNK = /^@@ -(\d+)(?:,(\d+))? \+(\d+)(?:,(\d+))? @@/;
const IGNORED = /^(index [\da-f]+\.\.|(dis)?similarity index |old mode |===+$)/;
const REMARKS: [RegExp, (rest: string) => string][] = [
  [/^new file mode /, () => "new"],
  [/^deleted file mode /, () => "deleted"],
  [/^new mode /, (mode) => `mode ${mode.slice(-3)}`],
  [/^rename from /, (path) => `renamed from ${unquotedPath(path)}`],
  [/^Binary files /, () => "binary"],
];

const pathIn = (header: string) => unquotedPath(header.split("\t")[0] ?? "").replace(/^[ab]\//, "");

/** `notes` are the lines after a file's last hunk that belong to no diff. */
export function readPatch(patch: string): { files: FileDiff[]; notes: string[] } {
  const files: FileDiff[] = [];
  const notes: string[] = [];
  const begin = (path = "") => files[files.push({ path, remarks: [], rows: [], added: 0, removed: 0 }) - 1] as FileDiff;
  const lines = patch ? patch.replace(/\r?\n$/, "").split(/\r?\n/) : [];
  // A hunk's counts tell a removed `-- comment` from the next file's heading.
  let [before, after, left] = [0, 0, 0];
  let inNotes = false;

  for (let at = 0; at < lines.length; at++) {
    const text = lines[at] ?? "";
    let file = files.at(-1);
    const hunk = HUNK.exec(text);
    if (text.startsWith("diff --git ")) {
      // If the file was renamed, a later line corrects this.
      begin(pathOfPatch(text));
      [left, inNotes] = [0, false];
    } else if (hunk) {
      [before, after, left] = [Number(hunk[1]), Number(hunk[3]), Number(hunk[2] ?? 1) + Number(hunk[4] ?? 1)];
      (file ?? begin()).rows.push({ kind: "hunk", text });
    } else if (left <= 0 && text.startsWith("--- ") && lines[at + 1]?.startsWith("+++ ")) {
      const [from, to] = [pathIn(text.slice(4)), pathIn(lines[++at]?.slice(4) ?? "")];
      if (!file || file.rows.length > 0 || ![from, to].includes(file.path)) file = begin();
      file.path = to === "/dev/null" ? from : to;
      const remark = from === "/dev/null" ? "new" : to === "/dev/null" && "deleted";
      if (remark && !file.remarks.includes(remark)) file.remarks.push(remark);
      inNotes = false;
    } else if (left > 0 || !file?.path || !readHeader(file, text)) {
      inNotes ||= left <= 0 && Boolean(file?.path) && /^[^-+ \\@]/.test(text);
      if (inNotes) notes.push(text);
      else addRow(file ?? begin(), text);
    }
  }
  return { files, notes };

  function addRow(file: FileDiff, text: string): void {
    if (/^(\\|@@)/.test(text)) return void file.rows.push({ kind: "hunk", text });
    const kind = text.startsWith("+") ? "added" : text.startsWith("-") ? "removed" : "same";
    file.rows.push({ kind, text, number: left > 0 ? (kind === "removed" ? before : after) : undefined });
    if (kind !== "same") file[kind]++;
    if (kind !== "added") before++;
    if (kind !== "removed") after++;
    left -= kind === "same" ? 2 : 1;
  }
}

/** Whether the line is one of git's about the whole file. */
function readHeader(file: FileDiff, text: string): boolean {
  if (text.startsWith("rename to ")) {
    file.path = unquotedPath(text.slice(10));
    return true;
  }
  const [start, word] = REMARKS.find(([pattern]) => pattern.test(text)) ?? [];
  if (start && word) file.remarks.push(word(text.replace(start, "")));
  return start !== undefined || IGNORED.test(text);
}
