import { hash } from "node:crypto";
import { existsSync, readdirSync, readFileSync } from "node:fs";
import { basename, join } from "node:path";

const root = import.meta.dirname;
const members = ["packages", "apps"].flatMap((group) =>
  readdirSync(join(root, group)).map((name) => join(group, name)),
);

/**
 * Loading their code takes longer than many of their tests, so a worker keeps its modules from file to file. A support
 * file of theirs therefore runs once, and must not call `afterAll` at its top level. `test/setup.ts` runs for each file.
 */
const SHARING = "agent-core cli goal rpc sdk server session slack testkit tools web-ui".split(" ");

/** A transformed module holds the paths that its imports resolved to, which the manifests decide. */
const manifests = members.map((folder) => join(root, folder, "package.json")).filter(existsSync);
const resolution = hash("sha1", manifests.map((path) => readFileSync(path, "utf8")).join());

export const project = (folder) => ({
  // Aliases, not dependencies: testkit imports `ai`, whose tests import testkit, and turbo refuses the cycle.
  resolve: {
    alias: {
      "@pi2/testkit": join(root, "packages/testkit/src/index.ts"),
      "#test-support": join(root, "scripts/test-support.ts"),
    },
  },
  test: {
    name: basename(folder),
    // With one root and a cache, a module is transformed once, and not for each project that imports it.
    root,
    experimental: { fsModuleCache: true, fsModuleCachePath: join(root, "node_modules/.cache/vitest", resolution) },
    include: [`${folder}/test/**/*.test.ts`],
    setupFiles: [join(root, folder, "test/setup.ts")].filter(existsSync),
    isolate: !SHARING.includes(basename(folder)),
    // These end what hangs. No test may fail because the machine is busy.
    testTimeout: 180_000,
    hookTimeout: 60_000,
    expect: { poll: { timeout: 30_000 } },
  },
});

/** One for each workspace member, the repository's own scripts, and the eval. The cluster has `npm run test:cluster`. */
export default [...members.filter((folder) => basename(folder) !== "goal-cluster"), "scripts", "eval"].map(project);
