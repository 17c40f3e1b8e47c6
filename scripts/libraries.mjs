import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { root } from "./workspace.mjs";

/** The manifest of each workspace member that is published, with its `folder` and the name of its `tarball`. */
export function libraries() {
  return ["packages", "apps"]
    .flatMap((group) => readdirSync(join(root, group)).map((name) => join(root, group, name)))
    .map((folder) => ({ ...JSON.parse(readFileSync(join(folder, "package.json"), "utf8")), folder }))
    .filter((member) => member.publishConfig)
    .map((member) => ({ ...member, tarball: `${member.name.slice(1).replace("/", "-")}-${member.version}.tgz` }));
}
