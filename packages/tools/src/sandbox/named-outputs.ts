// A name alone proves nothing: `node --env-file=.env` names the file that the user is about to save.
import { readFileSync, statSync } from "node:fs";
import { basename, resolve } from "node:path";
import { orNothing } from "@pi2/ai/internal";
import { mayBeSecret } from "../secrets/secret-files.ts";

/** A redirection, `tee`, an option such as `-keyout`, or the file of `ssh-keygen`; and then the path. */
const OUTPUT =
  /(?:>|\btee(?: -a)? |\s--?(?:o|\w{0,20}out(?:put|file)?)[ =]|\bssh-keygen\b[^;&|\n]{0,200}? -\w{0,9}f ) *((?:"[^"\n]*"|'[^'\n]*'|[^\s"';&|<>)])+)/g;
const MAX_SCRIPT_BYTES = 64 * 1024;

/** The names of the secret files that `command`, or a shell script that it names, says it writes. */
export function namedOutputs(command: string, cwd: string): string[] {
  const scripts = command.split(/[\s"';&|()]/).filter((word) => word.endsWith(".sh"));
  return [command, ...scripts.map((name) => readScript(resolve(cwd, name)))]
    .flatMap((text) => Array.from(text.matchAll(OUTPUT), ([, path = ""]) => basename(path.replace(/["']/g, ""))))
    .filter(mayBeSecret);
}

function readScript(path: string): string {
  const stats = orNothing(() => statSync(path, { throwIfNoEntry: false }));
  return (stats?.isFile() && stats.size <= MAX_SCRIPT_BYTES && orNothing(() => readFileSync(path, "utf8"))) || "";
}
