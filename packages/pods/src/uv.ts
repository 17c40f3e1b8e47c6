import { createHash } from "node:crypto";
import { gzipSync } from "node:zlib";
import { download, type HttpGet } from "./download.ts";
import { messageOf, PodError } from "./error.ts";
import { VLLM_VERSION } from "./vllm/release.ts";

export const UV_VERSION = "0.14.0";

const FILES = "https://files.pythonhosted.org/packages";

/** uv's own wheels on PyPI, by `uname -m`. */
export const UV_WHEELS: Record<string, { url: string; sha256: string }> = {
  x86_64: {
    url: `${FILES}/82/2e/71128f4d8235d7d82560f0c9ab305f26880a2122e4402f464dff7aae14f1/uv-${UV_VERSION}-py3-none-manylinux2014_x86_64.manylinux_2_17_x86_64.whl`,
    sha256: "db600d1278ae358b79cad74f956e1e147a9d234303dbf67c2749bb9f0446bb66",
  },
  aarch64: {
    url: `${FILES}/c3/9c/539451da25a0501c0512317f41678d73a97601e29693ea0737a4b3967c24/uv-${UV_VERSION}-py3-none-manylinux2014_aarch64.manylinux_2_17_aarch64.musllinux_1_1_aarch64.whl`,
    sha256: "8e0f49f43a6b8dffa1101e53543e751f8ef2b89e2554b820dfd556bc4a4ae3c3",
  },
};

/** uv's own Python comes with the headers that Triton compiles against, which a system's often lacks. */
export const VENV_FLAGS = ["--python", "3.12", "--managed-python", "--no-project"];

/** What follows `uv pip install`. */
export function installArguments(vllm = VLLM_VERSION): string[] {
  const wanted =
    vllm === "nightly"
      ? ["vllm", "--upgrade", "--extra-index-url", "https://wheels.vllm.ai/nightly"]
      : [`vllm==${vllm}`];
  return [...wanted, "--torch-backend", "auto"];
}

/** An older uv does not know the current builds of PyTorch. */
export function isRecentUv(version: string): boolean {
  const [major = 0, minor = 0] = version.split(".").map(Number);
  return major > 0 || minor >= 10;
}

const TIMEOUT_MS = 600_000;

/** The program, gzipped. It is fetched here and sent over, since a pod may have nothing to download with. */
export async function fetchUv(get: HttpGet, cpu: string, signal?: AbortSignal): Promise<Uint8Array> {
  const { url = "", sha256 } = UV_WHEELS[cpu] ?? {};
  const failure = (why: string) =>
    new PodError(
      "failed",
      `Cannot get uv ${UV_VERSION} from PyPI: ${why}. Try again, or install uv on the pod yourself.`,
    );
  const timeout = AbortSignal.timeout(TIMEOUT_MS);
  const { status, body } = await download(
    get,
    new URL(url),
    signal ? AbortSignal.any([signal, timeout]) : timeout,
  ).catch((error: unknown) => {
    signal?.throwIfAborted();
    throw failure(messageOf(error));
  });
  if (status !== 200) throw failure(`it answered with status ${status}`);
  if (createHash("sha256").update(body).digest("hex") !== sha256) throw failure("the download has the wrong checksum");
  const { unzipSync } = await import("fflate");
  const [program = ""] = Object.values(unzipSync(body, { filter: ({ name }) => name.endsWith("/scripts/uv") }));
  return gzipSync(program, { level: 1 });
}
