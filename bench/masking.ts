// How long it takes to mask 1,000 secrets in 100 MB of output.
import assert from "node:assert/strict";
import { randomBytes } from "node:crypto";
import { readFileSync } from "node:fs";
import { Redactor } from "../packages/tools/src/internal.ts";
import { interleaved, machine, report, timed } from "./support/measure.ts";

const CHUNK = 64 * 1024;
const redactor = new Redactor();
const secrets = Array.from(
  { length: 1000 },
  (_, n) => ["", "ghp_", "github_pat_", "sk-ant-api03-"][n % 4] + randomBytes(9 + (n % 60)).toString("base64url"),
);
for (const [n, secret] of secrets.entries()) redactor.add(`KEY_${n}`, secret);

// This program's own bundle stands for source code, with a secret in each piece.
const source = readFileSync(process.argv[1] ?? "", "latin1").repeat(100);
const chunks = secrets.slice(0, 100).map((secret, n) => `${source.slice(n * 97, n * 97 + CHUNK)} ${secret} `);

const { ms } = await interleaved(5, {
  ms: () =>
    timed(async () => {
      const stream = redactor.stream();
      for (let n = 0; n < (100 * 2 ** 20) / CHUNK; n++)
        assert.ok(stream.push(chunks[n % 100] ?? "").includes("[REDACTED:KEY"));
    }),
});
console.log(machine());
report("100 MB against 1,000 secrets", ms, "ms", 2000);
