// A package cache holds programs that later run outside, so commands never write to the user's own. Their writes go to
// a layer over it where the backend has layers, and else to a private cache that a variable points the tool at.
import {
  constants,
  copyFileSync,
  existsSync,
  mkdirSync,
  mkdtempSync,
  readdirSync,
  readFileSync,
  rmSync,
  symlinkSync,
} from "node:fs";
import { basename, delimiter, dirname, isAbsolute, join } from "node:path";
import { orNothing } from "@pi2/ai/internal";
import type { ToolboxContext } from "../context.ts";
import { existing, isWithin, realPath } from "../paths.ts";
import type { PathRule } from "./backend.ts";
import { claimLayers } from "./kept-folder.ts";

type Variables = Record<string, string>;

interface Cache {
  path: string;
  variables(folder: string): Variables;
  /** The user's settings and programs in it. Commands see them, and cannot replace them. */
  settings?: string[];
  /** A private cache starts with a copy of this file, which points into the user's. */
  index?: string;
  /** Builds need this part without a network. So the user's is kept, read-only, until a command may download. */
  neededOffline?: string;
  /** Projects record this path, so even a private cache must appear there. */
  keepsPath?: boolean;
}

export interface CachePlan {
  rules: PathRule[];
  variables(online: boolean): Variables;
}

interface CacheOptions {
  /** Holds the private caches, from one session to the next. */
  folder: string;
  /** The sandbox's own, which ends with it. */
  state: string;
  /** What commands may write to anyway. */
  writable: string[];
  canLayer(): boolean;
  substitutes: boolean;
}

const XDG_TOOLS = "pnpm yarn node node-gyp ccache sccache golangci-lint pypoetry virtualenv composer deno mypy".split(
  " ",
);

function cachesOf({ env, home }: ToolboxContext, xdg: string): Record<string, Cache> {
  const named = (variable: string, usual: string, more: Partial<Cache> = {}): Cache => ({
    path: env[variable]?.split(delimiter)[0] || usual,
    variables: (folder) => ({ [variable]: folder }),
    ...more,
  });
  const mavenSettings = orNothing(() =>
    readFileSync(join(home, ".m2/settings.xml"), "utf8").replace(/<!--.*?-->/gs, ""),
  );
  const pnpm = env.PNPM_HOME || join(env.XDG_DATA_HOME || join(home, ".local/share"), "pnpm");
  return {
    npm: named("npm_config_cache", join(home, ".npm")),
    "pnpm-store": {
      path: join(pnpm, "store"),
      variables: (folder): Variables => (folder === join(pnpm, "store") ? {} : { PNPM_HOME: folder }),
      keepsPath: true,
    },
    "yarn-berry": named("YARN_GLOBAL_FOLDER", join(home, ".yarn/berry"), { neededOffline: "cache" }),
    bun: named("BUN_INSTALL_CACHE_DIR", join(home, ".bun/install/cache")),
    pip: named("PIP_CACHE_DIR", join(xdg, "pip")),
    uv: named("UV_CACHE_DIR", join(xdg, "uv")),
    "pre-commit": named("PRE_COMMIT_HOME", join(xdg, "pre-commit"), { index: "db.db" }),
    "go-build": named("GOCACHE", join(xdg, "go-build")),
    go: named("GOPATH", join(home, "go"), { settings: ["bin", "src"], neededOffline: "pkg/mod/cache/download" }),
    ...(env.GOMODCACHE && { "go-modules": named("GOMODCACHE", "", { neededOffline: "cache/download" }) }),
    cargo: named("CARGO_HOME", join(home, ".cargo"), {
      settings: ["bin", "config", "config.toml", "env"],
      neededOffline: "registry/cache",
    }),
    maven: {
      path: /<localRepository>\s*(\/[^<$]*?)\s*</.exec(mavenSettings ?? "")?.[1] ?? join(home, ".m2/repository"),
      variables: (folder) => ({ MAVEN_OPTS: `${env.MAVEN_OPTS ?? ""} -Dmaven.repo.local=${folder}`.trim() }),
      neededOffline: "org",
    },
    "maven-wrapper": {
      path: join(env.MAVEN_USER_HOME || join(home, ".m2"), "wrapper"),
      variables: (folder) => ({ MAVEN_USER_HOME: basename(folder) === "wrapper" ? dirname(folder) : folder }),
    },
    gradle: named("GRADLE_USER_HOME", join(home, ".gradle"), {
      settings: ["gradle.properties", "init.gradle", "init.gradle.kts", "init.d"],
    }),
  };
}

