// The policy says what commands may do, as plain rules. A backend turns those into its own flags.
import type { ToolboxContext } from "../context.ts";
import { helperEnv } from "../host-programs.ts";

/** Of two rules for one path the later counts, and of two nested paths the inner. All else can only be read. */
export interface PathRule {
  path: string;
  /** `hidden` appears empty where the backend supports that, so that a program that reads `.env` keeps working. */
  access: "write" | "read" | "hidden" | "blocked";
  /** It is blocked, and git tracks it or something in it. */
  isTracked?: boolean;
  /** Is seen in place of the path. Only for a backend that `substitutes`. */
  source?: string;
  /** Folders that lie over the path's own files. The last takes the writes. Only for a backend that `canLayer`. */
  layers?: string[];
}

export interface SandboxRules {
  paths: PathRule[];
  /** Whether it is kept from the machine's processes and services. If not, only its file access is confined. */
  isolated: boolean;
  /** All of the machine's network, or only the proxy. The proxy has a `port` unless the backend has its `ownLoopback`. */
  network: "all" | { port?: number };
  /** For the backend's own files. */
  folder: string;
}

export interface Backend {
  substitutes: boolean;
  ownLoopback: boolean;
  /** Starts a trial sandbox. If that fails, resolves to the reason and the fix. */
  problem(): Promise<string | undefined>;
  /** Whether it can keep a rule's `layers` under this folder. */
  canLayer(folder: string): boolean;
  /** The command line that runs `argv` under the rules. */
  command(rules: SandboxRules, argv: string[]): string[];
}

type HostEnvironment = Pick<ToolboxContext, "env" | "workspace">;

export async function backendFor(machine: HostEnvironment, platform = process.platform): Promise<Backend> {
  return platform === "darwin"
    ? (await import("./backends/seatbelt.ts")).seatbelt()
    : (await import("./backends/bubblewrap.ts")).bubblewrap(helperEnv(machine));
}
