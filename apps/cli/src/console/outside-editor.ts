import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";

/** Lets the user's own editor change a text. It needs the terminal to itself. */
export async function editOutside(text: string): Promise<string> {
  const editor = process.env.VISUAL || process.env.EDITOR || "vi";
  const folder = mkdtempSync(join(tmpdir(), "pi2-"));
  const file = join(folder, "prompt.md");
  try {
    writeFileSync(file, text);
    // Through a shell, since the variable may hold arguments, as in `code --wait`.
    const [code] = await once(spawn("/bin/sh", ["-c", `${editor} "$1"`, "sh", file], { stdio: "inherit" }), "exit");
    if (code !== 0) throw new Error(`${editor} failed, so the draft is unchanged. EDITOR names the editor to use.`);
    return new TextDecoder().decode(readFileSync(file)).replace(/\r\n/g, "\n").replace(/\n$/, "");
  } finally {
    rmSync(folder, { recursive: true, force: true });
  }
}