export function planCaches(
  toolbox: ToolboxContext,
  { folder, state, writable, canLayer, substitutes }: CacheOptions,
): CachePlan {
  const xdg = toolbox.env.XDG_CACHE_HOME || join(toolbox.home, ".cache");
  const rules: PathRule[] = [];
  const variables: ((online: boolean) => Variables)[] = [];
  let ownsLayers: boolean | undefined;
  const made = (kind: string, name: string) => {
    mkdirSync(join(folder, kind, name), { recursive: true, mode: 0o700 });
    return join(folder, kind, name);
  };
  const isOpen = (path: string) => writable.some((outer) => isWithin(outer, realPath(path)));
  /** A layer over the home folder, as with `GOPATH=~`, would swallow writes that must fail. */
  const isLayered = (path: string) =>
    existsSync(path) &&
    ![toolbox.home, folder].some((inner) => isWithin(realPath(path), realPath(inner))) &&
    canLayer();

  function layer(name: string, { path, settings = [] }: Pick<Cache, "path" | "settings">): void {
    const upper = made("layers", name);
    for (const setting of settings) rmSync(join(upper, setting), { recursive: true, force: true });
    ownsLayers ??= claimLayers(folder, state);
    const layers = ownsLayers ? [upper] : [upper, mkdtempSync(join(state, "layer-"))];
    rules.push({ path: realPath(path), access: "write", layers });
    for (const kept of existing(settings.map((setting) => join(path, setting))))
      rules.push({ path: kept, access: "read" });
  }

  /** Each is mounted by itself, so that no command can put a link in its place. */
  function privateFolder(name: string): string {
    rules.push({ path: made("own", name), access: "write" });
    return made("own", name);
  }

  for (const [name, cache] of Object.entries(cachesOf(toolbox, xdg))) {
    const { path, settings = [], index, neededOffline, keepsPath } = cache;
    if (!isAbsolute(path) || (isOpen(path) && existsSync(path))) {
      variables.push(() => cache.variables(path));
    } else if (isLayered(path)) {
      layer(name, cache);
      variables.push(() => cache.variables(path));
    } else if (keepsPath && substitutes && existsSync(path)) {
      rules.push({ path: realPath(path), access: "write", source: made("own", name) });
    } else {
      const own = privateFolder(name);
      for (const setting of settings) link(join(path, setting), join(own, setting));
      if (index) orNothing(() => copyFileSync(join(path, index), join(own, index), constants.COPYFILE_EXCL));
      const isBehind = () =>
        neededOffline && existsSync(join(path, neededOffline)) && !existsSync(join(own, neededOffline));
      variables.push((online) => (!online && isBehind() ? {} : cache.variables(own)));
    }
  }

  // Any other tool gets a cache folder that it can write to. What it has in the user's, such as a browser, shows through.
  if (!isOpen(xdg)) {
    const own = privateFolder("xdg");
    for (const name of orNothing(() => readdirSync(xdg)) ?? []) {
      const path = join(xdg, name);
      const isRebuilt = XDG_TOOLS.includes(name) && !isOpen(path);
      if (isRebuilt && isLayered(path)) layer(`xdg-${name}`, { path });
      else if (isRebuilt && name !== "node") continue;
      orNothing(() => symlinkSync(path, join(own, name)));
    }
    variables.push(() => ({ XDG_CACHE_HOME: own }));
  }
  return { rules, variables: (online) => Object.assign({}, ...variables.map((of) => of(online))) };
}

/** Afresh, since a command may have put a setting of its own there. */
function link(target: string, path: string): void {
  if (existsSync(target) && realPath(path) === realPath(target)) return;
  rmSync(path, { recursive: true, force: true });
  if (existsSync(target)) orNothing(() => symlinkSync(target, path));
}
