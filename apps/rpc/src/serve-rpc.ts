import { LiveSession } from "@pi2/host";
import type { SessionEvent, Stop } from "@pi2/sdk";
import { PROTOCOL, type RpcEvent } from "@pi2/sdk/protocol";
import { Dispatcher, failure } from "./dispatcher.ts";
import { LineWriter } from "./line-writer.ts";
import { MEGABYTE, readLines, TOO_LONG, TOO_LONG_MESSAGE } from "./read-lines.ts";
import { messageOf, type ServeOptions, type StdioServer } from "./stdio-server.ts";

/** Below this, a client that is not reading can still be heard, and so can abort. */
const MAX_BACKLOG_BYTES = 16 * MEGABYTE;

const declineUnattended = () => "it needs approval, and nobody is left to ask.";

/** Runs one session over JSON lines. If that cannot be opened, `finished` rejects, after an `error` event. */
export function serveRpc({ input, output, session: options }: ServeOptions): StdioServer {
  const writer = new LineWriter(output);
  const send = (event: RpcEvent) => writer.send(event);
  let session: LiveSession | undefined;
  let stop: StdioServer["stop"] = () => {};
  const stopped = new Promise<Stop | undefined>((resolve) => {
    stop = resolve;
  });

  /** `ready` comes first, before whatever was said while the session opened. */
  async function open(): Promise<LiveSession> {
    const early: SessionEvent[] = [];
    const onEvent = (event: SessionEvent) => session ?? early.push(event);
    try {
      session = await new LiveSession({
        ...options,
        askByEvents: true,
        declineUnattended,
        drained: writer.drained,
        onEvent,
      }).open();
      const { model, provider } = session.state.model;
      send({ type: "ready", model, provider, protocol: PROTOCOL });
      return session;
    } finally {
      early.forEach(send);
    }
  }

  async function read(dispatcher: Dispatcher): Promise<void> {
    for await (const line of readLines(input)) {
      if (line === TOO_LONG) dispatcher.refuse(TOO_LONG_MESSAGE);
      else dispatcher.receive(line);
      if (writer.backlog > MAX_BACKLOG_BYTES) await writer.drained();
    }
  }

  async function serve(): Promise<void> {
    let request_id: RpcEvent["request_id"];
    try {
      const dispatcher = new Dispatcher(await open(), writer);
      read(dispatcher)
        .catch((error) => dispatcher.refuse(`The input cannot be read: ${messageOf(error)}`))
        .then(() => dispatcher.endOfInput());
      const cause = await Promise.race([stopped, dispatcher.ending.then(() => undefined)]);
      dispatcher.stop();
      request_id = await dispatcher.ending;
      await dispatcher.close(cause);
    } catch (error) {
      send(failure(messageOf(error), false));
      throw error;
    } finally {
      send({ type: "bye", request_id });
      await writer.end();
    }
  }

  return { finished: serve(), stop, kill: () => session?.kill() };
}
