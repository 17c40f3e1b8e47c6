// What a pod's tunnel adds to a step, and what pi2 pods ps costs, over a real sshd on loopback.
import { execFile } from "node:child_process";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { promisify } from "node:util";
import { startHub } from "../packages/pods/test/test-hub.ts";
import { freePort, startPod } from "../packages/pods/test/test-pod.ts";
import { type Step, startServer } from "../packages/testkit/src/index.ts";
import { interleaved, machine, median, report, timed } from "./support/measure.ts";
import { COMMAND, ROOT, scratch } from "./support/places.ts";

const STEPS = 100;
const ROUNDS = 5;

const [pod, hub, home, cwd] = [
  await startPod({ testFolder: join(ROOT, "packages/pods/test") }),
  await startHub(),
  scratch(),
  scratch(),
];
process.on("exit", pod.close).on("SIGINT", () => process.exit(130));
const pi2 = async (args: string[], more = {}) => {
  const env = { HOME: home, PATH: pod.PATH, HF_ENDPOINT: hub.url, ...more };
  const running = promisify(execFile)(process.execPath, [COMMAND, ...args], { cwd, env });
  running.child.stdin?.end();
  return (await running).stdout.trim();
};

/** The median time from one request of a turn to the next, as the model's server sees it. */
async function stepMs(flags: string[], env = {}): Promise<number> {
  const arrivals: number[] = [];
  const step =
    (index: number): Step =>
    () => {
      arrivals.push(performance.now());
      return { text: "Reading the next one.", calls: [{ name: "read_file", input: { path: `${index}.txt` } }] };
    };
  const script = [...Array.from({ length: STEPS }, (_, index) => step(index)), "Done."];
  const server = await startServer({ script, strict: false });
  pod.control({ upstream: server.url });
  await pi2([...flags, "--max-calls", String(STEPS + 1), "-p", "Read them all."], env);
  await server.close();
  return median(arrivals.slice(1).map((at, index) => at - (arrivals[index] ?? 0)));
}

console.log(machine());
for (let index = 0; index < STEPS; index++) writeFileSync(join(cwd, `${index}.txt`), `line ${index}\n`.repeat(50));
const port = await freePort();
pod.control({ window: 1_000_000, port });
await pi2(["pods", "add", "lab", "direct"]);
await pi2(["pods", "start", "acme/small"]);
const { env = {} } = pod.starts()[0] ?? {};

const step = await interleaved(ROUNDS, {
  direct: () => stepMs(["--provider", "vllm", "-e", `http://127.0.0.1:${port}/v1`], { PI_API_KEY: env.VLLM_API_KEY }),
  tunnel: () => stepMs(["--provider", "pod[small]"]),
});
report("A step, straight to the server", step.direct, "ms");
report("A step, through the tunnel", step.tunnel, "ms");
report("What the tunnel adds", step.tunnel - step.direct, "ms", 5);

const [commands, logins] = [pod.lines("commands.log").length, pod.logins()];
const { ps, list } = await interleaved(ROUNDS, {
  ps: () => timed(() => pi2(["pods", "ps"])),
  list: () => timed(() => pi2(["pods"])),
});
report("pi2 pods ps, with a warm connection", ps, "ms");
report("pi2 pods, which asks no pod", list, "ms");
report("Remote commands for each ps", (pod.lines("commands.log").length - commands) / ROUNDS, "", 2);
report("New connections for each ps", (pod.logins() - logins) / ROUNDS, "", 1);
process.exit();
