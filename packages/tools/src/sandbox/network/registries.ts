// The hosts that `packages` admits.
import { orNothing } from "@pi2/ai/internal";
import type { ToolboxContext } from "../../context.ts";
import { settingsFiles } from "../package-settings.ts";
import { portOf } from "./proxy.ts";

/** Not github.com, nor a cloud's storage: anybody can upload there, and read it back. */
const WELL_KNOWN = {
  npm: "registry.npmjs.org registry.yarnpkg.com repo.yarnpkg.com jsr.io npm.jsr.io nodejs.org",
  Python: "pypi.org files.pythonhosted.org conda.anaconda.org repo.anaconda.com",
  Rust: "crates.io index.crates.io static.crates.io",
  Go: "proxy.golang.org sum.golang.org",
  Java: `repo.maven.apache.org repo1.maven.org maven.google.com dl.google.com plugins.gradle.org
    plugins-artifacts.gradle.org services.gradle.org downloads.gradle.org`,
  Ruby: "rubygems.org index.rubygems.org",
  others: "repo.packagist.org packagist.org api.nuget.org repo.hex.pm builds.hex.pm pub.dev hackage.haskell.org",
};

const VARIABLES =
  /^((npm|pnpm|bun)_config_(@.+:)?registry|yarn_(npm_)?registry(_server)?|corepack_npm_registry|(pip|uv)_(extra_|default_)?index(_url)?|(pip|uv)_find_links|goproxy|gosumdb|cargo_registries_\w+_index|mvnw_repourl)$/i;
const COMMENTS = /<!--.*?-->|^\s*(#|;|\/\/ )[^\n]*/gms;
const ADDRESS = /https?:\/\/[^\s"'<>,|)]+/g;
/** What stands before an address that is no registry. */
const OTHER_SETTING = /xmlns|schemaLocation|xsd|maven\.apache\.org\/SETTINGS|author|(?<!go)proxy\W*$/i;

export const addressOf = (url: URL) => `${url.hostname.replace(/\.$/, "")}:${portOf(url)}`;

export function isWellKnown(target: URL): boolean {
  const hosts = Object.values(WELL_KNOWN).flatMap((list) => list.split(/\s+/));
  return hosts.some((host) => [`${host}:443`, `${host}:80`].includes(addressOf(target)));
}

/** Those that the user's own settings name, as host and port. A project's settings do not count: the model can write them. */
export function ownRegistries(toolbox: Pick<ToolboxContext, "env" | "home" | "workspace">): Set<string> {
  const variables = Object.entries(toolbox.env).flatMap(([name, value = ""]) => (VARIABLES.test(name) ? value : []));
  const lines = settingsFiles(toolbox).flatMap(({ text }) => text.replace(COMMENTS, "").split("\n"));
  const urls = [...variables, ...lines].flatMap((line) =>
    [...line.matchAll(ADDRESS)].flatMap(({ 0: url, index }) =>
      OTHER_SETTING.test(line.slice(0, index)) ? [] : (orNothing(() => new URL(url)) ?? []),
    ),
  );
  return new Set(urls.map(addressOf));
}
