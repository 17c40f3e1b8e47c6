// Tells a check that fails because of the sandbox from one that fails because of the code. A rerun with a looser
// sandbox proves it. The output only suggests it, so it is matched narrowly, and the user can overrule the result.
import { accessSync, constants, existsSync, readdirSync, readFileSync, statSync } from "node:fs";
import { basename, delimiter, dirname, isAbsolute, join, relative, resolve } from "node:path";
import { shortList } from "@pi2/ai/text";
import type { CheckFailure } from "@pi2/goal";
import { isWithin, pathRule, quote, realPath, type SandboxLimits } from "@pi2/tools/internal";
import { withFreshToolbox } from "../permissions/fresh-sandbox.ts";
import type { ToolboxOptions } from "../permissions/permissions.ts";
import type { Runtime } from "../runtime/runtime.ts";
import { withoutSecretCopies } from "./secret-copies.ts";

interface Diagnosis extends Pick<CheckFailure, "output" | "secret"> {
  runtime: Runtime;
  limits: SandboxLimits;
  lines: string[];
  /** Whether a command succeeds in a sandbox like the check's. */
  succeeds(command: string): Promise<boolean>;
  doesBetterWith(changes: ToolboxOptions["sandbox"]): Promise<boolean>;
}

const MAX_LINE_CHARS = 2000;
const MAX_QUOTED_CHARS = 200;
/** How many secret files are tried alone, once it is known that some of them matter. */
const MAX_TRIED_ALONE = 3;

// Whole words only: FileNotFoundError has ENOTFOUND in it, and numberOfSteps has EROFS. A code in quotes is source.
const UNREACHABLE =
  /(?<!['"`])\b(ENOTFOUND|EAI_AGAIN|ENETUNREACH)\b|\b(network is unreachable|Could(n't| not) resolve (host|proxy)|failure in name resolution|Name or service not known|dial tcp: lookup)\b|\bUnknownHostException(:|$)|\bUnknown host:? '?[\w-]+\.\w/i;
