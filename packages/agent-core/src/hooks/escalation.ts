import { REASONING_LEVELS } from "@pi2/ai";
import { type Hooks, type Route, routeOf } from "../hooks.ts";
import type { PlannedCall, ToolOutput } from "../tool.ts";

const FAILED_STEPS_TO_ESCALATE = 2;
/** A command that ends in a search, whose exit code 1 only says that nothing matched. */
const SEARCH = /(^|[|;&]\s*)(git\s+)?([ef]?grep|rg)\s("[^"]*"|'[^']*'|[^|;&"'])*$/;

/**
 * Switches to the next stronger model in `ladder` when steps keep failing. `ladder` is empty while this is off. The
 * model is reset after the turn.
 */
export function escalation(ladder: () => Promise<readonly Route[]>): Hooks {
  let start: Route | undefined;
  const climber = escalateOnFailures(ladder, (from) => {
    start ??= from;
  });
  return {
    ...climber,
    afterTurn(_, context) {
      if (start) context.configure(start);
      start = undefined;
    },
  };
}

/** Like `escalation`, but without the reset, for when something else sets the model for each turn. */
export function escalateOnFailures(ladder: () => Promise<readonly Route[]>, onLeaving?: (rung: Route) => void): Hooks {
  let failedSteps = 0;
  const foundNothing = new Set<string>();

  return {
    name: "escalation",
    beforeTurn() {
      failedSteps = 0;
    },
    afterToolResult({ call, output }) {
      if (isEmptySearch(call, output)) foundNothing.add(call.id);
    },
    async afterStep({ results }, context) {
      const counted = results.filter(({ callId }) => !context.denied.some(({ id }) => id === callId));
      const failed = counted.filter(({ callId, isError }) => isError && !foundNothing.has(callId));
      foundNothing.clear();
      if (counted.length === 0) return;
      failedSteps = failed.length * 2 >= counted.length ? failedSteps + 1 : 0;
      if (failedSteps < FAILED_STEPS_TO_ESCALATE) return;

      failedSteps = 0;
      const next = nextStrongerRoute(context.setup, await ladder());
      if (!next) return;
      onLeaving?.(routeOf(context.setup));
      context.configure(next);
      const why = `${FAILED_STEPS_TO_ESCALATE} steps in a row failed`;
      context.emit({ type: "escalate", model: next.model.info.model, reasoning: next.reasoning ?? null, why });
    },
  };
}

function isEmptySearch({ effects }: PlannedCall, { details }: ToolOutput): boolean {
  return (
    details?.exitCode === 1 &&
    effects.some((effect) => effect.kind === "run" && SEARCH.test(effect.command.slice(-1000)))
  );
}

export function nextStrongerRoute(current: Route, rungs: readonly Route[]): Route | undefined {
  return rungs[levelOf(current, rungs) + 1];
}

/** The index of the strongest route that is no stronger than `current`; 0 for a model that is not listed. */
function levelOf(current: Route, rungs: readonly Route[]): number {
  // By default, reasoning models think at about `high`.
  const effort = ({ reasoning = "high" }: Route) => REASONING_LEVELS.indexOf(reasoning);
  const sameModel = (rung: Route) => rung.model.info.model === current.model.info.model;
  const reached = rungs.findLastIndex((rung) => sameModel(rung) && effort(rung) <= effort(current));
  if (reached >= 0) return reached;
  return rungs.some(sameModel) ? rungs.findIndex(sameModel) - 1 : 0;
}
