import { ProviderError } from "@pi2/ai";
import { didYouMean, UsageError } from "@pi2/ai/text";
import { choicesInEnvironment, overlay } from "../models/choices.ts";
import { adviceFor } from "../models/failure-advice.ts";
import { createHost } from "../models/host.ts";
import { Router } from "../models/router.ts";
import type { SessionOptions } from "../session/options.ts";
import type { Setup } from "../setup/setup.ts";

const LIST_MS = 10_000;

/**
 * For a program whose first request comes long after its start. Rejects with the cause and the fix if that request is
 * sure to fail, and resolves to warnings otherwise. It asks only for the list of models, so it spends nothing.
 */
export async function checkModel(setup: Setup, options: SessionOptions): Promise<string[]> {
  const choices = [choicesInEnvironment(setup.env), options].reduce(overlay, {});
  const router = new Router(choices, setup, createHost(setup, { yes: options.yes }));
  const { first, fallback } = router.plan;
  const { model } = router.open(first);
  const signal = AbortSignal.timeout(LIST_MS);
  try {
    await model.ready?.(model.info.model ? undefined : signal);
    const served = await model.list?.(signal).catch((error: unknown) => {
      // Some services have no list, and some keys may use a model but not list it.
      if (ProviderError.is(error) && (error.unreachable || error.status === 401)) throw error;
    });
    const ids = served?.map(({ id }) => id.replace(/:latest$/, "")) ?? [];
    const { provider, model: id } = model.info;
    // A server with one model serves it under any name, and a service may have aliases.
    const isUnlisted = ids.length > 1 && !ids.includes(id.replace(/:latest$/, ""));
    return [
      ...(isUnlisted ? [`${provider} does not list the model ${id}.${didYouMean(id, ids)}`] : []),
      ...router.fallbackWarnings(),
    ];
  } catch (error) {
    if (error === signal.reason) return [`${model.info.provider} has not answered in ${LIST_MS / 1000} s.`];
    if (!ProviderError.is(error)) throw error;
    const cause = error.unreachable ? error.message : `${model.info.provider}: ${error.message}`;
    const passes = !error.unreachable && (error.kind === "rate" || error.kind === "transient");
    const advice = !passes && (await adviceFor(error, model, setup, first.provider === undefined));
    const problem = setup.redactor.redact([cause, advice].filter(Boolean).join("\n"));
    if (passes || fallback.length > 0) return [problem];
    throw new UsageError(problem);
  } finally {
    await router.dispose();
  }
}
