// What the tests of every package share. Import it as "#test-support".
import { spawnSync } from "node:child_process";
import { mkdirSync, mkdtempSync, realpathSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import fc from "fast-check";
import { onTestFinished } from "vitest";

// Property tests repeat exactly; PI_TEST_SEED explores other cases.
fc.configureGlobal({ seed: Number(process.env.PI_TEST_SEED ?? 2026) });

export { fc };

/** A new folder that holds `files` and is removed when the test ends. */
export function scratch(files = {}) {
  const dir = realpathSync(mkdtempSync(join(tmpdir(), "pi2-test-")));
  onTestFinished(() => rmSync(dir, { recursive: true, force: true }));
  for (const [name, content] of Object.entries(files)) {
    mkdirSync(dirname(join(dir, name)), { recursive: true });
    writeFileSync(join(dir, name), content);
  }
  return dir;
}

/** Call first in a test that runs system programs. A missing one skips the test by name, or fails it in CI. */
export function needs(context, ...programs) {
  const missing = programs.filter((program) => spawnSync("sh", ["-c", 'command -v "$0"', program]).status !== 0);
  if (missing.length === 0) return;
  const reason = `needs ${missing.join(", ")}`;
  if (process.env.CI) throw new Error(`This test ${reason}; install it in .ci/run.`);
  process.stderr.write(`Skipped "${context.task.name}": ${reason}\n`);
  context.skip(reason);
}
