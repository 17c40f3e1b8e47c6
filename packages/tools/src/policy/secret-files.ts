import { basename, join } from "node:path";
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

/** These are replaced too often for the sandbox to mask them: it would start afresh each time. */
export const CREDENTIALS_IN_HOME = [
  ...[".codex/auth.json", ".claude/.credentials.json", ".claude.json", ".gemini/oauth_creds.json"],
  ...[".pi/agent/auth.json", ".local/share/opencode/auth.json", ".config/github-copilot/apps.json"],
  ...[".vault-token", ".terraform.d/credentials.tfrc.json", ".cache/huggingface/token", ".my.cnf", ".s3cfg"],
];
const HISTORY = /^(\.\w+_history|\.histfile|fish_history)$/;

type Places = { home: string; secretPaths: string[] };

/** The files and folders that are secret whatever their names. */
export function secretPlaces({ home, secretPaths }: Places): string[] {
  return [...IN_HOME.map((name) => join(home, name)), ...secretPaths];
}

/** A test for absolute paths. Links among the secret places are resolved now, so make one for each call. */
export function secretTest(where: Places): (path: string) => boolean {
  const credentials = CREDENTIALS_IN_HOME.map((name) => join(where.home, name));
  const places = [...secretPlaces(where), ...credentials].flatMap((at) => [at, realPath(at)]);
  return (path) =>
    hasSecretName(path) ||
    HISTORY.test(basename(path)) ||
    PROCESS_ENVIRONMENT.test(path) ||
    places.some((place) => isWithin(place, path));
}
