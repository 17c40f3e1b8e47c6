// Finds the revision and the transport that a server speaks. `initialize` goes first, although the SDK would begin with
// `server/discover`: a request that they do not know ends servers on the Python SDK up to 1.9.3, also over HTTP.
import { Client, type ClientOptions, SdkError, SdkErrorCode, type Transport } from "@modelcontextprotocol/client";
import { HANDSHAKE_REVISIONS, type ServerHost, type ServerSpec, STATELESS_REVISION } from "./contract.ts";
import { isUnsupportedVersion, rpcErrorOf, statusOf, unwrapped } from "./failure.ts";

/** What a server that knows only SSE answers to a POST. */
const NOT_STREAMABLE = [400, 404, 405];
/** How long a server that may well be older gets to answer `server/discover`, which it may ignore. */
const GUESS_MS = 3000;

export interface Link {
  client: Client;
  wire: Transport;
  transport: ServerSpec["transport"];
}

interface Ports {
  host: ServerHost;
  /** A new transport for each attempt. */
  dial(transport: ServerSpec["transport"]): Transport;
  /** Adds handlers to a client before it connects. */
  prepare(client: Client): void;
  /** Whether the server understood the request, and denied access. */
  isRefusal(error: unknown): boolean;
}

export async function handshake(spec: ServerSpec, ports: Ports, timeout: number): Promise<Link> {
  const { transport, protocol } = spec;
  const stateless = (ms = timeout) => connect(ports.dial(transport), transport, STATELESS_REVISION, ms);

  async function connect(
    wire: Transport,
    transport: Link["transport"],
    revision?: string,
    ms = timeout,
  ): Promise<Link> {
    const client = new Client(ports.host.client, {
      ...offering(revision),
      // No roots are announced, since a server may take them in place of the folders that its user gave it.
      capabilities: ports.host.user ? { elicitation: { form: {}, url: {} } } : {},
      // It would write to the terminal.
      logger: {},
    });
    // Such results are then handed over unchecked. The SDK would refuse a whole list for one odd schema.
    for (const method of ["tools/list", "tools/call"]) client.acceptResultType(method, "complete");
    ports.prepare(client);
    await client.connect(wire, { timeout: ms }).catch((error: unknown) => Promise.reject(unwrapped(error)));
    return { client, wire, transport };
  }

  /**
   * A stateless server that has both revisions cannot send requests or notifications in the older one. It is new enough
   * for `server/discover`, so that is sent while the handshake ends.
   */
  async function initialize(): Promise<Link> {
    const wire = ports.dial(transport);
    let later: Promise<Link | undefined> | undefined;
    let answered: unknown;
    wire.onmessage = (message) => {
      if (answered || !("result" in message)) return;
      answered = message.result.protocolVersion;
      if (answered === HANDSHAKE_REVISIONS[0] && transport === "http" && !protocol && !wire.sessionId)
        later = stateless(GUESS_MS).catch(() => undefined);
    };
    const first = await connect(wire, transport, protocol).catch((error: unknown) =>
      // Some do not refuse the handshake, but answer it with their own revision.
      answered === STATELESS_REVISION && !protocol ? stateless() : Promise.reject(error),
    );
    return (await later) ?? first;
  }

  if (protocol === STATELESS_REVISION) return stateless();
  try {
    return await initialize();
  } catch (refusal) {
    const status = statusOf(refusal);
    const mayBeSse = transport === "http" && NOT_STREAMABLE.includes(status);
    const isRefused = (status === 0 || mayBeSse) && rpcErrorOf(refusal) !== undefined;
    if ((isRefused || status === 400) && transport !== "sse" && !protocol) {
      try {
        return await stateless(isUnsupportedVersion(refusal) ? timeout : GUESS_MS);
      } catch (error) {
        if (!isOlderServer(error)) throw error;
      }
    }
    if (!mayBeSse) throw refusal;
    return connect(ports.dial("sse"), "sse", protocol).catch((error: unknown) =>
      Promise.reject(ports.isRefusal(error) ? error : refusal),
    );
  }
}

function offering(revision: string | undefined): ClientOptions {
  if (revision === STATELESS_REVISION) return { versionNegotiation: { mode: { pin: revision } } };
  return { supportedProtocolVersions: HANDSHAKE_REVISIONS.filter((each) => !revision || each <= revision) };
}

/** It answered `server/discover` with something else, or not at all. */
function isOlderServer(error: unknown): boolean {
  const codes = [SdkErrorCode.EraNegotiationFailed, SdkErrorCode.RequestTimeout];
  return error instanceof SdkError && codes.includes(error.code);
}
