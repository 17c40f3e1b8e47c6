import type { Coverage, PlannedCall, Policy, Prompter, Verdict } from "@pi2/agent-core";
import { showControls } from "../text/control-pictures.ts";
import type { Workbench } from "../workbench.ts";
import { AllowRules } from "./allow-rules.ts";
import type { Assessment, SandboxState } from "./assessment.ts";
import { DenyRules } from "./deny-rules.ts";
import { MODES, type Mode, RULINGS } from "./modes.ts";
import type { Placement } from "./placement.ts";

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
  /** @internal What commands get. It decides which of git's hooks would run. */
  env?: Workbench["env"];
  /** @internal Whether a file of this machine is in the sandbox's own `/tmp`. */
  isScratch?(path: string): boolean;
}

export interface ToolPolicy extends Policy {
  /** The same deny rules, in mode `read-only` whatever the mode is. It never asks. */
  readOnly: Policy;
}

/** What a running command in the sandbox wants to reach. */
export interface Connection {
  command: string;
  host: string;
  isRegistry: boolean;
}

/** They are read at every call, since the user can change them in mid-session. */
type Rules = Pick<Workbench, "allowed" | "denied">;

/** What is left to ask, and what a yes leads to. */
type Ruling = Verdict | ({ prompter: NonNullable<PermissionOptions["prompter"]>; open: Assessment[] } & Placement);

const CONFINED_RULE = "confined(*)";

export function createPolicy(options: PolicyOptions): ToolPolicy {
  const { allow = [], workspace, home, cwd = home } = options;
  const rules = { allowed: new AllowRules(allow, workspace[0] ?? cwd, home), denied: new DenyRules(options) };
  const { check, readOnly } = policyFor(options, rules, async () => undefined);
  return { check, readOnly };
}

export function policyFor(options: PolicyOptions, rules: Rules, sandboxState: () => Promise<SandboxState | undefined>) {
  const { workspace, home, secretPaths = [], prompter, coverage, env, isScratch, cwd = workspace[0] ?? home } = options;
  const modeNow = () => (typeof options.mode === "function" ? options.mode() : options.mode);
  if (!MODES.includes(modeNow())) throw new TypeError(`The mode must be one of: ${MODES.join(", ")}.`);
  let asking: Promise<unknown> = Promise.resolve();

  async function rule(call: PlannedCall, given: Mode): Promise<Ruling> {
    const sandbox = call.effects.some(({ kind }) => kind === "run") ? await sandboxState() : undefined;
    // What runs unasked runs confined.
    const mode = given === "auto" && sandbox?.confines === "nothing" ? "normal" : given;
    const { allowed: allow, denied: deny } = rules;
    const runsAnything = RULINGS[mode].run === "yes" && sandbox?.confines !== "all";
    const grounds = { workspace, home, secretPaths, cwd, env, allow, deny, sandbox, coverage, runsAnything, isScratch };
    const { assess, place } = await import("./assess.ts");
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

    const open = ruled("ask").filter(({ admitted }) => !admitted);
    const placement = place(call, all, open, sandbox);
    if (open.length === 0) return granting(placement.grant);
    return prompter ? { prompter, open, ...placement } : unattended(call, open, given);
  }

  function remember(texts: string[]): void {
    for (const text of texts) {
      rules.allowed.add(text);
      options.remember?.(text);
    }
  }

  async function ask(...[call, signal, preview]: Parameters<Policy["check"]>): Promise<Verdict> {
    signal.throwIfAborted();
    // While it waited, an "always" or a change of mode may have settled it.
    const ruling = await rule(call, modeNow());
    if ("allowed" in ruling) return ruling;
    const { adviceOn, askUntilValid, question, rulesFor } = await wording();
    const { open, grant, offers, note } = ruling;
    const rules = rulesFor(open);
    const prompt = [question(call, open, grant.unconfined === true), note ?? []].flat().join("\n");
    // A call that cannot be previewed will fail, and say why, when it runs.
    const diff = await preview?.().catch(() => undefined);
    const asked = {
      prompt,
      tool: call.name,
      input: call.input,
      rules,
      ...(offers && { options: offers }),
      ...(diff && { diff }),
    };
    const answer = await askUntilValid(ruling.prompter, asked, signal);
    if (!answer) return unattended(call, open, modeNow());
    if (answer.decision === "always") remember(answer.rules ?? rules);
    if (answer.decision === "always" || answer.decision === "yes") return granting(grant);
    if (answer.decision === "outside") return granting({ unconfined: true });
    if (answer.decision === "confined") {
      remember([CONFINED_RULE]);
      const confined = await rule(call, modeNow());
      return "allowed" in confined ? confined : granting(confined.grant);
    }
    const reason = answer.decision === "no-reason" ? `: ${answer.reason}` : `.${adviceOn(open)}`;
    return { allowed: false, reason: `The user refused this ${call.name} call${reason}` };
  }

  /** Agents that run side by side share one person, who gets one question at a time. */
  function inTurn<Answer>(signal: AbortSignal, work: () => Promise<Answer>): Promise<Answer> {
    const before = asking;
    const answer = afterOrAborted(before, signal).then(work);
    asking = Promise.allSettled([before, answer]).then(() => {});
    return answer;
  }

  async function unattended(call: PlannedCall, open: Assessment[], mode: Mode): Promise<Verdict> {
    const { modeRemedy, refusal, ruleRemedy } = await wording();
    const lacksSandbox = mode === "auto" && open.every(({ risk }) => risk === "run");
    const why = `${lacksSandbox ? "Without a sandbox, mode" : "Mode"} ${mode} needs approval, and there is nobody to ask.`;
    const installs =
      mode === "auto" && open.every(({ needs }) => needs === "packages") && (await sandboxState())?.confines === "all";
    const remedy = installs ? "--sandbox-network packages" : ruleRemedy(open);
    return refusal(call, open, why, remedy ?? (lacksSandbox ? "--sandbox off" : modeRemedy(open)));
  }

  return {
    async check(...[call, signal, preview]: Parameters<Policy["check"]>): Promise<Verdict> {
      const ruling = await rule(call, modeNow());
      return "allowed" in ruling ? ruling : inTurn(signal, () => ask(call, signal, preview));
    },
    readOnly: {
      async check(call: PlannedCall): Promise<Verdict> {
        const verdict = (await rule(call, "read-only")) as Verdict;
        // No flag would help, since the limit is the agent's own.
        return verdict.allowed ? verdict : { allowed: false, reason: verdict.reason };
      },
    },
    askToConnect: ({ command, host, isRegistry }: Connection, signal: AbortSignal) =>
      inTurn(signal, async () => {
        if (!prompter || signal.aborted) return undefined;
        const prompt = `bash wants to connect to ${host} (${isRegistry ? "a package registry" : "network access"})`;
        const asked = { prompt, tool: "bash", input: { command }, rules: [`network(${host})`] };
        const answer = await (await wording()).askUntilValid(prompter, asked, signal);
        if (answer?.decision === "always") remember(answer.rules ?? asked.rules);
        return answer && (answer.decision === "yes" || answer.decision === "always");
      }),
  };
}

const granting = (grant: Placement["grant"]): Verdict =>
  Object.keys(grant).length > 0 ? { allowed: true, grant } : { allowed: true };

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
