import { join } from "node:path";
import { hasSecretName } from "@pi2/agent-core/internal";
import { isWithin, realPath } from "../paths.ts";

const PROCESS_ENVIRONMENT = /^\/proc\/.+\/environ$/;
const IN_HOME = [
  ".ssh",
  ".aws",
  ".azure",
  ".gnupg",
  ".kube",
  ".netrc",
  ".pgpass",
  ".git-credentials",
  ".cargo/credentials.toml",
  ".npmrc",
  ".pypirc",
  ".config/gcloud",
  ".config/gh",
  ".docker/config.json",
];

type Places = { home: string; secretPaths: string[] };

/** The files and folders that are secret whatever their names. */
export function secretPlaces({ home, secretPaths }: Places): string[] {
  return [...IN_HOME.map((name) => join(home, name)), ...secretPaths];
}

/** A test for absolute paths. Links among the secret places are resolved now, so make one for each call. */
export function secretTest(where: Places): (path: string) => boolean {
  const places = secretPlaces(where).flatMap((at) => [at, realPath(at)]);
  return (path) =>
    hasSecretName(path) || PROCESS_ENVIRONMENT.test(path) || places.some((place) => isWithin(place, path));
}
