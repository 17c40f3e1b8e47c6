// Decides whether an allowed command runs outside the sandbox, or in which kind of sandbox.
import type { PermissionQuestion, PlannedCall } from "@pi2/agent-core";
import type { Grant } from "../sandbox/confinement.ts";
import type { Assessment, SandboxState } from "./assessment.ts";

export interface Placement {
  /** The grant if the user approves. */
  grant: Grant;
  /** The further answers to that question. */
  offers?: PermissionQuestion["options"];
  /** What the question should add. */
  note?: string;
}

const OFFER_CONFINED = {
  decision: "confined",
  label: "Yes, in the sandbox, and stop asking for commands that run there, in this project",
} as const;
const OFFER_OUTSIDE = {
  decision: "outside",
  label: "Yes, but outside the sandbox, as a private registry may need",
} as const;

/** It runs only programs that we know, on files that are not guarded. */
const isPlain = ({ risk }: Assessment) => risk === "read" || risk === "inspect" || risk === "write";

/** A hook needs no approval where it runs confined. If a rule admits its command, that runs as any approved one. */
export function withHooksConfined(parts: Assessment[], sandbox: SandboxState | undefined): Assessment[] {
  const canConfine =
    sandbox?.confines === "all" ||
    (sandbox?.confines === "unasked" && parts.every((part) => isPlain(part) || (part.runsHooks && !part.admitted)));
  return parts.map((part) => (canConfine && part.runsHooks ? { ...part, risk: "read", concern: undefined } : part));
}

export const wouldBeConfined = (parts: Assessment[], sandbox: SandboxState | undefined) =>
  sandbox?.confines === "all" || (sandbox?.confines === "unasked" && parts.every(isPlain));

export function place(call: PlannedCall, all: Assessment[], open: Assessment[], sandbox?: SandboxState): Placement {
  // Typed input runs wherever its job does.
  const starts = call.effects.some((effect) => effect.kind === "run" && !effect.typed);
  if (!sandbox || sandbox.confines === "nothing" || !starts) return { grant: {} };
  if (open.some(({ risk }) => risk === "escape")) return { grant: { unconfined: true } };
  const needs = (what: Assessment["needs"]) => all.some(({ needs }) => needs === what);
  const runsHooks = all.some(({ runsHooks }) => runsHooks);
  // A yes to an ordinary command keeps it confined, or `--sandbox on` would do nothing in the modes that ask.
  const mustLeave = open.some(({ risk, staysInside }) => risk === "guarded" && !staysInside) && !needs("inside");

  if (sandbox.confines === "unasked") {
    if (all.every(isPlain)) return { grant: { sandbox: runsHooks ? "hooks" : "files" } };
    const isOrdinary = open.some(({ risk }) => risk === "run") && !mustLeave && !all.some(({ signs }) => signs);
    return { grant: {}, offers: isOrdinary ? [OFFER_CONFINED] : undefined };
  }
  if (mustLeave) return { grant: { unconfined: true } };
  // A rule can open the network to a command, but only a person can open the file system.
  if (all.some(({ needs, admitted }) => needs === "network" && admitted)) return { grant: { sandbox: "online" } };
  const offers = open.some(({ risk }) => risk === "run") ? [OFFER_CONFINED] : undefined;
  if (needs("packages")) {
    const note = "It would run in the sandbox, and reach only package registries.";
    return { grant: { packages: true }, offers: [...(offers ?? []), OFFER_OUTSIDE], note };
  }
  const isOnlyGit = all.every((item) => isPlain(item) || item.action.startsWith("run git "));
  const switches = needs("checkout") && isOnlyGit && !runsHooks && !all.some(({ risk }) => risk === "run");
  return { grant: switches ? { sandbox: "git" } : {}, offers };
}

/** As `place`, where no command leaves the sandbox. An approved one can still have the network. */
export function placeInside(...[call, all, open, sandbox]: Parameters<typeof place>): Placement {
  const { grant, note } = place(call, all, open, sandbox);
  if (!grant.unconfined) return { grant, note };
  if (!all.some(({ needs }) => needs === "network")) return { grant: {} };
  return { grant: { sandbox: "online" }, note: "It would run in the sandbox, with the network open." };
}
