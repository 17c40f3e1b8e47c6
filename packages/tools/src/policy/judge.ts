// Decides each call, and asks the user about those that the mode and the rules leave open.

import type { PlannedCall, Policy, Verdict } from "@pi2/agent-core";
import { untilAborted } from "@pi2/ai";
import { showControls } from "../text/control-pictures.ts";
import { assess } from "./assess.ts";
import type { Assessment } from "./assessment.ts";
import { type Mode, RULINGS } from "./modes.ts";
import { type Placement, place, placeInside } from "./placement.ts";
import type { FullPolicy, PermissionOptions, PolicyOptions, Rules, SandboxSource } from "./policy.ts";

/** Loaded only when a call is asked about or refused. */
const wording = () => import("./wording.ts");

/** A final verdict, or the question to ask and the grant that a yes gives. */
type Decision = Verdict | ({ prompter: NonNullable<PermissionOptions["prompter"]>; open: Assessment[] } & Placement);

const CONFINED_RULE = "confined(*)";

export function createJudge(options: PolicyOptions, rules: Rules, sandboxState: SandboxSource): FullPolicy {
  const { workspace, home, secretPaths = [], prompter, coverage, env, isScratch, cwd = workspace[0] ?? home } = options;
  const modeNow = () => (typeof options.mode === "function" ? options.mode() : options.mode);
  let asking: Promise<unknown> = Promise.resolve();

  async function rule(call: PlannedCall, given: Mode): Promise<Decision> {
    const sandbox = call.effects.some(({ kind }) => kind === "run") ? await sandboxState() : undefined;
    // Without a sandbox, mode `auto` must not run commands unasked.
    const mode = given === "auto" && sandbox?.confines === "nothing" ? "normal" : given;
    const { allowed: allow, denied: deny } = rules;
    const runsAnything = RULINGS[mode].run === "yes" && sandbox?.confines !== "all";
    const context = { workspace, home, secretPaths, cwd, env, allow, deny, sandbox, coverage, runsAnything, isScratch };
    const all = await assess(call, context, mode !== "yolo" || !deny.isEmpty);
    const ruled = (ruling: string) => all.filter(({ risk }) => RULINGS[mode][risk] === ruling);

    const further =
      rules.further && (await (await import("./further-rules.ts")).byFurtherRules(call, context, rules.further, mode));
    const denied = [...(further?.denied ?? []), ...all].findLast(({ deniedBy }) => deniedBy);
    if (denied)
      return (await wording()).refusal(call, [denied], showControls(`The deny rule ${denied.deniedBy} forbids that.`));
    const leaving = options.neverLeft ? all.filter(({ leaves }) => leaves) : [];
    if (leaving.length > 0)
      return (await wording()).refusal(
        call,
        leaving,
        "This session keeps to its workspace and sandbox, whoever agrees.",
      );
    const forbidden = ruled("no");
    if (forbidden.length > 0) {
      const { refusal, modeRemedy } = await wording();
      return refusal(call, forbidden, `Mode ${mode} does not allow that.`, modeRemedy(forbidden));
    }

    const byMode = ruled("ask").filter(({ admitted }) => !admitted);
    const placement = (options.neverLeft ? placeInside : place)(call, all, byMode, sandbox);
    if (options.grantsPaths && call.effects.some((effect) => "path" in effect))
      placement.grant.paths = Object.fromEntries(all.flatMap(({ judged }) => (judged ? [judged] : [])));
    // A yes to an ask rule's question does not change where the call runs.
    const open = [...byMode, ...(further?.asked ?? [])];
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

  /** Parallel agents share one user, who gets one question at a time. */
  function inTurn<Answer>(signal: AbortSignal, work: () => Promise<Answer>): Promise<Answer> {
    const before = asking;
    const answer = untilAborted(before, signal).then(work, work);
    asking = Promise.allSettled([before, answer]).then(() => {});
    return answer;
  }

  async function unattended(call: PlannedCall, open: Assessment[], mode: Mode): Promise<Verdict> {
    const { modeRemedy, refusal, ruleRemedy } = await wording();
    const lacksSandbox = mode === "auto" && open.every(({ risk, concern }) => risk === "run" && !concern);
    const why = `${lacksSandbox ? "Without a sandbox, mode" : "Mode"} ${mode} needs approval, and there is nobody to ask.`;
    const installs =
      mode === "auto" && open.every(({ needs }) => needs === "packages") && (await sandboxState())?.confines === "all";
    const remedy = installs ? "--sandbox-network packages" : ruleRemedy(open);
    return refusal(call, open, why, remedy ?? (lacksSandbox ? "--sandbox off" : modeRemedy(open)));
  }

  return {
    async check(call, signal, preview) {
      const ruling = await rule(call, modeNow());
      return "allowed" in ruling ? ruling : inTurn(signal, () => ask(call, signal, preview));
    },
    readOnly: {
      async check(call) {
        const verdict = (await rule(call, "read-only")) as Verdict;
        // No flag would help, since the limit is the agent's own.
        return verdict.allowed ? verdict : { allowed: false, reason: verdict.reason };
      },
    },
    async runsUnasked(command) {
      const call: PlannedCall = { id: "", name: "bash", input: { command }, effects: [{ kind: "run", command, cwd }] };
      const ruling = await rule(call, modeNow());
      return "allowed" in ruling && ruling.allowed;
    },
    askToConnect: (connection, signal) =>
      inTurn(signal, async () => {
        if (!prompter || signal.aborted) return undefined;
        const { askUntilValid, connectionQuestion } = await wording();
        const prompt = connectionQuestion(connection);
        const { command, host } = connection;
        const asked = { prompt, tool: "bash", input: { command }, rules: [`network(${host})`], running: true };
        const answer = await askUntilValid(prompter, asked, signal);
        if (answer?.decision === "always") remember(answer.rules ?? asked.rules);
        if (answer?.decision === "no-reason") return { reason: answer.reason };
        return answer && (answer.decision === "yes" || answer.decision === "always");
      }),
  };
}

const granting = (grant: Placement["grant"]): Verdict =>
  Object.keys(grant).length > 0 ? { allowed: true, grant } : { allowed: true };
