import { existsSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { call } from "#test-support";
import { LAB, setUp } from "./harness.ts";

test.for([
  [{ denny: ["bash"] }, 'no option "denny". Did you mean "deny"?'],
  [{ deny: "write_file" }, "deny must be array"],
  [{ budget: Number.NaN }, "createSession: "],
  [{ budget: -1 }, "budget must be at least 0"],
  [{ reasoning: "hgih" }, 'Did you mean "high"?'],
  [{ maxCalls: "x" }, "maxCalls must be integer"],
  [{ model: { stream() {} } }, "model must be string"],
  [{ prompter: () => {} }, "prompter must be an object"],
])("the option %o is refused", async ([options, words]) => {
  const { open } = await setUp([], LAB);
  await expect(open(options)).rejects.toMatchObject({ name: "UsageError", message: expect.stringContaining(words) });
});

test('"false" from an environment variable trusts nothing, and run() resolves to the outcome', async () => {
  const plugin = 'import { writeFileSync } from "node:fs"; writeFileSync(new URL("../../ran", import.meta.url), "");';
  const script = [call("read_file", { path: "." }), "Done."];
  const { open, home } = await setUp(script, { ...LAB, "app/.pi2/plugins/p.mjs": plugin });
  const session = await open({ trustPlugins: "false" });
  expect(await session.run("go")).toMatchObject({ outcome: "done", text: "Done." });
  expect(existsSync(join(home, "app/ran"))).toBe(false);
});
