// The files in which users tell their package managers about registries. Commands get them without the credentials.
import { readdirSync, readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import { orNothing } from "@pi2/ai/internal";
import type { ToolboxContext } from "../context.ts";
import { decode } from "../files/encoding.ts";
import { existing, isWithin, realPath } from "../paths.ts";

type HostEnvironment = Pick<ToolboxContext, "env" | "home" | "workspace">;

const MAX_BYTES = 1024 * 1024;

/** A reference to a variable is no credential, and stays. */
const CREDENTIALS: [RegExp, string][] = [
  // With an empty one, pnpm would still try to log in.
  [/^[ \t]*(\/\/\S+:)?(_authToken|_auth|_password)[ \t]*=(?![ \t"']*\$).*/gim, ""],
  [/(:\/\/)(?![^\s/@]*\$)[^\s/"'<]+@/g, "$1"],
  [/(<(password|passphrase|value)>)(?!\$\{).*?(?=<\/\2>)/gs, "$1"],
  [/((?:authident|token|password|secret|key)["']?[ \t]*[=:][ \t]*)(["'])(?!\$).*?\2/gi, "$1$2$2"],
  [/((?:authident|token|password|secret|key)[ \t]*(?:=|: )[ \t]*)[^\s"'$].*/gi, "$1"],
  [/((?:_authtoken|password)["']? +)(["'])(?!\$).*?\2/gi, "$1$2$2"],
];

export const npmrcOf = ({ env, home }: Omit<HostEnvironment, "workspace">) =>
  env.npm_config_userconfig || env.NPM_CONFIG_USERCONFIG || join(home, ".npmrc");

function settingsPaths({ env, home }: Omit<HostEnvironment, "workspace">): string[] {
  const config = env.XDG_CONFIG_HOME || join(home, ".config");
  const gradle = env.GRADLE_USER_HOME || join(home, ".gradle");
  const under = (folder: string, names: string[]) => names.map((name) => join(folder, name));
  return [
    npmrcOf({ env, home }),
    ...under(home, [".npmrc", ".yarnrc", ".yarnrc.yml", ".bunfig.toml", ".pip/pip.conf", ".condarc"]),
    ...under(home, [".m2/settings.xml", ".gemrc", "Library/Application Support/pip/pip.conf"]),
    ...under(config, ["pnpm/rc", "pip/pip.conf", "uv/uv.toml", "go/env"]),
    ...under(env.CARGO_HOME || join(home, ".cargo"), ["config.toml", "config"]),
    ...under(gradle, ["gradle.properties", "init.gradle", "init.gradle.kts"]),
    ...under(join(gradle, "init.d"), orNothing(() => readdirSync(join(gradle, "init.d"))) ?? []),
    ...under("/etc", ["npmrc", "pip.conf", "uv/uv.toml", "maven/settings.xml"]),
    ...[env.PIP_CONFIG_FILE, env.UV_CONFIG_FILE].flatMap((path) => path || []),
  ];
}

/** Those that exist, by real path, but for any that a command could have written. */
export function settingsFiles(machine: HostEnvironment): { path: string; text: string }[] {
  const roots = machine.workspace.map(realPath);
  return existing(settingsPaths(machine)).flatMap((path) => {
    const stats = statSync(path);
    if (!stats.isFile() || stats.size > MAX_BYTES || roots.some((root) => isWithin(root, path))) return [];
    return { path, text: orNothing(() => decode(readFileSync(path))) ?? "" };
  });
}

/** The settings keep their names, since a build may fail on one that is missing. */
export const withoutCredentials = (text: string) =>
  CREDENTIALS.reduce((rest, [pattern, replacement]) => rest.replace(pattern, replacement), text);
