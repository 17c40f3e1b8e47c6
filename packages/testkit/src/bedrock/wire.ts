import { object, string } from "../json.ts";
import { messages } from "../messages/wire.ts";
import { JSON_RULES } from "../rule.ts";
import type { ScriptedFailure } from "../script.ts";
import { bearer, type Wire } from "../wire.ts";
import { asMessages, messagesBody } from "./as-messages.ts";
import { EVENT_STREAM_FRAMING, frames } from "./frames.ts";
import { CONVERSE_RULES } from "./rules.ts";

const EXCEPTIONS: Record<number, string> = {
  400: "ValidationException",
  403: "AccessDeniedException",
  429: "ThrottlingException",
  503: "ServiceUnavailableException",
};

const exceptionOf = ({ status, headers }: ScriptedFailure) =>
  headers?.["x-amzn-errortype"] ?? EXCEPTIONS[status] ?? "InternalServerException";

export const bedrock: Wire = {
  name: "bedrock",
  path: "/converse-stream",
  modelInPath: /\/model\/([^/]+)\/converse-stream$/,
  framing: EVENT_STREAM_FRAMING,
  rules: { ...JSON_RULES, ...CONVERSE_RULES },
  // Of a SigV4 signature, only the access key's id is checked.
  keys: ({ headers }) => [
    bearer(headers),
    /^AWS4-HMAC-SHA256 Credential=(\w+)\//.exec(headers.authorization ?? "")?.[1],
  ],
  frames,
  failure: (failure) => ({ ...failure, headers: { ...failure.headers, "x-amzn-errortype": exceptionOf(failure) } }),
  errorFrame: (failure) => ({
    event: exceptionOf(failure).replace(/^./, (first) => first.toLowerCase()),
    data: { message: object(failure.body).message ?? string(failure.body) },
  }),
  prompt: (body) => messages.prompt(messagesBody(body)),
  marks: (exchange) => messages.marks?.(asMessages(exchange)) ?? [],
};
