import { execFileSync } from "node:child_process";
import { beforeAll, describe, expect, test } from "vitest";
import { fc } from "#test-support";
import { directGet } from "../src/download.ts";
import { factsFromHub } from "../src/model-facts.ts";
import { place } from "../src/placement.ts";
import { checkedModel, defaultName } from "../src/plan.ts";
import { gpusIn } from "../src/remote/machine.ts";
import { Reply } from "../src/ssh/connection.ts";
import { parseTarget, sshLine } from "../src/ssh/target.ts";
import { GIB, quoted } from "../src/text.ts";
import { serveArguments } from "../src/vllm/arguments.ts";
import { diagnose } from "../src/vllm/failures.ts";
import { familyOf } from "../src/vllm/presets.ts";
import { CODER, HUB_TOKEN, startHub } from "./test-hub.ts";

describe("an ssh line", () => {
  test.for([
    ["root@gpu.example", "ssh root@gpu.example"],
    ["\uFEFF ssh -p 2222 root@host\r\n", "ssh -p 2222 root@host"],
    ["$ ssh root@1.2.3.4 -p 22041 -i ~/.ssh/id_ed25519", "ssh -p 22041 -i ~/.ssh/id_ed25519 root@1.2.3.4"],
    ["ssh -p41 root@host -L 8080:localhost:8080 -tt -vN", "ssh -p 41 root@host"],
    ['ssh -i "my key.pem" \\\n -J a@jump:22 -4Cl me host', "ssh -i '/here/my key.pem' -J a@jump:22 -4 -C -l me host"],
    ["ssh -o 'ProxyCommand=nc %h %p' ssh://me@[::1]:22", "ssh -o 'ProxyCommand=nc %h %p' 'ssh://me@[::1]:22'"],
    ["root@host:2222", "ssh -p 2222 root@host"],
    ["me@corp.example@2001:db8::1", "ssh me@corp.example@2001:db8::1"],
  ])("%j", ([given, line]) => expect(sshLine(parseTarget(given, "/here"))).toBe(line));

  test.for([
    ["-oProxyCommand=true", "names no host"],
    ["ssh -- -oProxyCommand=true", "is not a host"],
    ["root@-host", "is not a host"],
    ["a$(b)", "is not a host"],
    ["ssh host reboot", '"reboot" follows the host'],
    ["ssh -W a:1 host", "cannot use ssh's option -W"],
    ["ssh host -p", "-p needs a value"],
    ["ssh -i 'key host", "not closed"],
  ])("%j is refused", ([given, why]) => expect(() => parseTarget(given, "/")).toThrow(why));

  test("any value comes back from the line that is shown", () => {
    fc.assert(
      fc.property(fc.string({ minLength: 1 }), (value) => {
        const target = { options: ["-o", value], destination: "host" };
        expect(parseTarget(sshLine(target), "/")).toEqual(target);
      }),
    );
  });
});

test("a quoted word reaches a program unchanged", () => {
  const words = fc.sample(fc.string({ unit: fc.constantFrom(..."a'\"\\$`;\n *~!é") }), 200);
  const printed = execFileSync("sh", ["-c", `printf '%s\\0' ${words.map(quoted).join(" ")}`], { encoding: "utf8" });
  expect(printed.split("\0").slice(0, -1)).toEqual(words);
});

test("a model is named as people paste it", () => {
  expect(checkedModel(` https://huggingface.co/${CODER.toLowerCase()}/tree/main`)).toBe(CODER);
  expect([CODER, "/data/My Model/"].map(defaultName)).toEqual(["qwen3-coder-30b-a3b-instruct", "my-model"]);
  for (const wrong of ["--help", "../x", "a/b/c", "a/b;c", ""])
    expect(() => checkedModel(wrong)).toThrow("is not a model");
});

