import { eventUsage } from "@pi2/agent-core";
import { type AssistantMessage, costOf, type ModelInfo } from "@pi2/ai";
import { addUsage, NO_USAGE } from "@pi2/ai/internal";
import { cachedShare, dollars, oneLine, tokens } from "@pi2/ai/text";
import type { Choices } from "../config/settings.ts";
import type { Connected } from "../models/connect.ts";
import { createHost } from "../models/host.ts";
import { Router } from "../models/router.ts";
import type { Setup } from "../setup/setup.ts";
import {
  type LiveCheck,
  MAX_OUTPUT_TOKENS,
  MAX_REQUESTS,
  PROMPT_TOKENS,
  ProbeConversation,
  runCheck,
} from "./live-checks.ts";

/** It names no key, address, label or path, so that it can go into a bug report. */
export interface LiveReport {
  provider: string;
  wire: string;
  model: string;
  contextWindow: number | null;
  checks: LiveCheck[];
}

interface LiveOptions extends Pick<Choices, "provider" | "endpoint" | "model" | "contextWindow" | "reasoning"> {
  /** Agree to downloads. */
  yes?: boolean;
  /** Hears what may be spent, before anything is. */
  notify(message: string): void;
}

/** Tries the chosen provider with a few real requests. Nothing is retried, and no fallback is used. */
export async function checkProvider(setup: Setup, { yes, notify, ...choices }: LiveOptions): Promise<LiveReport> {
  const host = createHost(setup, { yes, emit: (event) => event.type === "notice" && notify(event.message) });
  const router = new Router(choices, setup, host);
  const { model } = router.open(router.plan.first);
  const checks: LiveCheck[] = [];
  try {
    const ready = await runCheck("text", async () => {
      await model.ready?.();
      return ["ok", ""];
    });
    if (ready.status === "fail") checks.push(ready);
    else {
      // A server knows its window and whether it can see, and a gateway its price.
      if (!model.info.contextWindow || !model.info.price) await model.list?.().catch(() => {});
      notify(spendWarning(model.info));
      const conversation = new ProbeConversation(model, choices.reasoning ?? "low");
      for await (const check of conversation.checks()) checks.push(check);
      if (conversation.replies.length > 0) checks.push(...spendChecks(conversation.replies, model.info));
    }
  } finally {
    await router.dispose();
  }
  const { wire, contextWindow = null } = model.info;
  return {
    provider: model.instance.known ? model.instance.profile : "custom",
    wire,
    // llama.cpp may name a model by its path.
    model: oneLine(model.info.model.replace(/^(\/|~|[a-z]:\\|arn:).*[/\\]/i, "")),
    contextWindow,
    checks: checks.map((check) => ({ ...check, detail: withoutPrivate(check.detail, model, setup) })),
  };
}

function spendWarning({ provider, model, price }: ModelInfo): string {
  // Each request also holds the replies before it, and tokenizers differ.
  const input = MAX_REQUESTS * (PROMPT_TOKENS * 1.5 + (MAX_OUTPUT_TOKENS * (MAX_REQUESTS - 1)) / 2);
  const output = MAX_REQUESTS * MAX_OUTPUT_TOKENS;
  const usd = price && (input * Math.max(price.input, price.cacheWrite ?? 0) + output * price.output) / 1e6;
  const cost =
    usd === undefined ? "at a price that pi2 does not know" : `or $${(Math.ceil(usd * 100) / 100).toFixed(2)}`;
  return `Sending up to ${MAX_REQUESTS} requests to ${model} at ${provider}: at most ${tokens(input + output)} tokens, ${cost}.`;
}

function spendChecks(replies: AssistantMessage[], { price }: ModelInfo): LiveCheck[] {
  const usages = replies.map(({ usage }) => usage);
  const total = usages.reduce(addUsage, NO_USAGE);
  const input = total.input + total.cacheRead + total.cacheWrite;
  const later = eventUsage(usages.slice(1).reduce(addUsage, NO_USAGE));
  const counted = usages.every((one) => one.output > 0 && one.input + one.cacheRead + one.cacheWrite > 0);
  const costs = usages.map((usage) => (price ? costOf(usage, price) : (usage.cost ?? Number.NaN)));
  const cost = costs.reduce((sum, one) => sum + one);
  const basis = usages.every((usage) => usage.cost !== undefined) ? "as the service billed it" : "by the model's price";
  const check = (name: LiveCheck["name"], holds: boolean, ok: string, warn: string): LiveCheck =>
    holds ? { name, status: "ok", detail: ok } : { name, status: "warn", detail: warn };
  return [
    check(
      "cache",
      later.cache_read > 0,
      `${cachedShare(later)} of the input after the first request was read from cache`,
      "the service reported no hit",
    ),
    check(
      "usage",
      counted,
      `${input} tokens in and ${total.output} out, over ${replies.length} requests`,
      "the service did not count every request, so pi2 will estimate",
    ),
    check(
      "cost",
      !Number.isNaN(cost),
      `${dollars(cost)}, ${basis}`,
      "no price is known; give one under pricing in config.yaml",
    ),
  ];
}

/** Services quote accounts and addresses in their errors. */
function withoutPrivate(text: string, { baseUrl = "", instance }: Connected, { redactor, places }: Setup): string {
  const host = URL.parse(baseUrl)?.hostname;
  let safe = oneLine(redactor.redact(text), 600)
    .replace(/\b(https?:\/\/|arn:)[^\s"')]+/g, "[address]")
    .replace(/\b\d{1,3}(\.\d{1,3}){3}(:\d+)?/g, "[address]")
    .replace(/[\w.+-]+@[\w-]+\.[\w.-]+/g, "[email]")
    .replace(/\b(org|proj|projects|acct|user|team|wrk|workspace)[-_/](?=[\w-]*[\dA-Z])[\w-]{6,}/g, "[account]")
    .replace(/\b[\da-f]{8}(-[\da-f]{4}){3}-[\da-f]{12}\b/gi, "[id]");
  for (const [secret, shown] of [
    [host, "[address]"],
    [places.home.length > 1 && places.home, "~"],
    [instance.label && instance.name, instance.profile],
  ] as const)
    if (secret) safe = safe.replaceAll(secret, shown);
  return safe;
}
