// What a run's socket adds to the RPC protocol.
import type { Mode, Session, SessionOptions } from "@pi2/sdk";
import type { SnapshotOptions } from "../options.ts";
import type { Question } from "../questions.ts";
import type { RunInfo } from "./record.ts";

/** Its answer is an `ok` with a `Snapshot`. From then on the client counts as someone who can answer questions. */
export interface AttachRequest extends SnapshotOptions {
  type: "attach";
}

export type RunState = Pick<Session["state"], "model" | "reasoning" | "turns" | "usage" | "cost" | "queued">;

/** Sent after `ready`, and whenever it changes, ahead of the event that changed it. */
export interface RunStatus {
  type: "run_status";
  run: RunInfo;
  busy: boolean;
  cwd: string;
  mode: Mode;
  /** What it was started with, besides its mode. */
  powers: Pick<SessionOptions, "allow" | "deny" | "sandbox" | "sandboxNetwork" | "addDirs">;
  state: RunState;
  /** The oldest that waits for an answer. */
  question?: Question;
}
