export { Answers } from "./answers.ts";
export { backpressureOf } from "./drained.ts";
export { jsonLine } from "./json-line.ts";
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
export { isTooDeep, TOO_DEEP } from "./too-deep.ts";
