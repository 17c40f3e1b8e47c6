// The files whose secrets are masked. Beyond the secret files, they are those that mix secrets with ordinary settings.
import { existsSync } from "node:fs";
import { basename, dirname, join, relative } from "node:path";
import { hasSecretName } from "@pi2/agent-core/internal";
import { walkFolder } from "../folder-walk.ts";
import { namedGitFolders } from "../git-folders.ts";
import { isWithin } from "../paths.ts";
import { CREDENTIALS_IN_HOME, secretLocations } from "./secret-files.ts";

/**
 * In `secrets`, a value counts by its name or because it looks random. In `settings` it takes both. A `config` file is
 * mostly public, so its name must end in a word such as `password`. Of `other` files only a private key counts.
 */
export type FileKind = "secrets" | "settings" | "config" | "other";

const MIXED = [
  /^\.(envrc(\.\w+)?|npmrc|yarnrc(\.yml)?|pypirc|dev\.vars(\.\w+)?|flaskenv|secrets?|sentryclirc|htpasswd|vault[-_]pass\w*(\.txt)?)$/i,
  /^(\.env[-_].+|.+\.env(\.\w+)?|.+\.tfvars(\.json)?|.+\.tfstate(\.backup)?|.+\.(secret|token)|kubeconfig(\.ya?ml)?)$/i,
  /^(pip\.conf|nuget\.config|auth\.json|local\.settings\.json|(local|key|keystore|signing)\.properties|wp-config\.php)$/i,
  /^(.+[-_.])?(secrets?|credentials|service[-_]?account(key)?|client[-_]secret.*|adminsdk.*)(\.(local|prod\w*|dev\w*|staging))?\.(json|ya?ml|toml|ini|properties)$/i,
];
const CONFIG = /(?<![-.]lock)\.(ya?ml|properties|ini|cfg|conf|cnf|tf|hcl|service)$/i;
/** Those that programs load and print, and those that no extension gives away. */
const WELL_KNOWN_CONFIG =
  /^((docker-|podman-)?compose([-.].+)?\.ya?ml|application(-.+)?\.(ya?ml|properties)|database\.yml|(appsettings(\..+)?|config|settings|launch|\.?mcp)\.json|(config|settings|wrangler|fly|netlify)\.toml|(web|app)\.config|(Docker|Container)file(\.\w+)?)$/i;
const TEMPLATE = /(^|[-_.])(example|sample|template|tmpl|dist|defaults|schema)($|[-_.])/i;

const MIXED_IN_HOME = [
  ...[".bashrc", ".bash_profile", ".bash_aliases", ".profile", ".zshrc", ".zshenv", ".zprofile", ".env", ".secrets"],
  ...[".config/fish/config.fish", ".gitconfig", ".config/git/config", ".yarnrc.yml", ".config/pip/pip.conf"],
  ...[".pip/pip.conf", ".config/uv/uv.toml", ".gradle/gradle.properties", ".m2/settings.xml", ".bundle/config"],
];
const SETTINGS_NAME = /^\.|^[^.]+$|\.(json|ya?ml|toml|ini|conf|cfg|xml|properties|txt|fish|z?sh)$/;
/** The hidden folders of the home folder that hold other people's code. */
const INSTALLED = /(^|\/)(node_modules|site-packages|\.(cache|cargo|rustup|npm|nvm|pyenv|m2|gradle|vscode[\w-]*))\//;
/** Of a secret folder in the home folder, which may also hold logs and caches. */
const MAX_IN_PLACE = 200;
const MAX_FOLDERS_IN_PLACE = 30;

export const holdsSecrets = (name: string) =>
  hasSecretName(name) || (MIXED.some((pattern) => pattern.test(name)) && !TEMPLATE.test(name));

export const isConfig = (name: string) => (CONFIG.test(name) || WELL_KNOWN_CONFIG.test(name)) && !TEMPLATE.test(name);

/** The files that are read whether or not a call reaches them. */
export const mayHoldPasswords = (name: string) =>
  holdsSecrets(name) || (WELL_KNOWN_CONFIG.test(name) && isConfig(name));

/** As far as its name tells. */
export const kindByName = (name: string): FileKind =>
  holdsSecrets(name) ? "secrets" : isConfig(name) ? "config" : "other";

export function kindOf(path: string, { home, workspace }: { home: string; workspace: string[] }): FileKind {
  const name = basename(path);
  const kind = path.endsWith("/.git/config") ? "secrets" : kindByName(name);
  if (kind === "secrets") return kind;
  if (!isWithin(home, path) || workspace.some((root) => isWithin(root, path) && !isWithin(root, home))) return kind;
  const inHome = relative(home, path);
  if (MIXED_IN_HOME.includes(inHome) || CREDENTIALS_IN_HOME.includes(inHome)) return "secrets";
  return /^(\.|Library\/)/.test(inHome) && SETTINGS_NAME.test(name) && !INSTALLED.test(inHome) ? "settings" : kind;
}

/** The files beside `path` that show what it should hold, such as `.env.example`. Most do not exist. */
export function templatesOf(path: string): string[] {
  const name = basename(path);
  const stems = new Set([name, ...(/\.env/.test(name) ? [".env", "env"] : [])]);
  const names = ["example", "sample", "template", "dist"].flatMap((word) => [
    ...Array.from(stems, (stem) => `${stem}.${word}`),
    name.replace(/(?<=.)\.\w+$|$/, `.${word}$&`),
  ]);
  return [...new Set(names)].map((name) => join(dirname(path), name));
}

/** The top of the work tree that `folder` is in. */
export function repositoryOf(folder: string): string | undefined {
  if (existsSync(join(folder, ".git"))) return folder;
  return dirname(folder) === folder ? undefined : repositoryOf(dirname(folder));
}

/** A remote's URL may hold a password. */
export function gitConfigOf(folder: string): string[] {
  const root = repositoryOf(folder);
  const common = root && namedGitFolders(join(root, ".git"))?.common;
  return common ? [join(common, "config")] : [];
}

/** Many of them do not exist. */
export function filesInHome(home: string): string[] {
  const isPublic = (name: string) => /\.(pub|log)$|^(known_hosts|authorized_keys)/.test(name);
  const inPlace = (place: string) => {
    const files = [place];
    if (!existsSync(place)) return [];
    walkFolder(place, (path, entry) => void (entry.isDirectory() || isPublic(entry.name) || files.push(path)), {
      maxFolders: MAX_FOLDERS_IN_PLACE,
    });
    return files.slice(0, MAX_IN_PLACE);
  };
  return [
    ...secretLocations({ home, secretPaths: [] }).flatMap(inPlace),
    ...[...MIXED_IN_HOME, ...CREDENTIALS_IN_HOME].map((name) => join(home, name)),
  ];
}
