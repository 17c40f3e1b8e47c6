// What revision 2026-07-28 leaves to the client, now that no session holds a connection together.
import { setTimeout as sleep } from "node:timers/promises";
import { INTERNAL_ERROR, isJSONRPCRequest, type RequestId } from "@modelcontextprotocol/client";
import type { Link } from "./handshake.ts";

const FIRST_PAUSE_MS = 1000;
const LONGEST_PAUSE_MS = 60_000;
const BROKE_OFF = "its answer broke off, so the effects of the call are unknown";

/** A stream cannot be resumed, so a request whose stream ends without an answer fails at once. */
export function failUnanswered({ wire }: Link): void {
  const { onmessage } = wire;
  const send = wire.send.bind(wire);
  const open = new Set<RequestId | undefined>();
  wire.onmessage = (message, extra) => {
    if (!("method" in message)) open.delete(message.id);
    // The revision has a client read a result that does not say so as complete. The SDK refuses it.
    if ("result" in message) message.result.resultType ??= "complete";
    onmessage?.(message, extra);
  };
  wire.send = (message, options) => {
    if (!isJSONRPCRequest(message) || options?.onRequestStreamEnd) return send(message, options);
    const { id } = message;
    open.add(id);
    const onRequestStreamEnd = () =>
      open.delete(id) && onmessage?.({ jsonrpc: "2.0", id, error: { code: INTERNAL_ERROR, message: BROKE_OFF } });
    return send(message, { ...options, onRequestStreamEnd });
  };
}

/** A server announces a change of its tools only on a stream that was asked for. Keeps one open until `closed`. */
export async function followTools({ client }: Link, onMissed: () => void, closed: AbortSignal): Promise<void> {
  if (!client.getServerCapabilities()?.tools?.listChanged) return;
  for (let pause = 0; !closed.aborted; ) {
    const stream = await client.listen({ toolsListChanged: true }).catch(() => undefined);
    const opened = performance.now();
    // It never had one, and so has none to give.
    if (pause === 0 && !stream?.honoredFilter.toolsListChanged) return stream?.close();
    if (pause > 0 && stream) onMissed();
    await stream?.closed;
    const lasted = performance.now() - opened > LONGEST_PAUSE_MS;
    pause = lasted || pause === 0 ? FIRST_PAUSE_MS : Math.min(2 * pause, LONGEST_PAUSE_MS);
    await sleep(pause, undefined, { ref: false });
  }
}
