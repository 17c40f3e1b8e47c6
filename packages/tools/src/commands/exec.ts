import type { Exec, ExecResult } from "@pi2/agent-core";
import type { ToolboxContext } from "../context.ts";
import { absolutePath } from "../paths.ts";
import { sandboxFor } from "../sandbox/confinement.ts";
import { describeRefusal } from "../sandbox/network/refusal.ts";
import { DEFAULT_TIMEOUT_SECONDS, inBash } from "./launch.ts";
import { runToEnd } from "./run-command.ts";

const DEFAULT_BYTES = 30 * 1024;

export async function exec(
  toolbox: ToolboxContext,
  command: string,
  options: Parameters<Exec>[1] = {},
): Promise<ExecResult> {
  const { timeoutSeconds: seconds = DEFAULT_TIMEOUT_SECONDS, maxBytes = DEFAULT_BYTES, unconfined = false } = options;
  const { signal = new AbortController().signal, cwd = ".", progress } = options;
  const sandbox = await sandboxFor(toolbox, { unconfined });
  const launch = { argv: inBash(command), command, cwd: absolutePath(toolbox, cwd), sandbox, role: "harness" as const };
  const {
    output,
    exit = { exitCode: null, signal: null },
    ending,
  } = await runToEnd(toolbox, launch, { seconds, maxBytes, signal, progress });
  const { refused = [] } = (await sandbox?.settle()) ?? {};
  // Without these, a failed check would show only that a proxy said 403.
  const refusals = exit.exitCode === 0 ? [] : refused.map((one) => `\n[${describeRefusal(one)}]`);
  return { output: output + refusals.join(""), ...exit, timedOut: ending === "timeout" };
}
