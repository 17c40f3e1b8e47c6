import { chmodSync, mkdirSync, readFileSync, utimesSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { scratch } from "#test-support";
import { listModels } from "../src/manage/models.ts";
import { createHost } from "../src/models/host.ts";
import { readSetup } from "../src/setup/setup.ts";
import { LAB, setUp } from "./harness.ts";

const SET = { name: "heavy", packages: { heavy: "1.0.0" } };

/** npm is a script that logs its runs. */
async function withHost() {
  const home = scratch({ npm: '#!/bin/sh\necho ran >> "$HOME/log"; mkdir -p node_modules/heavy\n' });
  chmodSync(join(home, "npm"), 0o755);
  const setup = await readSetup({ cwd: home, env: { HOME: home, PATH: `${home}:${process.env.PATH}` } }, () => {});
  return { home, host: createHost(setup), packages: join(setup.places.data, "packages") };
}

test("of two that need the same packages, one installs them and the other leaves them alone", async () => {
  const { home, host } = await withHost();
  await Promise.all([1, 2].map(() => host.importFrom(SET, "node:path")));
  expect(readFileSync(join(home, "log"), "utf8")).toBe("ran\n");
});

test("the wait for another's install can be aborted", async () => {
  const { host, packages } = await withHost();
  const lock = join(packages, "heavy@1.0.0.lock");
  mkdirSync(lock, { recursive: true });
  const later = new Date(Date.now() + 3_600_000);
  utimesSync(lock, later, later);
  await expect(host.importFrom(SET, "node:path", AbortSignal.timeout(50))).rejects.toMatchObject({
    name: "TimeoutError",
  });
});

test("a service without a list of models is shown with those that we know of", async () => {
  // The scripted llama.cpp has no list below any other path than its own.
  const { home, server } = await setUp([], {}, { service: "llamacpp" });
  const setup = await readSetup({ cwd: home, env: { HOME: home } }, () => {});
  const rows = await listModels(setup, { provider: "deepseek", model: "mine", endpoint: `${server.origin}/gateway` });
  expect(rows.map(({ model }) => model)).toEqual(expect.arrayContaining(["mine", "deepseek-v4-pro", "deepseek-flash"]));
  expect(server.probes).toEqual(["/gateway/v1/models"]);
});

test("advice about a stored key that is refused names the command line's way and the console's", async () => {
  const session = await (await setUp([], LAB, { apiKey: "the-right-key" })).open();
  expect((await session.say()).reason).toMatch(/It has no key: run: pi2 --set-key lab\n.*: \/provider key lab$/);
  await session.execute({ type: "add_key", base: "lab", token: "a-wrong-key" });
  expect((await session.say()).reason).toMatch(/To replace it, run: pi2 --set-key lab\n.*: \/provider key lab$/);
});

test("a reload takes in a key that another process has stored", async () => {
  const { open } = await setUp(["ok"], LAB, { apiKey: "the-right-key" });
  const [running, other] = [await open(), await open()];
  await other.execute({ type: "add_key", base: "lab", token: "the-right-key" });
  await running.execute({ type: "reload" });
  expect((await running.say()).outcome).toBe("done");
});

test("the local provider's models start with the one in use, not with a default that was never downloaded", async () => {
  const session = await (await setUp()).open({ provider: "local", model: "owner/small-GGUF" });
  expect((await session.execute({ type: "models" })).models.map(({ model }) => model)).toEqual(["owner/small-GGUF"]);
});
