import { expect, test } from "vitest";
import { loginWithDeviceCode, Transport } from "../src/index.ts";
import { listen } from "./harness.ts";

const GRANT = {
  device_code: "device",
  user_code: "WXYZ",
  verification_uri: "https://example.com/device",
  interval: 0.01,
};

async function login(answers) {
  const visits = [];
  const { origin } = await listen((_, response) => {
    const answer = answers.length > 1 ? answers.shift() : answers[0];
    response.writeHead(answer.error ? 400 : 200).end(JSON.stringify(answer));
  });
  const context = {
    transport: new Transport(),
    issuer: origin,
    installationId: "id",
    visit: (...args) => visits.push(args),
  };
  const flow = { clientId: "client", scope: "all", devicePath: "/device", tokenPath: "/token" };
  return { credential: await loginWithDeviceCode(flow, context), visits };
}

test("the device flow shows the code, and polls until the user has approved", async () => {
  const pending = { error: "authorization_pending" };
  expect(
    await login([GRANT, pending, pending, { access_token: "token", refresh_token: "again", expires_in: "60" }]),
  ).toEqual({
    credential: { key: "token", oauth: { refreshToken: "again", expires: expect.any(Number) } },
    visits: [["https://example.com/device", "WXYZ"]],
  });
});

test.each([
  [[GRANT, { error: "access_denied" }], "access_denied"],
  [[{ ...GRANT, expires_in: 0.05 }, { error: "authorization_pending" }], "expired"],
  [[{ error: "invalid_client", error_description: "Unknown app" }], "Unknown app"],
])("the device flow fails with the reason (%#)", async (answers, words) => {
  await expect(login(answers)).rejects.toMatchObject({ kind: "auth", message: expect.stringContaining(words) });
});
