// How a server's sign-in is kept in the key store.
import { createHash } from "node:crypto";
import type { Credential } from "@pi2/ai";
import type { RemoteSpec } from "../contract.ts";

/** What a server said when it refused a request. */
export type Challenge = {
  resourceMetadataUrl?: string;
  scope?: string;
  /** The token was good, but not for this. */
  needsMoreScope?: boolean;
};

/**
 * Where tokens came from, and what is needed to renew them. It is stored so that a server cannot redirect a renewal.
 */
export type Grant = {
  issuer: string;
  tokenEndpoint: string;
  revocationEndpoint?: string;
  authMethods?: string[];
  resource?: string;
  resourceMetadataUrl?: string;
  /** As it was asked for. */
  scope?: string;
  clientId: string;
  /** Only of a client that pi2 registered. One from the config stays there. */
  clientSecret?: string;
  authMethod?: string;
};

export interface SignIn {
  accessToken?: string;
  refreshToken?: string;
  expires?: number;
  grant?: Grant;
  /** From a call that was refused, for the next sign-in, which may be made by another process. */
  wanted?: Challenge;
}

/**
 * It depends on the server's whole address and not on its name, which any project can give to a server of its own. The
 * address may hold a secret, hence the hash. No provider's label has a slash, so none can have this name.
 */
export function storedName({ url, oauth }: RemoteSpec): string {
  const { href, hostname } = new URL(url);
  const { clientId = "" } = oauth || {};
  const hash = createHash("sha256").update(JSON.stringify([href, clientId]));
  return `mcp[${hostname.replace(/[[\]]/g, "")}/${hash.digest("hex").slice(0, 32)}]`;
}

export function signInOf(credential: Credential | undefined): SignIn {
  const { refreshToken, expires, data } = credential?.oauth ?? {};
  const { wanted, ...grant } = (data ?? {}) as Partial<Grant> & Pick<SignIn, "wanted">;
  const isWhole = [grant.issuer, grant.tokenEndpoint, grant.clientId].every((each) => typeof each === "string");
  const accessToken = credential?.key || undefined;
  return { accessToken, refreshToken, expires, wanted, grant: isWhole ? (grant as Grant) : undefined };
}

export function credentialOf({ accessToken = "", refreshToken, expires, grant, wanted }: SignIn): Credential {
  return { key: accessToken, oauth: { refreshToken, expires, data: { ...grant, wanted } } };
}
