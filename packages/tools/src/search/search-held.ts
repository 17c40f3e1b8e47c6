// ripgrep follows no link that it sees, but opens a name some time after it has seen what that is. Where jobs are
// confined, what it has found is therefore looked at again, through paths in which no link can be put.
import { statSync } from "node:fs";
import { basename, dirname } from "node:path";
import { orNothing } from "@pi2/ai/internal";
import { type Held, hold } from "../files/held-path.ts";
import { type FoundLine, foundLines } from "./found-lines.ts";
import type { Search } from "./ripgrep.ts";

/** Nothing unless this path of the output is a file, with no link on the way to it. */
export function holdFound(search: Search, path: string): Held | undefined {
  const held = orNothing(() => hold(search.realOf(path)));
  if (held && statSync(held.path).isFile()) return held;
  held?.release();
  return undefined;
}

/** The lines that `args` find in these paths of an earlier output, in their order. */
export async function* linesInHeld(search: Search, paths: string[], args: string[], signal: AbortSignal) {
  const files = paths.flatMap((path) => {
    const held = holdFound(search, path);
    return held ? { found: path, ...held } : [];
  });
  try {
    if (!files[0]) return;
    const names = files.map(({ path }) => `./${basename(path)}`);
    const output = search.run([...args, "--threads=1"], signal, { cwd: dirname(files[0].path), names });
    for await (const line of foundLines(output)) {
      const file = typeof line === "string" ? undefined : files[names.indexOf(`./${line.path}`)];
      yield file ? { ...(line as FoundLine), path: file.found } : line;
    }
  } finally {
    for (const { release } of files) release();
  }
}
