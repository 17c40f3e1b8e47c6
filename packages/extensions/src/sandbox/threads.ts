import { existsSync } from "node:fs";
import { createRequire } from "node:module";
import { join } from "node:path";
import { Worker } from "node:worker_threads";

const IDLE_MS = 120_000;

/** Starting a thread and compiling QuickJS cost far more than a call, so one thread waits for the next. */
let spare: { worker: Worker; timer: NodeJS.Timeout } | undefined;

export function takeThread(): Worker {
  const worker = spare?.worker ?? startThread();
  clearTimeout(spare?.timer);
  spare = undefined;
  worker.ref();
  return worker;
}

/** For a thread that has finished its call by itself. It keeps no process alive. */
export async function returnThread(worker: Worker): Promise<void> {
  if (spare) return void (await worker.terminate());
  worker.unref();
  spare = { worker, timer: setTimeout(() => void takeThread().terminate(), IDLE_MS).unref() };
}

function startThread(): Worker {
  const options = { env: {}, execArgv: [], stdout: true, stderr: true };
  const built = join(import.meta.dirname, "worker.js");
  if (existsSync(built)) return new Worker(built, options);
  // This is running from source, and Node 20 cannot start a thread on TypeScript.
  const jiti = JSON.stringify(createRequire(import.meta.url).resolve("jiti"));
  const source = JSON.stringify(built.replace(/js$/, "ts"));
  return new Worker(`require(${jiti}).createJiti(${source}).import(${source})`, { ...options, eval: true });
}
