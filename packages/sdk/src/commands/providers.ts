import { Type } from "@pi2/agent-core";
import { Name } from "../config/validate.ts";
import { command, exclusive, ok } from "./definition.ts";

/** The commands that find a provider and a model, store its key, and save the choice. */
export const PROVIDER_COMMANDS = {
  needs_set_up: command(
    "Say whether no provider was chosen, and the default does not answer",
    {},
    async ({ setup, router }) => {
      const { provider, endpoint } = router.plan.first;
      const unchosen = provider === undefined && endpoint === undefined;
      return ok("needs_set_up", {
        needed: unchosen && !(await (await import("../manage/first-run.ts")).defaultAnswers(setup)),
      });
    },
  ),

  providers: command(
    "List the profiles and instances, and on request look for the local servers",
    { look: Type.Optional(Type.Boolean()) },
    async ({ setup }, { look = false }) =>
      ok("providers", { providers: await (await import("../manage/first-run.ts")).listProviders(setup, look) }),
  ),

  models: command("List this provider's models", {}, async (runtime) => {
    const rows = await (await import("../manage/models.ts")).servedModels(runtime);
    return ok("models", {
      models: rows.map(({ model, contextWindow, price }) => ({
        model,
        context_window: contextWindow ?? null,
        price: price
          ? { input: price.input, output: price.output, cache_read: price.cacheRead, cache_write: price.cacheWrite }
          : null,
      })),
    });
  }),

  add_key: command(
    "Store a key for a profile or an instance",
    { base: Name, label: Type.Optional(Name), token: Name },
    async ({ setup }, { base, label, token }) => {
      const { keyName, storeKey } = await import("../manage/keys.ts");
      const name = keyName(label ? `${base}[${label}]` : base, setup);
      return ok("add_key", { name, message: await storeKey(setup, name, token) });
    },
  ),

  login: exclusive(
    command("Sign in to a provider", { name: Name }, async ({ setup, bus, lock: { signal } }, { name }) => {
      const visit = (url: string, code?: string) => bus.emit({ type: "sign_in", url, code });
      return ok("login", { message: await (await import("../manage/login.ts")).login(setup, name, { visit, signal }) });
    }),
  ),

  save_choice: command(
    "Make this provider and model the default, in the user's config",
    {},
    async ({ setup, router }) => {
      const { provider, model } = router.plan.first;
      const { file } = setup.config;
      (await import("../config/save.ts")).saveToConfig(file, { provider, model });
      return ok("save_choice", { file });
    },
  ),

  reload: exclusive(
    command("Read the config, skills and prompts again", {}, async (runtime) => {
      await (await import("./reload.ts")).reload(runtime);
      return ok("reload");
    }),
  ),
};
