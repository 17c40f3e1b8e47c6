import type { SessionEvent, TurnComplete } from "@pi2/sdk";
import { Answers, type RequestId } from "@pi2/sdk/internal/protocol";
import type { Dialect } from "./exchange.ts";
import type { Reply } from "./hosted-session.ts";

/** The events of RPC as they are, for `/commands`. */
export function commandDialect(id?: RequestId): Dialect {
  return (work, send) => {
    const answers = new Answers<Reply>(send);
    return answers.answer(id, () => work((event) => answers.event(event)));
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
  return async (work, send) => {
    const notices: string[] = [];
    const reply = await work((event) => {
      if (event.type === "notice") notices.push(event.message);
      const type = chatName(event);
      if (type) send({ ...(event.type === "delta" ? { text: event.text } : event), type, session_id });
    });
    const { text, outcome, reason, usage, cost_usd, denied } = reply as TurnComplete;
    const ending = outcome === "failed" ? { type: "error", message: reason, recoverable: true } : { type: "done" };
    send({ ...ending, session_id, content: text, usage, cost_usd, outcome, reason, denied, notices });
  };
}

function chatName(event: SessionEvent): string | undefined {
  if (event.type !== "delta") return CHAT_NAMES[event.type];
  return { text: "content", thinking: "thinking", tool_input: undefined }[event.kind];
}
