import { writeFileSync } from "node:fs";
import { createServer } from "node:http";
import { join } from "node:path";
import { ProviderError } from "@pi2/ai";
import { beforeEach, describe, expect, onTestFinished, test, vi } from "vitest";
import { collect, scratch, serve } from "#test-support";
import manifest from "../package.json" with { type: "json" };
import { endpoint } from "../src/profiles.ts";
import { PACKAGES } from "../src/sdk.ts";
import { googleModel, host } from "./harness.ts";

const TOKEN = "ya29.a-token-from-the-test";
const messages = [{ role: "user", content: [{ type: "text", text: "hi" }] }];
const ask = async (model, signal) => (await collect(model.stream({ messages, signal }))).at(-1);

beforeEach(() => {
  vi.stubEnv("METADATA_SERVER_DETECTION", "none");
  vi.stubEnv("NO_PROXY", "127.0.0.1");
  return () => vi.unstubAllEnvs();
});

test("the SDK is fetched once the user agrees, and not before it is needed", async () => {
  const server = await serve(["ok", "ok"]);
  const asked = [];
  async function confirmDownload(what) {
    if (asked.push(what) === 1) throw new ProviderError("other", "Declined.");
  }
  const model = googleModel({ baseUrl: server.origin, host: { ...host, isInstalled: () => false, confirmDownload } });
  expect([model.info.contextWindow, asked]).toEqual([1_048_576, []]);
  await expect(model.ready()).rejects.toThrow("Declined.");
  expect(await Promise.all([ask(model), ask(model)])).toMatchObject([{ type: "done" }, { type: "done" }]);
  expect(asked).toEqual(Array(2).fill("Google's Gen AI SDK (about 30 MB)"));
});

test("the versions that users get are the ones tested", () => {
  expect(PACKAGES.packages).toEqual(manifest.devDependencies);
});

// biome-ignore format: one row a case
test.each([
  ["google", undefined, undefined, "https://generativelanguage.googleapis.com/v1beta"],
  ["vertex", undefined, "europe-west4", "https://aiplatform.googleapis.com/v1"],
  ["vertex", "p", undefined, "https://aiplatform.googleapis.com/v1/projects/p/locations/global"],
  ["vertex", "p", "eu", "https://aiplatform.eu.rep.googleapis.com/v1/projects/p/locations/eu"],
  ["vertex", "p", "us-east5", "https://us-east5-aiplatform.googleapis.com/v1/projects/p/locations/us-east5"],
])("the address of %s for project %s in %s", (profile, project, location, url) => {
  expect(endpoint({ profile, env: { GOOGLE_CLOUD_LOCATION: location } }, project).href).toBe(url);
});

test("a location or a base URL that is none is refused", () => {
  expect(() => endpoint({ profile: "vertex", env: { GOOGLE_CLOUD_LOCATION: "US East" } }, "p")).toThrow(
    "GOOGLE_CLOUD_LOCATION",
  );
  expect(() => endpoint({ profile: "google", baseUrl: "gateway" })).toThrow("base URL");
});

test.each(["google", "vertex"])("%s takes nothing from the process's environment", async (profile) => {
  const [server, other] = [await serve(["ok"]), await serve()];
  for (const name of ["GOOGLE_API_KEY", "GEMINI_API_KEY", "GOOGLE_CLOUD_API_KEY", "GOOGLE_CLOUD_PROJECT"])
    vi.stubEnv(name, "ambient");
  for (const name of ["GOOGLE_GEMINI_BASE_URL", "GOOGLE_VERTEX_BASE_URL"]) vi.stubEnv(name, other.origin);
  vi.stubEnv("GOOGLE_GENAI_USE_VERTEXAI", String(profile !== "vertex"));
  const settings = { profile, baseUrl: `${server.origin}/gate/?team=blue` };

  const { error } = await ask(googleModel({ ...settings, getCredential: undefined }));
  expect(error).toMatchObject({ kind: "auth", message: expect.stringMatching(/Set G\w+_API_KEY/) });
  await ask(googleModel(settings));
  const publisher = profile === "vertex" ? "/publishers/google" : "";
  expect(server.requests).toMatchObject([
    {
      path: `/gate${publisher}/models/gemini-4-argon:streamGenerateContent?alt=sse&team=blue`,
      headers: { "x-goog-api-key": "a-key-for-the-test" },
    },
  ]);
});

