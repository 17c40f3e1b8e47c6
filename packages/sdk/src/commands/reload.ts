import { messageOf } from "@pi2/agent-core/internal";
import { loadConfig } from "../config/load.ts";
import type { Runtime } from "../runtime/runtime.ts";
import { knownKeys } from "../setup/secrets.ts";

/** The mode and what was chosen in this session stay. A config that cannot be used changes nothing. */
export async function reload(runtime: Runtime): Promise<void> {
  const { setup, options, bus, router, permissions } = runtime;
  const notify = (message: string) => bus.emit({ type: "notice", message });
  const { places, config: old } = setup;
  const fresh = await loadConfig({ ...places, root: places.original ?? places.root }, setup.env, {
    ...options,
    notify,
  });
  for (const [name, key] of knownKeys(fresh, setup.env)) setup.redactor.add(name, key);
  await setup.keyring.reread().catch((error: unknown) => notify(messageOf(error)));

  async function use(config: typeof old) {
    setup.config = config;
    permissions.rules.read();
    // The models hold the old addresses and prices.
    await router.dispose();
    await runtime.conversation.choose({});
  }
  try {
    await use({ ...fresh, added: old.added });
  } catch (error) {
    await use(old);
    throw error;
  }
  const providers = [...(setup.config.added ?? [])];
  await runtime.extensions.load();
  await runtime.conversation.rebuild();
  // The models may come from a plugin that has changed.
  if (providers.some(([name, known]) => setup.config.added?.get(name) !== known)) await use(setup.config);
}
