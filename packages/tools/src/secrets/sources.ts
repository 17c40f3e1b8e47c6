// The files whose secrets are masked. Beyond the secret files, they are those that mix secrets with ordinary settings.
import type { Dirent } from "node:fs";
import { join } from "node:path";
import { hasSecretName } from "@pi2/agent-core/internal";
import { MAX_ENTRIES, walkFolder } from "../folder-walk.ts";
import { CREDENTIALS_IN_HOME, secretPlaces } from "../policy/secret-files.ts";
import { gitFolders } from "../sandbox/git-folders.ts";

const MIXED =
  /^(\.envrc|\.npmrc|\.yarnrc\.yml|\.pypirc|\.dev\.vars|pip\.conf|.+\.env|.+\.tfvars(\.json)?|(.+[-_.])?(secrets?|credentials|service[-_]account)\.(json|ya?ml|toml|ini|properties))$/i;
const MIXED_IN_HOME = [
  ...[".bashrc", ".bash_profile", ".profile", ".zshrc", ".zshenv", ".zprofile", ".config/fish/config.fish", ".env"],
  ...[".gitconfig", ".config/git/config", ".yarnrc.yml", ".config/pip/pip.conf", ".gradle/gradle.properties"],
];
/** Of a secret folder in the home folder, which may also hold logs and caches. */
const MAX_IN_PLACE = 200;

const holdsSecrets = (name: string) => hasSecretName(name) || MIXED.test(name);

/** The files under `root`, nearest first, that `wanted` accepts by name. */
function filesUnder(root: string, wanted: (name: string) => boolean, maxEntries: number): string[] {
  const files: string[] = [];
  const visit = (path: string, entry: Dirent): undefined => {
    if (!entry.isDirectory() && wanted(entry.name)) files.push(path);
  };
  walkFolder(root, visit, maxEntries);
  return files;
}

/** With `deep` off, only what lies directly in the folders. */
export function filesInWorkspace(folders: readonly string[], deep: boolean): string[] {
  return folders.flatMap((folder) => {
    const repository = gitFolders(folder)?.common;
    return [
      ...filesUnder(folder, holdsSecrets, deep ? MAX_ENTRIES : 0),
      ...(repository ? [join(repository, "config")] : []),
    ];
  });
}

/** Many of them do not exist. */
export function filesInHome(home: string): string[] {
  const isPublic = (name: string) => /\.(pub|log)$|^(known_hosts|authorized_keys)/.test(name);
  const places = secretPlaces({ home, secretPaths: [] });
  return [
    ...places.flatMap((place) => [
      place,
      ...filesUnder(place, (name) => !isPublic(name), MAX_IN_PLACE).slice(0, MAX_IN_PLACE),
    ]),
    ...[...MIXED_IN_HOME, ...CREDENTIALS_IN_HOME].map((name) => join(home, name)),
  ];
}
