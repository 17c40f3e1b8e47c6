import { availableParallelism } from "node:os";
import { defineConfig } from "vitest/config";
import projects from "./vitest.workspace.ts";

// Vitest 4 no longer reads the workspace file by itself.
// Many tests wait on a process or a timer, so one worker a core would leave the cores idle.
export default defineConfig({ test: { projects, maxWorkers: availableParallelism() + 2 } });
