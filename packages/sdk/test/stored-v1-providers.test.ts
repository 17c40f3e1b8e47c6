import { chmodSync, cpSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { credentialIn, itemOf } from "../../ai/src/keys/store.ts";
import { storeKey } from "../src/manage/keys.ts";
import { login } from "../src/manage/login.ts";
import { installedProviders } from "../src/providers/installed-providers.ts";
import { addProvider } from "../src/setup/added-providers.ts";
import { readSetup } from "../src/setup/setup.ts";
import { setUp } from "./harness.ts";

const V1 = join(import.meta.dirname, "fixtures/v1");
const SIGN_IN = {
  key: "first-access",
  oauth: { refreshToken: "first-refresh", expires: 1_700_000_000_000, data: { clientId: "issued" } },
};
const KEYS = { "acme[work]": { key: "made-up-for-work" }, DEEPSEEK_API_KEY: { key: "made-up-variable" } };

/** A home as version 1 left it: with a provider package, a sign-in to it, and two keys. */
async function homeOfV1() {
  const all = await setUp();
  const store = join(all.home, ".config/pi2/credentials.json");
  const folder = join(all.home, ".local/share/pi2/providers/@acme+provider");
  cpSync(join(V1, "keys/credentials.json"), store);
  chmodSync(store, 0o600);
  cpSync(join(V1, "keys/installation-id"), join(all.home, ".local/share/pi2/installation-id"));
  for (const name of ["provider.json", "provider.mjs"]) cpSync(join(V1, "provider", name), join(folder, name));
  cpSync(join(V1, "provider/package"), join(folder, "node_modules/@acme/provider"), { recursive: true });
  const warnings = [];
  const read = () => readSetup({ cwd: all.home, env: { HOME: all.home } }, (warning) => warnings.push(warning));
  return { ...all, store, folder, warnings, read };
}

test("the keys and the installed provider of version 1 are read whole", async () => {
  const { read, folder, warnings } = await homeOfV1();
  const { keyring, places } = await read();
  expect(keyring.stored).toEqual({ acme: SIGN_IN, ...KEYS });
  expect(installedProviders(places)).toEqual([
    {
      version: 1,
      name: "@acme/provider",
      folder,
      packageVersion: "1.2.3",
      awaits: false,
      profiles: {
        acme: {
          baseUrl: "https://api.acme.example",
          model: "large",
          models: [{ id: "large", contextWindow: 50_000, images: false }],
          keyVariable: "ACME_API_KEY",
          signIn: { issuer: "https://login.acme.example", refreshes: true },
        },
      },
      prices: { large: { input: 2, output: 4 } },
    },
  ]);
  expect(warnings).toEqual([]);
});

test("a turn goes on from them, with the sign-in renewed and the other keys kept", async () => {
  const { open, store } = await homeOfV1();
  const session = await open({ provider: "acme" });
  expect(await session.say()).toMatchObject({ outcome: "done", text: "FOR-FIRST-REFRESH-OF-ISSUED", cost_usd: 2 });
  expect(JSON.parse(readFileSync(store, "utf8"))).toEqual({
    version: 1,
    credentials: { acme: { key: "for-first-refresh-of-issued" }, ...KEYS },
  });
});

test("a new sign-in gives the installation's id of version 1", async () => {
  const setup = await (await homeOfV1()).read();
  const oauth = { issuer: "https://unused.example", login: async ({ installationId }) => ({ key: installationId }) };
  addProvider(setup, { contract: 1, profiles: { other: { oauth } }, createModel() {} });
  await login(setup, "other", { visit() {} });
  expect(setup.keyring.stored.other).toEqual({ key: "3eedc42a-7a2f-4473-980e-4ed2ec33ef87" });
});

test("a keychain's item of version 1 is read whole, and one of a later version is refused", () => {
  const item = readFileSync(join(V1, "keys/keychain-item.txt"), "utf8");
  expect([credentialIn(item, "acme"), itemOf(SIGN_IN)]).toEqual([SIGN_IN, item]);
  expect(credentialIn("added-by-hand\n", "acme")).toEqual({ key: "added-by-hand" });
  expect(() => credentialIn('{"version":2}', "acme")).toThrow("item acme was written by a newer pi2");
});

test.each([
  ['{"version":2}', "@acme/provider is left out, because a newer pi2 installed it. Update pi2."],
  ['{"profiles":{"acme":{}}}', "@acme/provider is left out (its provider.json is damaged)."],
])("a provider whose record is %s is left out", async (record, warning) => {
  const { read, folder, warnings } = await homeOfV1();
  writeFileSync(join(folder, "provider.json"), record);
  expect((await read()).config.added.size).toBe(0);
  expect(warnings).toEqual([expect.stringContaining(warning)]);
});

const withData = (data) => `{"version":1,"credentials":{"acme":{"key":"k","oauth":{"data":${data}}}}}`;

test.each([
  ["written by a newer pi2", '{"version":2,"credentials":{}}'],
  ["damaged at line 3", '{\n"credentials": {},\n}'],
  ["damaged", withData(`${"[".repeat(50_000)}${"]".repeat(50_000)}`)],
  ["at most 1 MB", withData(`"${"x".repeat(2 ** 20)}"`)],
])("a key store that is %s is named, and never overwritten", async (words, text) => {
  const { read, store, warnings } = await homeOfV1();
  writeFileSync(store, text);
  await expect(storeKey(await read(), "acme", "another-key")).rejects.toThrow(words);
  expect(warnings).toEqual([expect.stringContaining(words)]);
  expect(readFileSync(store, "utf8")).toBe(text);
});

test("a token that would take the store past its limit is not stored", async () => {
  const { read } = await homeOfV1();
  const { keyring } = await read();
  await keyring.put("acme", { key: "k", oauth: { data: { note: "x".repeat(1_000_000) } } });
  await expect(keyring.put("other", { key: "x".repeat(50_000) })).rejects.toThrow("at most 1 MB");
  expect(Object.keys((await read()).keyring.stored)).toEqual(["acme", ...Object.keys(KEYS)]);
});
