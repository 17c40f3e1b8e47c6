import { type Json, objects, string } from "../json.ts";
import { eachOf } from "../rule.ts";

export const partsOf = ({ content }: Json): Json[] =>
  typeof content === "string" ? [{ type: "text", text: content }] : objects(content);

export const isBlank = (message: Json): boolean =>
  partsOf(message).every((part) => part.type === "text" && !string(part.text).trim());

export const callsOf = (message: Json): Json[] => objects(message.tool_calls);

const messagesIn = (body: Json) => objects(body.messages).map((message, at) => [`messages[${at}]`, message] as const);

export const callsIn = (body: Json) =>
  messagesIn(body).flatMap(([path, message]) =>
    callsOf(message).map((call, at) => [`${path}.tool_calls[${at}]`, call] as const),
  );

export const eachMessage = eachOf(messagesIn);
export const eachCall = eachOf(callsIn);
