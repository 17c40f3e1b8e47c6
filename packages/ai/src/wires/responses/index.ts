import { OpenAI } from "openai";
import type { Wire } from "../exchange.ts";
import { ResponsesDecoder } from "./decoder.ts";
import { responsesRequest } from "./request.ts";

export const wire: Wire<OpenAI.Responses.ResponseCreateParamsStreaming> = {
  body: responsesRequest,
  send({ input, ...body }, client, hold) {
    return new OpenAI(client).responses
      .create({ ...body, input: Array.isArray(input) ? hold(input) : input })
      .asResponse();
  },
  decoder: (reply) => new ResponsesDecoder(reply),
};