test.for([
  ["me/Qwen3-Coder-tuned", "Qwen3MoeForCausalLM", "qwen3_coder", undefined],
  ["Qwen/Qwen3-4B-Instruct-2507", "Qwen3ForCausalLM", "hermes", undefined],
  ["Qwen/Qwen3-8B", "Qwen3ForCausalLM", "hermes", "qwen3"],
  ["Qwen/Qwen3.5-27B", "Qwen3_5ForConditionalGeneration", "qwen3_coder", "qwen3"],
  ["zai-org/GLM-4.6", "Glm4MoeForCausalLM", "glm45", "glm45"],
  ["zai-org/GLM-4.7-Flash", "Glm4MoeLiteForCausalLM", "glm47", "glm45"],
  ["moonshotai/Kimi-K2-Thinking", "DeepseekV3ForCausalLM", "kimi_k2", "kimi_k2"],
  ["me/other", "DeepseekV3ForCausalLM", undefined, undefined],
])("the parsers of %s", ([model, architecture, ...parsers]) => {
  const family = familyOf(model, architecture);
  expect([family?.toolParser, family?.reasoningParser]).toEqual(parsers);
});

test("the user's flags beat the family's, but cannot open the port or show a secret", () => {
  const launch = {
    model: "a/b",
    socket: "/s",
    tensorParallel: 2,
    trustRemoteCode: false,
    family: familyOf("Qwen/Qwen3-32B"),
  };
  const line = serveArguments({ ...launch, memory: 0.5, args: ["--tool_call_parser=x", "--max-model-len", "-1"] }).join(
    " ",
  );
  expect(line).toBe(
    "serve a/b --tensor-parallel-size 2 --gpu-memory-utilization 0.5 --enable-auto-tool-choice --reasoning-parser qwen3 --enable-prompt-tokens-details --tool_call_parser=x --max-model-len -1 --uds /s",
  );
  for (const flag of [
    "--uds",
    "--grpc-port",
    "--host",
    "--hos",
    "--port=1",
    "--api_key",
    "--hf-token",
    "--config",
    "-tp",
  ])
    expect(() => serveArguments({ ...launch, args: [flag, "x"] }), flag).toThrow("cannot be passed to vLLM");
});

test("a preset can be named without its owner", () => expect(checkedModel("GPT-OSS-20b")).toBe("openai/gpt-oss-20b"));

describe("the choice of GPUs", () => {
  const gpus = (...used) => used.map((gib, index) => ({ index, name: "H100", memory: 80 * GIB, used: gib * GIB }));
  const needs = (gb, more) => ({ model: "m", weights: gb * 1e9, attentionHeads: 32, kvPerToken: 98_304, ...more });
  const server = (memory, ...indexes) => ({ name: "other", mark: "x", gpus: indexes, memory });

  test.for([
    ["one is enough", needs(61), gpus(0, 0), [], [0]],
    ["another program's is passed over", needs(61), gpus(30, 0), [], [1]],
    ["so is that of a server that is still loading", needs(61), gpus(0, 0), [server(undefined, 0)], [1]],
    ["that of one that has ended is free", needs(61), gpus(0), [{ ...server(undefined, 0), mark: undefined }], [0]],
    ["two, to have room for a conversation", needs(82), gpus(0, 0, 0, 0), [], [0, 1]],
    ["one, if the weights fit and there is no other", needs(82), gpus(0), [], [0]],
    ["more for a long context", needs(61, { context: 262_144 }), gpus(0, 0), [], [0, 1]],
    ["four and not three", needs(200), gpus(0, 0, 0, 0, 0), [], [0, 1, 2, 3]],
    ["halves share a GPU", needs(8, { memory: 0.5 }), gpus(0, 39), [server(0.5, 1)], [1]],
    [
      "also where the first holds a little more than its half",
      needs(8, { memory: 0.5 }),
      gpus(0, 41),
      [server(0.5, 1)],
      [1],
    ],
    ["but not where the rest is too small", needs(33, { memory: 0.5 }), gpus(0, 46), [server(0.5, 1)], [0]],
    ["the whole of an idle GPU", needs(8, { memory: 1 }), gpus(0.01), [], [0]],
    ["replicas", needs(8, { groups: 2 }), gpus(0, 0, 0), [], [0, 1]],
  ])("%s", ([, wanted, have, servers, chosen]) => expect(place(wanted, have, servers)).toEqual(chosen));

  test.for([
    [needs(200), gpus(0, 0), [], /take 200 GB.*room for 170 GB.*nothing was downloaded/],
    [needs(200, { attentionHeads: 14 }), gpus(0, 0, 0, 0), [], /room for 170 GB/],
    [needs(61, { memory: 0.5 }), gpus(0), [], /room for 42 GB.*raise --gpus or --memory/],
    [needs(8), gpus(0, 70), [server(0.2, 0)], /0 of 2 are free.*GPU 0: other\n.*GPU 1: another program holds 75 GB/s],
    [needs(8, { memory: 0.6 }), gpus(0), [server(0.5, 0)], /0 of 1 are free/],
    [needs(8, { gpus: 3 }), gpus(0, 0, 0), [], /32 attention heads/],
    [needs(8, { gpus: 2 }), gpus(0), [], /the pod has 1/],
  ])("refusal %#", ([wanted, have, servers, why]) => expect(() => place(wanted, have, servers)).toThrow(why));

  test("a GPU that shares the machine's memory is given that", () => {
    const reply = new Reply();
    reply.lines.push("@gpu 0, [N/A], [N/A], 580.1, NVIDIA GB10", "@ram MemTotal: 4 kB", "@ram MemAvailable: 3 kB");
    expect(gpusIn(reply)).toMatchObject([{ memory: 4096, used: 1024 }]);
  });
});

