import { existsSync } from "node:fs";
import { join } from "node:path";
import { isWithin, realPath } from "../paths.ts";
import { secretLocations } from "./secret-files.ts";

/** Programs keep their sign-ins in these, under names that no table could list. */
const SETTINGS_FOLDERS = [".config", ".local/share", "Library/Application Support"];

/**
 * Whether reading all that is under `folder` reaches the user's private files. In a home folder that the user has made
 * the workspace, a search that leaves out hidden files does not.
 */
export function sweepsHome(
  folder: string,
  withHidden: boolean,
  places: { home: string; workspace: string[] },
): boolean {
  const [real, home] = [realPath(folder), realPath(places.home)];
  if (isWithin(real, home)) return withHidden || !places.workspace.some((root) => isWithin(realPath(root), real));
  if (!isWithin(home, real)) return false;
  // A secret place itself is guarded as such.
  const settings = SETTINGS_FOLDERS.map((name) => join(home, name));
  const inner = [...settings, ...secretLocations({ home, secretPaths: [] })];
  return inner.some(
    (place) => isWithin(real, place) && (place !== real || settings.includes(place)) && existsSync(place),
  );
}
