// All that start-up loads of masking. The search for secrets is loaded with the first call.
import type { Policy } from "@pi2/agent-core";
import { secretTest } from "../policy/secret-files.ts";
import { Redactor } from "../text/redactor.ts";
import type { ToolOptions, Workbench } from "../workbench.ts";
import type { KnownSecrets } from "./known-secrets.ts";

export interface Masking {
  /** Masks keys, and in every mode but `yolo` the user's other secrets. */
  redactor: Redactor;
  /** Call it before anything runs, since a result is masked while it is made. */
  findSecrets(): Promise<unknown>;
  /** The same policy, which first finds the secrets that each call could show. */
  around(policy: () => Policy): Policy;
}

/** `bench` is a function since the workbench holds the redactor. */
export function createMasking({ mode, redactor }: ToolOptions, bench: () => Workbench): Masking {
  let secrets: KnownSecrets | undefined;
  const isOn = () => (typeof mode === "function" ? mode() : mode) !== "yolo";

  async function findSecrets(): Promise<KnownSecrets | undefined> {
    if (!isOn()) return undefined;
    const { KnownSecrets } = await import("./known-secrets.ts");
    secrets ??= new KnownSecrets(bench());
    secrets.refresh();
    return secrets;
  }

  return {
    redactor: new Redactor(redactor, () => (isOn() ? secrets?.masks : undefined)),
    findSecrets,
    around: (policy) => ({
      async check(call, ...rest) {
        // First, since a question shows the diff of an edit.
        const known = await findSecrets();
        const verdict = await policy().check(call, ...rest);
        // The policy admits the reading of a secret file only if the user has agreed.
        const read = call.effects.flatMap((effect) => (verdict.allowed && effect.kind === "read" ? effect.path : []));
        for (const path of read) if (known && secretTest(bench())(path)) known.reveal(path);
        return verdict;
      },
    }),
  };
}
