import { type Json, objects, string } from "../json.ts";
import { each, type Verdict } from "../rule.ts";

export const partsOf = ({ content }: Json): Json[] =>
  typeof content === "string" ? [{ type: "text", text: content }] : objects(content);

export const isBlank = (message: Json): boolean =>
  partsOf(message).every((part) => part.type === "text" && !string(part.text).trim());

export const callsOf = (message: Json): Json[] => objects(message.tool_calls);

export const eachMessage = (body: Json, check: (message: Json, path: string, index: number) => Verdict): Verdict =>
  each(objects(body.messages), (message, index) => check(message, `messages[${index}]`, index));

export const eachCall = (body: Json, check: (call: Json, path: string) => Verdict): Verdict =>
  eachMessage(body, (message, path) =>
    each(callsOf(message), (call, index) => check(call, `${path}.tool_calls[${index}]`)),
  );
