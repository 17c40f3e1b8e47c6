import { OpenAI } from "openai/client";
import type { Wire } from "../exchange.ts";
import { ResponsesDecoder } from "./decoder.ts";
import { responsesRequest } from "./request.ts";

export const wire: Wire<OpenAI.Responses.ResponseCreateParamsStreaming> = {
  body: responsesRequest,
  send({ input, ...body }, client, hold) {
    return new OpenAI(client)
      .post("/responses", { body: { ...body, input: Array.isArray(input) ? hold(input) : input }, stream: true })
      .asResponse();
  },
  decoder: (reply) => new ResponsesDecoder(reply),
};
