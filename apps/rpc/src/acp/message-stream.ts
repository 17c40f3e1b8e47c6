import { type AnyMessage, RequestError, type Stream } from "@agentclientprotocol/sdk";
import { isTooDeep } from "@pi2/sdk/protocol";
import type { LineWriter } from "../line-writer.ts";
import { readLines, TOO_DEEP_MESSAGE, TOO_LONG, TOO_LONG_MESSAGE } from "../read-lines.ts";

/** Replaces the SDK's stream, which disconnects at a long line, and leaves Unicode line separators unescaped. */
export function messageStream(input: AsyncIterable<Uint8Array>, writer: LineWriter): Stream {
  const refuse = (error: RequestError) => writer.send({ jsonrpc: "2.0", id: null, error: error.toErrorResponse() });
  const lines = readLines(input);
  return {
    writable: new WritableStream({ write: (message) => writer.send(message) }),
    readable: new ReadableStream({
      async pull(controller) {
        for (let line = await lines.next(); !line.done; line = await lines.next()) {
          const message =
            line.value === TOO_LONG ? RequestError.invalidRequest(undefined, TOO_LONG_MESSAGE) : parse(line.value);
          if (message instanceof RequestError) refuse(message);
          else return controller.enqueue(message);
        }
        controller.close();
      },
    }),
  };
}

/** The connection checks its shape. */
function parse(line: string): AnyMessage | RequestError {
  if (isTooDeep(line)) return RequestError.invalidRequest(undefined, TOO_DEEP_MESSAGE);
  try {
    return JSON.parse(line);
  } catch {
    return RequestError.parseError();
  }
}
