import { OpenAI } from "openai";
import type { Wire } from "../exchange.ts";
import { ChatDecoder } from "./decoder.ts";
import { chatRequest } from "./request.ts";

export const wire: Wire = {
  send(request, connection, client, hold) {
    const body = chatRequest(request, connection);
    return new OpenAI(client).chat.completions.create({ ...body, messages: hold(body.messages) }).asResponse();
  },
  decoder: (reply, connection) => new ChatDecoder(reply, connection.quirks),
};
