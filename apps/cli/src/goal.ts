import { runGoal, type Screen } from "@pi2/goal-runner";
import { type Command, type Session, stripEscapes } from "@pi2/sdk";
import type { Flags } from "./flags.ts";
import type { Output } from "./output.ts";

export const screenOn = (output: Output): Screen => ({
  note: (text) => output.note(text),
  pin: (lines) => output.pin(lines),
  result: (text) => output.out(`${stripEscapes(text)}\n`),
});

export function showGoal(session: Session, command: Command<"goal" | "resume_goal">, flags: Flags, output: Output) {
  return runGoal(session, command, flags.json ? undefined : screenOn(output));
}
