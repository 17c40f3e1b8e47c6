// What the tests of every package share. Import it as "#test-support".
import { once } from "node:events";
import { existsSync, mkdirSync, mkdtempSync, readFileSync, realpathSync, rmSync, writeFileSync } from "node:fs";
import { rm } from "node:fs/promises";
import { connect, createServer } from "node:net";
import { tmpdir } from "node:os";
import { delimiter, dirname, join, resolve } from "node:path";
import fc from "fast-check";
import { expect, onTestFinished } from "vitest";
import { startServer } from "../packages/testkit/src/index.ts";
import { shareCompiledCode } from "./compiled-code.mjs";

// Property tests repeat exactly; PI_TEST_SEED explores other cases.
fc.configureGlobal({ seed: Number(process.env.PI_TEST_SEED ?? 2026) });

export { fc };

/** A new folder that holds `files` and is removed when the test ends. */
export function scratch(files = {}) {
  const dir = realpathSync(mkdtempSync(join(tmpdir(), "pi2-test-")));
  onTestFinished(async () => {
    try {
      rmSync(dir, { recursive: true, force: true });
    } catch {
      // A process that was told to end may still be writing. Only this slower form lists the folder again.
      await rm(dir, { recursive: true, force: true, maxRetries: 10 });
    }
  });
  for (const [name, content] of Object.entries(files)) {
    mkdirSync(dirname(join(dir, name)), { recursive: true });
    writeFileSync(join(dir, name), content);
  }
  return dir;
}

/** The same, as the home folder of the built pi2. */
export const scratchHome = (files = {}) => shareCompiledCode(scratch(files));

/** Call first in a test that runs system programs. A missing one skips the test by name, or fails it in CI. */
export function needs(context, ...programs) {
  const folders = process.env.PATH.split(delimiter);
  const missing = programs.filter((program) => !folders.some((folder) => existsSync(resolve(folder, program))));
  if (missing.length === 0) return;
  const reason = `needs ${missing.join(", ")}`;
  if (process.env.CI) throw new Error(`This test ${reason}; install it in .ci/run.`);
  process.stderr.write(`Skipped "${context.task.name}": ${reason}\n`);
  context.skip(reason);
}

/** A process that has ended, but that nobody has waited for, does not count. */
export function isRunning(pid) {
  try {
    process.kill(Number(pid), 0);
    return process.platform !== "linux" || !/\) Z /.test(readFileSync(`/proc/${Number(pid)}/stat`, "utf8"));
  } catch {
    return false;
  }
}

/** A scripted model server for one test, which fails if any request broke a rule of the service. */
export async function serve(script = [], options = {}) {
  const server = await startServer({ script, ...options });
  onTestFinished(async () => {
    await server.close();
    if (!options.mayReject) expect(server.rejections).toEqual([]);
  });
  return server;
}

/** A loopback address at which nothing listens. A connection holds its port, so that no other test's server gets it. */
export async function deadUrl() {
  const server = createServer((socket) => socket.unref()).listen(0, "127.0.0.1");
  await once(server, "listening");
  const holder = connect({ host: "127.0.0.1", port: server.address().port, localAddress: "127.0.0.1" });
  await Promise.all([once(holder, "connect"), once(server, "connection")]);
  server.close();
  return `http://127.0.0.1:${holder.unref().localPort}/v1`;
}

/** For a server that cannot choose its own. */
export async function freePort() {
  const server = createServer().listen(0, "127.0.0.1");
  await once(server, "listening");
  const { port } = server.address();
  await once(server.close(), "close");
  return port;
}

/** A scripted reply that makes one call. */
export const call = (name, input = {}) => ({ calls: [{ name, input }] });

/** Whether a request comes from a goal's reviewer, and that reviewer's reply to honest work. */
export const isReviewer = ({ body }) => JSON.stringify(body.tools ?? []).includes('"name":"approve"');
export const APPROVE = call("approve");

/** A failure that asks for no wait, so that a test need not sit through the backoff. */
export const atOnce = (failure) => ({ error: { ...failure, headers: { "retry-after-ms": "0" } } });

export async function collect(iterable) {
  const items = [];
  for await (const item of iterable) items.push(item);
  return items;
}

export const PNG = "iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mNk+M9QDwADhgGAWjR9awAAAABJRU5ErkJggg==";
