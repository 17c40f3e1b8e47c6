import { basename, join } from "node:path";
import { isWithin, realPath } from "../paths.ts";

const SECRET_NAMES = [
  /^\.env(\..*)?$/i,
  /^id_(rsa|dsa|ecdsa|ed25519)(?!.*\.pub$)([-_.].*)?$/i,
  /\.(pem|key|p12|pfx|ppk|jks|keystore)$/i,
  /^\.(netrc|pgpass|git-credentials)$/i,
];
const TEMPLATE = /^\.env.*\.(example|sample|template|tmpl|dist|defaults|schema)$/i;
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
  return (path) => {
    const name = basename(path);
    if (SECRET_NAMES.some((pattern) => pattern.test(name)) && !TEMPLATE.test(name)) return true;
    return PROCESS_ENVIRONMENT.test(path) || places.some((place) => isWithin(place, path));
  };
}
