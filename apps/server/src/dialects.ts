import type { TurnComplete } from "@pi2/sdk";
import { Answers, type RequestId } from "@pi2/sdk/protocol";
import type { Dialect, Reply } from "./exchange.ts";

/** The events of RPC as they are, for `/commands`. */
export function commandDialect(id?: RequestId): Dialect {
  return (work, send) => {
    const answers = new Answers<Reply>(send);
    return answers.answer(id, () => work((event) => answers.event(event)));
  };
}

/** The events of a stream from `/v1/chat`, each with what it stands for in RPC. Of a `delta`, that is one kind. */
export const CHAT_EVENTS = {
  content: "delta text",
  thinking: "delta thinking",
  discard: "discard",
  tool_call: "tool_start",
  tool_result: "tool_end",
  permission_request: "permission_request",
  permission_withdrawn: "permission_withdrawn",
  question: "question",
  question_withdrawn: "question_withdrawn",
  notice: "notice",
  recover: "recover",
  status: "status",
  done: "the answer",
  error: "the answer of a failed turn, or a refusal",
} as const;

const CHAT_NAMES = new Map<string, string>(Object.entries(CHAT_EVENTS).map(([name, source]) => [source, name]));

/** The few events of `/v1/chat`, whose stream ends with one `done` or one `error`. */
export function chatDialect(session_id: string): Dialect {
  return async (work, send) => {
    const notices: string[] = [];
    const reply = await work((event) => {
      if (event.type === "notice") notices.push(event.message);
      const type = CHAT_NAMES.get(event.type === "delta" ? `delta ${event.kind}` : event.type);
      if (type) send({ ...(event.type === "delta" ? { text: event.text } : event), type, session_id });
    });
    const { text, outcome, reason, usage, cost_usd, denied } = reply as TurnComplete;
    const ending = outcome === "failed" ? { type: "error", message: reason, recoverable: true } : { type: "done" };
    send({ ...ending, session_id, content: text, usage, cost_usd, outcome, reason, denied, notices });
  };
}
