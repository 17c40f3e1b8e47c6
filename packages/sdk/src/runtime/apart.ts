// The places of a session that has a checkout or a private folder of its own.
import { mkdirSync } from "node:fs";
import { dirname, join, relative, resolve } from "node:path";
import { UsageError } from "@pi2/ai/text";
import { LastingCheckout } from "@pi2/goal/internal";
import { isWithin, realPath } from "@pi2/tools/internal";
import { expandHome } from "../config/places.ts";
import { openInHome } from "../permissions/home-tools.ts";
import { asUsageError } from "../session/goals.ts";
import type { SessionOptions } from "../session/options.ts";
import { commandEnvironment } from "../setup/secrets.ts";
import type { Setup } from "../setup/setup.ts";
import type { Extension } from "./extension.ts";

export function checkoutIn(setup: Setup, folder: string): LastingCheckout {
  const { original, root, cwd } = setup.places;
  return new LastingCheckout(original ?? root, realPath(resolve(cwd, folder)), commandEnvironment(setup));
}

/** The config stays the project's, since the model can change the copy in a checkout. */
export async function setApart(usual: Setup, options: SessionOptions): Promise<Setup> {
  const { checkout, privateFolder } = options;
  const { root, cwd, data, cache, workspace } = usual.places;
  const setup: Setup = { ...usual, places: { ...usual.places } };
  if (privateFolder !== undefined) {
    const folder = realPath(resolve(cwd, privateFolder));
    if (folder === realPath(data) || !isWithin(realPath(data), folder))
      throw new UsageError(`privateFolder must be a folder in ${data}, or other sessions could read it.`);
    mkdirSync(join(folder, "cache"), { recursive: true, mode: 0o700 });
    Object.assign(setup.places, { cache: join(folder, "cache"), sharedCache: cache });
    const { home } = usual.places;
    const given = (options.skills ?? []).map((folder) => resolve(cwd, expandHome(folder, home)));
    const skills = [...(usual.config.skills ?? []), ...given].filter((folder) => !isWithin(data, folder));
    // A project that holds the home folder cannot do without it.
    if (!workspace.some((folder) => isWithin(folder, realPath(home))) && dirname(home) !== home)
      setup.openInHome = (allow) => [...openInHome(home, usual.env, allow), ...skills];
  }
  if (checkout === undefined) return setup;

  const own = checkoutIn(usual, checkout);
  await own.open().catch((error: unknown) => Promise.reject(asUsageError(error)));
  const inside = join(own.root, relative(root, cwd));
  // Git has no empty or ignored folder.
  if (!isWithin(own.root, realPath(inside)))
    throw new UsageError(`${inside} is a link that leads out of the checkout.`);
  mkdirSync(inside, { recursive: true });
  const moved = { root: own.root, cwd: realPath(inside), workspace: [own.root, ...workspace.slice(1)] };
  Object.assign(setup.places, moved, { original: root, formerRoot: undefined });
  return { ...setup, ownCheckout: { folder: resolve(own.root, ".."), env: {} } };
}

/** Most conversations only read, so dependencies are copied before the first call that may do more. */
export function dependenciesOnFirstUse(setup: Setup, { folder, env }: NonNullable<Setup["ownCheckout"]>): Extension {
  const { root, cwd } = setup.places;
  let providing: Promise<void> | undefined;
  return {
    hooks: ({ toolbox }) => [
      {
        name: "dependencies",
        async beforeToolCall({ effects }, { signal }) {
          if (!effects.some(({ kind }) => kind === "run" || kind === "write")) return;
          providing ??= checkoutIn(setup, folder)
            .provide(relative(root, cwd), toolbox.exec, signal, (variables) => Object.assign(env, variables))
            .catch((error: unknown) => {
              providing = undefined;
              throw error;
            });
          await providing;
        },
      },
    ],
  };
}
