// Against a real sshd. The tests share one pod, `lab`, and leave no model running on it.
import { spawn } from "node:child_process";
import {
  cpSync,
  existsSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  renameSync,
  rmSync,
  statSync,
  writeFileSync,
} from "node:fs";
import { dirname, join } from "node:path";
import { Readable } from "node:stream";
import { gzipSync } from "node:zlib";
import { afterAll, beforeEach, expect, onTestFinished, test, vi } from "vitest";
import { deadUrl, needs, scratch } from "#test-support";
import { Pods } from "../src/index.ts";
import { PUT_UV } from "../src/remote/scripts.ts";
import { Ssh } from "../src/ssh/connection.ts";
import { CODER, startHub } from "./test-hub.ts";
import { commandLine, H100, SSHD, startPod } from "./test-pod.ts";

const key = "made-up-key-of-the-tests";
let [pod, hub, pods] = [];
const open = (more = {}, env = {}) =>
  // Too long for the path of a socket.
  new Pods({
    folder: pod.at("list of pods, 100% ".repeat(4)),
    env: { PATH: pod.PATH, HF_ENDPOINT: hub.url, ...env },
    ...more,
  });
const start = (model, more) => pods.start({ model, key, ...more });
const remote = (...names) => join(pod.home, ".pi2-pods", ...names);
const names = () => pods.list().map(({ name }) => name);
const eventually = (check) => vi.waitFor(check, { timeout: 20_000, interval: 20 });
const health = async () => (await pods.status("lab"))[0].models.map((model) => `${model.name} ${model.health}`);

beforeEach(async (context) => {
  needs(context, SSHD, "ssh", "python3");
  if (!pod) {
    [pod, hub] = await Promise.all([startPod(), startHub()]);
    pods = open();
    await pods.add("lab", { ssh: "gpu" });
  }
  pod.reset();
  return () => (pods.models().length > 0 ? pods.stop() : undefined);
});

afterAll(() => {
  pod?.close();
  hub?.close();
});

test("all that is wrong with a machine is said at once, before anything is installed", async () => {
  const installs = pod.read("uv.log");
  const fresh = (more) => open({ folder: scratch() }).add("b", { ssh: "gpu", ...more });
  renameSync(remote(), `${remote()}.aside`);
  onTestFinished(() => renameSync(`${remote()}.aside`, remote()));
  pod.write("gpus", H100(0).replace("580.95.05", "550.54.15"));
  pod.write("free-kb", "3000000");
  await expect(fresh()).rejects.toThrow(/nothing was installed:\n.*driver is 550\.54\.15.*580.*\n.*3\.1 GB free/);
  pod.reset();
  pod.write("gpus", "Failed to initialize NVML: Driver/library version mismatch\n");
  await expect(fresh()).rejects.toThrow(/shows no NVIDIA GPU.*version mismatch/s);
  for (const first of ["ssh", "root@gpu"])
    await expect(pods.add(first, { ssh: "gpu" })).rejects.toThrow("A name for the pod");
  await expect(fresh({ vllm: "1; reboot" })).rejects.toThrow("--vllm takes a version");
  expect([pod.read("uv.log"), existsSync(remote())]).toEqual([installs, false]);
});

test("a host that is away, has changed or refuses us gets a clear error, and the list stays whole", async () => {
  const add = (options) => pods.add("lab", { ssh: `ssh ${options} direct` });
  const before = pods.list();
  pod.write("changed_hosts", `pod ${pod.read("user-key.pub")}`);
  await Promise.all([
    expect(add("-o ProxyCommand=false")).rejects.toThrow("Cannot reach lab. Check that the machine is running"),
    expect(add(`-o UserKnownHostsFile=${pod.at("changed_hosts")}`)).rejects.toThrow(
      /host key of lab has changed.*ssh-keygen -f '\S+changed_hosts' -R 'pod'/,
    ),
    expect(add("-o UserKnownHostsFile=/dev/null")).rejects.toThrow("host key of lab is not known yet"),
    expect(add("-o PubkeyAuthentication=no")).rejects.toThrow("lab refused the login"),
    expect(add("-o NoSuchOption=1")).rejects.toThrow("does not accept the options"),
  ]);
  pod.write("shell", "/bin/true");
  await expect(pods.add("lab")).rejects.toThrow("ran no command");
  expect(pods.list()).toEqual(before);
});

