// What a session that is kept apart can still read of the home folder: the programs that builds need, and their settings.
import { readdirSync } from "node:fs";
import { basename, delimiter, dirname, isAbsolute, join } from "node:path";
import { orNothing } from "@pi2/ai/internal";
import { isWithin, realPath } from "@pi2/tools/internal";
import type { Environment } from "../config/places.ts";

const names = (folder: string, list: string) => list.split(/\s+/).map((name) => join(folder, name));

const USUAL = [
  ...names(
    ".",
    `.nvm .volta .fnm .nodenv .bun .deno .npm .yarn .npmrc .yarnrc .yarnrc.yml .bunfig.toml
    .pyenv .virtualenvs .pixi .conda .condarc .pip miniconda3 miniforge3 anaconda3 micromamba
    .rustup .cargo go/bin go/pkg .sdkman .jenv .jdks .gradle .m2 .ivy2 .sbt .rbenv .rvm .rubies .gem .gemrc
    .dotnet .nuget/packages .ghcup .cabal .stack .opam .julia .juliaup .mix .pub-cache Android/Sdk
    .asdf .tool-versions .nix-profile .linuxbrew .gitconfig .gitignore .gitignore_global
    .claude/skills .claude/hooks .codex/skills .agents/skills`,
  ),
  ...names(".local", "bin lib include pipx state/mise state/nix"),
  ...names(".local/share", "mise fnm pnpm uv/python uv/tools pipx virtualenvs gem coursier"),
  ...names(".config", "git mise pip pnpm uv go/env"),
  ...names(".cache", "node pnpm yarn pip uv pypoetry pre-commit go-build coursier ms-playwright puppeteer Cypress"),
];
const TOOL_VARIABLE =
  /^(GO(ROOT|MODCACHE)|VIRTUAL_ENV|CONDA_PREFIX|NVM_DIR|(JAVA|ANDROID|CARGO|RUSTUP|PNPM|GRADLE_USER|GEM|VOLTA)_HOME|(PYENV|RBENV|DOTNET)_ROOT)$/;
/** These hold much besides programs. */
const GENERAL = [".", ".local", ".local/share", ".config", ".cache", "go"];

/** `allow` are the session's rules, of which one such as `read(~/sdk/**)` opens that too. */
export function openInHome(home: string, env: Environment, allow: readonly string[]): string[] {
  const homes = [home, realPath(home)];
  const isOwnPlace = (path: string) =>
    isAbsolute(path) && homes.some((top) => isWithin(top, path) && !GENERAL.some((name) => join(top, name) === path));
  const searched = (env.PATH?.split(delimiter) ?? []).map((folder) => join(folder, ".")).filter(isOwnPlace);
  const programs = searched.flatMap((folder) =>
    (orNothing(() => readdirSync(folder)) ?? []).map((name) => join(folder, name)),
  );
  // A program in `bin` has its libraries beside that folder.
  const installed = [process.execPath, ...programs].map(realPath).map((program) => {
    const prefix = /^.*?\/node_modules(?=\/)/.exec(program)?.[0] ?? dirname(dirname(program));
    return isOwnPlace(prefix) && (basename(dirname(program)) === "bin" || prefix.endsWith("/node_modules"))
      ? prefix
      : program;
  });
  const named = Object.entries(env).flatMap(([name, value]) => (TOOL_VARIABLE.test(name) && value) || []);
  const allowed = allow.flatMap(
    (rule) => /^\s*read\(([~/][^*?{]*?)(\/\**)?\)\s*$/i.exec(rule)?.[1]?.replace(/^~/, home) ?? [],
  );
  const all = [...USUAL.map((name) => join(home, name)), ...searched, ...installed, ...named].filter(isOwnPlace);
  const distinct = [...new Set([...all, ...allowed])];
  return distinct.filter((path) => !distinct.some((outer) => outer !== path && isWithin(outer, path)));
}
