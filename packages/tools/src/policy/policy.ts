import type { Coverage, PlannedCall, Policy, Prompter, Verdict } from "@pi2/agent-core";
import { showControls } from "../text/control-pictures.ts";
import { AllowRules } from "./allow-rules.ts";
import type { Assessment } from "./assessment.ts";
import { DenyRules } from "./deny-rules.ts";
import { MODES, type Mode, RULINGS } from "./modes.ts";

/** Loaded only when a call is asked about or refused. */
const wording = () => import("./wording.ts");

export interface PermissionOptions {
  /** A function is asked at every call, so that the mode can change in mid-session. */
  mode: Mode | (() => Mode);
  prompter?: Required<Pick<Prompter, "permission">>;
  allow?: string[];
  deny?: string[];
  /** Gets each rule that the user has answered "always" to. The policy applies it at once. */
  remember?(rule: string): void;
  /** What undo has no copy of, as `gitSnapshots` tells it. That is guarded, and read-only in the sandbox. */
  coverage?: Coverage;
}

export interface PolicyOptions extends PermissionOptions {
  /** Absolute roots. The first is the project's, and what the paths in rules are relative to. */
  workspace: string[];
  /** What `~` stands for. */
  home: string;
  /** More files or folders that count as secret, such as the credentials file. */
  secretPaths?: string[];
  /** Where a command starts unless its effect says otherwise. The default is the first root. */
  cwd?: string;
}

export interface ToolPolicy extends Policy {
  /** The same deny rules, in mode `read-only` whatever the mode is. It never asks. */
  readOnly: Policy;
}

/** Resolves to the sandbox's settings if a command would be confined now. */
type Confinement = () => Promise<{ network: boolean } | undefined>;

/** What is left to ask, and whether a yes lets the call out of the sandbox. */
type Ruling =
  | Verdict
  | {
      prompter: NonNullable<PermissionOptions["prompter"]>;
      open: Assessment[];
      leavesSandbox: boolean;
      onYes: Verdict;
    };

export function createPolicy(options: PolicyOptions): ToolPolicy {
  return policyFor(options, new DenyRules(options), async () => undefined);
}

export function policyFor(options: PolicyOptions, deny: DenyRules, confinement: Confinement): ToolPolicy {
  const { workspace, home, secretPaths = [], prompter, coverage, cwd = workspace[0] ?? home } = options;
  const allow = new AllowRules(options.allow ?? [], workspace[0] ?? cwd, home);
  const modeNow = () => (typeof options.mode === "function" ? options.mode() : options.mode);
  if (!MODES.includes(modeNow())) throw new TypeError(`The mode must be one of: ${MODES.join(", ")}.`);
  let asking: Promise<unknown> = Promise.resolve();

  async function rule(call: PlannedCall, mode: Mode): Promise<Ruling> {
    const sandbox = call.effects.some(({ kind }) => kind === "run") ? await confinement() : undefined;
    const grounds = { workspace, home, secretPaths, cwd, allow, deny, sandbox, coverage };
    const { assess } = await import("./assess.ts");
    const all = await assess(call, grounds, mode !== "yolo" || !deny.isEmpty);
    const ruled = (ruling: string) => all.filter(({ risk }) => RULINGS[mode][risk] === ruling);

    const denied = all.findLast(({ deniedBy }) => deniedBy);
    if (denied)
      return (await wording()).refusal(call, [denied], showControls(`The deny rule ${denied.deniedBy} forbids that.`));
    const forbidden = ruled("no");
    if (forbidden.length > 0) {
      const { refusal, modeRemedy } = await wording();
      return refusal(call, forbidden, `Mode ${mode} does not allow that.`, modeRemedy(forbidden));
    }

    // A rule can open the network to a command, but only a person can open the file system.
    const online = sandbox && all.some(({ needs, admitted }) => needs === "network" && admitted);
    const confined: Verdict = online ? { allowed: true, grant: { network: true } } : { allowed: true };
    const open = ruled("ask").filter(({ admitted }) => !admitted);
    if (open.length === 0) return confined;
    if (!prompter) return unattended(call, open, mode);
    const leavesSandbox = sandbox !== undefined && wouldLeave(open, all);
    return {
      prompter,
      open,
      leavesSandbox,
      onYes: leavesSandbox ? { allowed: true, grant: { unconfined: true } } : confined,
    };
  }

  async function ask(...[call, signal, preview]: Parameters<Policy["check"]>): Promise<Verdict> {
    signal.throwIfAborted();
    // While it waited, an "always" or a change of mode may have settled it.
    const ruling = await rule(call, modeNow());
    if ("allowed" in ruling) return ruling;
    const { adviceOn, askUntilValid, question, rulesFor } = await wording();
    const rules = rulesFor(ruling.open);
    const prompt = question(call, ruling.open, ruling.leavesSandbox);
    // A call that cannot be previewed will fail, and say why, when it runs.
    const diff = await preview?.().catch(() => undefined);
    const asked = { prompt, tool: call.name, input: call.input, rules, ...(diff && { diff }) };
    const answer = await askUntilValid(ruling.prompter, asked, signal);
    if (!answer) return unattended(call, ruling.open, modeNow());
    for (const text of answer.decision === "always" ? (answer.rules ?? rules) : []) {
      allow.add(text);
      options.remember?.(text);
    }
    if (answer.decision === "always" || answer.decision === "yes") return ruling.onYes;
    const reason = answer.decision === "no-reason" ? `: ${answer.reason}` : `.${adviceOn(ruling.open)}`;
    return { allowed: false, reason: `The user refused this ${call.name} call${reason}` };
  }

  return {
    async check(call, signal, preview) {
      const ruling = await rule(call, modeNow());
      if ("allowed" in ruling) return ruling;
      // Agents that run side by side share one person, who gets one question at a time.
      const before = asking;
      const verdict = afterOrAborted(before, signal).then(() => ask(call, signal, preview));
      asking = Promise.allSettled([before, verdict]).then(() => {});
      return verdict;
    },
    readOnly: {
      async check(call) {
        const verdict = (await rule(call, "read-only")) as Verdict;
        // No flag would help, since the limit is the agent's own.
        return verdict.allowed ? verdict : { allowed: false, reason: verdict.reason };
      },
    },
  };
}

async function unattended(call: PlannedCall, open: Assessment[], mode: Mode): Promise<Verdict> {
  const { refusal, ruleRemedy, modeRemedy } = await wording();
  const why = `Mode ${mode} needs approval, and there is nobody to ask.`;
  return refusal(call, open, why, ruleRemedy(open) ?? modeRemedy(open));
}

/** A yes to an ordinary command keeps it confined, or `--sandbox on` would do nothing in the modes that ask. */
function wouldLeave(open: Assessment[], all: Assessment[]): boolean {
  if (open.some(({ risk }) => risk === "escape")) return true;
  return (
    open.some(({ risk, staysInside }) => risk === "guarded" && !staysInside) &&
    !all.some(({ needs }) => needs === "inside")
  );
}

function afterOrAborted(work: Promise<unknown>, signal: AbortSignal): Promise<void> {
  return new Promise((resolve) => {
    const settle = () => {
      signal.removeEventListener("abort", settle);
      resolve();
    };
    signal.addEventListener("abort", settle);
    if (signal.aborted) settle();
    work.then(settle);
  });
}
