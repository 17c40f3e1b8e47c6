import type { SessionEvent, TurnComplete } from "@pi2/sdk";
import type { Dialect, Named } from "./exchange.ts";
import type { Reply } from "./hosted-session.ts";

/** The events of RPC as they are, for `/commands`. */
export function commandDialect(request_id: unknown): Dialect {
  let last: Reply | undefined;
  const answer = (reply: Reply): Named => [reply.type, { ...reply, request_id }];
  return {
    event(event) {
      if (event.type !== "turn_complete" && event.type !== "goal_end") return [event.type, event];
      last = event;
      return answer(event);
    },
    ending: (reply) => (reply === last ? undefined : answer(reply)),
    plain: (reply) => Response.json({ ...reply, request_id }),
  };
}

const CHAT_NAMES: Partial<Record<SessionEvent["type"], string>> = {
  discard: "discard",
  tool_start: "tool_call",
  tool_end: "tool_result",
  permission_request: "permission_request",
  question: "question",
  notice: "notice",
  recover: "recover",
  status: "status",
};

/** The few events of `/v1/chat`, whose stream ends with one `done` or one `error`. */
export function chatDialect(session_id: string): Dialect {
  const notices: string[] = [];
  function result(reply: Reply) {
    const { text, outcome, reason, usage, cost_usd, denied } = reply as TurnComplete;
    const failure = outcome === "failed" ? { type: "error", message: reason, recoverable: true } : undefined;
    return { session_id, content: text, usage, cost_usd, outcome, reason, denied, notices, ...failure };
  }
  return {
    event(event) {
      if (event.type === "notice") notices.push(event.message);
      const name = chatName(event);
      return name === undefined ? undefined : [name, { ...event, type: name, session_id }];
    },
    ending(reply) {
      const ending = { type: "done", ...result(reply) };
      return [ending.type, ending];
    },
    plain(reply) {
      const body = result(reply);
      return Response.json(body, { status: body.outcome === "failed" ? 502 : 200 });
    },
  };
}

function chatName(event: SessionEvent): string | undefined {
  if (event.type !== "delta") return CHAT_NAMES[event.type];
  return { text: "content", thinking: "thinking", tool_input: undefined }[event.kind];
}
