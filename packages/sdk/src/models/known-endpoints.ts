// A session file can come from anyone, so the server that it names is used only if this user has named it too.

import { UsageError } from "@pi2/ai/text";
import { addGrant, readGrants } from "../config/grants.ts";
import type { Places } from "../config/places.ts";
import type { Choices } from "../config/settings.ts";

const isKnown = (endpoint: string, places: Places) =>
  readGrants(places, () => {}).some((grant) => grant.endpoint === endpoint);

/** For storing. A query can hold a token, so it is dropped, and such an address has to be given again. */
export function withoutQuery(endpoint: string | undefined): string | undefined {
  return endpoint?.replace(/\?.*/s, "?…");
}

export function rememberEndpoint({ endpoint }: Choices, places: Places): void {
  if (endpoint && !endpoint.includes("?") && !isKnown(endpoint, places)) addGrant(places, { endpoint });
}

export function requireKnownEndpoint({ endpoint }: Choices, given: Choices, places: Places): void {
  if (!endpoint || given.endpoint !== undefined || isKnown(endpoint, places)) return;
  throw new UsageError(
    `That session used the server ${endpoint}. To go on there, give it again with -e; or choose another with --provider.`,
  );
}
