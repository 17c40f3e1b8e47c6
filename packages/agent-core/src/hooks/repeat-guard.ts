import { isDeepStrictEqual } from "node:util";
import { callsOf, textOf } from "@pi2/ai";
import type { Hooks, Step } from "../hooks.ts";

const LONGEST_CYCLE = 6;
const WARN_AT = 4;
const STOP_AT = 8;

/** Warns, then stops, a model that keeps making the same calls for the same results, in one step or a short cycle. */
export function repeatGuard(): Hooks {
  /** Newest first. */
  let recent: unknown[] = [];
  /** At index n: for how many steps in a row each has equalled the one n + 1 before it. */
  let streaks: number[] = [];

  return {
    name: "repeat guard",
    beforeTurn() {
      recent = [];
      streaks = [];
    },
    afterStep(step) {
      if (step.results.length === 0 && step.reply.stopReason !== "pause") return;
      const current = essentials(step);
      streaks = recent.map((earlier, n) => (isDeepStrictEqual(earlier, current) ? (streaks[n] ?? 0) + 1 : 0));
      recent = [current, ...recent].slice(0, LONGEST_CYCLE);
      const repeats = 1 + Math.max(0, ...streaks.map((streak, n) => streak / (n + 1)));
      const what = [...new Set(step.results.map((result) => result.name))].join(", ") || "a reply";
      if (repeats >= STOP_AT) {
        return {
          stop: {
            outcome: "stuck",
            reason: `The model repeated itself ${STOP_AT} times with the same results (${what}).`,
          },
        };
      }
      if (repeats !== WARN_AT) return;
      return {
        say: `You have made the same calls ${WARN_AT} times, with the same results. Try something else, or say what blocks you. If you go on, you will be stopped.`,
      };
    },
  };
}

/** Without the ids, which differ even when all else repeats. */
function essentials({ reply, results }: Step): unknown {
  if (results.length === 0) return textOf(reply);
  return [callsOf(reply).map(({ name, input }) => [name, input]), results.map(({ content }) => content)];
}
