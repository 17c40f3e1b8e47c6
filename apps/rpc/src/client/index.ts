export type { RpcAnswer, RpcEvent, RpcRequest } from "@pi2/sdk/internal/protocol";
export { RpcClient, RpcError, type StartOptions } from "./rpc-client.ts";
