// The only part of masking that is loaded at start-up. The search for secrets loads with the first call.
import type { Policy } from "@pi2/agent-core";
import type { ToolboxContext, ToolOptions } from "../context.ts";
import { Redactor } from "../text/redactor.ts";
import type { SecretFinder } from "./finder.ts";

export interface Masking {
  /** Masks keys, and in every mode but `yolo` the user's other secrets. */
  redactor: Redactor;
  /** Call it before a command that no policy has seen, since a result is masked while it is made. */
  findSecrets(): Promise<unknown>;
  /** The same policy, which also finds the secrets that each call could show. */
  around(policy: () => Policy): Policy;
}

/** `toolbox` is a function, since it holds the redactor that this returns. */
export function createMasking({ mode, redactor }: ToolOptions, toolbox: () => ToolboxContext): Masking {
  let finder: SecretFinder | undefined;
  const isOn = () => (typeof mode === "function" ? mode() : mode) !== "yolo";

  async function load(): Promise<SecretFinder | undefined> {
    if (!isOn()) return undefined;
    if (finder) return finder;
    const { SecretFinder } = await import("./finder.ts");
    finder ??= new SecretFinder(toolbox());
    return finder;
  }

  return {
    redactor: new Redactor(redactor, {
      current: () => (isOn() ? finder : undefined),
      findFor: async (effects, when) => (await load())?.findFor(effects, when),
    }),
    findSecrets: async () => (await load())?.searchAll("before"),
    around: (policy) => ({
      async check(call, signal, preview) {
        const finder = await load();
        const judge = () => policy().check(call, signal, preview);
        return finder ? finder.around(call, judge, signal) : judge();
      },
    }),
  };
}
