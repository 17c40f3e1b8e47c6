import { once } from "node:events";
import { mkdtempSync, realpathSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, relative } from "node:path";
import { parseArgs } from "node:util";
import semver from "semver";
import { root } from "../workspace.mjs";
import { pack } from "./pack.mjs";
import { publicPackages } from "./packages.mjs";
import { ReleaseError, setVersion } from "./version.mjs";

const HELP = `Usage: npm run release -- VERSION [--serve]

Sets the version everywhere, and packs every public package into dist/VERSION. A dry run then
installs them from a registry that it starts on loopback, and runs them. It publishes to no
other registry: it prints the commands for that.

  --serve   Keep that registry up until Ctrl-C, to install from it yourself`;

/** Resolves to the exit code. */
export async function main(args) {
  let request;
  try {
    request = readArguments(args);
    if (request.help) console.log(HELP);
    if (request.help) return 0;
    const changed = setVersion(root, request.version);
    console.log(`The version is ${request.version}; ${changed.length} files changed.`);
  } catch (error) {
    if (!(error instanceof ReleaseError)) throw error;
    console.error(error.message);
    return 2;
  }
  const packed = pack(publicPackages(), join(root, "dist", request.version));
  console.log(`Packed ${packed.length} packages into dist/${request.version}.`);
  return tryOut(packed, request);
}

function readArguments(args) {
  const options = { serve: { type: "boolean" }, help: { type: "boolean", short: "h" } };
  const { values, positionals } = parseArgs({ args, options, strict: false });
  const unknown = Object.keys(values).find((name) => !(name in options));
  if (unknown) throw new ReleaseError(`There is no option "${unknown}".\n\n${HELP}`);
  if (!values.help && positionals.length !== 1) throw new ReleaseError(`Give one version.\n\n${HELP}`);
  return { ...values, version: positionals[0] };
}

async function tryOut(packed, { version, serve }) {
  const [{ startRegistry }, { dryRun }] = await Promise.all([import("./registry.mjs"), import("./dry-run.mjs")]);
  const scratch = realpathSync(mkdtempSync(join(tmpdir(), "pi2-release-")));
  const interrupted = Promise.race([once(process, "SIGINT"), once(process, "SIGTERM")]);
  const registry = await startRegistry(join(scratch, "registry"));
  try {
    for (const { path } of packed) await registry.publish(path);
    const stopped = interrupted.then(() => Promise.reject(new Error("It was interrupted.")));
    await Promise.race([dryRun(packed, registry, scratch, (passed) => console.log(`✓ ${passed}`)), stopped]);
    console.log(`\nThe dry run passed. To publish, commit the changes, and run this in the repository:\n`);
    console.log(publishCommands(packed, version).join(" &&\n"));
    if (serve) {
      console.log(`\nUntil Ctrl-C, a project can install them with this line in its .npmrc:\n`);
      console.log(`@pi2:registry=${registry.url}`);
      await interrupted;
    }
    return 0;
  } catch (error) {
    console.error(`The dry run failed, so do not publish these packages.\n${error.message}`);
    return 1;
  } finally {
    registry.stop();
    rmSync(scratch, { recursive: true, force: true, maxRetries: 5 });
  }
}

/** Without `./`, npm would take the path for a repository on GitHub. */
export function publishCommands(packed, version) {
  const flags = `--access public --tag ${semver.prerelease(version) ? "next" : "latest"}`;
  return packed.map(({ path }) => `npm publish ./${relative(root, path)} ${flags}`);
}
