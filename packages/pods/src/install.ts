import type { HttpGet } from "./download.ts";
import { isKind, PodError } from "./error.ts";
import type { Watched } from "./progress.ts";
import { bytesIn, type Machine, requireGpus } from "./remote/machine.ts";
import { INSPECT, INSTALL, PREPARE_MODELS, PUT_UV } from "./remote/scripts.ts";
import type { Reply } from "./ssh/connection.ts";
import type { Gpu } from "./store.ts";
import { GIB, gigabytes, lastLines } from "./text.ts";
import { fetchUv, installArguments, isRecentUv, UV_VERSION, UV_WHEELS, VENV_FLAGS } from "./uv.ts";
import { KERNELS, MIN_DRIVER } from "./vllm/release.ts";

/** An estimate for vLLM, PyTorch and CUDA's libraries, unpacked. */
const INSTALL_BYTES = 12e9;
const MOUNT_TIMEOUT_MS = 300_000;
const PACKAGE_OF: Record<string, string> = { flock: "util-linux", setsid: "util-linux", gzip: "gzip" };

/** Such as "2 × NVIDIA H100 (80 GiB)". */
export function describeGpus(gpus: readonly Gpu[]): string {
  const kinds = gpus.map(({ name, memory }) => `${name} (${Math.round(memory / GIB)} GiB)`);
  return [...new Set(kinds)].map((kind) => `${kinds.filter((one) => one === kind).length} × ${kind}`).join(", ");
}

/** Checks the machine, then installs what it lacks. `chosen`: the user named the version. Resolves to its GPUs. */
export async function install(machine: Machine, chosen: boolean, get: HttpGet, watched: Watched): Promise<Gpu[]> {
  const { name, vllm } = machine.pod;
  const { signal, onProgress } = watched;
  const step = (text: string) => onProgress?.({ type: "step", text });

  step(`Checking ${name}`);
  const found = await machine.run(INSPECT, { signal });
  const { problems, warnings } = findings(found, chosen);
  if (problems.length > 0)
    throw new PodError(
      "failed",
      `${name} cannot run vLLM, so nothing was installed:${lastLines(problems, problems.length)}`,
    );
  const gpus = requireGpus(found, name);
  step(`${describeGpus(gpus)}, driver ${gpus[0]?.driver}`);
  for (const text of warnings) onProgress?.({ type: "warning", text });

  const folder = await machine.run(PREPARE_MODELS, { signal, timeoutMs: MOUNT_TIMEOUT_MS });
  const free = bytesIn(folder, "free");
  step(`Models go in ${folder.one("models")}${free === undefined ? "" : `, which has ${gigabytes(free)} free`}`);

  const isInstalled = found.one("installed") !== undefined;
  if (isInstalled && vllm !== "nightly" && found.one("lacks-kernels") === undefined)
    step(`vLLM ${vllm} is already installed`);
  else if (isInstalled && found.one("living")) step(`vLLM ${vllm} is not updated while models are running`);
  else {
    const uv = await findUv(machine, found, get, watched);
    step(`Installing vLLM ${vllm} in ${found.one("home")}`);
    await runUv(machine, uv, watched);
  }
  return gpus.map(({ index, name, memory }) => ({ index, name, memory }));
}

function findings(found: Reply, chosen: boolean): { problems: string[]; warnings: string[] } {
  const [problems, warnings]: [string[], string[]] = [[], []];
  const [system, cpu = ""] = found.one("system")?.split(" ") ?? [];
  if (system !== "Linux" || !Object.hasOwn(UV_WHEELS, cpu))
    return { problems: [`It is ${system} on ${cpu}. vLLM needs Linux on x86_64 or aarch64.`], warnings };

  for (const program of found.all("missing")) {
    if (program === "compiler")
      warnings.push("It has no C compiler, which vLLM needs to start most models. Install gcc there.");
    else if (program === "nvidia-smi")
      problems.push("It has no nvidia-smi. Install NVIDIA's driver; a container must be started with --gpus all.");
    else problems.push(`It has no ${program}. Install the package ${PACKAGE_OF[program]}.`);
  }
  const driver = /, (\d+)(\.[\d.]+), [^,]*$/.exec(found.all("gpu").join("\n").trim());
  if (driver && Number(driver[1]) < MIN_DRIVER) {
    const old = `Its driver is ${driver[1]}${driver[2]}, and CUDA 13 needs ${MIN_DRIVER} or later.`;
    if (chosen) warnings.push(`${old} A vLLM that is built for CUDA 13 may not start.`);
    else problems.push(`${old} Update it, rent another machine, or name a vLLM that suits it with --vllm VERSION.`);
  }
  const free = bytesIn(found, "free") ?? INSTALL_BYTES;
  if (found.one("installed") === undefined && free + (bytesIn(found, "cached") ?? 0) < INSTALL_BYTES)
    problems.push(
      `Its disk has ${gigabytes(free)} free at ${found.one("home")}, and vLLM needs about ${gigabytes(INSTALL_BYTES)}. ` +
        "Make room, or make that path a link to a folder on a larger disk.",
    );
  return { problems, warnings };
}

async function findUv(machine: Machine, found: Reply, get: HttpGet, { signal, onProgress }: Watched): Promise<string> {
  const own = found.all("uv").find(isRecentUv);
  if (own) return own.replace(/^\S+ /, "");
  onProgress?.({ type: "step", text: `Fetching uv ${UV_VERSION} from PyPI, and sending it over` });
  const input = await fetchUv(get, found.one("system")?.split(" ")[1] ?? "", signal);
  return (await machine.run(PUT_UV, { input, signal, timeoutMs: 0 })).one("uv") ?? "";
}

const UV_FAILURES: [RegExp, string][] = [
  [/No space left|Disk quota exceeded/, "The disk is full. Make room, and run this again."],
  [/No solution found/, "There is no such version for this machine. Check the value of --vllm."],
  [
    /Failed to (download|fetch)|error sending request|Request failed/,
    "The pod could not download it. Check its network, and run this again.",
  ],
];

async function runUv(machine: Machine, uv: string, { signal, onProgress }: Watched): Promise<void> {
  const { name, vllm } = machine.pod;
  const said: string[] = [];
  const withoutKernels =
    "vLLM's precompiled kernels could not be installed, so models may be slower, and some may not start. " +
    `To try again, see that the pod has room and can reach flashinfer.ai, and run: pi2 pods add ${name}`;
  function onLine(line: string) {
    if (line === "@lacks-kernels") return onProgress?.({ type: "warning", text: withoutKernels });
    // The rest is the list of what it has installed.
    if (!line.trim() || /^ [-+~] /.test(line)) return;
    const text = line === "@waiting" ? "Waiting for another install on this pod" : line.replace(/^@fail /, "").trim();
    said.push(text);
    onProgress?.({ type: "detail", text });
  }
  const values = {
    uv,
    venv_flags: VENV_FLAGS.join(" "),
    kernels_command: KERNELS.command,
    kernels: KERNELS.packages.join(" "),
  };
  await machine.run(INSTALL, { values, args: installArguments(vllm), onLine, signal, timeoutMs: 0 }).catch((error) => {
    if (!isKind(error, "failed")) throw error;
    const shown = lastLines(said, 8);
    const advice = UV_FAILURES.find(([pattern]) => pattern.test(shown))?.[1] ?? "Mend this, and run it again:";
    throw new PodError("failed", `vLLM ${vllm} was not installed on ${name}. ${advice}${shown}`);
  });
}
