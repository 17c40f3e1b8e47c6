import { join, relative } from "node:path";
import type { ToolContext } from "@pi2/agent-core";
import type { ToolboxContext } from "../context.ts";
import { canHold } from "../files/held-path.ts";
import { limitsFor } from "../limits.ts";
import { isWithin, realPath, shortPath } from "../paths.ts";
import { confinesAll } from "../sandbox/confinement.ts";
import { sweepsHome } from "../secrets/home-sweep.ts";
import { secretTest } from "../secrets/secret-files.ts";
import { LineBudget, sliceChars } from "../text/clip.ts";
import { showName } from "../text/control-pictures.ts";
import type { Redactor } from "../text/redactor.ts";
import { type FoundLine, foundLines } from "./found-lines.ts";
import { prepareSearch, type Search } from "./ripgrep.ts";
import { searchScope } from "./scope.ts";
import { linesInHeld } from "./search-held.ts";
import type { GrepInput } from "./tools.ts";

const MAX_PATTERN_CHARS = 10_000;
const MAX_CONTEXT = 50;
const SHOWN_CHARS = 400;
const SHOWN_BEFORE_MATCH = 120;
const FORMAT = ["--with-filename", "--line-number", "--column", "--no-heading", "--no-context-separator"];

export async function grep(
  toolbox: ToolboxContext,
  input: GrepInput,
  { model, signal, grant }: ToolContext,
): Promise<string> {
  if (input.pattern.length > MAX_PATTERN_CHARS) {
    throw new Error(`The pattern is over ${MAX_PATTERN_CHARS} characters. Shorten it.`);
  }
  const limits = limitsFor(model);
  const scope = searchScope(toolbox, input.path, input.glob);
  const search = await prepareSearch(toolbox, scope, grant);
  const isHidden = hiddenTest(toolbox, scope.root, search);
  const context = Math.min(Math.max(input.context ?? 0, 0), MAX_CONTEXT);
  const args = [...FORMAT, "--engine=auto", "--crlf", `--context=${context}`, "--regexp", input.pattern];
  if (input.ignore_case) args.push("--ignore-case");

  async function collect(lines: AsyncIterable<FoundLine | string>) {
    const budget = new LineBudget(limits.searchBytes);
    const rows: { path: string; text: string }[] = [];
    let matches = 0;
    let clipped = false;
    let file = { path: "", name: "", shown: false };
    for await (const line of lines) {
      if (typeof line === "string") {
        // Only a file that was named gets this notice; under a folder, binary files are skipped.
        if (/: binary file matches /.test(line)) rows.push({ path: "", text: "The file is binary, and matches." });
        continue;
      }
      const { path, number, isMatch } = line;
      if (path !== file.path) {
        const name = toolbox.redactor.redact(shortPath(toolbox, join(search.folder, path)));
        file = { path, name, shown: search.includes(path) && !isHidden(path) };
        if (file.shown) toolbox.redactor.source?.current()?.readFile(join(search.folder, path));
      }
      if (!file.shown) continue;
      const { text, whole } = excerpt(line, toolbox.redactor);
      const row = showName([file.name, number, text].join(isMatch ? ":" : "-"));
      if ((isMatch && matches === limits.matches) || !budget.add(row)) return { rows, matches, clipped, more: true };
      rows.push({ path, text: row });
      matches += Number(isMatch);
      clipped ||= !whole;
    }
    return { rows, matches, clipped, more: false };
  }

  // A parallel search is faster, but stopped early it keeps different matches each time. A sorted one does not.
  let found = await collect(foundLines(search.run(args, signal)));
  if (found.more) found = await collect(foundLines(search.run([...args, "--sort=path"], signal)));
  if (canHold && confinesAll(toolbox) && found.rows.length > 0) {
    const again = await collect(linesInHeld(search, [...new Set(found.rows.map(({ path }) => path))], args, signal));
    found = { ...again, more: found.more || again.more };
  }

  if (found.rows.length === 0) {
    // ripgrep says so itself, but not once it has fallen back on PCRE2.
    if (/\n|(?<![\\^])\\n/.test(input.pattern)) return "No matches. A match cannot span lines: search for one of them.";
    return "No matches. Ignored, binary and secret files are skipped unless named in path.";
  }
  const lines = found.rows.sort((a, b) => Number(a.path > b.path) - Number(a.path < b.path)).map(({ text }) => text);
  if (found.clipped) lines.push("[Long lines are clipped at …. Search for text near the cut to see more.]");
  if (found.more) lines.push(`[The first ${found.matches} matches; there are more. Narrow the pattern, path or glob.]`);
  return lines.join("\n");
}

/** The policy has judged only the root. Even the fact that a secret file matches would let its content be guessed. */
function hiddenTest(
  toolbox: ToolboxContext,
  root: string,
  { folder, realRoot, realOf }: Search,
): (path: string) => boolean {
  const isSecret = secretTest(toolbox);
  if ([root, realRoot].some(isSecret)) return () => false;
  const home = realPath(toolbox.home);
  // A workspace that holds the home folder is searched unasked, but not the home folder's hidden folders.
  const skipsDotFolders = isWithin(realRoot, home) && !sweepsHome(root, false, toolbox);
  return (path) =>
    [join(folder, path), realOf(path)].some(isSecret) ||
    (skipsDotFolders && /^\.(?!\.\/)[^/]+\//.test(relative(home, realOf(path))));
}

function excerpt({ bytes, column }: FoundLine, redactor: Redactor): { text: string; whole: boolean } {
  const line = redactor.redact(bytes.toString()).replace(/\r$/, "");
  if (line.length <= SHOWN_CHARS) return { text: line, whole: true };
  const match = redactor.redact(bytes.toString("utf8", 0, column)).length;
  const start = Math.max(0, Math.min(match - SHOWN_BEFORE_MATCH, line.length - SHOWN_CHARS));
  const end = start + SHOWN_CHARS;
  return {
    text: `${start > 0 ? "…" : ""}${sliceChars(line, start, end)}${end < line.length ? "…" : ""}`,
    whole: false,
  };
}
