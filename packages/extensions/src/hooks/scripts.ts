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
const MAX_SCRIPT_BYTES = 256 * 1024;
const PROJECT_TOOLS = `npm npx pnpm pnpx yarn bun bunx deno tsc eslint prettier stylelint jest vitest mocha turbo nx
  make gmake cmake ninja bazel just cargo golangci-lint gradle gradlew mvn mvnw sbt dotnet mix composer phpunit
  bundle rake rspec rubocop pytest tox nox mypy pylint flake8 poetry pdm hatch pipenv pre-commit lefthook eval`;
/**
 * One of those where a command starts, also in a string of a script. Python and Node look in the working folder for
 * the modules of a program that is given on the command line.
 */
const PROJECT_TOOL = new RegExp(
  String.raw`(?:^|[;&|({\x60]|[[(,]\s*["']|-c\s+["']|\b(?:then|do|else|if|exec|env|time|xargs|timeout|uv run)\b[^;&|\n"']{0,60}? )` +
    String.raw`[ \t]{0,40}(?:! +)?(?:\w+=\S{0,200} +){0,9}(?:[\w.~$/-]{0,200}/)?` +
    String.raw`(?:${PROJECT_TOOLS.split(/\s+/).join("|")}|go (?:test|run|generate|vet|build)|swift (?:test|build|run)|python[\d.]* -[cm]|node (?:-e|-p|--test|--run))(?![\w./=:-])`,
  "m",
);

/**
 * The programs in the workspace that a hook names, and so that the model could edit, each with a hash of its content.
 * One in a folder of hooks brings the others there, which it may import.
 */
export function scriptsOf(hook: Pick<ShellHook, "command" | "args">, folders: Folders): string[] {
  const { root, workspace } = folders;
  const roots = workspace.map((folder) => join(folder, sep));
  const inside = programsNamed(hook, folders).filter((path) =>
    [path, realpathSync(path)].some((one) => roots.some((top) => one.startsWith(top))),
  );
  const beside = [...new Set(inside.flatMap((path) => HOOK_FOLDER.exec(path)?.[0] ?? []))].flatMap(programsIn);
  return [...new Set([...inside, ...beside])].sort().map((path) => {
    const hash = createHash("sha256").update(orNothing(() => readFileSync(path)) ?? "");
    return `${relative(root, path)} ${hash.digest("hex")}`;
  });
}

/** Whether a hook, or a script that it names, starts a program that runs the project's code or config. */
export function runsProjectTools(hook: ShellHook, folders: Folders): boolean {
  const scripts = programsNamed(hook, folders).filter((path) => statSync(path).size <= MAX_SCRIPT_BYTES);
  const texts = scripts.map((path) => orNothing(() => readFileSync(path, "utf8")) ?? "");
  const code = texts.map((text) => text.replace(/^\s*(#|\/\/).*/gm, ""));
  return [[hook.command, ...(hook.args ?? [])].join(" "), ...code].some((text) => PROJECT_TOOL.test(text));
}

function programsNamed(
  { command, args = [] }: Pick<ShellHook, "command" | "args">,
  { root, cwd, home }: Folders,
): string[] {
  const quoted = command.match(/(?:"[^"]*"|'[^']*'|[^\s;&|<>()])+/g) ?? [];
  const words = [
    command,
    ...args,
    ...quoted.map((word) => word.replace(/["']/g, "")),
    ...command.split(/[\s;&|<>()`"'=]+/),
  ];
  return [...new Set(words)].flatMap((word) => {
    const path = word
      .replace(/\$\{CLAUDE_PROJECT_DIR[^}]*\}|\$CLAUDE_PROJECT_DIR/g, () => root)
      .replace(/^(~|\$HOME|\$\{HOME\})(?=\/)/, () => home);
    // What follows a folder that the shell works out, as in `$(git rev-parse --show-toplevel)/x.sh`, counts too.
    return [resolve(cwd, path), join(root, path.replace(/^\$\{?\w+\}?/, ""))].filter(isProgram);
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
