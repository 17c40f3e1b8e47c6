import type { Tool } from "@pi2/agent-core";
import { builtInTools } from "./definitions.ts";
import { minimalTools } from "./minimal-definitions.ts";
import { Redactor } from "./text/redactor.ts";
import type { ToolOptions, Workbench } from "./workbench.ts";

export interface Toolbox {
  tools: Tool[];
  /** A `bash` whose shell lasts between calls, and `str_replace_editor`. */
  minimalTools: Tool[];
  /** Ends whatever the commands left running, with SIGTERM and then SIGKILL, and waits for it. */
  dispose(): Promise<void>;
  /** Sends SIGKILL at once, for an `exit` handler, which cannot wait. */
  kill(): void;
}

export function createTools({ redactor = new Redactor(), secretPaths = [], ...options }: ToolOptions): Toolbox {
  const bench: Workbench = { ...options, redactor, secretPaths, seen: new Map() };
  return {
    tools: builtInTools(bench),
    minimalTools: minimalTools(bench),
    dispose: async () => bench.processes?.dispose(),
    kill: () => bench.processes?.kill(),
  };
}
