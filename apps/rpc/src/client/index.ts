export { RpcError } from "@pi2/client";
export type { ReadyEvent, RequestName, RpcAnswer, RpcEvent, RpcRequest } from "@pi2/sdk";
export { RpcClient, type RpcClientOptions } from "./rpc-client.ts";
