export type { ReadyEvent, RequestName, RpcAnswer, RpcEvent, RpcRequest } from "@pi2/sdk";
export { RpcClient, type RpcClientOptions, RpcError } from "./rpc-client.ts";
