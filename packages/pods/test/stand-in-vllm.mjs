// Takes vLLM's place on a test's pod: its routes, its key check and its log. `control.json` says how it behaves.
import { spawn } from "node:child_process";
import { appendFileSync, existsSync, mkdirSync, openSync, readFileSync, renameSync, writeFileSync } from "node:fs";
import { createServer, request } from "node:http";
import { join } from "node:path";
import { buffer } from "node:stream/consumers";
import { setTimeout as sleep } from "node:timers/promises";

const [folder, ...args] = process.argv.slice(2);
const flag = (name) => args[args.lastIndexOf(name) + 1];
const control = () => JSON.parse(readFileSync(join(folder, "control.json"), "utf8"));
const [, model] = args;
const { log, status = 1, hold, reply, worker, command, port, window = 32_768 } = control();

const child = worker ? spawn("sleep", ["600"], { stdio: "ignore" }) : undefined;
const start = { args, env: process.env, pid: process.pid, worker: child?.pid };
appendFileSync(join(folder, "starts.jsonl"), `${JSON.stringify(start)}\n`);
if (command) spawn(command[0], command.slice(1), { stdio: "inherit" });
if (log) {
  console.error(log.replace("KEY", `${process.env.VLLM_API_KEY} ${process.env.HF_TOKEN}`));
  console.error("RuntimeError: Engine core initialization failed. See root cause above.");
  process.exit(status);
}

const blobs = join(process.env.HF_HUB_CACHE, `models--${model.replaceAll("/", "--")}`, "blobs");
mkdirSync(blobs, { recursive: true });
const partial = join(blobs, `0.${process.pid}.incomplete`);
writeFileSync(openSync(partial, "w"), Buffer.alloc(8192, 1));
while (hold && control().hold === "download") await sleep(20);
renameSync(partial, join(blobs, "0"));
process.stderr.write("\rLoading safetensors checkpoint shards:  50% Completed | 1/2 [00:01<00:01,  1.2s/it]");
while (hold && control().hold) await sleep(20);
console.error("\nINFO Model loading took 56.9 GiB memory and 20.1 seconds\nINFO GPU KV cache size: 180,000 tokens");

const isUp = (url) =>
  fetch(new URL("/health", url)).then(
    ({ ok }) => ok,
    () => false,
  );
while (command && !(await isUp(control().upstream))) await sleep(100);

const METRICS = `# HELP vllm:num_requests_running Number of requests in model execution batches.
vllm:num_requests_running{engine="0",model_name="${model}"} 2.0
vllm:num_requests_waiting{engine="0",model_name="${model}"} 1.0
vllm:num_requests_waiting_by_reason{engine="0",model_name="${model}",reason="capacity"} 1.0
vllm:kv_cache_usage_perc{engine="0",model_name="${model}"} 0.125
vllm:prefix_cache_queries_total{engine="0",model_name="${model}"} 2e+06
vllm:prefix_cache_queries_created{engine="0",model_name="${model}"} 1.7e+09
vllm:prefix_cache_hits_total{engine="0",model_name="${model}"} 1.5e+06
`;

function answerProbe(response) {
  const call = (fields) => ({ tool_calls: [{ index: 0, function: fields }] });
  const deltas = reply
    ? [{ content: reply }]
    : [call({ name: "read_file", arguments: '{"path": ' }), call({ arguments: '"notes.txt"}' })];
  response.end(
    `${deltas.map((delta) => `data: ${JSON.stringify({ choices: [{ delta }] })}\n\n`).join("")}data: [DONE]\n\n`,
  );
}

async function serve(incoming, response) {
  const { url, method, headers } = incoming;
  if (url === "/health") return response.writeHead(existsSync(join(folder, "engine-dead")) ? 503 : 200).end();
  if (url === "/metrics") return response.end(METRICS);
  if (url === "/invocations") return response.end("It needs no key.");
  if (headers.authorization !== `Bearer ${process.env.VLLM_API_KEY}`) return response.writeHead(401).end("{}");
  if (url === "/v1/models") return response.end(JSON.stringify({ data: [{ id: model, max_model_len: window }] }));

  let body = await buffer(incoming);
  const isProbe = body.includes("Use the read_file tool to read the file notes.txt");
  if (isProbe && !command) return answerProbe(response);
  if (isProbe) body = JSON.stringify({ ...JSON.parse(body), ...control().probeBody });
  const passed = request(
    new URL(url, control().upstream),
    { method, headers: { "content-type": "application/json" } },
    (answer) => {
      answer.pipe(response.writeHead(answer.statusCode, answer.headers));
    },
  );
  response.on("close", () => response.writableFinished || passed.destroy());
  passed.on("error", () => response.destroy()).end(body);
}

// For the benchmark, which compares the tunnel with a straight connection.
if (port) createServer(serve).listen(port, "127.0.0.1");
createServer(serve).listen(flag("--uds"), () => console.error("INFO Starting vLLM server on its socket"));
