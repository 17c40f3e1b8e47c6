// Whoever owns an allowed host name can point it at this machine, or at a cloud's metadata service.
import { isIP, type LookupFunction } from "node:net";
import type { Environment } from "@pi2/ai";
import { addressesOf, type Resolver } from "@pi2/ai/internal/addresses";
import { proxyFor } from "@pi2/ai/internal/proxy";

/** The name is resolved once, so that the address which was checked is the one that is dialled. A proxy does its own. */
export async function checkedLookup(
  url: URL,
  env: Environment,
  resolve?: Resolver,
): Promise<LookupFunction | undefined> {
  if (proxyFor(url, env)) return undefined;
  const { addresses, forbidden } = await addressesOf(url.hostname.replace(/\.+$/, ""), resolve).catch(({ code }) => {
    throw new Error(
      `Cannot reach ${url.origin}: the host name ${code === "ENOTFOUND" ? "is unknown" : "could not be looked up"}.`,
    );
  });
  if (forbidden)
    throw new Error(
      `${url.hostname} leads to ${forbidden}, so it was not fetched. If that is meant, put the address itself in the url.`,
    );
  const all = addresses.map((address) => ({ address, family: isIP(address) }));
  return (_, options, done) => (options.all ? done(null, all) : done(null, all[0]?.address ?? "", all[0]?.family));
}
