import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, readFileSync, rmSync, statSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { inFull } from "@pi2/client";
import { MAX_DRAFT_CHARS } from "@pi2/tui";

/** Lets the user's own editor change a text. It needs the terminal to itself. */
export async function editOutside(text: string): Promise<string> {
  const editor = process.env.VISUAL || process.env.EDITOR || "vi";
  const folder = mkdtempSync(join(tmpdir(), "pi2-"));
  const file = join(folder, "prompt.md");
  let tooLong = false;
  try {
    writeFileSync(file, text);
    // Through a shell, since the variable may hold arguments, as in `code --wait`.
    const [code] = await once(spawn("/bin/sh", ["-c", `${editor} "$1"`, "sh", file], { stdio: "inherit" }), "exit");
    if (code !== 0) throw new Error(`${editor} failed, so the draft is unchanged. EDITOR names the editor to use.`);
    // UTF-8 takes at most three bytes for each character of a string.
    const edited = statSync(file).size > 3 * MAX_DRAFT_CHARS ? undefined : new TextDecoder().decode(readFileSync(file));
    if (edited !== undefined && edited.length <= MAX_DRAFT_CHARS)
      return edited.replace(/\r\n?/g, "\n").replace(/\n$/, "");
    tooLong = true;
    throw new Error(`A draft holds at most ${inFull(MAX_DRAFT_CHARS)} characters. What you wrote is in ${file}.`);
  } finally {
    if (!tooLong) rmSync(folder, { recursive: true, force: true });
  }
}
