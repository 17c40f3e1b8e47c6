import { isJsonObject, type Json, type JsonObject } from "@pi2/ai";
import { orNothing } from "@pi2/ai/internal";
import { clip } from "../limits.ts";
import type { HookEvent } from "./declared.ts";

const MAX_CHARS = 10_000;

/** What a hook has said, by its exit code and its output. */
export interface Answer {
  /** Why it refuses a prompt, a call, a result or a stop. */
  block?: string;
  /** Why the user should be asked about a call. */
  ask?: string;
  /** It would have a call run without a question. */
  allows?: boolean;
  /** Why the turn must end. */
  halt?: string;
  /** For the model. */
  context?: string;
  /** For the user. */
  message?: string;
  input?: JsonObject;
  /** In place of a tool's result. */
  output?: string;
  /** It has ended with an error, and said nothing else. */
  failed?: boolean;
}

export function answerOf(
  event: HookEvent,
  { exitCode, stdout, stderr }: { exitCode: number | null; stdout: string; stderr: string },
): Answer {
  const parsed: Json | undefined = stdout.trim().startsWith("{")
    ? orNothing(() => JSON.parse(stdout.trim()))
    : undefined;
  const refusal = exitCode === 2 ? (text(stderr) ?? "It gave no reason.") : undefined;
  if (!isJsonObject(parsed)) {
    if (exitCode !== 0) return { block: refusal, failed: !refusal };
    return event === "UserPromptSubmit" || event === "SessionStart" ? { context: text(stdout) } : {};
  }
  const own = isJsonObject(parsed.hookSpecificOutput) ? parsed.hookSpecificOutput : {};
  const decision = String(own.permissionDecision ?? parsed.decision).toLowerCase();
  const reason = text(own.permissionDecisionReason) ?? text(parsed.reason);
  const blocks = decision === "deny" || decision === "block";
  return {
    block: blocks ? (reason ?? refusal ?? "It gave no reason.") : refusal,
    // pi2 cannot put a call off until later.
    ask: decision === "ask" || decision === "defer" ? (reason ?? "") : undefined,
    allows: decision === "allow" || decision === "approve",
    halt: parsed.continue === false ? (text(parsed.stopReason) ?? "It gave no reason.") : undefined,
    context: text(own.additionalContext ?? parsed.additionalContext),
    message: text(parsed.systemMessage),
    input: isJsonObject(own.updatedInput) ? own.updatedInput : undefined,
    output: outputText(own.updatedToolOutput ?? own.updatedMCPToolOutput),
  };
}

function text(value: Json | undefined): string | undefined {
  return (typeof value === "string" && clip(value.trim(), MAX_CHARS, "A hook can say no more.")) || undefined;
}

function outputText(value: Json | undefined): string | undefined {
  if (value === undefined || value === null || typeof value === "string") return value ?? undefined;
  return isJsonObject(value) && typeof value.stdout === "string"
    ? [value.stdout, value.stderr].filter(Boolean).join("\n")
    : JSON.stringify(value);
}
