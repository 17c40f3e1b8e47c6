// A few lines on the project, which save the model its first steps. Every request has them, so they are short.
import { readdirSync } from "node:fs";
import { orNothing } from "@pi2/ai/internal";
import type { Places } from "../config/places.ts";
import { type GitState, gitState } from "./git-state.ts";
import { suggestCheck } from "./suggest-check.ts";

/** Each with the files that show it. */
const TOOLCHAINS = {
  Node: "package.json",
  TypeScript: "tsconfig.json",
  pnpm: "pnpm-lock.yaml",
  yarn: "yarn.lock",
  bun: "bun.lock bun.lockb",
  Deno: "deno.json deno.jsonc",
  Python: "pyproject.toml setup.py requirements.txt",
  uv: "uv.lock",
  poetry: "poetry.lock",
  ".venv": ".venv",
  Rust: "Cargo.toml",
  Go: "go.mod",
  Maven: "pom.xml",
  Gradle: "build.gradle build.gradle.kts",
  Ruby: "Gemfile",
  PHP: "composer.json",
  CMake: "CMakeLists.txt",
  make: "Makefile",
};

/** Whoever wrote the repository chose its names, and in the system prompt they must not read as a sentence. */
const isPlain = (name: string) => /^[\w./@+\-\u00c0-\u1fff\u3040-\ud7a3]{1,60}$/.test(name);

export function projectOverview(
  { cwd, root }: Places,
  { maxFiles, isHidden }: { maxFiles: number; isHidden(path: string): boolean },
): string {
  const entries = orNothing(() => readdirSync(cwd, { withFileTypes: true })) ?? [];
  const present = new Set(entries.map(({ name }) => name));
  const shown = entries.filter(({ name }) => !name.startsWith(".") && !isHidden(`${cwd}/${name}`));
  const folders = shown.flatMap((entry) => (entry.isDirectory() ? `${entry.name}/` : []));
  const files = shown.flatMap((entry) => (entry.isDirectory() ? [] : entry.name));
  const toolchain = Object.entries(TOOLCHAINS).flatMap(([name, signs]) =>
    signs.split(" ").some((sign) => present.has(sign)) ? name : [],
  );
  const git = gitState(root, maxFiles);
  const check = shown.length > 0 && suggestCheck(cwd);
  const lines = [
    git && `Git: ${describeGit(git, (name) => !isHidden(`${root}/${name}`))}`,
    `Files: ${listed([...folders.sort(), ...files.sort()], 240) || "none"}`,
    toolchain.length > 0 && `Toolchain: ${toolchain.slice(0, 6).join(", ")}`,
    check && `Tests: ${check}`,
  ];
  return lines.filter(Boolean).join("\n");
}

function describeGit({ branch, operation, unstaged }: GitState, isShown: (name: string) => boolean): string {
  const { changed = [], touched = [] } = unstaged ?? {};
  const parts = [
    branch ? `branch ${isPlain(branch) ? branch : "with a long or odd name"}` : "detached HEAD",
    operation && `${operation} in progress`,
    changed.length > 0 && `unstaged changes in ${listed(changed, 80, isShown)}`,
    // A copy of the project gives every file a new time.
    touched.length > 0 && touched.length <= 3 && `perhaps modified: ${listed(touched, 40, isShown)}`,
    unstaged && changed.length + touched.length === 0 && "no unstaged changes",
  ];
  return parts.filter(Boolean).join("; ");
}

/** As many of the names as fit, and a count of the rest. */
function listed(names: string[], chars: number, isShown = (_name: string) => true): string {
  const kept: string[] = [];
  let room = chars;
  for (const name of names) {
    if (!isPlain(name) || !isShown(name)) continue;
    room -= Buffer.byteLength(name) + 1;
    if (room < 0) break;
    kept.push(name);
  }
  return [...kept, ...(kept.length < names.length ? [`(${names.length - kept.length} more)`] : [])].join(" ");
}
