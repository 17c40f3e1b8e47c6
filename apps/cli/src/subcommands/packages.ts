import { installProvider, uninstallProvider } from "@pi2/sdk/manage";
import { onEndingSignal } from "../signals.ts";
import type { SubcommandContext, SubcommandResult } from "./run.ts";

export async function install({ setup, argument, output }: SubcommandContext): Promise<SubcommandResult> {
  // Caught, so that npm is ended and its half-made folder removed.
  const interrupt = new AbortController();
  onEndingSignal((code) => interrupt.abort(code));
  if (process.stderr.isTTY) output.note(`Installing ${argument} with npm…`);
  try {
    const change = await installProvider(await setup(), argument, interrupt.signal);
    return { text: change.message, data: change };
  } catch (error) {
    if (!interrupt.signal.aborted) throw error;
    return { text: "Interrupted. Nothing was installed.", code: interrupt.signal.reason };
  }
}

export async function uninstall({ setup, argument }: SubcommandContext): Promise<SubcommandResult> {
  const change = await uninstallProvider(await setup(), argument);
  return { text: change.message, data: change };
}
