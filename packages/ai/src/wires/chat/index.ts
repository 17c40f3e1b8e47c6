import { OpenAI } from "openai";
import type { Wire } from "../exchange.ts";
import { ChatDecoder } from "./decoder.ts";
import { chatRequest } from "./request.ts";

export const wire: Wire = {
  send: (request, connection, client) =>
    new OpenAI(client).chat.completions.create(chatRequest(request, connection)).asResponse(),
  decoder: (reply, connection) => new ChatDecoder(reply, connection.quirks),
};
