import { createHash } from "node:crypto";
import { mkdir, readFile } from "node:fs/promises";
import { join } from "node:path";
import { writeAtomically } from "@pi2/ai/internal";

/** Changes whenever the same source would compile otherwise. */
const FORMAT = "jiti 2.7";
const FAILURE = "exports.__JITI_ERROR__ = ";

export const sha256 = (text: string) => createHash("sha256").update(text).digest("hex");

/**
 * Turns a module into the body of a function, line for line, without running any of it. The compiler takes longer to
 * load than all of pi2, so the last result for each file is kept in `folder`.
 */
export async function compile(file: string, source: string, folder: string): Promise<string> {
  const kept = join(folder, `${sha256(file)}.js`);
  const stamp = `\n// ${FORMAT} ${sha256(source)}`;
  const earlier = await readFile(kept, "utf8").catch(() => "");
  if (earlier.endsWith(stamp)) return earlier;

  const compiler = (await import("jiti/static")).createJiti(file, { fsCache: false, sourceMaps: false, debug: false });
  const code = compiler.transform({ filename: file, source, ts: /\.[cm]?ts$/i.test(file), async: true });
  if (code.startsWith(FAILURE)) {
    const { line, message } = JSON.parse(code.slice(FAILURE.length));
    throw new Error(`${file}:${line}: ${message.trim()}`);
  }
  await mkdir(folder, { recursive: true, mode: 0o700 })
    .then(() => writeAtomically(kept, code + stamp))
    // Without the cached copy, the next load is only slower.
    .catch(() => {});
  return code;
}
