#!/usr/bin/env node
// The race's lower bound: an agent with a session file and three tools, and no prompt, checks, retries or layout.
// Usage: floor URL [PROMPT [-c]]
import { appendFileSync, openSync, readFileSync, writeFileSync } from "node:fs";
import { request } from "node:http";

interface Call {
  index: number;
  id?: string;
  function: { name: string; arguments: string };
}

const TOOLS: Record<string, (input: Record<"command" | "path" | "content", string>) => string> = {
  bash: ({ command }) =>
    process.getBuiltinModule("node:child_process").execFileSync("bash", ["-c", command], { encoding: "utf8" }),
  read_file: ({ path }) => readFileSync(path, "utf8"),
  write_file({ path, content }) {
    writeFileSync(path, content);
    return "Written.";
  },
};

const [url, prompt, resume] = process.argv.slice(2);
const tools = JSON.stringify(Object.keys(TOOLS).map((name) => ({ type: "function", function: { name } })));
const path = `${process.env.HOME}/session`;
/** Like the file, it holds the messages as they go into a request, so each is serialised once. */
const history: Buffer[] = resume ? [readFileSync(path)] : [];
const file = openSync(path, resume ? "a" : "w");

function keep(message: object): void {
  const bytes = Buffer.from((history.length > 0 ? "," : "") + JSON.stringify(message));
  history.push(bytes);
  appendFileSync(file, bytes);
}

function ask(): Promise<{ content: string; calls: Call[] }> {
  const reply = { content: "", calls: [] as Call[] };
  let partial = "";
  function take(chunk: string): void {
    const frames = (partial + chunk).split("\n\n");
    partial = frames.pop() ?? "";
    let text = "";
    for (const frame of frames) {
      if (frame === "data: [DONE]") break;
      const delta: { content?: string; tool_calls?: Call[] } = JSON.parse(frame.slice("data: ".length)).choices[0]
        .delta;
      text += delta.content ?? "";
      const part = delta.tool_calls?.[0];
      if (!part) continue;
      const call = reply.calls[part.index];
      if (call) call.function.arguments += part.function.arguments;
      else reply.calls.push(part);
    }
    if (text) process.stdout.write(text);
    reply.content += text;
  }

  const opening = Buffer.from(`{"model":"mock","stream":true,"tools":${tools},"messages":[`);
  return new Promise((resolve) => {
    request(`${url}/chat/completions`, { method: "POST" }, (response) => {
      response.setEncoding("utf8").on("data", take);
      response.on("end", () => resolve(reply));
    }).end(Buffer.concat([opening, ...history, Buffer.from("]}")]));
  });
}

async function turn(text: string): Promise<void> {
  keep({ role: "user", content: text });
  for (;;) {
    const { content, calls } = await ask();
    keep({ role: "assistant", content, tool_calls: calls.length > 0 ? calls : undefined });
    if (calls.length === 0) return;
    for (const { id, function: call } of calls) {
      keep({ role: "tool", tool_call_id: id, content: TOOLS[call.name]?.(JSON.parse(call.arguments)) });
    }
  }
}

if (url === "--version") console.log("0");
else if (prompt) void turn(prompt);
else {
  process.stdout.write("floor> ");
  process.stdin.on("data", (line) => turn(String(line)));
}
