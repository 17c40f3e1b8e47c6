import { readdirSync } from "node:fs";
import { basename, join, resolve } from "node:path";
import { hasSecretName } from "@pi2/agent-core/internal";
import { orNothing } from "@pi2/ai/internal";
import { entriesOf } from "../folder-walk.ts";
import { isWithin, realPath } from "../paths.ts";

const within = (folder: string, names: string) => names.split(" ").map((name) => folder + name);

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
/** Browsers' profiles, and those of programs that are built on one. Sessions and site data hold tokens as cookies do. */
const BROWSERS = [
  ...within("", ".mozilla/firefox .librewolf .waterfox .zen .thunderbird"),
  ...within(".config/", "google-chrome google-chrome-beta google-chrome-unstable chromium BraveSoftware vivaldi opera"),
  ...within(".config/", "microsoft-edge microsoft-edge-beta microsoft-edge-dev mozilla/firefox Slack discord Signal"),
  ...within("snap/", "firefox chromium brave opera vivaldi thunderbird"),
  ...within(".var/app/", "org.mozilla.firefox org.chromium.Chromium com.google.Chrome com.brave.Browser"),
  ...within(".var/app/", "com.microsoft.Edge io.gitlab.librewolf-community app.zen_browser.zen"),
  ...within("Library/", "Safari Cookies Containers/com.apple.Safari Thunderbird"),
  ...within(
    "Library/Application Support/",
    "Google/Chrome Chromium Firefox BraveSoftware Arc Vivaldi zen Slack discord",
  ),
  "Library/Application Support/Microsoft Edge",
];
/** For a profile that is kept anywhere else. */
const BROWSER_STORE = /(^|\/)(logins\.json|key4\.db|cookies\.sqlite|Login Data|Cookies)$/;
const OF_A_BROWSER = /[Ff]irefox|[Cc]hrom|Brave|[Ee]dge/;
const ALL_IN_HOME = [...IN_HOME, ...CREDENTIALS_IN_HOME, ...STORES_IN_HOME, ...BROWSERS];
const HISTORY = /^(\.\w+_history|\.histfile|fish_history)$/;

type SecretLocations = { home: string; secretPaths: string[] };

/** The files and folders that are secret whatever their names. */
export function secretLocations({ home, secretPaths }: SecretLocations): string[] {
  return [...IN_HOME.map((name) => join(home, name)), ...secretPaths];
}

/** Other secret places. Their programs replace them so often that no job should end for it. */
export function volatileSecretLocations(home: string): string[] {
  const histories = (orNothing(() => readdirSync(home)) ?? []).filter((name) => HISTORY.test(name));
  return [...CREDENTIALS_IN_HOME, ...STORES_IN_HOME, ...BROWSERS, ...histories].map((name) => join(home, name));
}

/** Whether a file of this name can be secret, though it is in none of the secret places. */
export const mayBeSecret = (name: string) =>
  hasSecretName(name) || HISTORY.test(name) || BROWSER_STORE.test(name) || /^g?shadow-?$/.test(name);

/** A test for absolute paths. Links among the secret places are resolved at its first use, so make one for each call. */
export function secretTest(where: SecretLocations): (path: string) => boolean {
  let places: Place[] | undefined;
  return (path) => {
    places ??= allPlaces(where);
    return (
      hasSecretName(path) ||
      HISTORY.test(basename(path)) ||
      OF_THE_MACHINE.test(path) ||
      (BROWSER_STORE.test(path) && isWithin(where.home, path) && OF_A_BROWSER.test(path)) ||
      places.some((place) => holds(place, path))
    );
  };
}

/** The secret places of the home folder, part by part. One that has no parts is secret with all that it holds. */
type Parts = Map<string, Parts>;
const PARTS: Parts = new Map();
for (const name of ALL_IN_HOME) {
  let parts = PARTS;
  for (const part of name.split("/")) parts = parts.get(part) ?? parts.set(part, new Map()).get(part) ?? parts;
}

interface Place {
  path: string;
  parts?: Parts;
}

/** As they are named, and where their links lead. */
function allPlaces({ home, secretPaths }: SecretLocations): Place[] {
  const places: Place[] = [...secretPaths, ...secretPaths.map(realPath)].map((path) => ({ path }));
  const addLinksIn = (folder: string, parts: Parts) => {
    for (const entry of parts.size > 0 ? entriesOf(folder) : []) {
      const inner = parts.get(entry.name);
      if (!inner || entry.isFile()) continue;
      const path = entry.isSymbolicLink() ? realPath(join(folder, entry.name)) : join(folder, entry.name);
      if (entry.isSymbolicLink()) places.push({ path, parts: inner });
      addLinksIn(path, inner);
    }
  };
  const real = realPath(home);
  addLinksIn(real, PARTS);
  return [...places, { path: resolve(home), parts: PARTS }, { path: real, parts: PARTS }];
}

function holds({ path: folder, parts }: Place, path: string): boolean {
  if (!isWithin(folder, path)) return false;
  if (!parts) return true;
  let rest: Parts | undefined = parts;
  for (const part of path.slice(folder.length).split("/")) if (part && rest?.size) rest = rest.get(part);
  return rest?.size === 0;
}
