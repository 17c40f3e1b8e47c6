// The SDK's errors, as clauses such as "it answered HTTP 503".
import { ProtocolError, SdkError, SdkErrorCode, SdkHttpError, SseError } from "@modelcontextprotocol/client";
import { messageOf } from "@pi2/agent-core/internal";
import { isJsonObject, type Json, type JsonObject } from "@pi2/ai";

const UNSUPPORTED_VERSION = -32022;
const MAX_DETAIL_CHARS = 300;

/** 0 unless the server answered with an HTTP error. */
export function statusOf(error: unknown): number {
  return error instanceof SdkHttpError ? error.status : error instanceof SseError ? (error.code ?? 0) : 0;
}

/** The JSON-RPC error that the server answered with, whether as a message or as the body of an HTTP error. */
export function rpcErrorOf(error: unknown): JsonObject | undefined {
  if (error instanceof ProtocolError) return { code: error.code, message: error.message, data: error.data as Json };
  try {
    const body: Json = error instanceof SdkHttpError ? JSON.parse(String(error.data.text)) : null;
    return isJsonObject(body) && isJsonObject(body.error) && "code" in body.error ? body.error : undefined;
  } catch {
    return undefined;
  }
}

export const isUnsupportedVersion = (error: unknown) => rpcErrorOf(error)?.code === UNSUPPORTED_VERSION;

/** The SDK wraps whatever goes wrong while it asks for a server's revisions. */
export function unwrapped(error: unknown): unknown {
  return (error instanceof SdkError && error.code === SdkErrorCode.EraNegotiationFailed && error.cause) || error;
}

export function clauseFor(error: unknown, seconds: number): string {
  const timedOut =
    error instanceof SdkError
      ? error.code === SdkErrorCode.RequestTimeout
      : error instanceof DOMException && error.name === "TimeoutError";
  if (timedOut) return `it did not answer within ${seconds} s. If it needs longer, raise its timeout`;
  if (error instanceof SdkError && error.code === SdkErrorCode.InputRequiredRoundsExceeded)
    return "it kept asking for more input";
  const status = statusOf(error);
  if (status === 401 || status === 403) return `it refused access (HTTP ${status}). Give it a token in its headers`;
  const rpc = rpcErrorOf(error);
  if (rpc) return rpcClause(rpc);
  const message = messageOf(error).replace(
    /^(SSE error: |Error POSTing to endpoint: )|( \(redirectPolicy: .*\)|\.)$/g,
    "",
  );
  if (status < 300) return message.replace(/^(Cannot|The) /, (word) => word.toLowerCase());
  // An error page says nothing that its status does not.
  const detail = /^\s*<|^Version negotiation/.test(message) ? "" : shortened(message);
  return `it answered HTTP ${status}${detail && `: ${detail}`}`;
}

function rpcClause({ code, message, data }: JsonObject): string {
  const supported = code === UNSUPPORTED_VERSION && isJsonObject(data) && data.supported;
  if (Array.isArray(supported))
    return `it speaks only revision ${shortened(supported.join(", "))} of MCP. Remove any protocolVersion from its settings, or update pi2`;
  // A server's SDK may have put the same in front.
  return `MCP error ${code}: ${String(message).replace(/^MCP error -?\d+: /, "")}`;
}

export const shortened = (text: string) => text.replace(/\s+/g, " ").slice(0, MAX_DETAIL_CHARS).trim().toWellFormed();
