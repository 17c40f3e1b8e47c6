import { OpenAI } from "openai/client";
import type { Wire } from "../exchange.ts";
import { ChatDecoder } from "./decoder.ts";
import { chatRequest } from "./request.ts";

export const wire: Wire<OpenAI.ChatCompletionCreateParamsStreaming> = {
  body: chatRequest,
  send(body, client, hold) {
    return new OpenAI(client)
      .post("/chat/completions", { body: { ...body, messages: hold(body.messages) }, stream: true })
      .asResponse();
  },
  decoder: (reply, connection) => new ChatDecoder(reply, connection.quirks),
};
