import { LOCAL_SERVERS, probeServer } from "../models/local-servers.ts";
import { DEFAULT_PROVIDER, parseInstance } from "../providers/registry.ts";
import type { Setup } from "../setup/setup.ts";
import { listKeys } from "./keys.ts";

export interface ProviderRow {
  /** A profile or an instance. */
  name: string;
  /** `server`: one that the user runs. `key`: a service that needs a key. `open`: one that may do without. */
  kind: "server" | "key" | "open";
  /** Where its key comes from, if it has one. */
  key_source?: string;
  takes_key: boolean;
  can_sign_in: boolean;
  /** The models of a server that was looked for, and found. */
  models?: string[];
}

export async function listProviders(setup: Setup, look: boolean): Promise<ProviderRow[]> {
  // A store that cannot be read was reported at the start.
  await setup.keyring.reread().catch(() => {});
  const rows = listKeys(setup).map(async ({ name, source }): Promise<ProviderRow> => {
    const { known, label } = parseInstance(name, setup.config);
    const needsKey = label || (known?.keyVariable && !known.keyOptional);
    const kind = name in LOCAL_SERVERS ? "server" : needsKey ? "key" : "open";
    const models = look && kind === "server" ? await modelsOf(name, setup) : undefined;
    return {
      name,
      kind,
      key_source: source,
      takes_key: known?.keyVariable !== undefined,
      can_sign_in: known?.oauth !== undefined,
      models,
    };
  });
  return Promise.all(rows);
}

export async function defaultAnswers(setup: Setup): Promise<boolean> {
  return Boolean((await modelsOf(DEFAULT_PROVIDER, setup))?.length);
}

async function modelsOf(name: string, setup: Setup): Promise<string[] | undefined> {
  return (await probeServer(name, setup)).models?.map(({ id }) => id);
}
