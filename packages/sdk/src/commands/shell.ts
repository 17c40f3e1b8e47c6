import { randomUUID } from "node:crypto";
import type { Runtime } from "../runtime/runtime.ts";

const DAY_SECONDS = 86_400;

/** Runs the user's own command, so with no question and no sandbox, and tells the model what came of it. */
export async function runShell(runtime: Runtime, line: string) {
  const { bus, toolbox, setup } = runtime;
  const { redactor } = toolbox;
  const effects = [{ kind: "run", command: line, cwd: setup.places.cwd }] as const;
  await redactor.source?.findFor(effects, "before");
  const command = redactor.redact(line);
  const call = { id: `shell-${randomUUID()}`, name: "shell" };
  const began = performance.now();
  bus.emit({ type: "tool_start", ...call, input: { command } });
  const { output: printed, ...details } = await toolbox.exec(line, {
    unconfined: true,
    timeoutSeconds: DAY_SECONDS,
    signal: runtime.lock.signal,
    progress: (text) => bus.emit({ type: "tool_update", ...call, text }),
  });
  await redactor.source?.findFor(effects, "after");
  const output = redactor.redact(printed);
  const ending = details.signal ? `was ended by ${details.signal}` : `exited with ${details.exitCode}`;
  const text = `[The user ran this command, which ${ending}.]\n$ ${command}\n${output}`.trimEnd();
  await runtime.conversation.agent.record({
    type: "message",
    message: { role: "user", content: [{ type: "text", text }], injected: true },
  });
  const ms = Math.round(performance.now() - began);
  bus.emit({ type: "tool_end", ...call, is_error: details.exitCode !== 0, ms, content: output, details });
  return { output, exit_code: details.exitCode };
}
