import { existsSync } from "node:fs";
import { createRequire } from "node:module";
import { join } from "node:path";
import { MessageChannel, Worker, type WorkerOptions } from "node:worker_threads";
import { messageOf } from "@pi2/agent-core";
import type { Job, Report } from "./protocol.ts";

const TIME_MS = 3000;
/** Time spent on a request is not the plugin's, so a loop of them needs a limit of its own. */
const MAX_REQUESTS = 500;

export interface Call extends Pick<Job, "name" | "code" | "tool" | "input"> {
  signal: AbortSignal;
  log(text: string): void;
  /** What it rejects with is thrown inside the sandbox. */
  serve(request: unknown): Promise<unknown>;
}

/** Runs one call on a new thread, which is gone when this settles. So nothing that one call does can harm the next. */
export async function runCall({ signal, log, serve, ...call }: Call): Promise<string> {
  signal.throwIfAborted();
  const { port1: answers, port2 } = new MessageChannel();
  const job: Job = { ...call, answers: port2, answered: new Int32Array(new SharedArrayBuffer(4)) };
  const worker = startWorker({
    workerData: job,
    transferList: [port2],
    env: {},
    execArgv: [],
    stdout: true,
    stderr: true,
  });
  let serving: Promise<unknown> | undefined;
  let timer: NodeJS.Timeout | undefined;
  let interrupt = () => {};
  let over = false;

  const result = new Promise<string>((resolve, reject) => {
    const fail = (message: string) => reject(new Error(message));
    let [left, requests] = [TIME_MS, 0];
    const startClock = () => {
      timer = setTimeout(() => fail(`It ran for more than ${TIME_MS / 1000} s, and was stopped.`), Math.max(left, 1));
    };

    async function answer(json: string, ms: number): Promise<void> {
      clearTimeout(timer);
      left -= ms;
      if (++requests > MAX_REQUESTS) return fail(`It made more than ${MAX_REQUESTS} requests, and was stopped.`);
      try {
        answers.postMessage(JSON.stringify({ value: await serve(JSON.parse(json)) }));
      } catch (error) {
        answers.postMessage(JSON.stringify({ error: messageOf(error) }));
      }
      if (over) return;
      Atomics.store(job.answered, 0, 1);
      Atomics.notify(job.answered, 0);
      startClock();
    }

    worker.on("message", (report: Report) => {
      if (over) return;
      if (report.type === "started") startClock();
      else if (report.type === "log") log(report.text);
      else if (report.type === "request") serving = answer(report.json, report.ms);
      else if (report.type === "result") resolve(report.text);
      else fail(report.message);
    });
    worker.on("error", reject);
    worker.on("exit", () => fail("Its thread ended without an answer."));
    interrupt = () => fail("It was interrupted.");
    signal.addEventListener("abort", interrupt);
  });

  try {
    return await result;
  } finally {
    over = true;
    clearTimeout(timer);
    signal.removeEventListener("abort", interrupt);
    await Promise.all([worker.terminate(), serving]);
    answers.close();
  }
}

function startWorker(options: WorkerOptions): Worker {
  const built = join(import.meta.dirname, "worker.js");
  if (existsSync(built)) return new Worker(built, options);
  // This is running from source, and Node 20 cannot start a thread on TypeScript.
  const jiti = JSON.stringify(createRequire(import.meta.url).resolve("jiti"));
  const source = JSON.stringify(built.replace(/js$/, "ts"));
  return new Worker(`require(${jiti}).createJiti(${source}).import(${source})`, { ...options, eval: true });
}
