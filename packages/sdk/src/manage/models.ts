import { type ModelInfo, ProviderError, type ServedModel } from "@pi2/ai";
import { byLongestPrefix, loadCatalog, MAKERS, modelsAt, serviceAt, windowAtBasePrice } from "@pi2/ai/internal";
import { UsageError } from "@pi2/ai/text";
import { type Connected, connect, type Target } from "../models/connect.ts";
import { createHost } from "../models/host.ts";
import { LOCAL_SERVERS, probeServer } from "../models/local-servers.ts";
import { PRESETS } from "../models/routing-plan.ts";
import type { Runtime } from "../runtime/runtime.ts";
import type { Setup } from "../setup/setup.ts";
import { listKeys } from "./keys.ts";

export interface ModelRow extends ModelInfo {
  isDefault: boolean;
}

/**
 * What can be used now. Local servers are asked; a hosted service is asked only when `target` names it, and is
 * otherwise shown with the models that we know of.
 */
export async function listModels(setup: Setup, target: Target = {}): Promise<ModelRow[]> {
  await loadCatalog();
  const open = (more: Target) => connect({ ...target, ...more }, setup, createHost(setup));
  const rows = (provider: string | undefined, models: readonly ServedModel[]) => {
    const preferred = open({ provider }).info.model || models[0]?.id;
    return models.map(({ id, ...stated }): ModelRow => {
      const { info } = open({ provider, model: id });
      const price = byLongestPrefix(setup.config.pricing ?? {}, id) ?? stated.price ?? info.price;
      const contextWindow = stated.contextWindow
        ? windowAtBasePrice(stated.contextWindow, info.price)
        : info.contextWindow;
      return { ...info, price, contextWindow, isDefault: id === preferred };
    });
  };
  if (target.provider || target.endpoint) {
    const model = open({});
    return rows(target.provider, listed(model) ?? (await served(model)) ?? knownModels(model));
  }

  const lists = listKeys(setup).map(async ({ name, variable, source }) => {
    try {
      const model = open({ provider: name });
      const { known } = model.instance;
      if (name in LOCAL_SERVERS || !(model.info.model || listed(model)))
        return rows(name, (await probeServer(name, setup)).models ?? []);
      // Those that can do without a key may or may not have other credentials; `local` needs none.
      return source || !variable || (known?.keyOptional && model.info.price?.input === 0)
        ? rows(name, listed(model) ?? knownModels(model))
        : [];
    } catch (error) {
      if (error instanceof UsageError) return [];
      throw error;
    }
  });
  return (await Promise.all(lists)).flat();
}

/** @internal Those of the session's provider. */
export function servedModels({ setup, router, conversation }: Runtime): Promise<ModelRow[]> {
  const { provider, endpoint } = router.plan.first;
  const { provider: current, model } = conversation.agent.state.model;
  return listModels(setup, { endpoint, provider: endpoint ? provider : current, model: model || undefined });
}

/** Some services, such as those that only imitate Anthropic's wire, have no list. */
async function served(model: Connected): Promise<ServedModel[] | undefined> {
  return model.list?.().catch((error: unknown) => {
    if (ProviderError.is(error) && error.status === 404 && model.info.model) return undefined;
    throw error;
  });
}

/** A profile that names its models is not asked for them. */
function listed({ instance }: Connected): readonly { id: string }[] | undefined {
  return instance.known?.models?.map(({ id }) => ({ id }));
}

/** The chosen one, the profile's default, and at that model's own maker the rest of its family. */
function knownModels({ info, instance }: Connected): { id: string }[] {
  const usual = instance.known?.model ?? info.model;
  const [family] = usual.split("-");
  const service = serviceAt(instance.known?.baseUrl) ?? instance.profile;
  const isMaker = MAKERS.includes(service) && !PRESETS[instance.profile]?.fixed;
  const relatives = isMaker ? modelsAt(service).filter((id) => id.startsWith(`${family}-`)) : [];
  return [...new Set([info.model, usual, ...relatives])].map((id) => ({ id }));
}