test("an install can be run again after a full disk or an interruption, and deletes nothing of the user's", async () => {
  mkdirSync(join(pod.home, ".cache/huggingface"), { recursive: true });
  writeFileSync(join(pod.home, ".cache/huggingface/mine"), "");
  const add = (more) => pods.add("second", { ssh: "ssh -J direct gpu", vllm: "0.35.1", ...more });
  pod.write("uv-fault", "echo 'error: Failed to extract: No space left on device (os error 28)'; exit 2");
  await expect(add()).rejects.toThrow(/not installed on second\. The disk is full/);

  pod.write("uv-fault", `sleep 600 & echo $! >${pod.at("uv-pid")}; echo Stuck; wait`);
  const interrupt = new AbortController();
  const onProgress = ({ text }) => text === "Stuck" && interrupt.abort(new Error("Ctrl-C"));
  await expect(add({ signal: interrupt.signal, onProgress })).rejects.toThrow("Ctrl-C");
  await eventually(() => expect(commandLine(pod.read("uv-pid").trim())).toBe(""));
  expect(names()).toEqual(["lab"]);

  rmSync(pod.at("uv-fault"));
  await add();
  const into = `pip install --python ${remote("vllm-0.35.1/bin/python")}`;
  expect(pod.lines("uv.log").slice(-2)).toEqual([
    `${into} vllm==0.35.1 --torch-backend auto`,
    `${into} flashinfer-cubin`,
  ]);
  const installs = pod.lines("uv.log").length;
  await pods.add("second");
  expect(pod.lines("uv.log")).toHaveLength(installs);
  await pods.add("second", { vllm: "Nightly" });
  expect(pod.lines("uv.log").at(-2)).toContain("wheels.vllm.ai/nightly");
  // A running server loads Python files as it goes.
  await start("acme/small", { pod: "second" });
  await expect(start("acme/small")).rejects.toThrow(/is a model on second.*pi2 pods remove second/s);
  const log = pod.read("uv.log");
  await pods.add("second");
  expect(pod.read("uv.log")).toBe(log);
  await pods.stop("small");
  expect([names(), pods.defaultPod]).toEqual([["lab", "second"], "lab"]);
  expect(readdirSync(join(pod.home, ".cache/huggingface"))).toContain("mine");
  await pods.remove("second");
});

test("kernels that cannot be fetched are left out whole, and the next add tries again", async () => {
  const own = open({ folder: scratch() });
  const warnings = [];
  const onProgress = ({ type, text }) => type === "warning" && warnings.push(text);
  const add = () => own.add("lab", { ssh: "gpu", vllm: "0.35.2", onProgress });
  pod.write("uv-fault", 'case "$2 $5" in "install flashinfer"*) exit 2 ;; esac');
  await add();
  expect(pod.lines("uv.log").at(-1)).toMatch(/^pip uninstall .* flashinfer-cubin flashinfer-jit-cache$/);
  rmSync(pod.at("uv-fault"));
  await add();
  expect(pod.lines("uv.log").at(-1)).toMatch(/^pip install .* flashinfer-cubin$/);
  expect(warnings).toEqual([expect.stringMatching(/kernels could not be installed.*pi2 pods add lab/)]);
});

test("a machine without uv is sent one, but not a download with the wrong checksum", async () => {
  const uv = readFileSync(pod.at("bin/uv"));
  rmSync(pod.at("bin/uv"));
  const get = async () => Object.assign(Readable.from([Buffer.from("not uv")]), { statusCode: 200, headers: {} });
  await expect(open({ get }).add("lab", { vllm: "0.34.0" })).rejects.toThrow("wrong checksum");

  const ssh = new Ssh("lab", pods.pod().ssh, { folder: scratch(), env: { PATH: pod.PATH } }, "none");
  await ssh.run(PUT_UV, { input: gzipSync(uv) });
  expect(readFileSync(remote("bin/uv"))).toEqual(uv);
  expect((await open({ get }).add("lab", { vllm: "0.34.0" })).vllm).toBe("0.34.0");
});

test.for(["fish", "zsh", "bash"])("names and arguments stay data under a login shell of %s", async (shell, context) => {
  needs(context, shell);
  pod.write("shell", `/usr/bin/${shell}`);
  const odd = `it's "$(touch pwned)" \`touch pwned\`; \\n \\ %s * é`;
  const model = join(pod.home, odd);
  mkdirSync(model, { recursive: true });
  writeFileSync(join(model, "config.json"), '\uFEFF{\r\n"architectures": ["Qwen2ForCausalLM"]}');
  const args = ["--chat-template", `${odd}\nsecond line`, ""];
  await pods.start({ model, name: "odd", key: odd.slice(0, -2), args });
  const started = pod.starts().at(-1);
  expect(started.args).toEqual(expect.arrayContaining([model, "hermes", ...args]));
  expect(started.env.VLLM_API_KEY).toBe(odd.slice(0, -2));
  expect(existsSync(join(pod.home, "pwned"))).toBe(false);
});

