export * from "./contract.ts";
export * from "./messages.ts";
export * from "./provider-error.ts";
