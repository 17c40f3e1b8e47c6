import { join } from "node:path";
import { pathToFileURL } from "node:url";
import type { Prompter } from "@pi2/agent-core";
import { type Host, type PackageSet, ProviderError } from "@pi2/ai";
import { withoutKeys } from "../setup/secrets.ts";
import type { Setup } from "../setup/setup.ts";
import { holdsSet, LOADER } from "./package-folder.ts";

interface HostOptions {
  /** Agree to downloads without being asked. */
  yes?: boolean;
  prompter?: Prompter;
  emit?(
    event: { type: "notice"; message: string } | { type: "progress"; label: string; done: number; total: number },
  ): void;
}

const PROGRESS_INTERVAL_MS = 100;

/** What providers may ask of pi2: permission to download, a progress bar, and packages under the data home. */
export function createHost(setup: Setup, { yes, prompter, emit }: HostOptions = {}): Host {
  // With the versions in its name, a newer pi2 does not disturb an older one that is running.
  const folderOf = ({ name, packages }: PackageSet) =>
    join(
      setup.places.data,
      "packages",
      `${name}@${[...new Set(Object.values(packages))].join("+")}`.replace(/[^\w.@+-]/g, "_"),
    );
  const isInstalled = (set: PackageSet) => holdsSet(folderOf(set), set);
  let lastProgress = 0;

  return {
    cacheDir: setup.places.sharedCache ?? setup.places.cache,
    isInstalled,

    async confirmDownload(what, signal) {
      if (yes) return emit?.({ type: "notice", message: `Downloading ${what}.` });
      if (await prompter?.confirm?.(`Download ${what}?`, signal)) return;
      const how = prompter?.confirm ? "try again and answer yes, or use --yes" : "run it again with --yes";
      throw new ProviderError("other", `This needs a download: ${what}. To agree, ${how}.`);
    },

    progress(label, done, total) {
      if (done < total && performance.now() - lastProgress < PROGRESS_INTERVAL_MS) return;
      lastProgress = performance.now();
      emit?.({ type: "progress", label, done, total });
    },

    async importFrom(set, specifier, signal) {
      const folder = folderOf(set);
      if (!isInstalled(set)) {
        emit?.({ type: "notice", message: `Installing ${Object.keys(set.packages)[0]} in ${folder}.` });
        await (await import("./install.ts")).installPackages(set, folder, withoutKeys(setup), signal);
      }
      return (await import(pathToFileURL(join(folder, LOADER)).href)).default(specifier);
    },
  };
}
