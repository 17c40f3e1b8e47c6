import { BaseAnthropic } from "@anthropic-ai/sdk/client";
import type { Wire } from "../exchange.ts";
import { MessagesDecoder } from "./decoder.ts";
import { messagesRequest } from "./request.ts";

export const wire: Wire<ReturnType<typeof messagesRequest>> = {
  body: messagesRequest,
  send(body, client, hold) {
    // The base client leaves the rest of the API unloaded, and prints no warnings of its own about old models.
    return new BaseAnthropic({ ...client, streamIdleTimeout: null, openTelemetry: false })
      .post("/v1/messages", { body: { ...body, messages: hold(body.messages) }, stream: true })
      .asResponse();
  },
  decoder: (reply) => new MessagesDecoder(reply),
};
