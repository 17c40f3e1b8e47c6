// Images get into a draft as mentions of files, so they are attached under the same rules as any other.
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import type { Editor } from "@pi2/tui";
import { imageFromClipboard } from "../clipboard.ts";
import { mentionOf, pastedImages } from "../mentions.ts";

/** Only the user can open it, and it is removed on exit. */
let folder: string | undefined;
let saved = 0;

function insertMentions(editor: Editor, paths: string[]): void {
  const gap = /\S$/.test(editor.text.slice(0, editor.caret)) ? " " : "";
  editor.replace(editor.caret, editor.caret, `${gap}${paths.map(mentionOf).join(" ")} `);
}

/** Turns a paste that only names images, as a dropped file does, into mentions. False for any other. */
export function pasteImagePaths(editor: Editor, text: string, cwd: string): boolean {
  // A command takes the path as it is, and so does a mention or a quotation that has been begun.
  const isLiteral = /^[!/]/.test(editor.text) || /[@`"'/]$/.test(editor.text.slice(0, editor.caret));
  const paths = isLiteral ? [] : pastedImages(text, cwd);
  if (paths.length > 0) insertMentions(editor, paths);
  return paths.length > 0;
}

/** False if the clipboard holds no image. */
export async function pasteClipboardImage(editor: Editor): Promise<boolean> {
  const image = await imageFromClipboard();
  if (!image) return false;
  if (!folder) {
    const made = mkdtempSync(join(tmpdir(), "pi2-"));
    process.once("exit", () => rmSync(made, { recursive: true, force: true }));
    folder = made;
  }
  const path = join(folder, `image-${++saved}.${image.extension}`);
  writeFileSync(path, image.bytes, { mode: 0o600 });
  insertMentions(editor, [path]);
  return true;
}
