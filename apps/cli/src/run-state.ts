import { type RunInfo, Runs } from "@pi2/host/runs";
import { EXIT } from "./exit-codes.ts";
import type { Flags } from "./flags.ts";

export const runsOf = ({ directory }: Flags) => Runs.of({ cwd: directory });

export const exitCodeOf = ({ state }: RunInfo): number =>
  Object.hasOwn(EXIT, state) ? EXIT[state as keyof typeof EXIT] : EXIT.failed;

/** How it stands, and the command to go on with. */
export function standing({ id, state, reason }: RunInfo): string {
  const next = {
    running: "attach",
    waiting: "attach",
    interrupted: "resume",
    discarded: undefined,
  };
  const command = state in next ? next[state as keyof typeof next] : "show";
  return [`Run ${id}: ${state}.`, reason, command && `Next: pi2 ${command} ${id}`].filter(Boolean).join(" ");
}
