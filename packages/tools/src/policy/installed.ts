// The ways to start one installed program, for rules such as `bash(.../pytest *)`.
import { names } from "../shell/options.ts";
import type { AllowRules } from "./allow-rules.ts";
import { ANYWHERE, type CommandKind } from "./rule.ts";

/** Where package managers put programs. A project's own `bin/` holds its scripts, and is not among them. */
const INSTALL_FOLDER =
  /^(?:(?:[\w.~@+/-]*\/)?(?:node_modules\/\.bin|(?:[\w.-]*venv[\w.-]*|\.?env|\.[tn]ox\/[\w.-]+|vendor|\.local|\.cargo)\/bin)|(?:\/usr(?:\/local)?|\/opt\/homebrew)?\/bin)\/(?=\w[\w.+-]*(?: |$))/;

/** A launcher counts only for the tools of its own language, or `npx pytest` would fetch a stranger's package. */
const LAUNCHERS: [launcher: RegExp, tools: string[]][] = [
  [
    /^(?:python[\d.]* -m|uv run(?: (?:--frozen|--locked|--no-sync|--offline|--quiet|-q))*|(?:poetry|pdm|pipenv) run) /,
    names("pytest mypy pyright ruff black isort flake8 pylint tox nox coverage pre-commit python python3"),
  ],
  [
    /^(?:npx(?: --no-install)?|bunx|(?:pnpm|yarn)(?: exec)?) /,
    names("tsc vue-tsc eslint prettier stylelint oxlint biome vitest jest mocha playwright vite next"),
  ],
  [/^bundle exec /, names("rspec rubocop rake")],
];

export const isProjectTool = (program: string) => LAUNCHERS.some(([, tools]) => tools.includes(program));
export const isInInstallFolder = (command: string) => INSTALL_FOLDER.test(command);

/** `pytest -q` for `.venv/bin/pytest -q`, and for `uv run python -m pytest -q`. */
export function byName(command: string): string {
  let text = command.replace(INSTALL_FOLDER, "");
  for (let depth = 0; depth < 2; depth++) {
    for (const [launcher, tools] of LAUNCHERS) {
      const rest = text.replace(launcher, "");
      if (tools.includes(rest.split(" ", 1)[0] ?? "")) text = rest;
    }
  }
  return text.replace(/^python3(?= )/, "python");
}

/** Whether a rule of this kind admits one command of a line. */
export function admitsCommand(allow: AllowRules, kind: CommandKind, command: string): boolean {
  const isForAnywhere = (spelled: string) => spelled.startsWith(ANYWHERE);
  return (
    allow.admits(kind, command, (spelled) => !isForAnywhere(spelled)) ||
    [command, byName(command)].some((text) => allow.admits(kind, ANYWHERE + text, isForAnywhere))
  );
}
