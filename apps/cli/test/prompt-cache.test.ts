import { mkdirSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { call } from "#test-support";
import { PACKAGES as BEDROCK } from "../../../packages/provider-bedrock/src/sdk.ts";
import { PACKAGES as GOOGLE } from "../../../packages/provider-google/src/sdk.ts";
import { setUp } from "./harness.ts";

const STEPS = 30;
const OPENCODE = "/inference/openai/v1";

/** The profile, its service, and where they are not the usual ones, the model and the path. */
// biome-ignore format: one row a target
const TARGETS = [
  ["anthropic", "anthropic"],
  ["openai", "openai"],
  ["azure", "azure"],
  ["gemini", "gemini"],
  ["google", "gemini"],
  ["vertex", "vertex"],
  ["bedrock", "bedrock", undefined, ""],
  ["grok", "grok"],
  ["deepseek", "deepseek", "deepseek-v4-pro"],
  ["mistral", "mistral"],
  ["groq", "groq"],
  ["cerebras", "cerebras"],
  ["openrouter", "openrouter"],
  ["openrouter", "openrouter", "anthropic/claude-opus-5.5"],
  ["openrouter", "openrouter", "qwen/qwen3.7-plus"],
  ["vercel", "vercel"],
  ["vercel", "vercel", "anthropic/claude-opus-5.5"],
  ["zai", "zai"],
  ["opencode-zen", "opencode", undefined, OPENCODE],
  ["opencode-zen", "opencode", "claude-opus-5-5", OPENCODE],
  ["opencode-zen", "opencode", "gpt-6.2-sol", OPENCODE],
  ["opencode-zen", "opencode", "gemini-4-argon", OPENCODE],
  ["kimi", "kimi"],
  ["moonshot", "kimi"],
  ["minimax", "minimax"],
  // Claude behind a gateway that pi2 does not know.
  [undefined, "generic", "claude-opus-5-5"],
].map(([profile, service, model, path = "/v1"]) => ({ name: [profile, model].join(" ").trim(), profile, service, model, path }));

/** Stands the workspace's own copies in for the SDKs that pi2 would install. */
function lendSdks(home) {
  for (const { name, packages } of [BEDROCK, GOOGLE]) {
    const folder = join(home, ".local/share/pi2/packages", `${name}@${Object.values(packages).join("+")}`);
    mkdirSync(folder, { recursive: true });
    symlinkSync(
      join(import.meta.dirname, `../../../packages/provider-${name}/node_modules`),
      join(folder, "node_modules"),
    );
    // Node follows no links in an import while the last thing that it has looked at is a pipe, such as stdin.
    writeFileSync(
      join(folder, "load.mjs"),
      'import fs from "node:fs"; export default (name) => fs.statSync(".") && import(name);',
    );
  }
}

const promptOf = ({ input, cacheRead, cacheWrite }) => input + cacheRead + cacheWrite;
const sum = (numbers) => numbers.reduce((a, b) => a + b);

test.for(TARGETS)(
  "$name reads 90% of its input from the cache, also after a resume",
  async ({ profile, service, model, path }) => {
    const script = Array.from({ length: STEPS }, (_, step) => ({
      thinking: `Step ${step}.`,
      ...((step + 1) % (STEPS / 2) === 0 ? { text: "Done." } : call("read_file", { path: `${step}.txt` })),
    }));
    const files = Object.fromEntries(
      script.map((_, step) => [`app/${step}.txt`, `A line of file ${step}.\n`.repeat(60)]),
    );
    const { server, bare, home } = await setUp(script, files, { service, cache: true });
    const flags = [
      ...(profile ? ["--provider", profile] : []),
      ...(model ? ["-m", model] : []),
      "-e",
      server.origin + path,
    ];
    const env = { PI_API_KEY: "a-made-up-key" };
    lendSdks(home);

    for (const prompt of [
      ["-p", "Read on."],
      ["-c", "-p", "Read the rest."],
    ]) {
      const { stdout, stderr } = await bare([...flags, ...prompt], { env });
      expect(stdout, stderr).toBe("Done.\n");
    }

    const usages = server.requests.map(({ usage }) => usage);
    expect(usages).toHaveLength(STEPS);
    const share = sum(usages.map(({ cacheRead }) => cacheRead)) / sum(usages.map(promptOf));
    const resumed = usages[STEPS / 2];
    expect(share).toBeGreaterThanOrEqual(0.9);
    expect(resumed.cacheRead / promptOf(resumed)).toBeGreaterThanOrEqual(0.9);
  },
);
