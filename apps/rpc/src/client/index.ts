export type { RpcAnswer, RpcEvent, RpcRequest } from "@pi2/sdk/internal/protocol";
export { RpcClient, type RpcClientOptions, RpcError } from "./rpc-client.ts";
