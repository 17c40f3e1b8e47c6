import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import * as ai from "../src/index.ts";
import { credentialFor, findKey, Keyring } from "../src/keys/index.ts";

function scratch() {
  const folder = mkdtempSync(join(tmpdir(), "pi2-keys-"));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  return folder;
}

test("a key is found in its variable, then under its own name, its variable's and a sibling's", async () => {
  const folder = scratch();
  const writer = await Keyring.open(folder);
  const found = [];
  for (const name of ["deepseek", "DEEPSEEK_API_KEY", "deepseek-lite"]) {
    await writer.put(name, { key: `key of ${name}` });
    found.push(findKey("deepseek-lite", { keyring: await Keyring.open(folder) }).stored);
  }
  expect(found).toEqual(["deepseek", "DEEPSEEK_API_KEY", "deepseek-lite"]);
  const lookup = { keyring: writer, env: { DEEPSEEK_API_KEY: " from-env " } };
  expect(await credentialFor("deepseek", lookup)).toEqual({ key: "from-env" });
  expect(["deepseek[work]", "anthropic", "vllm", "constructor"].filter((name) => findKey(name, lookup))).toEqual([]);
});

test("two keyrings renew an expired sign-in once, and both learn the new secrets", async () => {
  const folder = scratch();
  await (await Keyring.open(folder)).put("acme[work]", { key: "old", oauth: { refreshToken: "r1", expires: 1 } });
  const used = [];
  const refresh = async ({ oauth }, { issuer }) => {
    used.push([oauth.refreshToken, issuer]);
    return { key: "new", oauth: { refreshToken: "r2", expires: Date.now() + 3_600_000 } };
  };
  const profiles = new Map([["acme", { oauth: { issuer: "http://127.0.0.1:1", refresh } }]]);
  const seen = [new Set(), new Set()];
  const keyrings = await Promise.all(seen.map((set) => Keyring.open(folder, { onSecret: (_, key) => set.add(key) })));
  const got = await Promise.all(keyrings.map((keyring) => credentialFor("acme[work]", { keyring, profiles })));
  expect(got.map(({ key }) => key)).toEqual(["new", "new"]);
  expect(used).toEqual([["r1", "http://127.0.0.1:1"]]);
  for (const set of seen) expect([...set]).toEqual(["old", "r1", "new", "r2"]);
});

test("a damaged store is an error, unless the caller wants to go on without it", async () => {
  const folder = scratch();
  writeFileSync(join(folder, "credentials.json"), "{", { mode: 0o600 });
  await expect(Keyring.open(folder)).rejects.toThrow("is damaged");
  const problems = [];
  expect((await Keyring.open(folder, { onProblem: (problem) => problems.push(problem) })).stored).toEqual({});
  expect(problems).toEqual([expect.stringContaining("is damaged")]);
});

test("the entry that provider packages import has no way to the store", () => {
  expect(Object.keys(ai).filter((name) => /keyring|findKey|credentialFor/i.test(name))).toEqual([]);
});
