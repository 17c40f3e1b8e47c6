import type { Coverage } from "@pi2/agent-core";
import type { AllowRules } from "./allow-rules.ts";
import type { DenyRules } from "./deny-rules.ts";
import type { Risk } from "./modes.ts";

/** What an effect is judged against. */
export interface Grounds {
  workspace: string[];
  home: string;
  secretPaths: string[];
  cwd: string;
  allow: AllowRules;
  deny: DenyRules;
  coverage?: Coverage;
  /** Present if commands are confined just now. */
  sandbox?: { network: boolean };
}

/** One thing that a call would do. */
export interface Assessment {
  risk: Risk;
  /** Completes "wants to". */
  action: string;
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
  /** For a command: it needs the network, or it names processes and so means nothing outside the sandbox. */
  needs?: "network" | "inside";
  /** Though it is guarded, a yes is no reason to leave the sandbox. */
  staysInside?: boolean;
}
