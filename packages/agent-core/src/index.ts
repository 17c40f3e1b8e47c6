export { type Static, Type } from "@sinclair/typebox";
export type { Journal, PermissionAnswer, PermissionQuestion, Policy, Prompter, Verdict } from "./ports.ts";
export { defineTool, type Effect, type PlannedCall, type Tool, type ToolContext, type ToolOutput } from "./tool.ts";
