// How long it takes to mask 1,000 secrets in 100 MB of output, and what masking adds to a call.
import assert from "node:assert/strict";
import { createHash } from "node:crypto";
import { mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { createTools } from "../packages/tools/src/index.ts";
import { interleaved, machine, report, timed } from "./support/measure.ts";

const CHUNK = 64 * 1024;
const CALLS = 1000;
/** Seeded, since a short random value can look like words, which are masked only beside their name. */
const randomText = (seed: number, bytes: number) =>
  createHash("shake256", { outputLength: bytes }).update(`${seed}`).digest("base64url");
const secrets = Array.from(
  { length: 1000 },
  (_, n) => ["", "ghp_", "github_pat_", "sk-ant-api03-"][n % 4] + randomText(n, 9 + (n % 60)),
);

const home = mkdtempSync(join(tmpdir(), "pi2-masking-"));
const cwd = join(home, "app");
mkdirSync(cwd);
writeFileSync(join(cwd, ".env"), secrets.map((secret, n) => `API_KEY_${n}=${secret}\n`).join(""));
writeFileSync(join(cwd, "a.txt"), "a\n");
const tools = createTools({ cwd, home, cacheDir: home, env: {} });
const { signal } = new AbortController();

// This program's own bundle stands for source code, with a secret in each piece.
const source = readFileSync(process.argv[1] ?? "", "latin1").repeat(100);
const chunks = secrets.slice(0, 100).map((secret, n) => `${source.slice(n * 97, n * 97 + CHUNK)} ${secret} `);

/** All that masking does for a command, before it and after. */
const calls = (command: string) => () =>
  timed(async () => {
    for (let n = 0; n < CALLS; n++) {
      const effects = [{ kind: "run", command: `${command} ${n}`, cwd }] as const;
      await tools.redactor.source?.findFor(effects, "before");
      const stream = tools.redactor.stream();
      const output = stream.push("ok\n") + stream.end();
      await tools.redactor.source?.findFor(effects, "after");
      tools.redactor.redact(output);
    }
  });

await tools.policy.check({ id: "1", name: "read_file", input: {}, effects: [] }, signal);
const { output, plain, reading, other } = await interleaved(5, {
  output: () =>
    timed(async () => {
      const stream = tools.redactor.stream();
      for (let n = 0; n < (100 * 2 ** 20) / CHUNK; n++) assert.ok(stream.push(chunks[n % 100] ?? "").endsWith("] "));
    }),
  plain: calls("true"),
  reading: calls("cat a.txt"),
  other: calls("make"),
});
rmSync(home, { recursive: true });
console.log(machine());
report("100 MB against 1,000 secrets", output, "ms", 2000);
report("1,000 times true", plain, "ms", 300);
report("1,000 times cat", reading, "ms", 300);
report("1,000 times another program", other, "ms");
