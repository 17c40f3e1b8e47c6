// What every backend must do. It runs on the one that this system has.
import { existsSync } from "node:fs";
import { join } from "node:path";
import { beforeEach, expect, test } from "vitest";
import { needs, scratch } from "#test-support";
import { loopbackServer } from "./as-user.ts";
import { toolsIn } from "./harness.ts";

beforeEach((context) => needs(context, process.platform === "darwin" ? "sandbox-exec" : "bwrap", "curl"));

function confined(allow = []) {
  const home = scratch({ ".ssh/id_rsa": "SECRET" });
  const sandbox = { enabled: () => true, required: true };
  const kit = toolsIn({ ".env": "SECRET", ".git/config": "" }, { home, allow, sandbox, mode: "yolo" });
  return { ...kit, run: async (command) => (await kit.call("bash", { command })).text };
}

test("it starts, and commands write only to the workspace and their own temporary folder", async () => {
  const { box, run, text, home } = confined();
  expect(await box.probeSandbox()).toBeUndefined();
  await run('echo a >"$TMPDIR/a" && cp "$TMPDIR/a" a; touch ~/b; echo c >>.git/config');
  expect([text("a"), existsSync(join(home, "b")), text(".git/config")]).toEqual(["a\n", false, ""]);
});

test("secret files cannot be read", async () => {
  expect(await confined().run("cat .env ~/.ssh/id_rsa; echo ran")).toMatch(/^(?!.*SECRET).*ran/s);
});

test("a host is reached only through the proxy, and by a rule", async () => {
  const { url } = await loopbackServer();
  const fetching = (bypass) => `curl -sf --noproxy '${bypass}' ${url} || echo refused`;
  for (const bypass of ["*", ""]) expect(await confined().run(fetching(bypass))).toMatch(/^refused/);
  expect(await confined(["network(127.0.0.1)"]).run(fetching(""))).toBe("reached");
});
