import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { call, needs } from "#test-support";
import { setUp } from "./harness.ts";

const root = join(import.meta.dirname, "../../..");

test("the first guide's commands lead to a merged goal", { timeout: 120_000 }, async (context) => {
  needs(context, "bash", "git", "bwrap");
  const page = readFileSync(join(root, "docs/guides/first-goal.md"), "utf8");
  // Installing has tests of its own, and the doctor would look for servers that are not this test's.
  const steps = [...page.matchAll(/^```sh\n(.*?)^```/gms)]
    .map(([, lines]) => lines)
    .filter((lines) => !/npm install|pi2 doctor/.test(lines));
  const [, shown] = /^```text\n(.*?)^```/ms.exec(page);

  const work = String.raw`=> title.normalize("NFD").replace(/\p{M}/gu, "").toLowerCase().match(/\w+/g).join("-")`;
  const script = [call("edit_file", { path: "slug.mjs", old_string: "=> title", new_string: work }), "Done."];
  const { shell, home } = await setUp(script);
  const { code, stdout, stderr } = await shell(`set -e\n${steps.join("")}`, { cwd: root });

  expect(code, stderr).toBe(0);
  expect(stdout).toContain(shown);
  expect(readFileSync(join(home, "slug/slug.mjs"), "utf8")).toContain(work);
});
