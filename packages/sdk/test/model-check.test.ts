import { once } from "node:events";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { expect, onTestFinished, test } from "vitest";
import { scratch } from "#test-support";
import { checkModel, readSetup } from "../src/manage/index.ts";

/** Against a server that answers every request with this status and these models. */
async function check(status: number, ids: string[], options: { model?: string; fallback?: string[] } = {}) {
  const body = JSON.stringify(status === 200 ? { data: ids.map((id) => ({ id })) } : { error: { message: "No." } });
  const server = createServer((_, reply) => reply.writeHead(status, { "content-type": "application/json" }).end(body));
  await once(server.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => void server.close());
  const home = scratch();
  const endpoint = `http://127.0.0.1:${(server.address() as AddressInfo).port}/v1`;
  const all = { cwd: home, env: { HOME: home }, endpoint, ...options };
  return checkModel(await readSetup(all), all);
}

test("a model that cannot work is refused, unless it has a fallback", async () => {
  await expect(check(401, [], { model: "large" })).rejects.toThrow("It has no key: set PI_API_KEY");
  await expect(check(200, [])).rejects.toThrow("-m NAME");
  expect(await check(401, [], { model: "large", fallback: ["small-1"] })).toEqual([expect.stringContaining("no key")]);
});

test("one that may work is let through, with a warning if its server does not list it", async () => {
  for (const status of [200, 403, 404, 503])
    expect(await check(status, ["a", "large"], { model: "large" })).toEqual([]);
  expect(await check(200, ["small", "large"], { model: "lagre" })).toEqual([expect.stringMatching(/lagre.*large/)]);
});
