import { project } from "../../vitest.workspace.ts";

const { resolve, test } = project("apps/goal-cluster");

export default { resolve, test: { ...test, testTimeout: 180_000 } };
