import {
  type AgentContext,
  type AnyMessage,
  agent,
  PROTOCOL_VERSION,
  RequestError,
  type Stream,
} from "@agentclientprotocol/sdk";
import { type Stop, UsageError } from "@pi2/sdk";
import { isTooDeep } from "@pi2/sdk/protocol";
import { LineWriter } from "../line-writer.ts";
import { readLines, TOO_DEEP_MESSAGE, TOO_LONG, TOO_LONG_MESSAGE } from "../read-lines.ts";
import { messageOf, type ServeOptions, type StdioServer } from "../stdio-server.ts";
import { EditorSessions, type OpenParams } from "./editor-sessions.ts";

export interface AcpOptions extends ServeOptions {
  /** Reported to the editor. */
  version: string;
}

const CAPABILITIES = {
  loadSession: true,
  promptCapabilities: { image: true, embeddedContext: true },
  mcpCapabilities: { http: true, sse: true },
  sessionCapabilities: { list: {}, resume: {}, close: {}, delete: {}, additionalDirectories: {} },
};

const INVALID_PARAMS = -32602;
const INTERNAL_ERROR = -32603;

/** Speaks the Agent Client Protocol with one editor, which may open any number of sessions, until it hangs up. */
export function serveAcp({ input, output, session: options, version }: AcpOptions): StdioServer {
  const writer = new LineWriter(output);
  const sessions = new EditorSessions(options);
  let takesNotices = false;
  let takesForms = false;

  async function open(opening: OpenParams, client: AgentContext, { replay = false } = {}) {
    const session = await sessions.open(opening, { client, takesNotices, takesForms, drained: writer.drained });
    if (replay) await session.replay();
    const settings = await session.settings();
    // After the response, which gives a new session its id.
    setImmediate(() => session.announce().catch(() => {}));
    return { sessionId: session.id, ...settings };
  }

  const reopen = (...given: Parameters<typeof open>) =>
    open(...given).then(({ sessionId: _, ...settings }) => settings);

  const connection = agent({ name: "pi2" })
    .onRequest("initialize", ({ params }) => {
      takesNotices = Boolean(params.clientCapabilities?.session?.notices);
      takesForms = Boolean(params.clientCapabilities?.elicitation?.form);
      return {
        protocolVersion: PROTOCOL_VERSION,
        agentCapabilities: CAPABILITIES,
        agentInfo: { name: "pi2", version },
      };
    })
    .onRequest("session/new", ({ params, client }) => withErrorMessages(() => open(params, client)))
    .onRequest("session/load", ({ params, client }) =>
      withErrorMessages(() => reopen(params, client, { replay: true })),
    )
    .onRequest("session/resume", ({ params, client }) => withErrorMessages(() => reopen(params, client)))
    .onRequest("session/list", ({ params }) =>
      withErrorMessages(async () => ({ sessions: await sessions.list(params.cwd ?? undefined) })),
    )
    .onRequest("session/close", ({ params }) => withErrorMessages(() => sessions.close(params.sessionId)))
    .onRequest("session/delete", ({ params }) => withErrorMessages(() => sessions.delete(params.sessionId)))
    .onRequest("session/set_mode", ({ params: { sessionId, modeId } }) =>
      withErrorMessages(async () => void (await sessions.get(sessionId).set("mode", modeId))),
    )
    .onRequest("session/set_config_option", ({ params: { sessionId, configId, value } }) =>
      withErrorMessages(async () => ({
        configOptions: (await sessions.get(sessionId).set(configId, String(value))).configOptions,
      })),
    )
    .onRequest("session/prompt", ({ params: { sessionId, prompt }, signal }) =>
      withErrorMessages(async () => ({ stopReason: await sessions.get(sessionId).prompt(prompt, signal) })),
    )
    .onNotification("session/cancel", ({ params }) => sessions.cancel(params.sessionId))
    .connect(messageStream(input, writer));

  let stop: StdioServer["stop"] = () => {};
  const stopped = new Promise<Stop | undefined>((resolve) => {
    stop = resolve;
  });

  async function serve(): Promise<void> {
    await sessions.closeAll(await Promise.race([stopped, connection.closed.then(() => undefined)]));
    // Lets the answers to the prompts that this has cancelled go out.
    await new Promise(setImmediate);
    connection.close();
    await sessions.closeAll();
    await writer.end();
  }

  return { finished: serve(), stop, kill: () => sessions.kill() };
}

/** An editor shows an error's message, and the SDK would make that "Internal error". */
async function withErrorMessages<Result>(work: () => Promise<Result>): Promise<Result> {
  try {
    return await work();
  } catch (error) {
    if (error instanceof RequestError) throw error;
    throw new RequestError(error instanceof UsageError ? INVALID_PARAMS : INTERNAL_ERROR, messageOf(error));
  }
}

/** Replaces the SDK's stream, which disconnects at a long line, and leaves Unicode line separators unescaped. */
function messageStream(input: AsyncIterable<Uint8Array>, writer: LineWriter): Stream {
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
