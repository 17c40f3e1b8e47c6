import { readdirSync } from "node:fs";
import { basename, join } from "node:path";

const root = import.meta.dirname;
const members = ["packages", "apps"].flatMap((group) =>
  readdirSync(join(root, group)).map((name) => join(group, name)),
);

export const project = (folder) => ({
  // Aliases, not dependencies: testkit imports `ai`, whose tests import testkit, and turbo refuses the cycle.
  resolve: {
    alias: {
      "@pi2/testkit": join(root, "packages/testkit/src/index.ts"),
      "#test-support": join(root, "scripts/test-support.ts"),
    },
  },
  test: { name: basename(folder), root: join(root, folder), include: ["test/**/*.test.ts"], testTimeout: 30_000 },
});

/** One for each workspace member, the repository's own scripts, and the eval. The cluster has `npm run test:cluster`. */
export default [...members.filter((folder) => basename(folder) !== "goal-cluster"), "scripts", "eval"].map(project);
