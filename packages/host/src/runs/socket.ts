import { once } from "node:events";
import { chmodSync, closeSync, openSync, rmSync } from "node:fs";
import { connect, createServer, type Socket } from "node:net";
import { basename, dirname } from "node:path";
import { createInterface } from "node:readline";

/** On macOS; Linux allows four more. Node cuts a longer one short without a word. */
const MAX_PATH_BYTES = 103;

/** A connection to a run, for the `RunClient` of `@pi2/client`. */
export interface RunTransport {
  lines: AsyncIterable<string>;
  send(line: string): void;
  close(): void;
}

/** An address for the socket at `path`, which holds until `release`. */
function addressOf(path: string): { address: string; release(): void } {
  if (Buffer.byteLength(path) <= MAX_PATH_BYTES) return { address: path, release() {} };
  if (process.platform !== "linux") throw new Error(`${path} is too long for a socket. Set a shorter PI_DATA_HOME`);
  const folder = openSync(dirname(path), "r");
  return { address: `/proc/self/fd/${folder}/${basename(path)}`, release: () => closeSync(folder) };
}

/** Resolves to the function that stops listening, and removes the socket. */
export async function listen(path: string, onConnection: (socket: Socket) => void): Promise<() => void> {
  const { address, release } = addressOf(path);
  const server = createServer(onConnection);
  const close = () => {
    server.close();
    release();
    rmSync(path, { force: true });
  };
  try {
    await once(server.listen(address), "listening");
    chmodSync(path, 0o600);
    return close;
  } catch (error) {
    close();
    throw error;
  }
}

/** Resolves to nothing if no process listens there. The socket that a killed one has left is removed. */
export async function dial(path: string): Promise<Socket | undefined> {
  const { address, release } = addressOf(path);
  const socket = connect(address);
  try {
    await once(socket, "connect");
    return socket;
  } catch (error) {
    const { code } = error as NodeJS.ErrnoException;
    if (code === "ECONNREFUSED") rmSync(path, { force: true });
    // The second: it closed with our connection still waiting.
    else if (code !== "ENOENT" && code !== "ECONNRESET") throw error;
    return undefined;
  } finally {
    release();
  }
}

/** However the other side goes, the lines just end. */
export function transportOf(socket: Socket): RunTransport {
  const reader = createInterface({ input: socket.on("error", () => {}) }).on("error", () => {});
  socket.on("close", () => reader.close());
  const iterator = reader[Symbol.asyncIterator]();
  const next = () => iterator.next().catch(() => ({ done: true, value: undefined }) as const);
  return {
    lines: { [Symbol.asyncIterator]: () => ({ next }) },
    // readline also ends a line at these two, which JSON leaves as they are.
    send: (line) => void socket.write(`${line.replaceAll("\u2028", "\\u2028").replaceAll("\u2029", "\\u2029")}\n`),
    close: () => socket.destroySoon(),
  };
}
