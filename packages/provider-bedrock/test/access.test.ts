import { createHash, createHmac } from "node:crypto";
import { createServer } from "node:http";
import { join } from "node:path";
import { ProviderError } from "@pi2/ai";
import { beforeEach, expect, onTestFinished, test, vi } from "vitest";
import { collect, scratch, serve } from "#test-support";
import manifest from "../package.json" with { type: "json" };
import { namedRegion } from "../src/profile.ts";
import { PACKAGES } from "../src/sdk.ts";
import { bedrockModel, host } from "./harness.ts";

const SECRET = "a/secret+of/the+test";
const SESSION = `session/${"token+".repeat(150)}`;
const messages = [{ role: "user", content: [{ type: "text", text: "hi" }] }];
const ask = async (model) => (await collect(model.stream({ messages }))).at(-1);
const keyless = (server, settings) => bedrockModel({ baseUrl: server.origin, getCredential: undefined, ...settings });

/** Leaves the default chain nothing but these variables and files. */
function isolate(variables = {}, files = {}) {
  const dir = scratch({ config: "", credentials: "", ...files });
  for (const name of Object.keys(process.env)) if (name.startsWith("AWS_")) vi.stubEnv(name, undefined);
  const paths = { AWS_CONFIG_FILE: join(dir, "config"), AWS_SHARED_CREDENTIALS_FILE: join(dir, "credentials") };
  for (const pair of Object.entries({ AWS_EC2_METADATA_DISABLED: "true", ...paths, ...variables })) vi.stubEnv(...pair);
}

beforeEach(() => {
  isolate();
  return () => vi.unstubAllEnvs();
});

/** SigV4, worked out from what the server received. */
function expectSigned({ path, headers, body }, id, region) {
  const [, key, scope, names, signature] = /Credential=(\w+)\/(\S+), SignedHeaders=(\S+), Signature=(\w+)/.exec(
    headers.authorization,
  );
  const hash = (text) => createHash("sha256").update(text).digest("hex");
  const hmac = (key, text) => createHmac("sha256", key).update(text).digest();
  const lines = names.split(";").map((name) => `${name}:${headers[name]}`);
  const canonical = ["POST", path.replaceAll("%", "%25"), "", ...lines, "", names, hash(JSON.stringify(body))];
  const toSign = ["AWS4-HMAC-SHA256", headers["x-amz-date"], scope, hash(canonical.join("\n"))].join("\n");
  expect(hmac(scope.split("/").reduce(hmac, `AWS4${SECRET}`), toSign).toString("hex")).toBe(signature);
  expect([key, scope.slice(9)]).toEqual([id, `${region}/bedrock/aws4_request`]);
}

test("the SDK is fetched once the user agrees, and not before it is needed", async () => {
  const server = await serve(["ok", "ok"]);
  const warnings = [];
  const listener = (warning) => warnings.push(warning.message);
  process.on("warning", listener);
  onTestFinished(() => void process.off("warning", listener));
  const asked = [];
  async function confirmDownload(what) {
    if (asked.push(what) === 1) throw new ProviderError("other", "Declined.");
  }
  const model = bedrockModel({ baseUrl: server.origin, host: { ...host, isInstalled: () => false, confirmDownload } });
  expect([model.info.contextWindow, asked]).toEqual([1_000_000, []]);
  await expect(model.ready()).rejects.toThrow("Declined.");
  expect(await Promise.all([ask(model), ask(model)])).toMatchObject([{ type: "done" }, { type: "done" }]);
  expect(asked).toEqual(Array(2).fill("the AWS SDK for Bedrock (about 10 MB)"));
  // The SDK warns with a process's first client, so this test must stay first.
  expect(warnings).toEqual([]);
});

test("the versions that users get are the ones tested", () => {
  expect(PACKAGES.packages).toEqual(manifest.devDependencies);
});

test("the region comes from the model, the base URL or the environment", () => {
  const env = { AWS_REGION: "us-west-2", AWS_DEFAULT_REGION: "us-east-2" };
  const baseUrl = "https://bedrock-runtime-fips.us-gov-west-1.amazonaws.com";
  expect(namedRegion({ baseUrl, env }, "arn:aws:bedrock:eu-west-1:1:inference-profile/x")).toBe("eu-west-1");
  expect(namedRegion({ baseUrl, env }, "x")).toBe("us-gov-west-1");
  expect(namedRegion({ env }, "x")).toBe("us-west-2");
  expect(namedRegion({ env: { ...env, AWS_REGION: "" } }, "x")).toBe("us-east-2");
  expect(() => namedRegion({ env: { AWS_REGION: "US West" } }, "x")).toThrow("AWS_REGION");
});

