import { chmodSync } from "node:fs";
import { join } from "node:path";
import { beforeEach, expect, test } from "vitest";
import { call, deadUrl, freePort, needs } from "#test-support";
import { CONFIG, setUp } from "./harness.ts";

beforeEach((context) => needs(context, "bwrap", "python3", "curl"));

const serving = (port) => [
  call("bash", { command: `python3 -m http.server -b 127.0.0.1 ${port}`, background: true }),
  call("bash", { command: `until curl -so /dev/null 127.0.0.1:${port}; do sleep 0.05; done; touch served` }),
];

test("doctor starts the sandbox, and says what mends one that will not start", async () => {
  const complaint = "bwrap: loopback: Failed RTM_NEWADDR: Operation not permitted";
  const dead = await deadUrl();
  const servers = ["lmstudio", "ollama", "llamacpp", "vllm"].map((name) => `  ${name}: { baseUrl: "${dead}" }\n`);
  const { pi2, home } = await setUp([], {
    [CONFIG]: `providers:\n${servers.join("")}`,
    "bin/bwrap": `#!/bin/sh\necho '${complaint}' >&2; exit 1`,
  });
  chmodSync(join(home, "bin/bwrap"), 0o755);
  expect((await pi2(["doctor"])).stdout).toContain("✓ sandbox: it starts");
  const { stdout } = await pi2(["doctor"], { env: { PATH: `${home}/bin:${process.env.PATH}` } });
  expect(stdout).toMatch(/! sandbox: .*RTM_NEWADDR.*Ubuntu 24\.04\.\n +Fix: Run: sudo apt install apparmor-profiles/);
});

test("a job's port is announced, but never forwarded to that of a provider", async () => {
  const [port, providers] = [await freePort(), await freePort()];
  const { pi2 } = await setUp([...serving(port), ...serving(providers), "Done."], {
    [CONFIG]: `provider: lab\nproviders:\n  lab: { baseUrl: $URL, model: mock }\n  idle: { baseUrl: "http://localhost:${providers}" }`,
  });
  const { stderr } = await pi2(["--mode", "auto", "-p", "go"]);
  expect(stderr).toContain(`Port ${port} in the sandbox is forwarded to the user at http://127.0.0.1:${port}.`);
  expect(stderr).toMatch(new RegExp(`Port ${providers} .* at http://127.0.0.1:(?!${providers})\\d+, since`));
});

test("nothing is forwarded in a goal", { timeout: 120_000 }, async () => {
  const { pi2, server } = await setUp([...serving(await freePort()), "Done."]);
  const { code, stderr } = await pi2(["--goal", "Serve.", "--until", "test -e served"]);
  expect([code, stderr + JSON.stringify(server.requests.at(-1).body)]).toEqual([
    0,
    expect.not.stringContaining("forwarded"),
  ]);
});
