import { readdirSync } from "node:fs";
import { basename, join } from "node:path";
import { hasSecretName } from "@pi2/agent-core/internal";
import { orNothing } from "@pi2/ai/internal";
import { isWithin, realPath } from "../paths.ts";

const OF_THE_MACHINE = /^\/(proc\/.+\/environ|etc\/g?shadow-?|(var\/)?run\/secrets\/.+)$/;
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

export const CREDENTIALS_IN_HOME = `.codex/auth.json .claude/.credentials.json .claude.json .gemini/oauth_creds.json
.pi/agent/auth.json .local/share/opencode/auth.json .config/github-copilot/apps.json .config/github-copilot/hosts.json
.vault-token .terraform.d/credentials.tfrc.json .pulumi/credentials.json .cache/huggingface/token .kaggle/kaggle.json
.my.cnf .s3cfg .boto .databrickscfg .gem/credentials .config/composer/auth.json .config/containers/auth.json
.config/rclone/rclone.conf .config/doctl/config.yaml .config/glab-cli/config.yml .config/hub .config/sops/age/keys.txt
.config/stripe/config.toml .config/netlify/config.json .fly/config.yml`.split(/\s/);
/** Stores whose values cannot be read out for masking. */
const STORES_IN_HOME = [".password-store", ".local/share/keyrings", "Library/Keychains"];
const OF_A_BROWSER =
  /([Ff]irefox|[Cc]hrom|Brave|[Ee]dge).*\/(logins\.json|key4\.db|cookies\.sqlite|Login Data|Cookies)$/;
const ALL_IN_HOME = [...IN_HOME, ...CREDENTIALS_IN_HOME, ...STORES_IN_HOME];
const HISTORY = /^(\.\w+_history|\.histfile|fish_history)$/;

type SecretLocations = { home: string; secretPaths: string[] };

/** The files and folders that are secret whatever their names. */
export function secretLocations({ home, secretPaths }: SecretLocations): string[] {
  return [...IN_HOME.map((name) => join(home, name)), ...secretPaths];
}

/** Other secret places. Their programs replace them so often that no job should end for it. */
export function volatileSecretLocations(home: string): string[] {
  const histories = (orNothing(() => readdirSync(home)) ?? []).filter((name) => HISTORY.test(name));
  return [...CREDENTIALS_IN_HOME, ...STORES_IN_HOME, ...histories].map((name) => join(home, name));
}

/** A test for absolute paths. Links among the secret places are resolved at its first use, so make one for each call. */
export function secretTest(where: SecretLocations): (path: string) => boolean {
  let places: string[] | undefined;
  return (path) => {
    places ??= allPlaces(where);
    return (
      hasSecretName(path) ||
      HISTORY.test(basename(path)) ||
      OF_THE_MACHINE.test(path) ||
      (isWithin(where.home, path) && OF_A_BROWSER.test(path)) ||
      places.some((place) => isWithin(place, path))
    );
  };
}

/** As they are named, and where they lead. Few of them exist, which a listing of their folder tells soonest. */
function allPlaces({ home, secretPaths }: SecretLocations): string[] {
  const [named, real] = [join(home, "/"), join(realPath(home), "/")];
  const listings = new Map<string, string[] | undefined>();
  const mayHold = (folder: string, name: string) => {
    if (!listings.has(folder))
      listings.set(
        folder,
        orNothing(() => readdirSync(real + folder)),
      );
    return listings.get(folder)?.includes(name) ?? true;
  };
  const places = [...secretPaths, ...secretPaths.map(realPath)];
  for (const name of ALL_IN_HOME) {
    const [first = "", second] = name.split("/");
    const mayExist = mayHold("", first) && (!second || mayHold(first, second));
    places.push(named + name, mayExist ? realPath(real + name) : real + name);
  }
  return places;
}
