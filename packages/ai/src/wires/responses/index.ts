import { OpenAI } from "openai";
import type { Wire } from "../exchange.ts";
import { ResponsesDecoder } from "./decoder.ts";
import { responsesRequest } from "./request.ts";

export const wire: Wire = {
  send: (request, connection, client) =>
    new OpenAI(client).responses.create(responsesRequest(request, connection)).asResponse(),
  decoder: (reply) => new ResponsesDecoder(reply),
};