test("without a key, the default chain signs the request as it is sent", async () => {
  const [server, other] = [await serve(["ok", { error: { status: 503 } }], { apiKey: "AKIDTEST" }), await serve()];
  isolate({
    AWS_ACCESS_KEY_ID: "AKIDTEST",
    AWS_SECRET_ACCESS_KEY: SECRET,
    // None of these is part of the chain.
    AWS_BEARER_TOKEN_BEDROCK: "ambient",
    AWS_ENDPOINT_URL: other.origin,
    AWS_MAX_ATTEMPTS: "5",
    AWS_SDK_UA_APP_ID: "ambient",
    AWS_USE_FIPS_ENDPOINT: "true",
    AWS_LAMBDA_FUNCTION_NAME: "f",
    _X_AMZN_TRACE_ID: "ambient",
  });
  const env = { AWS_REGION: "eu-west-3" };
  const model = keyless(server, {
    model: "openai.gpt-oss-120b-1:0",
    env,
    extraBody: { é: "😀" },
    headers: { "x-team": "blue" },
  });
  expect([await ask(model), await ask(model)]).toMatchObject([{ type: "done" }, { error: { status: 503 } }]);
  expect(server.requests).toHaveLength(2);
  expectSigned(server.requests[0], "AKIDTEST", "eu-west-3");
  expect(JSON.stringify(server.requests[0].headers)).not.toContain("ambient");
});

test("a profile gives its region, and its role is assumed once", async () => {
  const seen = [];
  const sts = createServer((request, response) => {
    seen.push(request.headers);
    const granted = `<AccessKeyId>ROLE</AccessKeyId><SecretAccessKey>${SECRET}</SecretAccessKey><SessionToken>${SESSION}</SessionToken><Expiration>2099-01-01T00:00:00Z</Expiration>`;
    response.end(
      `<AssumeRoleResponse><AssumeRoleResult><Credentials>${granted}</Credentials></AssumeRoleResult></AssumeRoleResponse>`,
    );
  });
  await new Promise((resolve) => sts.listen(0, "127.0.0.1", resolve));
  onTestFinished(() => sts.close().closeAllConnections());
  const origin = `http://127.0.0.1:${sts.address().port}`;
  isolate(
    { AWS_ENDPOINT_URL: origin },
    {
      config: "[profile work]\nregion=ap-south-1\nrole_arn=arn:aws:iam::1:role/r\nsource_profile=base\n",
      credentials: `[base]\naws_access_key_id=BASE\naws_secret_access_key=${SECRET}\n`,
    },
  );
  const message = `The canonical string should have been 'x-amz-security-token:${SESSION}'`;
  const server = await serve(["ok", { error: { status: 403, body: { message } } }]);
  // The proxy keeps the request on this machine even if the SDK should come to ignore that address.
  const model = keyless(server, { env: { AWS_PROFILE: "work", HTTPS_PROXY: origin }, headers: { "x-team": "blue" } });
  expect(await ask(model)).toMatchObject({ type: "done" });
  expectSigned(server.requests[0], "ROLE", "ap-south-1");
  expect((await ask(model)).error.message).toBe("The canonical string should have been [key] (HTTP 403)");
  expect(seen).toEqual([expect.not.objectContaining({ "x-team": "blue" })]);
});

test("with no credentials at all, it says what to set", async () => {
  const { error } = await ask(keyless(await serve()));
  expect(error).toMatchObject({ kind: "auth", message: expect.stringContaining("Set AWS_BEARER_TOKEN_BEDROCK") });
});

test("requests go through the proxy", async () => {
  const [server, proxy] = [await serve(), await serve(["ok"])];
  // The same loopback server, under a name that is not exempt from proxies.
  const baseUrl = server.origin.replace("127.0.0.1", "[::ffff:7f00:1]");
  await ask(bedrockModel({ baseUrl, env: { HTTP_PROXY: proxy.origin } }));
  expect([server.requests, proxy.requests]).toMatchObject([[], [{ path: expect.stringContaining(baseUrl) }]]);
});
