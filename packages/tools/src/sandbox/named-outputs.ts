// A name alone proves nothing: `node --env-file=.env` names the file that the user is about to save.
import { readFileSync, statSync } from "node:fs";
import { basename, resolve } from "node:path";
import { orNothing } from "@pi2/ai/internal";
import { mayBeSecret } from "../secrets/secret-files.ts";

/** A redirection, `tee`, an option such as `-keyout`, or the file of `ssh-keygen`; and then the path. */
const OUTPUT =
  /(?:>|\btee(?: -a)? |\s--?(?:o|\w{0,20}out(?:put|file)?)[ =]|\bssh-keygen\b[^;&|\n]{0,200}? -\w{0,9}f ) *((?:"[^"\n]*"|'[^'\n]*'|[^\s"';&|<>)])+)/g;
/** A path in quotes, perhaps as the last argument of a call such as `join`. */
const LITERAL = /(?:[\w.]{1,20}\([^()\n]{0,100})?["']([\w./-]{1,200})["']\)?/.source;
/** How JavaScript and Python write a file. */
const WRITES = [
  String.raw`\b(?:write|append)File(?:Sync)?\(${LITERAL},`,
  String.raw`\bopen\(${LITERAL}, *["'][wax]`,
  String.raw`["']([\w./-]{1,200})["']\)\.write_(?:text|bytes)\(`,
].map((source) => new RegExp(source, "g"));
const INTERPRETER = /(^|\/)(node|tsx|bun|python[\d.]*)$/;
const MAX_SCRIPT_BYTES = 64 * 1024;

/** The names of the secret files that `command`, or a script that it names, says it writes. */
export function namedOutputs(command: string, cwd: string): string[] {
  const words = command.split(/[\s"';&|()]+/);
  let folder = cwd;
  const inScripts = words.flatMap((word, at) => {
    const before = words[at - 1] ?? "";
    if (before === "cd") folder = resolve(cwd, word);
    const patterns = word.endsWith(".sh") ? [OUTPUT] : INTERPRETER.test(before) ? WRITES : undefined;
    return patterns ? namesIn(readScript(resolve(folder, word)) || readScript(resolve(cwd, word)), patterns) : [];
  });
  return [...namesIn(command, [OUTPUT]), ...inScripts].filter(mayBeSecret);
}

const namesIn = (text: string, patterns: RegExp[]) =>
  patterns.flatMap((pattern) =>
    Array.from(text.matchAll(pattern), ([, path = ""]) => basename(path.replace(/["']/g, ""))),
  );

function readScript(path: string): string {
  const stats = orNothing(() => statSync(path, { throwIfNoEntry: false }));
  return (stats?.isFile() && stats.size <= MAX_SCRIPT_BYTES && orNothing(() => readFileSync(path, "utf8"))) || "";
}