test("requests go through the proxy", async () => {
  const [server, proxy] = [await serve(), await serve(["ok"])];
  // The same loopback server, under a name that is not exempt from proxies.
  const baseUrl = server.origin.replace("127.0.0.1", "[::ffff:7f00:1]");
  await ask(googleModel({ baseUrl, env: { HTTP_PROXY: proxy.origin } }));
  expect([server.requests, proxy.requests]).toMatchObject([[], [{ path: expect.stringContaining(baseUrl) }]]);
});

describe("Application Default Credentials", () => {
  /** Vertex, and a credentials file whose token comes from a server of the test's own. */
  async function start(script, status = 200) {
    const issued = [];
    const issuer = createServer((request, response) => {
      issued.push(request.url);
      const body = status === 200 ? { access_token: TOKEN, expires_in: 3600 } : { error: "invalid_grant" };
      if (status) response.writeHead(status, { "content-type": "application/json" }).end(JSON.stringify(body));
    });
    await new Promise((resolve) => issuer.listen(0, "127.0.0.1", resolve));
    onTestFinished(() => issuer.close().closeAllConnections());
    const dir = scratch({ subject: "a-subject-token" });
    const file = join(dir, "credentials.json");
    const account = {
      type: "external_account",
      audience: "test",
      subject_token_type: "urn:ietf:params:oauth:token-type:jwt",
      token_url: `http://127.0.0.1:${issuer.address().port}/token`,
      credential_source: { file: join(dir, "subject") },
    };
    writeFileSync(file, JSON.stringify(account));
    const server = await serve(script, { service: "vertex", apiKey: TOKEN });
    const env = { GOOGLE_APPLICATION_CREDENTIALS: file, GOOGLE_CLOUD_PROJECT: "p", GOOGLE_CLOUD_LOCATION: "us-east5" };
    return {
      server,
      issued,
      file,
      account,
      model: googleModel({ profile: "vertex", baseUrl: server.origin, env, getCredential: undefined }),
    };
  }

  test("one token serves many requests, and stays out of errors", async () => {
    const { server, issued, model } = await start(["ok", { error: { status: 401, body: `Bad token ${TOKEN}` } }]);
    expect(await ask(model)).toMatchObject({ type: "done" });
    expect((await ask(model)).error.message).toBe("Bad token [key] (HTTP 401)");
    expect(issued).toEqual(["/token"]);
    expect(server.requests[0].path).toMatch(/^\/v1\/projects\/p\/locations\/us-east5\/publishers\/google\/models\//);
    expect(server.requests[0].headers).not.toHaveProperty("x-goog-api-key");
  });

  test("a refusal says how to sign in", async () => {
    const { error } = await ask((await start([], 400)).model);
    expect(error).toMatchObject({ kind: "auth", message: expect.stringMatching(/invalid_grant.*gcloud auth/) });
  });

  test("a damaged file is not quoted, and is read again once it is mended", async () => {
    const { model, file, account } = await start(["ok"]);
    writeFileSync(file, '{"private_key": hunter2}');
    const { error } = await ask(model);
    expect([error.kind, error.message]).toEqual(["auth", expect.not.stringContaining("hunter2")]);
    writeFileSync(file, JSON.stringify(account));
    expect(await ask(model)).toMatchObject({ type: "done" });
  });

  test("an abort does not wait for the token", async () => {
    const { model, issued } = await start([], 0);
    const abort = new AbortController();
    const rejected = expect(ask(model, abort.signal)).rejects.toThrow("Stop.");
    await expect.poll(() => issued, { timeout: 20_000 }).toHaveLength(1);
    abort.abort(new Error("Stop."));
    await rejected;
  });
});
