import { MessageChannel } from "node:worker_threads";
import { messageOf } from "@pi2/agent-core/internal";
import type { Job, Report } from "./protocol.ts";
import { returnThread, takeThread } from "./threads.ts";

const TIME_MS = 3000;
/** Time spent on a request is not the plugin's, so a loop of them needs a limit of its own. */
const MAX_REQUESTS = 500;

export interface Call extends Pick<Job, "name" | "code" | "tool" | "input"> {
  signal: AbortSignal;
  log(text: string): void;
  /** What it rejects with is thrown inside the sandbox. */
  serve(request: unknown): Promise<unknown>;
}

/** Runs one call in a new QuickJS, on a thread that it has to itself. A thread that has to be stopped is never used again. */
export async function runCall({ signal, log, serve, ...call }: Call): Promise<string> {
  signal.throwIfAborted();
  const { port1: answers, port2 } = new MessageChannel();
  const job: Job = { ...call, answers: port2, answered: new Int32Array(new SharedArrayBuffer(4)) };
  const worker = takeThread();
  let serving: Promise<unknown> | undefined;
  let timer: NodeJS.Timeout | undefined;
  let stopListening = () => {};
  let [over, finished] = [false, false];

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

    function hear(report: Report): void {
      finished = report.type === "result" || report.type === "failure";
      if (report.type === "started") startClock();
      else if (report.type === "log") log(report.text);
      else if (report.type === "request") serving = answer(report.json, report.ms);
      else if (report.type === "result") resolve(report.text);
      else fail(report.message);
    }

    const ended = () => fail("Its thread ended without an answer.");
    const interrupt = () => fail("It was interrupted.");
    worker.on("message", hear).on("error", reject).on("exit", ended);
    signal.addEventListener("abort", interrupt);
    stopListening = () => {
      worker.off("message", hear).off("exit", ended);
      // One that is being stopped may still report an error.
      if (finished) worker.off("error", reject);
      signal.removeEventListener("abort", interrupt);
    };
    worker.postMessage(job, [port2]);
  });

  try {
    return await result;
  } finally {
    over = true;
    clearTimeout(timer);
    stopListening();
    await Promise.all([finished ? returnThread(worker) : worker.terminate(), serving]);
    answers.close();
  }
}
