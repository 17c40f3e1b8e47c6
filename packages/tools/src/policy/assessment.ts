import type { Coverage } from "@pi2/agent-core";
import type { AllowRules } from "./allow-rules.ts";
import type { DenyRules } from "./deny-rules.ts";
import type { Risk } from "./modes.ts";

/** What an effect is judged against. */
export interface PolicyContext {
  workspace: string[];
  home: string;
  secretPaths: string[];
  cwd: string;
  env?: Record<string, string | undefined>;
  allow: AllowRules;
  deny: DenyRules;
  coverage?: Coverage;
  /** Present if commands are meant to be confined just now. */
  sandbox?: SandboxState;
  /** Whether any command runs without approval, in which case git hooks need none either. */
  runsAnything?: boolean;
  isScratch?(path: string): boolean;
}

export interface SandboxState {
  /** `unasked` is the read-only and git commands. It confines `nothing` if it will not start on this machine. */
  confines: "all" | "unasked" | "nothing";
  /** Whether confined commands reach the registries anyway. */
  installs: boolean;
  /** Whether a path that a command names is in the sandbox's own `/tmp`. */
  isScratch(path: string): boolean;
}

/** One thing that a call would do. */
export interface Assessment {
  risk: Risk;
  /** Completes "wants to". */
  action: string;
  /** For a path: as it was named, and where that led. */
  judged?: [named: string, real: string];
  /** Why that is guarded. */
  concern?: string;
  /** What the model could do instead. */
  advice?: string;
  /** The deny rule that forbids it. */
  deniedBy?: string;
  /** Whether an allow rule admits it. */
  admitted?: boolean;
  /** The narrowest rule that would. */
  rule?: string;
  /**
   * For a command: it needs the network, or the registries, or to switch the files in `.pi2/`, or it names processes and
   * so means nothing outside the sandbox.
   */
  needs?: "network" | "packages" | "checkout" | "inside";
  /** It is a git command that would run a hook. */
  runsHooks?: boolean;
  /** It is a git command that would sign, which it cannot in the sandbox. */
  signs?: boolean;
  /** Approving it does not take it out of the sandbox, although it is guarded. */
  staysInside?: boolean;
  /** It would act where the sandbox keeps commands from. */
  leaves?: boolean;
}
