import { createHash } from "node:crypto";
import { readdirSync, readFileSync, realpathSync, statSync } from "node:fs";
import { join, relative, resolve, sep } from "node:path";
import { orNothing } from "@pi2/ai/internal";
import type { ShellHook } from "./declared.ts";

interface Folders {
  /** What `$CLAUDE_PROJECT_DIR` stands for. */
  root: string;
  cwd: string;
  home: string;
  workspace: readonly string[];
}

const SCRIPT = /\.(sh|bash|zsh|fish|py|[cm]?[jt]s|rb|pl|php|lua|awk|jq)$/i;
const HOOK_FOLDER = /^.*\/\.(claude|pi2)\/hooks(?=\/)/;
const NOT_SEARCHED = /^(node_modules|__pycache__|\.?venv|\.git)$/;
const MAX_ENTRIES = 2000;

/**
 * The programs in the workspace that a hook names, and so that the model could edit, each with a hash of its content.
 * One in a folder of hooks brings the others there, which it may import.
 */
export function scriptsOf({ command, args = [] }: ShellHook, { root, cwd, home, workspace }: Folders): string[] {
  const quoted = command.match(/(?:"[^"]*"|'[^']*'|[^\s;&|<>()])+/g) ?? [];
  const words = [
    command,
    ...args,
    ...quoted.map((word) => word.replace(/["']/g, "")),
    ...command.split(/[\s;&|<>()`"'=]+/),
  ];
  const named = [...new Set(words)].flatMap((word) => {
    const path = word
      .replace(/\$\{CLAUDE_PROJECT_DIR[^}]*\}|\$CLAUDE_PROJECT_DIR/g, () => root)
      .replace(/^(~|\$HOME|\$\{HOME\})(?=\/)/, () => home);
    // What follows a folder that the shell works out, as in `$(git rev-parse --show-toplevel)/x.sh`, counts too.
    return [resolve(cwd, path), join(root, path.replace(/^\$\{?\w+\}?/, ""))].filter(isProgram);
  });
  const roots = workspace.map((folder) => join(folder, sep));
  const inside = named.filter((path) =>
    [path, realpathSync(path)].some((one) => roots.some((top) => one.startsWith(top))),
  );
  const beside = [...new Set(inside.flatMap((path) => HOOK_FOLDER.exec(path)?.[0] ?? []))].flatMap(programsIn);
  return [...new Set([...inside, ...beside])].sort().map((path) => {
    const hash = createHash("sha256").update(orNothing(() => readFileSync(path)) ?? "");
    return `${relative(root, path)} ${hash.digest("hex")}`;
  });
}

function isProgram(path: string): boolean {
  const stats = orNothing(() => statSync(path, { throwIfNoEntry: false }));
  return stats?.isFile() === true && (SCRIPT.test(path) || (stats.mode & 0o111) !== 0);
}

function programsIn(top: string): string[] {
  const paths = [top];
  for (const path of paths) {
    const names = paths.length < MAX_ENTRIES ? (orNothing(() => readdirSync(path)) ?? []) : [];
    for (const name of names) if (!NOT_SEARCHED.test(name)) paths.push(join(path, name));
  }
  return paths.filter(isProgram);
}
