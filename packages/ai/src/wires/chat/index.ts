import { OpenAI } from "openai";
import type { Wire } from "../exchange.ts";
import { ChatDecoder } from "./decoder.ts";
import { chatRequest } from "./request.ts";

export const wire: Wire<OpenAI.ChatCompletionCreateParamsStreaming> = {
  body: chatRequest,
  send(body, client, hold) {
    return new OpenAI(client).chat.completions.create({ ...body, messages: hold(body.messages) }).asResponse();
  },
  decoder: (reply, connection) => new ChatDecoder(reply, connection.quirks),
};
