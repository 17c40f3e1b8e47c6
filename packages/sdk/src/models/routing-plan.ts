import type { Reasoning } from "@pi2/ai";
import { UsageError } from "@pi2/ai/text";
import type { Config } from "../config/schema.ts";
import type { Choices } from "../config/settings.ts";
import { settingValue } from "../config/settings.ts";
import { configOf, isInstance } from "../providers/registry.ts";
import type { Setup } from "../setup/setup.ts";
import { instanceOf, type Substitute, type Target } from "./connect.ts";

export interface PlannedRoute extends Target, Substitute {
  reasoning?: Reasoning;
}

/** Which models a session will use, and when. */
export interface RoutingPlan {
  first: PlannedRoute;
  /** Absent while Auto mode is off. */
  auto?: { light: PlannedRoute; pro: PlannedRoute };
  /** Empty while escalation is off. */
  ladder: PlannedRoute[];
  fallback: string[];
  /** The profile starts with a minimal prompt and tools. */
  minimal: boolean;
  /** The choices to store, so that a resume gets this plan even if the config has changed. */
  settled: Choices;
  /** Reads a name of the fallback chain. */
  route(name: string): PlannedRoute;
}

/** Works out the plan from what was chosen, then the config, then the profile. */
export function planRouting(choices: Choices, setup: Setup): RoutingPlan {
  const { config, env } = setup;
  const here =
    choices.provider === undefined && choices.endpoint === undefined ? { provider: config.provider } : choices;
  const { provider, endpoint } = { endpoint: undefined, ...here };
  const instance = instanceOf({ provider, endpoint }, setup);
  const preset = PRESETS[instance.profile] ?? {};
  // The config's model names belong to the config's provider.
  const isConfigProvider = instance.profile === instanceOf({ provider: config.provider }, setup).profile;
  const configured = isConfigProvider || config.provider === undefined ? config : undefined;
  const model = choices.model ?? (isConfigProvider || (!instance.profile && configured) ? config.model : undefined);
  const reasoning = settingValue("reasoning", choices, config);

  const route = (name: string, level = reasoning): PlannedRoute => {
    if (isInstance(name, config)) return { provider: name, substitute: true, reasoning: level };
    // Not a colon, which is in the names of Ollama's models: `mistral:7b` must never go to Mistral.
    const [, id, elsewhere] = /^(.+?)@([\w.-]+(?:\[.*\])?)$/.exec(name) ?? [];
    if (elsewhere && isInstance(elsewhere, config))
      return { provider: elsewhere, model: id, substitute: true, reasoning: level };
    return { provider, endpoint, model: name, contextWindow: choices.contextWindow, reasoning: level };
  };
  const plan: RoutingPlan = {
    first: { provider, endpoint, model, contextWindow: choices.contextWindow, reasoning },
    ladder: [],
    fallback: settingValue("fallback", choices, config) ?? [],
    minimal: preset.minimal ?? false,
    settled: { provider },
    route,
  };
  if (preset.fixed) {
    const only = instance.known?.model;
    const other = choices.model !== undefined && choices.model !== only;
    if (other || choices.auto || choices.escalate)
      throw new UsageError(`${instance.profile} always uses ${only}. For a choice of models, use deepseek.`);
    return { ...plan, first: { ...plan.first, model: only } };
  }

  const pair = { ...preset.auto, ...configured?.auto };
  const [light, pro] = [env.PI_AUTO_LIGHT?.trim() || pair.light, env.PI_AUTO_PRO?.trim() || pair.pro];
  const named = (model ?? configOf(instance, config).model) !== undefined;
  const auto = choices.auto ?? (choices.model === undefined && (configured?.auto !== undefined || !named));
  if (auto && light && pro)
    plan.auto = { light: route(light, choices.reasoning ?? "off"), pro: route(pro, choices.reasoning ?? "max") };
  else if (choices.auto)
    throw new UsageError(`Auto mode needs two models. Name them in ${config.file}: auto: { light: A, pro: B }`);

  if (!plan.auto) plan.settled = { provider, model, reasoning };

  const ladder = configured?.escalate?.ladder ?? preset.ladder ?? [];
  if (choices.escalate && ladder.length === 0) {
    throw new UsageError(
      `Escalation needs a ladder. Give it in ${config.file}: escalate: { ladder: [{ model: A }, { model: B }] }`,
    );
  }
  if (choices.escalate !== false) plan.ladder = ladder.map((rung) => route(rung.model, rung.reasoning));
  // With no model named, the user's own ladder starts at its first rung.
  const [firstRung] = plan.ladder;
  if (firstRung && !named && configured?.escalate?.ladder)
    plan.first = { ...firstRung, reasoning: choices.reasoning ?? firstRung.reasoning };
  return plan;
}

/** The routing defaults of a profile. */
interface Preset extends Pick<Config, "auto"> {
  ladder?: NonNullable<Config["escalate"]>["ladder"];
  /** It stays on its own model: no other can be chosen, and nothing routes. */
  fixed?: boolean;
  /** It starts with a one-sentence prompt and two tools. */
  minimal?: boolean;
}

export const PRESETS: Record<string, Preset> = {
  deepseek: {
    auto: { light: "deepseek-flash", pro: "deepseek-v4-pro" },
    ladder: [
      { model: "deepseek-flash", reasoning: "off" },
      { model: "deepseek-v4-pro", reasoning: "high" },
      { model: "deepseek-v4-pro", reasoning: "max" },
    ],
  },
  "deepseek-lite": { fixed: true },
  "dsv4-b": { fixed: true, minimal: true },
};
