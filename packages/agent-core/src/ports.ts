import type { JsonObject } from "@pi2/ai";
import type { Entry } from "./conversation.ts";
import type { PlannedCall } from "./tool.ts";

/** Where a conversation is kept. An entry is stored once `append` has returned or resolved. */
export interface Journal {
  append(entry: Entry): void | Promise<void>;
}

export type Verdict =
  | {
      allowed: true /** Handed to the tool as `context.grant`: leave to run outside the sandbox, say. */;
      grant?: JsonObject;
    }
  | {
      allowed: false;
      /** Why, in words for both the model and the user. */
      reason: string;
      /** What would admit the call, in words for the user alone. */
      remedy?: string;
    };

/** Decides each call after all hooks have run, on the input that will really execute. */
export interface Policy {
  check(
    call: PlannedCall,
    signal: AbortSignal,
    preview?: () => Promise<string | undefined>,
  ): Verdict | Promise<Verdict>;
}

export interface PermissionQuestion {
  /** What the call would do, and why that needs approval. */
  prompt: string;
  tool: string;
  input: JsonObject;
  /** The rules that the answer "always" would remember. */
  rules?: string[];
  /** Whether they can only be taken as they are, and not edited. */
  fixed_rules?: boolean;
  /** Further answers that this question offers. A front end shows each label. */
  options?: { decision: "confined" | "outside"; label: string }[];
  /** What it would change in a file, as a unified diff. */
  diff?: string;
  /** The command is already running, and waits for this answer to reach a host. Otherwise the call has not started. */
  running?: boolean;
  /** Unique among the session's questions. */
  permission_id?: string;
}

export type PermissionAnswer =
  | { decision: "yes" | "no" }
  /** `rules` are the question's as the user edited them. */
  | { decision: "always"; rules?: string[] }
  | { decision: "no-reason"; reason: string }
  /**
   * Only if the question offers it. `confined` is yes, and stop asking for commands that run in the sandbox, in this
   * project. `outside` is yes, but run it outside the sandbox, this once.
   */
  | { decision: "confined" | "outside" };

/** How questions reach a person. Each front end brings its own; without one, the answer is no. */
export interface Prompter {
  /** Resolves to nothing if it turns out that nobody is there. */
  permission?(question: PermissionQuestion, signal: AbortSignal): Promise<PermissionAnswer | undefined>;
  /** Any other yes-or-no question, such as whether to download something. */
  confirm?(question: string, signal?: AbortSignal): Promise<boolean>;
  /** Resolves to one of `options`, or to nothing if the user declines. */
  select?(question: string, options: readonly string[], signal?: AbortSignal): Promise<string | undefined>;
  /** Resolves to a line that the user types, which may be empty, or to nothing if they decline. */
  input?(question: string, signal?: AbortSignal): Promise<string | undefined>;
}

export interface ExecResult {
  /** stdout and stderr together, clipped in the middle if long. */
  output: string;
  exitCode: number | null;
  signal: string | null;
  timedOut: boolean;
}

/** Runs a shell command for the harness itself, with the environment and the sandbox that the model's commands get. */
export type Exec = (
  command: string,
  options?: {
    cwd?: string;
    timeoutSeconds?: number;
    maxBytes?: number;
    unconfined?: boolean;
    signal?: AbortSignal;
    progress?(text: string): void;
  },
) => Promise<ExecResult>;
