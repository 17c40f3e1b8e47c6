export { Answers } from "./answers.ts";
export { jsonSchema } from "./json-schema.ts";
export {
  type ByeEvent,
  PROTOCOL,
  type ReadyEvent,
  type RequestId,
  type RequestName,
  type RpcAnswer,
  type RpcEvent,
  type RpcRequest,
} from "./messages.ts";
export { backpressureOf, isTooDeep, jsonLine, TOO_DEEP } from "./transport.ts";