test.for([
  ["ValueError: Free memory on device (9/79 GiB) on startup is less than desired GPU memory utilization", "--memory"],
  ["ValueError: No available memory for the cache blocks.", "--gpus"],
  [
    "ValueError: Cannot auto-fit max_model_len: not enough GPU memory available to serve even a single token.",
    "--gpus",
  ],
  [
    "ValueError: Weight input_size_per_partition = 192 is not divisible by weight quantization block_k",
    "another number",
  ],
  ["RuntimeError: Ninja build failed. Ninja output:", "CUDA 13's toolkit"],
  ["Based on the available memory, the estimated maximum model length is 23104.", /Leave out --context.*23104/s],
  ["max_model_len (99999) is greater than the derived max_model_len (max_position_embeddings=8192)", "longer than"],
  ["Total number of attention heads (28) must be divisible by tensor parallel size (8).", "another number"],
  ["Model architectures ['Novel'] are not supported for now.", "--vllm nightly"],
  ["KeyError: 'invalid tool call parser: x (chose from { hermes })'", "lacks that tool parser"],
  ["RuntimeError: Failed to infer device type, please set", "sees no GPU"],
  ["RuntimeError: The NVIDIA driver on your system is too old (found version 12040).", "driver is too old"],
  ["huggingface_hub.errors.GatedRepoError: 401\nValueError: Invalid repository ID or local directory", "is gated"],
  ["OSError: [Errno 28] No space left on device", "disk is full"],
  ["OSError: [Errno 98] Address already in use", "took a port"],
  ["vllm: error: unrecognized arguments: --sed 1", /two dashes.*--sed/s],
  [
    "WARNING 01-01 CUDA out of memory, trying again\nZeroDivisionError: odd",
    /^It ended with status 1\.\n {2}Zero.*odd$/,
  ],
])("the log %j", ([log, advice]) => {
  expect(diagnose([...log.split("\n"), "RuntimeError: Engine core initialization failed."], 1)).toMatch(advice);
});

describe("the hub", () => {
  let hub;
  beforeAll(async () => {
    hub = await startHub();
    return hub.close;
  });
  const facts = (model, token) => factsFromHub({ endpoint: `${hub.url}/`, token, get: directGet }, model);

  test("gives the size of the one form of the weights that is loaded", async () => {
    expect(await facts(CODER)).toMatchObject({ weights: 61e9, kvPerToken: 98_304, attentionHeads: 32, images: false });
    expect(await facts("acme/twice")).toMatchObject({ weights: 48e9, kvPerToken: 98_304, images: true });
    expect(await facts("acme/huge")).toMatchObject({ weights: 400e9 });
  });

  test("tells a gated model from a missing one", async () => {
    await expect(facts("acme/gated")).rejects.toThrow(/gated.*HF_TOKEN/);
    await expect(facts("acme/gated", "hf_other")).rejects.toThrow("with your token");
    expect(await facts("acme/gated", HUB_TOKEN)).toMatchObject({ weights: 16e9 });
    await expect(facts("acme/typo")).rejects.toThrow("has no model acme/typo");
    await expect(facts("acme/gguf")).rejects.toThrow("only GGUF");
  });
});
