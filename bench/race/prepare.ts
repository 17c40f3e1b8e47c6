// What is done before the race is cut off from the network.
import { execFileSync, spawnSync } from "node:child_process";
import { join } from "node:path";
import { ROOT, scratch } from "../support/places.ts";
import { canIsolate } from "./namespace.ts";
import type { Options } from "./options.ts";

/** Throws if this machine cannot run the race. Returns a folder for the install scenario to size. */
export function prepare({ agents, scenarios, absences }: Options): string {
  if (!canIsolate()) {
    throw new Error("The race needs Linux, with `unshare` (util-linux), `ip` (iproute2) and user namespaces allowed.");
  }
  if (scenarios.includes("tui") && spawnSync("tmux", ["-V"]).error) throw new Error("The tui scenario needs tmux.");
  for (const absence of absences) console.error(`Left out: ${absence}`);
  if (Reflect.get(process.config.variables, "node_use_node_snapshot") === false) {
    console.error("This Node was built without its start-up snapshot, which slows the start of every agent on it.");
  }

  const folder = scratch();
  if (scenarios.includes("install") && agents.includes("pi2")) {
    const npm = (...args: string[]) =>
      execFileSync("npm", [...args, "--ignore-scripts", "--loglevel=error"], { cwd: ROOT, encoding: "utf8" }).trim();
    const tarball = join(folder, npm("pack", "--pack-destination", folder));
    npm("install", "--prefix", folder, "--prefer-offline", "--no-audit", "--no-fund", tarball);
  }
  return folder;
}
