import { defineProvider, model } from "@pi2/ai";
import { describe, expect, test } from "vitest";
import { collect, scratch, serve } from "#test-support";
import { connect } from "../src/models/connect.ts";
import { createHost } from "../src/models/host.ts";
import { profileNames } from "../src/providers/registry.ts";
import { addProvider } from "../src/setup/added-providers.ts";
import { withoutKeys } from "../src/setup/secrets.ts";
import { readSetup } from "../src/setup/setup.ts";

const KEY = "acme-0123456789abcdef";

function newSetup() {
  const home = scratch();
  return readSetup({ cwd: home, env: { HOME: home, ACME_API_KEY: KEY } }, () => {});
}

const acme = (baseUrl = "http://127.0.0.1:1") =>
  defineProvider({
    profiles: { acme: { baseUrl, model: "mock", keyVariable: "ACME_API_KEY" } },
    prices: { mock: { input: 1, output: 2 } },
    createModel: (settings) => model({ name: settings.instance, wire: "chat", baseUrl, model: "mock" }, settings),
  });

describe("an added provider", () => {
  test("answers with its own key and price, and that key becomes a secret", async () => {
    const [server, setup] = await Promise.all([serve(["hello"]), newSetup()]);
    addProvider(setup, acme(server.url));
    const connected = connect({ provider: "ACME" }, setup, createHost(setup));
    const events = await collect(
      connected.stream({ messages: [{ role: "user", content: [{ type: "text", text: "hi" }] }] }),
    );
    expect(events.at(-1).type).toBe("done");
    expect(server.requests.at(-1).headers.authorization).toBe(`Bearer ${KEY}`);
    expect(connected.info.price).toEqual({ input: 1, output: 2 });
    expect(setup.redactor.redact(KEY)).not.toContain(KEY);
    expect(withoutKeys(setup)).not.toHaveProperty("ACME_API_KEY");
  });

  test("is known to one setup alone, and until it is taken away", async () => {
    const [setup, other] = await Promise.all([newSetup(), newSetup()]);
    const remove = addProvider(setup, acme());
    expect(profileNames(setup.config)).toContain("acme");
    expect(profileNames(other.config)).not.toContain("acme");
    remove();
    expect(profileNames(setup.config)).not.toContain("acme");
  });

  test.for([
    [async () => {}, /^acme: Its createModel must return a model, and not a promise/],
    [() => JSON.parse("{"), /^acme: .*JSON/],
    [() => ({ contract: 7, info: {}, stream() {} }), /^acme: .* version 7 of the provider contract/],
  ])("is named when its createModel goes wrong: %#", async ([createModel, message]) => {
    const setup = await newSetup();
    addProvider(setup, { ...acme(), createModel });
    expect(() => connect({ provider: "acme" }, setup, createHost(setup))).toThrow(message);
  });

  test.for([
    [undefined, /not a provider.*defineProvider/],
    [{ ...acme(), contract: 2 }, /version 2 of the provider contract, and this pi2 has version 1\. Update pi2\./],
    [{ ...acme(), contract: 0 }, /version 0 .* Update the provider\./],
    [{ ...acme(), createModel: undefined }, /no createModel/],
    [{ ...acme(), profiles: {} }, /no profiles/],
    [{ ...acme(), profiles: { acme: {}, "Acme AI": {} } }, /"Acme AI" must be/],
    [{ ...acme(), profiles: { acme: {}, anthropic: {} } }, /named anthropic, and so has pi2/],
    [{ ...acme(), profiles: { acme: { keyVariable: "acme key" } } }, /profiles\.acme\.keyVariable must be a name/],
    [{ ...acme(), profiles: { acme: { models: ["large"] } } }, /profiles\.acme\.models must be a list of \{ id/],
    [{ ...acme(), profiles: { acme: { oauth: { issuer: "x" } } } }, /profiles\.acme\.oauth must be/],
    [{ ...acme(), prices: { mock: { input: "1", output: 2 } } }, /price of mock must be/],
  ])("is refused whole, with the cause: %#", async ([provider, message]) => {
    const setup = await newSetup();
    expect(() => addProvider(setup, provider)).toThrow(message);
    expect(profileNames(setup.config)).not.toContain("acme");
  });
});
