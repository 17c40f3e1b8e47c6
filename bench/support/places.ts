// scripts/bench.mjs starts a benchmark in the repository's root, with a temporary folder that it removes afterwards.
import { mkdtempSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";

export const ROOT = process.cwd();
export const COMMAND = join(ROOT, "apps/cli/dist/main.js");

export const scratch = () => mkdtempSync(join(tmpdir(), "run-"));

/** A file of bench/programs, which are bundled beside the benchmark. */
export const program = (name: "floor.cjs" | "session-work.mjs") => join(import.meta.dirname, name);