test("the folder for models is mounted once, and again when it has gone", async () => {
  const own = open({ folder: scratch() });
  const add = (mount) => own.add("lab", { ssh: "gpu", modelsDir: "~/big disk", mount });
  await expect(add("echo no such device; exit 32")).rejects.toThrow(
    /command that mounts .*big disk failed.*no such device/s,
  );
  await add(`echo mounted >>${pod.at("mounts")}`);
  await own.add("lab");
  rmSync(join(pod.home, "big disk"), { recursive: true });
  await own.start({ model: "acme/small", key });
  await own.stop();
  expect([pod.lines("mounts").length, pod.starts().at(-1).env.HF_HUB_CACHE]).toEqual([2, join(pod.home, "big disk")]);
});

test("what cannot work is refused before the download", async () => {
  const starts = pod.starts().length;
  await expect(start("acme/huge")).rejects.toThrow(/take 400 GB.*nothing was downloaded/);
  await expect(start("acme/gated")).rejects.toThrow("is gated");
  await expect(start("acme/novel")).rejects.toThrow(/NovelForCausalLM.*--tool-call-parser NAME/);
  await expect(start("/no/such/folder")).rejects.toThrow("there is no folder /no/such/folder");
  await expect(start("acme/small", { name: "../x" })).rejects.toThrow("must be 1 to 40 letters");
  pod.write("free-kb", "20000000");
  await expect(start(CODER)).rejects.toThrow(/needs 61 GB in .* which has 20 GB free/);
  const offline = open({}, { HF_ENDPOINT: await deadUrl() });
  await expect(offline.start({ model: "acme/small", key })).rejects.toThrow("Cannot look up acme/small");
  await expect(offline.start({ model: "zai-org/GLM-4.7-FP8", key })).rejects.toThrow("take 358 GB");
  expect([pod.starts().length, pods.models(), names()]).toEqual([starts, [], ["lab"]]);
});

test("an unfinished file does not count as downloaded, and stop removes only its server's", async () => {
  const blobs = join(pod.home, ".cache/huggingface/hub/models--acme--custom/blobs");
  mkdirSync(blobs, { recursive: true });
  writeFileSync(join(blobs, "0.theirs.incomplete"), Buffer.alloc(2 ** 20, 1));
  pod.write("free-kb", String(8e9 / 1024 - 512));
  await expect(start("acme/custom")).rejects.toThrow("needs 8.0 GB in");
  pod.reset();

  pod.control({ hold: "download" });
  const interrupt = new AbortController();
  const onProgress = ({ done }) => done >= 8192 && interrupt.abort(new Error(done < 2 ** 20 ? "Ctrl-C" : "too much"));
  await expect(start("acme/custom", { signal: interrupt.signal, onProgress })).rejects.toThrow("Ctrl-C");
  await eventually(() => expect(readdirSync(blobs)).toHaveLength(2));
  await pods.stop();
  expect(readdirSync(blobs)).toEqual(["0.theirs.incomplete"]);
});

test("a GPU that uses the machine's memory leaves it some, and workers listen on loopback", async () => {
  pod.write("gpus", "0, [N/A], [N/A], 580.95.05, NVIDIA GB10\n");
  rmSync(pod.at("bin/grep"));
  pod.program(
    "bin/grep",
    `[ "$3" = /proc/meminfo ] && exec printf 'MemTotal: 128000000 kB\\nMemAvailable: 110000000 kB\\n'\nPATH=/usr/bin:/bin exec grep "$@"`,
  );
  await start("acme/small", { name: "spark" });
  const { args, env } = pod.starts().at(-1);
  expect(args.join(" ")).toContain("--gpu-memory-utilization 0.8");
  expect(env).toMatchObject({ GLOO_SOCKET_IFNAME: "lo", NCCL_SOCKET_IFNAME: "lo" });
  await expect(start("spark")).rejects.toThrow("pi2 pods start acme/small --name spark");
});

test("starts at the same moment get GPUs and sockets of their own", async () => {
  pod.write("gpus", [0, 1, 2, 3].map((index) => H100(index, index === 0 ? 60_000 : 4)).join(""));
  const results = await Promise.allSettled([start("acme/wide"), start(CODER), start(CODER)]);
  expect(results.map(({ reason }) => reason)).toEqual([undefined, undefined, undefined]);
  const [{ models }] = await pods.status();
  expect(models.flatMap(({ gpus }) => gpus).sort()).toEqual([1, 2, 3]);
  expect(new Set(models.map(({ socket }) => socket)).size).toBe(2);
  // vLLM serves some routes without a key, so no other user may reach it.
  for (const { socket = "" } of models) expect(statSync(dirname(socket)).mode & 0o777).toBe(0o700);
  const wide = pod.starts().findLast(({ args }) => args[1] === "acme/wide");
  expect([wide.args.slice(2, 4), wide.env.CUDA_VISIBLE_DEVICES.length]).toEqual([["--tensor-parallel-size", "2"], 3]);
  await expect(start("acme/small")).rejects.toThrow("0 of 4 are free");
  await expect(start("acme/small", { name: "wide" })).rejects.toThrow("wide is already running on lab");
});

