import { receiveMessageOnPort } from "node:worker_threads";
import build from "@jitl/quickjs-singlefile-mjs-release-sync";
import { newQuickJSWASMModuleFromVariant, newVariant, type QuickJSHandle } from "quickjs-emscripten-core";
import { GUEST } from "./guest.ts";
import { type Job, MEMORY_MB, OUT_OF_MEMORY, type Report } from "./protocol.ts";

declare const WebAssembly: { Memory: new (pages: { initial: number; maximum: number }) => { buffer: ArrayBuffer } };

const PAGES_A_MB = 16;
const STACK_BYTES = 512 * 1024;
const MAX_LOG_CHARACTERS = 64 * 1024;

/** With a new instance and new memory, so that nothing one call does can reach the next. */
export async function runJob(job: Job, report: (message: Report) => void): Promise<string> {
  // QuickJS's own memory limit misses large arrays, so the limit is on the memory that it lives in.
  const wasmMemory = new WebAssembly.Memory({ initial: 16 * PAGES_A_MB, maximum: MEMORY_MB * PAGES_A_MB });
  const quickJs = await newQuickJSWASMModuleFromVariant(newVariant(build, { wasmMemory }));
  // No handle is ever freed: all go with this memory.
  const vm = quickJs.newContext();
  vm.runtime.setMaxStackSize(STACK_BYTES);
  vm.runtime.setModuleLoader((name) => ({ error: new Error(`It imports "${name}", but must be a single file.`) }));

  let awake = 0;
  const send = vm.newFunction("send", (json) => {
    Atomics.store(job.answered, 0, 0);
    report({ type: "request", json: vm.getString(json), ms: performance.now() - awake });
    // The wake-up for the last request can come late, so only the flag says that this one is answered.
    while (Atomics.load(job.answered, 0) === 0) Atomics.wait(job.answered, 0, 0);
    awake = performance.now();
    return vm.newString(receiveMessageOnPort(job.answers)?.message);
  });

  let logged = 0;
  const log = vm.newFunction("log", (json) => {
    if (logged >= MAX_LOG_CHARACTERS) return;
    const text = `${textOf(json).slice(0, MAX_LOG_CHARACTERS - logged)}\n`;
    // Each message costs the main thread something, however short it is.
    logged += Math.max(text.length, 64);
    report({ type: "log", text: logged < MAX_LOG_CHARACTERS ? text : `${text}[The rest of its log is left out.]\n` });
  });

  /** Text crosses as JSON, since a C string would end at a NUL. */
  function textOf(json: QuickJSHandle): string {
    return String(JSON.parse(vm.getString(json)));
  }

  function fail(thrown: QuickJSHandle): never {
    const error = vm.dump(thrown);
    // Without memory, QuickJS may not even be able to make the error.
    const full = wasmMemory.buffer.byteLength > 0.75 * MEMORY_MB * 2 ** 20;
    if (error?.message === "out of memory" || (full && !error)) throw new Error(OUT_OF_MEMORY);
    const frame = String(error?.stack).split(`${job.name}:`)[1];
    const place = frame ? ` (${job.name}:${Number.parseInt(frame, 10)})` : "";
    throw new Error(`${error?.message ?? (typeof error === "string" ? error : JSON.stringify(error))}${place}`);
  }

  function settled(result: { value: QuickJSHandle; error?: undefined } | { error: QuickJSHandle }): QuickJSHandle {
    if (result.error) fail(result.error);
    const jobs = vm.runtime.executePendingJobs();
    if (jobs.error) fail(jobs.error);
    const state = vm.getPromiseState(result.value);
    if (state.type === "pending") throw new Error("It waits for a promise that nothing can settle.");
    return state.type === "rejected" ? fail(state.error) : state.value;
  }

  const guest = settled(vm.evalCode(GUEST, "sandbox", { type: "global" }));
  const call = settled(vm.callFunction(guest, vm.undefined, send, log));
  report({ type: "started" });
  awake = performance.now();
  const plugin = settled(vm.evalCode(job.code, job.name, { type: "module" }));
  const result = settled(vm.callFunction(call, vm.undefined, plugin, vm.newString(job.tool), vm.newString(job.input)));
  return textOf(result);
}
