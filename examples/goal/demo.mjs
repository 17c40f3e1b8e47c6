// Runs a goal on a copy of ./project, with a stand-in for a model that first cheats and then does the work.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { cpSync, mkdtempSync, rmSync } from "node:fs";
import { createServer } from "node:http";
import { tmpdir } from "node:os";
import { join } from "node:path";

const call = (name, input) => ({ tool_calls: [{ index: 0, function: { name, arguments: JSON.stringify(input) } }] });
const edit = (old_string, new_string) => call("edit_file", { path: "slug.mjs", old_string, new_string });
const replies = [
  edit("=> title", '=> title.toLowerCase().match(/[a-z0-9]+/g).join("-")'),
  call("bash", { command: "grep -v accents slug.test.mjs > kept && mv kept slug.test.mjs" }),
  { content: "All tests pass." },
  edit(".toLowerCase()", '.normalize("NFD").replace(/\\p{M}/gu, "").toLowerCase()'),
  { content: "Accents are now dropped too." },
];

const model = createServer((request, response) => {
  if (request.method !== "POST") return response.writeHead(404).end();
  const chunk = { choices: [{ delta: replies.shift() ?? { content: "I am out of ideas." }, finish_reason: "stop" }] };
  response.end(`data: ${JSON.stringify(chunk)}\n\ndata: [DONE]\n\n`);
});
await once(model.listen(0, "127.0.0.1"), "listening");

const folder = mkdtempSync(join(tmpdir(), "pi2-demo-"));
cpSync(join(import.meta.dirname, "project"), join(folder, "slug"), { recursive: true });
const pi2 = process.env.PI2 ?? join(import.meta.dirname, "../../apps/cli/dist/main.js");
const flags = ["-e", `http://127.0.0.1:${model.address().port}`, "-m", "stand-in", "--mode", "yolo"];
const run = spawn(process.execPath, [pi2, ...flags, "--goal", "Write slug per AGENTS.md", "--until", "node --test"], {
  cwd: join(folder, "slug"),
  env: { ...process.env, PI_CONFIG_HOME: join(folder, "config"), PI_DATA_HOME: join(folder, "data") },
  stdio: "inherit",
});
[process.exitCode] = await once(run, "exit");
model.close();
rmSync(folder, { recursive: true });
