import { OpenAI } from "openai";
import type { Wire } from "../exchange.ts";
import { ResponsesDecoder } from "./decoder.ts";
import { responsesRequest } from "./request.ts";

export const wire: Wire = {
  send(request, connection, client, hold) {
    const { input, ...body } = responsesRequest(request, connection);
    return new OpenAI(client).responses
      .create({ ...body, input: Array.isArray(input) ? hold(input) : input })
      .asResponse();
  },
  decoder: (reply) => new ResponsesDecoder(reply),
};
