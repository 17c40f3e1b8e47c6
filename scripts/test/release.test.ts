import { spawnSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { join, relative } from "node:path";
import { expect, test } from "vitest";
import { scratch } from "#test-support";
import { publishCommands } from "../release/main.mjs";
import { packageFolders, publicPackages } from "../release/packages.mjs";
import { ReleaseError, setVersion } from "../release/version.mjs";
import { manifest, root } from "../workspace.mjs";

const CURRENT = manifest().version;
const NOTES = "### What you gain\n\n- More.\n\n";
const RELEASED = `## ${CURRENT}\n\n- Some.\n`;
const STATING = [
  ...packageFolders().map((folder) => relative(root, join(folder, "package.json"))),
  "apps/goal-cluster/package-lock.json",
  "examples/embedding/package.json",
  "examples/provider/package.json",
  "packages/ai/src/version.ts",
  "README.md",
  "docs/guides/install.md",
  "docs/embedding/libraries.md",
];
const read = (folder, path) => readFileSync(join(folder, path), "utf8");

/** The repository's own files that state its version, with this changelog. */
const copyWith = (changelog) =>
  scratch({ ...Object.fromEntries(STATING.map((path) => [path, read(root, path)])), "CHANGELOG.md": changelog });

test("every file states the version of pi2", () => {
  expect(setVersion(copyWith(RELEASED), CURRENT)).toEqual([]);
  // After an update, a pattern would also match the earlier tarball, and npm would install that one.
  const pages = ["README.md", "docs/guides", "docs/embedding"];
  const { stdout } = spawnSync("git", ["grep", "-hoE", "[^ ]*pi2-[^ ]*\\.tgz", ...pages], {
    cwd: root,
    encoding: "utf8",
  });
  for (const tarball of stdout.trim().split("\n")) expect(tarball).toContain(`-${CURRENT}.tgz`);
});

test("a version is set everywhere, and nothing else changes", () => {
  const copy = copyWith(`# Changelog\n\n## Unreleased\n\n${NOTES}${RELEASED}`);
  expect(setVersion(copy, "99.0.0-rc.1")).toHaveLength(STATING.length + 1);
  setVersion(copy, "99.0.0");
  expect(read(copy, "CHANGELOG.md")).toBe(`# Changelog\n\n## 99.0.0\n\n${NOTES}${RELEASED}`);
  for (const path of STATING) expect(read(copy, path).replaceAll("99.0.0", CURRENT), path).toBe(read(root, path));
  expect(JSON.parse(read(copy, "examples/provider/package.json"))).toMatchObject({
    version: "1.0.0",
    dependencies: { "@pi2/ai": "99.0.0" },
  });
  expect(read(copy, "apps/goal-cluster/package-lock.json").match(/"99\.0\.0"/g)).toHaveLength(2);
});

test("a changelog that was saved on Windows keeps its line ends", () => {
  const copy = copyWith("\uFEFF# Changelog\r\n\r\n## unreleased \r\n\r\n- More.\r\n");
  setVersion(copy, "99.0.0");
  expect(read(copy, "CHANGELOG.md")).toBe("\uFEFF# Changelog\r\n\r\n## 99.0.0\r\n\r\n- More.\r\n");
});

test.for([
  ...["", "99", "99.0", "v99.0.0", "99.0.0 ", "099.0.0", "99.0.0+build", "minor", "../99.0.0"].map((version) => [
    version,
    `## Unreleased\n\n${NOTES}`,
    "is not a version",
  ]),
  ["0.0.1", `## Unreleased\n\n${NOTES}`, "is lower than the current version"],
  [CURRENT, `## Unreleased\n\n${NOTES}${RELEASED}`, "has changes that came after"],
  ["99.0.0", "## 0.1.0\n\n- Some.\n", "has no section for 99.0.0"],
  ["99.0.0", "# Changelog\n", "has no section for 99.0.0"],
  ["99.0.0", `## Unreleased\n\n### What you gain\n\n${RELEASED}`, "is empty"],
])("%j with the changelog %j is refused, and nothing changes", ([version, changelog, message]) => {
  const copy = copyWith(changelog);
  expect(() => setVersion(copy, version)).toThrow(ReleaseError);
  expect(() => setVersion(copy, version)).toThrow(message);
  expect(read(copy, "CHANGELOG.md")).toBe(changelog);
  for (const path of STATING) expect(read(copy, path)).toBe(read(root, path));
});

test.for([
  [["next"], /^"next" is not a version\. Give one such as \S+ or \S+\.\n$/],
  [["next", "--publish"], /^There is no option "publish"\.\n\nUsage:/],
  [[], /^Give one version\.\n\nUsage:/],
])("the command refuses %j", ([args, stderr]) => {
  const ended = spawnSync(process.execPath, ["scripts/run.mjs", "release", ...args], { cwd: root, encoding: "utf8" });
  expect(ended).toMatchObject({ status: 2, stdout: "", stderr: expect.stringMatching(stderr) });
});

test("each package is published after those that it needs, and a prerelease is not the latest", () => {
  const packages = publicPackages();
  const names = packages.map(({ name }) => name);
  expect(names).toEqual(expect.arrayContaining(["pi2", "@pi2/sdk", "@pi2/goal-cluster"]));
  for (const [index, { dependencies }] of packages.entries()) {
    const needed = Object.keys(dependencies ?? {}).filter((name) => name.startsWith("@pi2/"));
    expect(names.slice(0, index)).toEqual(expect.arrayContaining(needed));
  }
  const packed = [{ path: join(root, "dist/a.tgz") }];
  expect(publishCommands(packed, "1.0.0")).toEqual(["npm publish ./dist/a.tgz --access public --tag latest"]);
  expect(publishCommands(packed, "1.0.0-rc.1")).toEqual(["npm publish ./dist/a.tgz --access public --tag next"]);
});