test("a model that makes no tool call is stopped, with its workers", async () => {
  pod.control({ reply: "<tool_call>read_file</tool_call>", worker: true });
  await expect(start("acme/small")).rejects.toThrow(
    /no right tool call.*text: <tool_call>.*parser hermes may not suit/s,
  );
  const { pid, worker } = pod.starts().at(-1);
  expect([commandLine(pid), commandLine(worker), pods.models()]).toEqual(["", "", []]);
});

test("a start outlasts a lost connection, and a crash leaves no worker on the GPU", async () => {
  pod.control({ hold: "load", worker: true });
  function onProgress({ text }) {
    if (text !== "Loading the weights") return;
    pod.cut();
    pod.control({});
    setTimeout(pod.restore, 100);
  }
  await start("acme/small", { onProgress });
  pod.write("engine-dead", "");
  expect(await health()).toEqual(["small failing"]);
  rmSync(pod.at("engine-dead"));
  const { pid, worker } = pod.starts().at(-1);
  process.kill(pid, "SIGKILL");
  await eventually(() => expect(commandLine(worker)).toBe(""));
  expect(await health()).toEqual(["small exited"]);
});

test("a tunnel follows a restart, and stop spares a process that has the id after a reboot", async () => {
  await start("acme/small", { name: "m" });
  const tunnel = await pods.tunnel("m", { key });
  onTestFinished(() => tunnel.close());
  const list = () => fetch(`${tunnel.url}/models`, { headers: { "x-api-key": key } }).then((answer) => answer.json());
  expect(await list()).toMatchObject({ data: [{ id: "acme/small" }] });
  await pods.stop("m");
  await start(CODER, { name: "m" });
  expect(await list()).toMatchObject({ data: [{ id: CODER }] });

  const [pid, ...rest] = readFileSync(remote("servers/m/process"), "utf8").split(" ");
  process.kill(-pid, "SIGKILL");
  const innocent = spawn("sleep", ["600"], { detached: true });
  onTestFinished(() => void innocent.kill());
  writeFileSync(remote("servers/m/process"), [innocent.pid, ...rest].join(" "));
  await eventually(async () => expect((await list()).error.message).toContain("m on lab is not running"));
  expect(await pods.stop("m")).toEqual({ pod: "lab", stopped: [], ended: ["m"] });
  expect(commandLine(innocent.pid)).toContain("sleep");
});

test("a server that gives no terminal is used without one, and one that forbids tunnels is named", async () => {
  const strict = await startPod({ sshdConfig: "PermitTTY no\nAllowStreamLocalForwarding no" });
  onTestFinished(strict.close);
  const own = open({ folder: scratch() }, { PATH: strict.PATH });
  // Only ssh's own words say what went wrong, so a config must not turn them off.
  strict.write("ssh_config", `${strict.read("ssh_config")}LogLevel QUIET\n`);
  await own.add("strict", { ssh: "gpu" });
  await expect(own.start({ model: "acme/small", key })).rejects.toThrow("forbids tunnels");
});

test("a server that hangs up when it is asked for a terminal is used without one", async () => {
  pod.program("no-terminal", '[ -t 0 ] && kill -9 $PPID && exit; exec /bin/sh "$@"');
  pod.write("shell", pod.at("no-terminal"));
  await start("acme/small", { name: "m" });
  expect(await health()).toEqual(["m healthy"]);
});

test("what version 1 stored opens, and a damaged or newer record is named and left alone", async () => {
  const folder = scratch();
  cpSync(join(import.meta.dirname, "fixtures/v1"), folder, { recursive: true });
  const stored = open({ folder });
  expect(stored.pod()).toMatchObject({
    name: "lab",
    ssh: { destination: "root@gpu.example" },
    modelsDir: "/mnt/models",
  });
  expect(stored.model("CODER")).toMatchObject({ pod: "lab", contextWindow: 131_072 });
  writeFileSync(join(folder, "machines/new.json"), '{ "version": 2 }');
  writeFileSync(join(folder, "machines/cut.json"), '{ "vers');
  await expect(stored.add("new", { ssh: "gpu" })).rejects.toThrow("new.json was written by a newer pi2");
  expect(() => stored.pod("cut")).toThrow("cut.json is damaged");
  expect(stored.pod().name).toBe("lab");
});
