import { existsSync, mkdirSync, mkdtempSync, readdirSync, renameSync, rmSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { messageOf } from "@pi2/agent-core/internal";
import { untilAborted } from "@pi2/ai";
import { acquireLock } from "@pi2/ai/internal";
import { didYouMean, UsageError } from "@pi2/ai/text";
import type { Places } from "../config/places.ts";
import {
  ENTRY_FILE,
  folderFor,
  importProvider,
  installedNames,
  installedProfiles,
  installedProviders,
  isFromNewerPi2,
  requireProvider,
  writeDescription,
} from "../providers/installed-providers.ts";
import { npmInstall } from "../providers/npm.ts";
import { parseInstance, providersFolder } from "../providers/registry.ts";
import { findKey, howToGiveKey, wantsKey } from "../setup/key-sources.ts";
import { withoutKeys } from "../setup/secrets.ts";
import type { Setup } from "../setup/setup.ts";
import { readManifest, sourceOf, specFor } from "./package-spec.ts";

export interface PackageChange {
  name: string;
  /** Absent if the package was damaged. */
  version?: string;
  profiles: string[];
  /** What happened and what to do next, in words. */
  message: string;
}

const WORK = ".work-";
const ABANDONED_AFTER_MS = 24 * 3_600_000;
const LOCK_WAIT_MS = 20_000;

/**
 * Installs a provider package from an npm name, a tarball or a folder, with install scripts off, and imports it once
 * to learn its profiles. Any earlier version stays in place until the new one has loaded.
 */
export async function installProvider(setup: Setup, spec: string, signal?: AbortSignal): Promise<PackageChange> {
  const { places } = setup;
  const source = sourceOf(spec.trim(), places);
  return inWorkFolder(places, async (work) => {
    const draft = join(work, "draft");
    mkdirSync(draft);
    writeFileSync(join(draft, "package.json"), JSON.stringify({ name: "pi2-provider-folder", private: true }));
    await npmInstall(draft, ["--install-links", specFor(source, work)], withoutKeys(setup), signal).catch((error) => {
      signal?.throwIfAborted();
      throw new Error(`Cannot install ${spec}: ${messageOf(error)}`);
    });
    const [name = ""] = Object.keys(readManifest(draft).dependencies ?? {});
    const { version = "0.0.0" } = readManifest(join(draft, "node_modules", name));
    writeFileSync(join(draft, ENTRY_FILE), `export * as module from ${JSON.stringify(name)};\n`);
    const required = requireProvider({ name, folder: draft });
    const provider = required ?? (await untilAborted(importProvider({ name, folder: draft }), signal));
    writeDescription(draft, provider, { packageVersion: version, awaits: !required });

    const profiles = Object.keys(provider.profiles);
    const earlier = await locked(places, () => {
      const installed = installedProviders(places);
      for (const other of installed) {
        const taken = other.name !== name && profiles.find((profile) => Object.hasOwn(other.profiles, profile));
        if (taken)
          throw new UsageError(`${other.name} already has the profile ${taken}. First: pi2 uninstall ${other.name}`);
      }
      const folder = folderFor(name, places);
      if (isFromNewerPi2(folder))
        throw new UsageError(`A newer pi2 installed ${name}. Update pi2, or first run: pi2 uninstall ${name}`);
      if (existsSync(folder)) renameSync(folder, join(work, "earlier"));
      renameSync(draft, folder);
      return installed.find((other) => other.name === name);
    });
    const done = `Installed ${name} ${version}${earlier ? `, in place of ${earlier.packageVersion}` : ""}.`;
    return { name, version, profiles, message: [done, ...nextSteps(profiles, setup)].join("\n") };
  });
}

/** Removes a package, given its name or that of one of its profiles. Stored keys stay. */
export async function uninstallProvider({ places, config }: Setup, given: string): Promise<PackageChange> {
  const wanted = given.trim().toLowerCase();
  const [names, installed] = [installedNames(places), installedProviders(places)];
  const name =
    names.find((name) => name.toLowerCase() === wanted) ??
    installed.find(({ profiles }) => Object.hasOwn(profiles, wanted))?.name;
  if (!name) {
    const choices = names.length > 0 ? `${didYouMean(wanted, names)} Installed are: ${names.join(", ")}.` : "";
    throw new UsageError(`No provider package is installed as "${given}".${choices}`);
  }
  await inWorkFolder(places, (work) => locked(places, () => renameSync(folderFor(name, places), join(work, "gone"))));
  const removed = installed.find((other) => other.name === name);
  const profiles = Object.keys(removed?.profiles ?? {});
  const chosen = profiles.includes(config.provider?.toLowerCase().replace(/\[.*/, "") ?? "");
  const warning = chosen ? ` Your config still says "provider: ${config.provider}"; change that.` : "";
  return { name, version: removed?.packageVersion, profiles, message: `Removed ${name}.${warning}` };
}

function nextSteps(profiles: string[], before: Setup): string[] {
  const setup = { ...before, config: { ...before.config, added: installedProfiles(before.places, () => {}) } };
  return profiles.map((name) => {
    const instance = parseInstance(name, setup.config);
    const needsKey = wantsKey(instance.known) && !findKey(instance, setup);
    return `  pi2 --provider ${name}${needsKey ? `    # first ${howToGiveKey(instance)}` : ""}`;
  });
}

/** Beside the packages, so that one rename puts a whole package in or takes it out. */
async function inWorkFolder<Result>(places: Places, use: (work: string) => Promise<Result>): Promise<Result> {
  const parent = providersFolder(places);
  const remove = (folder: string) => rmSync(folder, { recursive: true, force: true });
  mkdirSync(parent, { recursive: true, mode: 0o700 });
  for (const name of readdirSync(parent).filter((name) => name.startsWith(WORK))) {
    const changed = statSync(join(parent, name), { throwIfNoEntry: false })?.mtimeMs ?? 0;
    if (changed < Date.now() - ABANDONED_AFTER_MS) remove(join(parent, name));
  }
  const work = mkdtempSync(join(parent, WORK));
  return use(work).finally(() => remove(work));
}

async function locked<Result>(places: Places, change: () => Result): Promise<Result> {
  const release = await acquireLock(providersFolder(places), { waitMs: LOCK_WAIT_MS });
  try {
    return change();
  } finally {
    await release();
  }
}
