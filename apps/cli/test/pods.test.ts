// The built command, and a real sshd. The tests share one pod, and run in order.
import { existsSync, mkdirSync, readdirSync, readFileSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { afterAll, beforeEach, expect, test, vi } from "vitest";
import { call, needs, serve } from "#test-support";
import { CODER, HUB_TOKEN, startHub } from "../../../packages/pods/test/test-hub.ts";
import { commandLine, SSHD, startPod } from "../../../packages/pods/test/test-pod.ts";
import { parseArguments } from "../src/arguments.ts";
import { POD_ACTIONS } from "../src/pods/actions.ts";
import { SUBCOMMANDS } from "../src/subcommand-table.ts";
import { eventsOf, launch, MAIN } from "./harness.ts";

let [pod, hub, home] = [];
const options = (more = {}) => ({
  cwd: join(home, "app"),
  ...more,
  env: { HOME: home, PATH: pod.PATH, HF_ENDPOINT: hub.url, HF_TOKEN: HUB_TOKEN, ...more.env },
});
const pi2 = (args, more) => launch(process.execPath, [MAIN, ...args], options(more));
const pods = (...args) => pi2(["pods", ...args]);
const json = async (...args) => JSON.parse((await pods(...args, "--json")).stdout);
const eventually = (check) => vi.waitFor(check, { timeout: 20_000, interval: 20 });
const keys = () => JSON.parse(readFileSync(join(home, ".config/pi2/credentials.json"), "utf8")).credentials;

async function upstream(script) {
  const server = await serve(script);
  pod.control({ upstream: server.url });
  return server;
}

beforeEach(async (context) => {
  needs(context, SSHD, "ssh", "python3");
  hub ??= await startHub();
  pod ??= await startPod();
  home = pod.at("user");
  mkdirSync(join(home, "app/.git"), { recursive: true });
  pod.reset();
  pod.restore();
});

afterAll(() => {
  pod?.close();
  hub?.close();
});

test("the words of an ssh line, a command or vLLM's flags are not read as pi2's", () => {
  const parsed = (line) => parseArguments(line.split(" "));
  expect(parsed("pods add lab ssh -p 22 -i key -v root@host --mount m -J a --json")).toEqual({
    command: "pods",
    argument: "add",
    secondArgument: "lab",
    passed: "ssh -p 22 -i key -v root@host -J a".split(" "),
    flags: { mount: "m", json: true },
  });
  expect(parsed("pods exec --pod b ls -p --json -- x")).toMatchObject({
    passed: ["ls", "-p", "--json", "--", "x"],
    flags: { pod: "b" },
  });
  expect(parsed("pods start a/b --context 64k --memory 45% -- --seed 1 -q fp8")).toMatchObject({
    passed: ["--seed", "1", "-q", "fp8"],
    flags: { context: 65_536, memory: 0.45 },
  });
  expect(() => parsed("pods start a/b --memory 50")).toThrow("such as 0.5 or 50%");
  expect(() => parsed("pods start a/b --dtype half")).toThrow("Flags for vLLM go after a --");
  expect(SUBCOMMANDS.pods.choices).toEqual(Object.keys(POD_ACTIONS));
});

test("without a pod, each command says what to do", async () => {
  const [list, start, chat, misplaced, bare] = await Promise.all([
    pods(),
    pods("start", CODER),
    pi2(["--provider", "pod[coder]", "-p", "hi"]),
    pods("ps", "--gpus", "2"),
    pods("logs"),
  ]);
  expect(list).toMatchObject({ code: 0, stdout: expect.stringContaining("pi2 pods add NAME") });
  expect(start).toMatchObject({ code: 2, stderr: expect.stringContaining("pi2 pods add NAME") });
  expect(chat).toMatchObject({
    code: 2,
    stderr: expect.stringContaining("pod[coder] is not set up. Run: pi2 pods start MODEL --name coder"),
  });
  expect(misplaced).toMatchObject({ code: 2, stderr: expect.stringContaining("--gpus belongs to pi2 pods start") });
  expect(bare).toMatchObject({ code: 2, stderr: "pi2: Usage: pi2 pods logs NAME\n" });
});

test("three commands lead from a machine to a turn, and no secret is left anywhere", async () => {
  const added = await pods("add", "Lab", "ssh", "-p", String(pod.relayPort), "box", "-L", "8080:localhost:8080");
  expect(added).toMatchObject({ code: 0, stdout: expect.stringContaining("lab is ready") });
  expect(added.stderr).toMatch(
    /2 × NVIDIA H100 80GB HBM3 \(80 GiB\), driver 580.*Installing vLLM 0\.36\.0.*Downloading torch/s,
  );

  const started = await pods("start", CODER, "--name", "coder");
  expect(started).toMatchObject({ code: 0, stdout: expect.stringContaining("pi2 --provider 'pod[coder]'") });
  const [{ args, env, pid }] = pod.starts();
  expect(args.join(" ")).toMatch(
    /^serve \S+ --tensor-parallel-size 1 --max-model-len auto --enable-auto-tool-choice --tool-call-parser qwen3_coder --enable-prompt-tokens-details --uds \/tmp\/pi2-[\w-]+\/vllm$/,
  );
  const { key } = keys()["pod[coder]"];
  expect(env).toMatchObject({ VLLM_API_KEY: key, HF_TOKEN: HUB_TOKEN, CUDA_VISIBLE_DEVICES: "0" });

  writeFileSync(join(home, "app/leak.txt"), `${key} ${keys()["pods/lab"].key}`);
  const server = await upstream([call("read_file", { path: "leak.txt" }), call("bash", { command: "env" }), "Done."]);
  const connections = pod.connections();
  const turn = await pi2(["--provider", "pod[Coder]", "--mode", "yolo", "--budget", "1", "--json", "-p", "go"]);
  expect(eventsOf(turn.stdout).at(-1)).toMatchObject({ type: "turn_complete", outcome: "done", cost_usd: 0 });
  const sent = JSON.stringify(server.requests.at(-1).body);
  expect(sent).toMatch(/"model":"Qwen\/Qwen3-Coder.*REDACTED:pod\[coder\]\] \[REDACTED:pods\/lab/);
  await eventually(() => expect(pod.connections()).toBe(connections));

  const files = [pod.home, join(home, ".local")].flatMap((folder) =>
    readdirSync(folder, { recursive: true }).flatMap((name) => {
      const path = join(folder, name);
      return statSync(path).isFile() && !name.includes("bin/") ? readFileSync(path, "latin1") : [];
    }),
  );
  const supervisor = readFileSync(join(pod.home, ".pi2-pods/servers/coder/process"), "utf8").split(" ")[0];
  const seen = [
    ...files,
    sent,
    started.stderr,
    pod.read("ssh.log"),
    pod.read("commands.log"),
    commandLine(pid),
    commandLine(supervisor),
  ];
  expect(seen.filter((text) => text.includes(key) || text.includes(HUB_TOKEN))).toEqual([]);
});

test("ps is one command on a warm connection, and the lists need none", async () => {
  const [commands, logins] = [pod.lines("commands.log").length, pod.logins()];
  const [ps, list, models, presets] = await Promise.all([
    pods("ps"),
    json("list"),
    pi2(["models", "--provider", "pod[coder]"]),
    json("models"),
  ]);
  expect([pod.lines("commands.log").length - commands, pod.logins() - logins]).toEqual([1, 0]);
  expect(ps.stdout).toMatch(
    /^lab: GPU 0 0\/80 GiB, GPU 1 0\/80 GiB\n.*\n {2}coder +Qwen\S+ +healthy +0 +32\.8k +2 +1 +13% +75%\n$/,
  );
  expect(list).toMatchObject([
    { name: "lab", is_default: true, ssh: `ssh -p ${pod.relayPort} box`, models: ["coder"] },
  ]);
  expect(models.stdout).toMatch(/pod\[coder\] +Qwen\S+ \* +32\.8k +0 +0/);
  const gpusOf = (model) => presets.find((preset) => preset.model === model).gpus;
  expect([CODER, "zai-org/GLM-4.5-Air-FP8", "zai-org/GLM-4.7-FP8"].map(gpusOf)).toEqual([1, 2, null]);
});

test("a turn goes on when the tunnel is cut, and a killed pi2 leaves none behind", async () => {
  const cutForAWhile = () => {
    pod.cut();
    setTimeout(pod.restore, 700);
    return "Lost.";
  };
  await upstream([cutForAWhile, "Back again."]);
  const chat = pi2(["--provider", "pod[coder]"], { input: null });
  chat.child.stdin.write("hello\n");
  await chat.prints("stdout", "Back again.");
  expect(pod.connections()).toBe(1);
  chat.child.kill("SIGKILL");
  await eventually(() => expect(pod.connections()).toBe(0));
});

test("an open session takes up a model that is started later, and follows it to another pod", async () => {
  await upstream(["From lab.", "From spare."]);
  const chat = pi2(["--provider", "pod[coder]"], { input: null });
  chat.child.stdin.write("/model\n");
  await chat.prints("stdout", "Qwen");
  await Promise.all([pods("start", "acme/small", "--name", "late"), pods("add", "spare", "direct")]);
  chat.child.stdin.write("/provider pod[late]\nhello\n");
  await chat.prints("stdout", "From lab.");
  expect(chat.seen.stdout + chat.seen.stderr).not.toContain("not set up");
  await pods("stop", "late");
  await pods("start", "acme/small", "--name", "late", "--pod", "spare");
  chat.child.stdin.end("hello\n");
  expect((await chat).stdout).toContain("From spare.");
  await pods("stop", "late");
  await pods("remove", "spare");
});

test("a pod that is away is left for the fallback, and serves as one", async () => {
  const other = await serve([
    "From the fallback.",
    { error: { status: 401, body: { error: { message: "Bad key" } } } },
  ]);
  writeFileSync(
    join(home, ".config/pi2/config.yaml"),
    `providers: { other: { baseUrl: "${other.url}", model: mock } }`,
  );
  await upstream(["From the pod."]);
  pod.cut();
  const [fallen, ps] = await Promise.all([
    pi2(["--provider", "pod[coder]", "--fallback", "other", "-p", "hi"]),
    pods("ps"),
  ]);
  expect(fallen).toMatchObject({
    code: 0,
    stdout: "From the fallback.\n",
    stderr: expect.stringContaining("Cannot reach lab"),
  });
  expect(ps).toMatchObject({ code: 1, stdout: expect.stringContaining("lab: Cannot reach lab.") });
  pod.restore();
  expect((await pi2(["--provider", "other", "--fallback", "pod[coder]", "-p", "hi"])).stdout).toBe("From the pod.\n");
});

test("a detached goal and pi2 serve use it too", async () => {
  await upstream([call("write_file", { path: "done.txt", content: "x" }), "Made it.", "Over HTTP."]);
  const goal = ["--goal", "make done.txt", "--until", "test -f done.txt", "--mode", "yolo", "--reviewer", "off"];
  const { stdout: id } = await pi2(["--provider", "pod[coder]", "--detach", ...goal]);
  expect(await pi2(["wait", id.trim()])).toMatchObject({ code: 0 });

  const server = pi2(["serve", "--port", "0", "--no-auth", "--provider", "pod[coder]"]);
  await server.prints("stdout", "http://");
  const answer = await fetch(new URL("/v1/chat", server.seen.stdout.trim()), {
    method: "POST",
    headers: { "content-type": "application/json" },
    body: JSON.stringify({ message: "hi" }),
  });
  expect(await answer.text()).toContain("Over");
});

test("a tunnel serves other clients, and no route of it without the key", async () => {
  const tunnel = pods("tunnel", "coder");
  const key = (await pods("key", "coder")).stdout.trim();
  await tunnel.prints("stdout", "/v1\n");
  const url = tunnel.seen.stdout.trim();
  const get = (path, given) =>
    fetch(new URL(path, url), { headers: given ? { authorization: `Bearer ${given}` } : {} });
  expect(await (await get("/v1/models", key)).json()).toMatchObject({ data: [{ id: CODER }] });
  for (const path of ["/v1/models", "/invocations", "/metrics"])
    expect([(await get(path)).status, (await get(path, "wrong")).status]).toEqual([401, 401]);
  tunnel.child.kill("SIGINT");
  expect(await tunnel).toMatchObject({ code: 130, stderr: expect.not.stringContaining(key) });
});

test("Ctrl-C says what is still running, and the same command goes on waiting", async () => {
  pod.control({ hold: "download" });
  const earlier = pod.starts().length;
  const first = pods("start", "acme/small");
  await first.prints("stderr", "Downloading: 0.0 GB of 8.0 GB");
  first.child.kill("SIGINT");
  expect(await first).toMatchObject({
    code: 130,
    stdout: expect.stringMatching(/small is still starting on lab.*pi2 pods stop small/),
  });

  pod.control({ hold: "load" });
  const [again, logs] = [pods("start", "acme/small", "--json"), pods("logs", "small", "--follow")];
  await again.prints("stderr", "Loading the weights: 50%");
  pod.control({});
  expect(JSON.parse((await again).stdout)).toMatchObject({ provider: "pod[small]", context_window: 32_768 });
  expect(
    pod
      .starts()
      .slice(earlier)
      .map(({ env }) => env.CUDA_VISIBLE_DEVICES),
  ).toEqual(["1"]);
  await logs.prints("stdout", "Model loading took");
  expect((await pods("stop", "small")).stdout).toBe("Stopped small on lab.\n");
  expect((await logs).code).toBe(0);
  expect(Object.keys(keys())).toEqual(["pods/lab", "pod[coder]"]);
});

test("a failure gets its cause and remedy, and its log shows no secret", async () => {
  pod.control({ log: "torch.OutOfMemoryError: CUDA out of memory. KEY \x1b]0;title\x07" });
  const failed = await pods("start", "acme/small");
  expect(failed.code).toBe(1);
  expect(failed.stderr).toMatch(
    /does not fit in the GPU's memory.*--gpus.*memory\. \[REDACTED\] \[REDACTED\] \n.*pi2 pods logs small/s,
  );
  const { stdout } = await pods("logs", "small");
  expect(stdout).toMatch(
    /^torch.OutOfMemoryError: CUDA out of memory\. \[REDACTED:\S+ \[REDACTED:HF_TOKEN\] \nRuntimeError/,
  );
  expect(Object.keys(keys())).toEqual(["pods/lab", "pod[coder]"]);
});

test("code from a model's repository runs only after a yes at the terminal", async (context) => {
  needs(context, "script");
  const asked = launch(
    "script",
    ["-qefc", `'${process.execPath}' '${MAIN}' pods start acme/custom`, "/dev/null"],
    options({ input: null }),
  );
  await asked.prints("stdout", "Allow it (--trust-remote-code)? [y/N]");
  asked.child.stdin.write("y\n");
  expect((await asked).code).toBe(0);
  expect(pod.starts().at(-1).args).toContain("--trust-remote-code");
  await pods("stop", "custom");
  const unasked = await pi2(["pods", "start", "acme/custom", "--yes"], { input: "y\n" });
  expect(unasked.stderr).toContain("started without that code");
  expect(pod.starts().at(-1).args).not.toContain("--trust-remote-code");
});

test("exec and shell pass words, lines and the exit status", async () => {
  pod.write("quiet", "");
  const [words, line, shell] = await Promise.all([
    pods("exec", "printf", "<%s>", "a b", "$(rm x)", "-p"),
    pods("exec", "echo one | tr o O; exit 3"),
    pi2(["pods", "shell"], { input: "echo $HOME" }),
  ]);
  expect(words.stdout).toBe("<a b><$(rm x)><-p>");
  expect(line).toMatchObject({ code: 3, stdout: "One\n" });
  expect(shell.stdout).toContain(`${pod.home}\n`);
});

test("stop ends every model, and remove forgets the pod and its keys", async () => {
  expect(await json("stop")).toEqual({ pod: "lab", stopped: ["coder", "custom"], ended: [] });
  expect(pod.starts().filter(({ pid }) => commandLine(pid))).toEqual([]);
  expect((await pods("remove", "lab")).code).toBe(0);
  expect([await json("list"), keys()]).toEqual([[], {}]);
  expect(existsSync(join(pod.home, ".pi2-pods/vllm-0.36.0/complete"))).toBe(true);
  await eventually(() => expect(pod.connections()).toBe(0));
});