const REFUSED = /\b(ECONNREFUSED|Connection (to \S+ )?refused|(Couldn't|Could not|Failed to) connect)\b/i;
const REFUSED_HOST = /^\[The sandbox refused a connection to (\S+): .* the user can add (.*)\.\]$/;
/** A test's title may name the very error that it is about. */
const TEST_TITLE = /^\s*([✔✓✖✕×▶●] |(not )?ok \d|# Subtest: |PASSED |=== RUN |--- (PASS|SKIP): )/;
/** No network would make these answer. */
const RESERVED_HOST = /\w\.(invalid|test|example|localhost)\b(?![.\w-])/;
const LOOPBACK_PORT = /(?:localhost|127\.0\.0\.1|::1\]?)(?:[:/]|['"], ?)(\d+)|\bport[ =](\d+)/g;

/** How each of these says that it has given up a download. */
const DOWNLOAD_FAILURES = {
  npm: /^npm (error|ERR!) .*request to \S+ failed/m,
  pnpm: /ERR_PNPM_META_FETCH_FAIL|^\W*E[A-Z_]+\W+request to \S+ failed/m,
  Yarn: /^error Error: (getaddrinfo|connect) |^error An unexpected error occurred: "http|YN0001: .*RequestError/m,
  pip: /^ *WARNING: Retrying \(Retry\(total=0.* after connection broken/m,
  uv: /^\W*(error: |cause: |Caused by: )?Failed to (fetch:|download) `?\S/m,
  Cargo: /^ *failed to (download from|fetch into|clone into)\b/m,
  Go: /(^go: |@v\d).*: Get "http.*dial tcp/m,
  Maven: /^\[(ERROR|FATAL)\].*Could not transfer (artifact|metadata)/m,
  Gradle: /^ *> Could not (GET|HEAD) 'http|at org\.gradle\.wrapper\.Download/m,
};

/** With one of these in the output, an error beside it may be only the log of a test that passes. */
const CODE_FAULT =
  /^\W*(E +)?(assert |(Assertion|Reference|Syntax|Name|Attribute|Import|NotImplemented)Error\b|Expected\b|assertion .*failed|--- FAIL)|ERR_ASSERTION|is not a function|error TS\d|^error\[E\d/;
const NOT_FOUND =
  /\b(ENOENT|No such file|not found|Cannot find|No module named|does not exist|Cannot connect|Can't connect)\b/i;
const MISSING_NAME = /\bNo module named '?(\w+)|(?:^|: )([\w.+-]+): (?:command )?not found$/;
const NOT_ALLOWED = /\b(EACCES|Permission denied)\b/i;
/** Node's recursive mkdir reports a read-only parent as a missing one. */
const READ_ONLY = /\b(EROFS|Read-only file system|ENOENT\b.*\bmkdir|Failed to create parent directories)\b/i;
const NOT_LOGGED_IN = /^npm (error|ERR!) code (E401|ENEEDAUTH)\b|ERR_PNPM_FETCH_401/;
/** The sandbox has its own of these. What pytest keeps there is from the host's own runs. */
const PRIVATE_PATH = /^\/(tmp|run)\/(?!pytest-of-)/;

/** Prints the places where a command may look for code: variables, links, and Python's editable installs. */
const SEARCH_PATHS = `env | grep -E '^[A-Za-z_]*(PATH|ENV|HOME|PREFIX)='
find . $(python3 -c 'import site; print(*site.getsitepackages(), site.getusersitepackages())') -maxdepth 5 \\
  -type l -printf '%l\\n' -o -type f \\( -name '*.pth' -o -name '__editable__*.py' \\) -size -64k -exec cat {} +`;

/** The cause and its remedy, if the check fails because of the sandbox. It is never run outside one to find out. */
export async function sandboxCause(
  runtime: Runtime,
  folder: string,
  { output, secret, doesBetter }: CheckFailure,
  signal: AbortSignal,
): Promise<string | undefined> {
  return withFreshToolbox(runtime, folder, {}, async ({ sandboxLimits, exec }) => {
    const limits = await sandboxLimits();
    if (!limits) return undefined;
    const diagnosis: Diagnosis = {
      runtime,
      limits,
      output,
      secret,
      lines: output.split("\n").map((line) => line.slice(0, MAX_LINE_CHARS).trimEnd()),
      succeeds: async (command) => (await exec(command, { signal })).exitCode === 0,
      doesBetterWith: (changes) =>
        withFreshToolbox(runtime, folder, { ...changes, network: false, required: true }, (toolbox) =>
          withoutSecretCopies(runtime, changes?.unmasked ?? [], () => doesBetter(toolbox.exec)),
        ),
    };
    for (const find of [refusedHost, failedDownload, maskedSecrets, hiddenOriginal, network, filesOutOfReach]) {
      signal.throwIfAborted();
      const cause = await find(diagnosis);
      if (cause) return cause;
    }
    return undefined;
  });
}

async function maskedSecrets({ runtime, limits, output, doesBetterWith }: Diagnosis) {
  const masked = limits.workspaceSecrets;
  if (masked.length === 0 || !(await doesBetterWith({ unmasked: masked }))) return undefined;
  const likelihood = (path: string) =>
    Number(output.includes(basename(path))) * 2 + Number(/test/i.test(basename(path)));
  let needed = masked;
  for (const path of masked.toSorted((a, b) => likelihood(b) - likelihood(a)).slice(0, MAX_TRIED_ALONE)) {
    if (needed.length > 1 && (await doesBetterWith({ unmasked: [path] }))) needed = [path];
  }
  const { root } = runtime.setup.places;
  const names = shortList(needed.map((path) => (isWithin(root, path) ? relative(root, path) : path)));
  const flags = needed.map((path) => allowFlag(path, root)).join(" ");
  return needed.length === 1
    ? `it does better when it can read the secret file ${names}, which is masked. To let commands and the model read it, add ${flags}.`
    : `it does better when it can read the secret files ${names}, which are masked. To let commands and the model read them, add those that it needs of: ${flags}.`;
}

const allowFlag = (path: string, root: string) =>
  `--allow ${quote(pathRule("read", path, root).replace(/^read\(\.\//, "read("))}`;

async function hiddenOriginal({ runtime, limits, output, succeeds, doesBetterWith }: Diagnosis) {
  const { original, workspaceSecrets: unmasked } = limits;
  if (!original) return undefined;
  const isNamed = output
    .replaceAll(runtime.setup.places.root, "")
    .split(original)
    .slice(1)
    .some((rest) => !/^[\w-]/.test(rest));
  const isSearched = () =>
    succeeds(`{ ${SEARCH_PATHS}; } 2>/dev/null | sed 's,[:"'\\'']\\|$,/,g' | grep -qF ${quote(`${original}/`)}`);
  if (!isNamed && !(NOT_FOUND.test(output) && (await isSearched()))) return undefined;
  if (!(await doesBetterWith({ original: undefined, unmasked }))) return undefined;
  return (
    `it uses files in ${original}, which is hidden so that the checkout's code is what is tested. Name them by a ` +
    "relative path, or give a --setup that installs the checkout, such as --setup 'npm ci' or " +
    "--setup 'python3 -m venv .venv && .venv/bin/pip install -e .'."
  );
}

/** A package manager's own verdict counts whatever else has failed, and saves a run that would only wait again. */
function failedDownload(diagnosis: Diagnosis) {
  const { output, lines, secret } = diagnosis;
  const [manager] = Object.entries(DOWNLOAD_FAILURES).find(([, pattern]) => pattern.test(output)) ?? [];
  // Maven may fail at its read-only folder before it tries the network.
  const isCut = lines.some((line) => UNREACHABLE.test(line) || REFUSED.test(line)) || manager === "Maven";
  if (!manager || !isCut) return undefined;
  // A mirror on this machine that the user's own settings do not name is no registry to the proxy.
  const least = lines.some((line) => REFUSED.test(line)) ? "on" : "packages";
  return withNetworkRemedy(diagnosis, `${secret ? "it" : manager} could not download what it needs`, least);
}

function network(diagnosis: Diagnosis) {
  const { lines, secret } = diagnosis;
  const unreachable = evidence(diagnosis, UNREACHABLE);
  const [line] = unreachable.some((line) => RESERVED_HOST.test(line)) ? [] : unreachable;
  if (line) return withNetworkRemedy(diagnosis, `it could not reach a host${quoted(diagnosis, line)}`);

  const refusals = evidence(diagnosis, REFUSED);
  if (refusals.length === 0) return undefined;
  // Python's error has no address, but its traceback may.
  const named = portsIn(refusals).length > 0 ? portsIn(refusals) : portsIn(lines);
  const port = named.find((port) => listeningPorts().includes(port));
  const service = `it could not reach a service that listens on ${secret ? "" : `port ${port} of `}this machine`;
  return port === undefined ? undefined : withNetworkRemedy(diagnosis, service);
}

/** Reads the proxy's refusal, which the check's output ends with. */
function refusedHost(diagnosis: Diagnosis) {
  const isDownload = Object.values(DOWNLOAD_FAILURES).some((pattern) => pattern.test(diagnosis.output));
  const lines = isDownload ? diagnosis.lines : evidence(diagnosis, REFUSED_HOST);
  const [, host = "", remedy] = lines.map((line) => REFUSED_HOST.exec(line)).find(Boolean) ?? [];
  if (!remedy || RESERVED_HOST.test(host) || diagnosis.runtime.options.sandboxNetwork === false) return undefined;
  return diagnosis.secret
    ? "it needs a host that the sandbox refuses. Add --allow 'network(HOST)'."
    : `it needs ${host}, which the sandbox refuses. Add ${remedy}.`;
}

function withNetworkRemedy({ runtime: { options, setup }, limits }: Diagnosis, cause: string, least = "on") {
  if (limits.network || options.sandboxNetwork === false) return undefined;
  const setting = (options.sandboxNetwork ?? setup.config.sandbox?.network) === "packages" ? "on" : least;
  return `${cause}, and the sandbox has a network of its own. Add --sandbox-network ${setting}, or --sandbox-network off to go on without it.`;
}

const portsIn = (lines: string[]) =>
  lines.flatMap((line) => [...line.matchAll(LOOPBACK_PORT)].map((match) => Number(match[1] ?? match[2])));

function listeningPorts(): number[] {
  const tables = ["/proc/net/tcp", "/proc/net/tcp6"].filter(existsSync).map((path) => readFileSync(path, "utf8"));
  // The state 0A is LISTEN.
  return [...tables.join("").matchAll(/^ *\d+: \w+:(\w+) \S+ 0A /gm)].map(([, port = ""]) => Number.parseInt(port, 16));
}

async function filesOutOfReach(diagnosis: Diagnosis) {
  if (diagnosis.runtime.options.sandbox === true) return undefined;
  const cause =
    deniedFile(diagnosis) ?? homeSecret(diagnosis) ?? readOnlyPath(diagnosis) ?? (await hostFile(diagnosis));
  return cause && `${cause} To go on as it is, add --sandbox on.`;
}

function deniedFile(diagnosis: Diagnosis) {
  const paths = pathsIn(diagnosis, NOT_ALLOWED);
  const denied = diagnosis.limits.denied.find((place) => paths.some((path) => isWithin(place, path)));
  return (
    denied &&
    `it needs ${denied}, which a read rule denies. Narrow that rule, in --deny or in permissions.deny of the config or of Claude Code's settings.`
  );
}

function homeSecret(diagnosis: Diagnosis) {
  const { limits, runtime, secret } = diagnosis;
  const paths = pathsIn(diagnosis, NOT_FOUND);
  if (evidence(diagnosis, NOT_LOGGED_IN).length > 0) paths.push(realPath(resolve(runtime.setup.places.home, ".npmrc")));
  for (const place of limits.homeSecrets) {
    const found = paths.find((path) => isWithin(place, path) && existsSync(path));
    if (!found) continue;
    const path = secret ? place : found;
    const flag = `--allow ${quote(`read(${path}${statSync(path).isDirectory() ? "/**" : ""})`)}`;
    return `it needs ${path}, which is secret and masked. To let commands and the model read it, add ${flag}.`;
  }
  return undefined;
}

function readOnlyPath(diagnosis: Diagnosis) {
  const { limits, runtime, secret } = diagnosis;
  const { home, config, data } = runtime.setup.places;
  const others = [
    ...limits.writable,
    ...limits.homeSecrets,
    limits.original ?? [],
    config,
    data,
    "/proc",
    "/sys",
    "/dev",
  ].flat();
  // The last, since a shell's message starts with the script's own path.
  const path = pathsIn(diagnosis, READ_ONLY).findLast((path) => !others.some((folder) => isWithin(folder, path)));
  if (!path) return undefined;
  let [parent, child] = [path, path];
  while (!existsSync(parent)) [parent, child] = [dirname(parent), parent];
  // At the top of the file system it is more likely a test of what happens when a write fails.
  if (parent === "/" || !canWrite(parent)) return undefined;
  if (secret) return `it writes outside the workspace, where all is read-only. Add ${writableLine("FOLDER")}.`;
  // A name with a process id or a hash in it is another in the next run.
  if (parent === home && /[-_.][\da-f]*\d[\da-f]{3}/.test(basename(child)))
    return `it makes a temporary file in your home folder, ${child}, which is read-only there. Put \`export HOME=/tmp;\` before the check.`;
  // All of the home folder, or of its settings or caches, would be too much.
  const isBroad = isWithin(parent, home) || /^\.(cache|config|local|local\/share)$/.test(relative(home, parent));
  const remedy =
    isBroad && parent !== child ? `Create ${child}, and add ${writableLine(child)}` : `Add ${writableLine(parent)}`;
  return `it writes to ${path}, which is read-only there. ${remedy}.`;
}

async function hostFile(diagnosis: Diagnosis) {
  const named = pathsIn(diagnosis, NOT_FOUND).map((path) => ({ missing: path, path }));
  const onHost = [...soughtOnPath(diagnosis), ...named].filter(
    ({ missing, path }) => PRIVATE_PATH.test(path) && existsSync(missing),
  );
  const { limits, runtime, secret, succeeds } = diagnosis;
  const hidden = [
    limits.original ?? [],
    runtime.setup.places.config,
    runtime.setup.places.data,
    limits.homeSecrets,
  ].flat();
  for (const { missing, path } of onHost.filter(({ path }) => !hidden.some((folder) => isWithin(folder, path)))) {
    if (await succeeds(`test -e ${quote(missing)}`)) continue;
    const risk = statSync(path).isSocket() ? " Commands can then do whatever that socket allows." : "";
    const remedy = writableLine(secret ? "PATH" : path);
    return `it needs ${secret ? "a file" : path} on this machine, and the sandbox has a /tmp and a /run of its own. Add ${remedy}.${risk}`;
  }
  return undefined;
}

/** Where PATH would lead for a missing program or Python module, each with the `path` of the folder that supplies it. */
function soughtOnPath(diagnosis: Diagnosis): { missing: string; path: string }[] {
  const names = evidence(diagnosis, MISSING_NAME).map((line) => MISSING_NAME.exec(line)?.slice(1) ?? []);
  const { setup, checkout } = diagnosis.runtime;
  const folders = (checkout?.env?.PATH ?? setup.env.PATH ?? "").split(delimiter).filter(isAbsolute);
  return folders.flatMap((bin) => {
    const isVenv = existsSync(join(bin, "../pyvenv.cfg"));
    const lib = join(bin, "../lib");
    const sites = isVenv && existsSync(lib) ? readdirSync(lib).map((python) => join(lib, python, "site-packages")) : [];
    const places = names.flatMap(([module, program = ""]) =>
      module ? sites.flatMap((site) => [join(site, module), join(site, `${module}.py`)]) : join(bin, program),
    );
    return places.map((missing) => ({ missing, path: realPath(isVenv ? dirname(bin) : bin) }));
  });
}

const writableLine = (path: string) => `\`sandbox: { writable: [${JSON.stringify(path)}] }\` to the config`;

function canWrite(path: string): boolean {
  try {
    accessSync(path, constants.W_OK);
    return true;
  } catch {
    return false;
  }
}

/** The lines that match, unless another shows that the code is at fault. */
function evidence({ lines }: Diagnosis, pattern: RegExp): string[] {
  const isCodeAtFault = lines.some((line) => CODE_FAULT.test(line) && !pattern.test(line));
  return isCodeAtFault ? [] : lines.filter((line) => pattern.test(line) && !TEST_TITLE.test(line));
}

/** The real paths that the words of such lines would be. */
function pathsIn(diagnosis: Diagnosis, pattern: RegExp): string[] {
  const words = evidence(diagnosis, pattern).flatMap(
    (line) => line.replaceAll("unix://", "").match(/(?<=['"‘])\/[^'"’\0]+(?=['"’])|[^\s'"‘’`:,()\0]+/g) ?? [],
  );
  const { cwd } = diagnosis.runtime.setup.places;
  return [...new Set(words)].map((word) => realPath(resolve(cwd, word.replace(/\.$/, ""))));
}

const quoted = ({ secret }: Diagnosis, line: string) => (secret ? "" : ` (${line.trim().slice(0, MAX_QUOTED_CHARS)})`);
