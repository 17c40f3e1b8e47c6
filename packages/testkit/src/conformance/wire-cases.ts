import { FAILURE_CHECKS } from "./failure-checks.ts";
import type { ConformanceCase } from "./model-cases.ts";
import { MODEL_CASES } from "./model-cases.ts";
import { REPLY_CHECKS } from "./reply-checks.ts";
import { REQUEST_CHECKS } from "./request-checks.ts";
import { playForever, type WireTarget, withFixture } from "./rig.ts";

/** The whole suite, `MODEL_CASES` included. Each case starts a strict server of its own, and stops it. */
export const WIRE_CASES: ConformanceCase<WireTarget>[] = [
  ...MODEL_CASES.map(({ name, run }) => ({
    name,
    run: (target: WireTarget) =>
      withFixture(target, ({ server, model }) => {
        playForever(server, "One, two, three.");
        return run(model);
      }),
  })),
  ...Object.entries({ ...REPLY_CHECKS, ...REQUEST_CHECKS, ...FAILURE_CHECKS }).map(([name, check]) => ({
    name,
    run: (target: WireTarget) => withFixture(target, check),
  })),
];
