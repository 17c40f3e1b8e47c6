import { readdirSync } from "node:fs";
import { basename, join } from "node:path";

const root = import.meta.dirname;
const members = ["packages", "apps"].flatMap((group) =>
  readdirSync(join(root, group)).map((name) => join(group, name)),
);

/**
 * Loading their code takes longer than many of their tests, so a worker keeps its modules from file to file.
 * A support file of theirs therefore runs once, and must not call `afterAll` or `vi.setConfig` at its top level.
 */
const SHARING = ["agent-core", "cli", "goal", "rpc", "sdk", "server", "session", "testkit"];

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
    root: join(root, folder),
    include: ["test/**/*.test.ts"],
    ...(SHARING.includes(basename(folder)) ? { isolate: false, testTimeout: 180_000 } : { testTimeout: 30_000 }),
  },
});

/** One for each workspace member, the repository's own scripts, and the eval. The cluster has `npm run test:cluster`. */
export default [...members.filter((folder) => basename(folder) !== "goal-cluster"), "scripts", "eval"].map(project);
