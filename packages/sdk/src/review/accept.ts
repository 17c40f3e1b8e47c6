import type { StoredGoal } from "@pi2/goal";
import { mergeGoal } from "@pi2/goal/internal";
import type { Mode } from "@pi2/tools";
import { findPlaces } from "../config/places.ts";
import { inFreshSandbox } from "../permissions/fresh-sandbox.ts";
import { Permissions } from "../permissions/permissions.ts";
import { findGoal } from "../session/goals.ts";
import type { SessionOptions } from "../session/options.ts";
import { fullRedactor } from "../setup/full-redactor.ts";
import { commandEnvironment, redactJson, withoutKeys } from "../setup/secrets.ts";
import type { Setup } from "../setup/setup.ts";
import { leaveNote } from "./session-notes.ts";
import type { Acceptance, MergeResult } from "./types.ts";

/** The checks of a merge are confined as the goal's last were, but for what is given here. */
export interface AcceptOptions extends Pick<SessionOptions, "mode" | "sandbox" | "sandboxNetwork" | "allow" | "deny"> {
  /** Also merge its branch, if its checks pass on the result. */
  merge?: boolean;
  signal?: AbortSignal;
  /** Hears what a merge is doing. */
  onProgress?(text: string): void;
}

export async function acceptGoal(
  setup: Setup,
  reference: string | undefined,
  options: AcceptOptions,
): Promise<Acceptance> {
  const found = findGoal(setup.places, reference);
  const merge = options.merge ? await mergeBranch(setup, found, options) : undefined;
  const { id, outcome, spec, state } = merge ? found : await found.store.accept(found.id);
  if (state.remote && outcome === "done") {
    // Only a resume needed the refs, and leaving them does no harm.
    const { clearRemote } = await import("@pi2/goal/internal/remote");
    await clearRemote(found, withoutKeys(setup)).catch(() => {});
  }
  if (merge?.result === "merged")
    await leaveNote(
      setup,
      state.session,
      `The user has merged ${spec.branch} into ${merge.into}, so the work of the goal ${id} is now in the working folder.`,
    );
  return {
    id,
    outcome: outcome === "done" ? "done" : "review",
    goal: (await fullRedactor(setup)).redact(spec.goal),
    branch: state.tip === null ? undefined : spec.branch,
    pull_request: state.pullRequest,
    merge,
  };
}

async function mergeBranch(setup: Setup, goal: StoredGoal, options: AcceptOptions): Promise<MergeResult> {
  const redactor = await fullRedactor(setup);
  const say = (text: string) => options.onProgress?.(redactor.redact(text));
  const { mode, sandbox, network, deny, allow } = goal.state.lastConfinement ?? {
    ...goal.state.confinement,
    allow: [],
  };
  const confined: SessionOptions = {
    unattended: true,
    mode: options.mode ?? (mode as Mode),
    sandbox: options.sandbox ?? sandbox,
    sandboxNetwork: options.sandboxNetwork ?? network,
    allow: [...allow, ...(options.allow ?? [])],
    deny: [...deny, ...(options.deny ?? [])],
  };
  const permissions = new Permissions(
    confined,
    setup,
    () => {},
    () => undefined,
  );
  let probing: Promise<void> | undefined;
  const merge = await mergeGoal(goal, {
    env: commandEnvironment(setup),
    signal: options.signal ?? new AbortController().signal,
    mask: (text) => redactor.redact(text),
    say,
    async inSandbox({ cwd, env }, folder, work) {
      // Rejects if the sandbox that the goal had cannot start.
      probing ??= permissions.firstToolbox().then((toolbox) => toolbox.dispose());
      await probing;
      const inCheckout = { ...setup, places: findPlaces(cwd, [], setup.env) };
      return inFreshSandbox({ permissions, setup: inCheckout, checkout: { env, owner: { setup } } }, folder, work);
    },
  });
  return redactJson(merge, redactor);
}
