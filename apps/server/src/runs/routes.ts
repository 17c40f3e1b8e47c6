import { isUnderWay } from "@pi2/host/runs";
import type { Context } from "hono";
import { isUrgent } from "../admission.ts";
import type { BodySchema } from "../body.ts";
import { followSession } from "../follow.ts";
import type { Env } from "../guards.ts";
import { Refusal } from "../refusal.ts";
import { answerCommand, COMMAND_BODY } from "../requests.ts";
import type { Parts, Route } from "../route.ts";
import { acceptRun, describeRun, discard, resumeRun } from "./actions.ts";

const runIn = (c: Context<Env>, { hosts }: Parts) => hosts.run(c.req.param("id") ?? "");

const bodyOf = (properties: BodySchema["properties"]): BodySchema => ({
  type: "object",
  properties,
  required: [],
  additionalProperties: false,
});

export const RUN_ROUTES: readonly Route[] = [
  { method: "GET", path: "/v1/runs", token: true, answer: async (c, { hosts }) => c.json(await hosts.runs.list()) },
  {
    method: "GET",
    path: "/v1/runs/:id",
    token: true,
    answer: async (c, parts) => c.json(await describeRun(parts, await runIn(c, parts))),
  },
  {
    method: "GET",
    path: "/v1/runs/:id/events",
    token: true,
    answer: (c, parts) =>
      followSession(c, async (work) => parts.hosts.watch(await parts.hosts.ofRun(await runIn(c, parts)), work)),
  },
  {
    method: "POST",
    path: "/v1/runs/:id/commands",
    token: true,
    body: COMMAND_BODY,
    uncounted: (_c, _parts, { type }) => isUrgent(String(type)),
    async answer(c, parts, body) {
      const run = await runIn(c, parts);
      const target = await parts.hosts.ofRun(run);
      // A resume asks its questions before the run is under way again.
      if (!isUnderWay(run) && !parts.pool.isBusy(target.session))
        throw new Refusal(409, `The run ${run.id} has ended, as ${run.state}.`);
      return answerCommand(c, parts, target, body);
    },
  },
  {
    method: "POST",
    path: "/v1/runs/:id/resume",
    token: true,
    body: bodyOf({
      max_turns: { type: "number" },
      budget: { type: "number" },
      max_tokens_total: { type: "number" },
      keep_green: { type: "boolean" },
      reviewer: { type: "string" },
      fresh_start: { type: "boolean" },
    }),
    answer: async (c, parts, changes) => c.json(await resumeRun(parts, await runIn(c, parts), changes), 202),
  },
  {
    method: "POST",
    path: "/v1/runs/:id/accept",
    token: true,
    body: bodyOf({ merge: { type: "boolean" } }),
    answer: async (c, parts, { merge }) => c.json(await acceptRun(parts, await runIn(c, parts), merge === true)),
  },
  {
    method: "POST",
    path: "/v1/runs/:id/discard",
    token: true,
    body: bodyOf({}),
    answer: async (c, parts) => c.json(await discard(parts, await runIn(c, parts))),
  },
];
