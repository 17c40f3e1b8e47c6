import { existsSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import semver from "semver";
import { packageFolders } from "./packages.mjs";

/** Its message is all that the maintainer needs to read. */
export class ReleaseError extends Error {}

/** Writes `version` wherever the repository states its own. If it refuses, it has changed nothing. */
export function setVersion(repository, version) {
  const read = (path) => readFileSync(path, "utf8");
  const current = JSON.parse(read(join(repository, "package.json"))).version;
  checkVersion(version, current);

  const examples = readdirSync(join(repository, "examples")).map((name) => join(repository, "examples", name));
  const docs = readdirSync(join(repository, "docs"), { recursive: true }).filter((name) => name.endsWith(".md"));
  const pages = ["README.md", ...docs.map((name) => join("docs", name))];
  const inEach = (folders, file, edit) =>
    folders.map((folder) => [join(folder, file), edit]).filter(([path]) => existsSync(path));
  // As text, so that each file keeps its layout.
  const replacing = (pattern) => (text) => text.replace(pattern, (_, before) => `${before}"${version}"`);
  const edits = [
    [join(repository, "CHANGELOG.md"), (text) => withHeading(text, version, current)],
    [join(repository, "packages/ai/src/version.ts"), replacing(/(VERSION = )".*"/)],
    ...inEach(packageFolders(repository), "package.json", replacing(/("version":\s*)"[^"]*"/)),
    ...inEach(
      packageFolders(repository),
      "package-lock.json",
      replacing(/("name": "@pi2\/[^"]+",\s*"version": )"[^"]*"/g),
    ),
    ...inEach(examples, "package.json", replacing(/("@pi2\/[^"]+":\s*)"[^"]*"/g)),
    // They name tarballs exactly, since a pattern would also match those of an earlier release.
    ...pages.map((page) => [join(repository, page), (text) => text.replaceAll(`-${current}.tgz`, `-${version}.tgz`)]),
  ];
  const changed = edits.map(([path, edit]) => [path, edit(read(path))]).filter(([path, text]) => text !== read(path));
  for (const [path, text] of changed) writeFileSync(path, text);
  return changed.map(([path]) => path);
}

/** The current version is accepted too, so that a release can be tried again. */
function checkVersion(version, current) {
  if (semver.valid(version) !== version) {
    const next = semver.inc(current, "minor");
    throw new ReleaseError(`${JSON.stringify(version)} is not a version. Give one such as ${next} or ${next}-rc.1.`);
  }
  if (semver.lt(version, current))
    throw new ReleaseError(`${version} is lower than the current version, ${current}. Give a higher one.`);
}

/** The changelog with its first section headed by `version`. That of a prerelease passes on to the next version. */
function withHeading(changelog, version, current) {
  const [, title = "", body] = /^## +(.*?)\s*$(.*?)(?=^## |(?!.))/ms.exec(changelog) ?? [];
  const isUnreleased = /^unreleased$/i.test(title);
  if (isUnreleased && version === current)
    throw new ReleaseError(`CHANGELOG.md has changes that came after ${current}. Give a higher version.`);
  if (!isUnreleased && title !== version && !semver.prerelease(title))
    throw new ReleaseError(
      `CHANGELOG.md has no section for ${version}. Add one at the top, headed "## Unreleased", with what users gain and each upgrade step.`,
    );
  if (!/^[^#\s]/m.test(body))
    throw new ReleaseError(`The section "${title}" of CHANGELOG.md is empty. Say there what users gain.`);
  return changelog.replace(/^## .*/m, `## ${version}`);
}
