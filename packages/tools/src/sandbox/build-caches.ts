import { existsSync, mkdirSync } from "node:fs";
import { delimiter, isAbsolute, join } from "node:path";
import { orNothing } from "../paths.ts";
import type { Workbench } from "../workbench.ts";

/** Only what a tool downloads or derives. Folders of programs, such as `~/.cargo/bin` and `~/.npm/_npx`, stay out. */
export function buildCaches({ env, home }: Workbench): string[] {
  const cache = env.XDG_CACHE_HOME || join(home, ".cache");
  const npm = env.npm_config_cache || join(home, ".npm");
  const cargo = env.CARGO_HOME || join(home, ".cargo");
  const goPath = env.GOPATH?.split(delimiter)[0] || join(home, "go");
  // A program could not create its cache from inside, so these are made for those that are installed.
  const needed = {
    npm: [join(npm, "_cacache"), join(npm, "_logs")],
    go: [env.GOCACHE || join(cache, "go-build"), env.GOMODCACHE || join(goPath, "pkg/mod"), join(goPath, "pkg/sumdb")],
    cargo: [join(cargo, "registry"), join(cargo, "git")],
    uv: [env.UV_CACHE_DIR || join(cache, "uv")],
  };
  const onPath = (program: string) => env.PATH?.split(delimiter).some((folder) => existsSync(join(folder, program)));
  for (const [program, folders] of Object.entries(needed)) {
    if (!onPath(program)) continue;
    for (const folder of folders.filter(isAbsolute)) orNothing(() => mkdirSync(folder, { recursive: true }));
  }
  const optional = [
    ...["pip", "pnpm", "yarn", "node-gyp", "ccache", "sccache", "golangci-lint"].map((name) => join(cache, name)),
    ...[".local/share/pnpm/store", ".bun/install/cache", ".gradle/caches"].map((name) => join(home, name)),
  ];
  return [...Object.values(needed).flat(), ...optional].filter(isAbsolute);
}
