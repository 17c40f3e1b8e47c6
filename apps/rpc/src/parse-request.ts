import { oneLine, oneOf } from "@pi2/client";
import { COMMANDS } from "@pi2/sdk";
import { isTooDeep, type RequestId, type RequestName, type RpcRequest } from "@pi2/sdk/protocol";
import { TOO_DEEP_MESSAGE } from "./read-lines.ts";
import { messageOf } from "./stdio-server.ts";

const NAMES = [...Object.keys(COMMANDS), "shutdown"] as RequestName[];
const EXAMPLE = 'Send one object a line, such as {"type":"prompt","text":"Hello"}.';

/** Finds a request's `id` and `type`. The command table checks its other fields. */
export function parseRequest(line: string): { id?: RequestId } & ({ request: RpcRequest } | { problem: string }) {
  if (isTooDeep(line)) return { problem: TOO_DEEP_MESSAGE };
  let value: unknown;
  try {
    value = JSON.parse(line);
  } catch {
    // The parser's own message quotes the line, which may hold a key.
    return { problem: `A line is not JSON. ${EXAMPLE}` };
  }
  if (typeof value !== "object" || value === null || Array.isArray(value))
    return { problem: `A line is not a JSON object. ${EXAMPLE}` };

  const { id: given, type, ...fields } = value as Record<string, unknown>;
  const id = given ?? undefined;
  if (id !== undefined && typeof id !== "string" && typeof id !== "number")
    return { problem: 'The "id" of a request must be a string or a number.' };
  if (typeof type !== "string") return { id, problem: `A request needs a "type". ${EXAMPLE}` };
  try {
    return { id, request: { ...fields, type: oneOf("request", oneLine(type, 64), NAMES) } as RpcRequest };
  } catch (error) {
    return { id, problem: messageOf(error) };
  }
}
