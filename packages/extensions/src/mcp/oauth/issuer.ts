// Requests to a server's authorisation server. The server names that, so where they may go is checked.
import { createPrivateKey } from "node:crypto";
import {
  type AuthorizationServerMetadata,
  checkResourceAllowed,
  computeScopeUnion,
  createPrivateKeyJwtAuth,
  discoverOAuthServerInfo,
  exchangeAuthorization,
  type FetchLike,
  fetchToken,
  IssuerMismatchError,
  type OAuthClientProvider,
  OAuthError,
  type OAuthServerInfo,
  type OAuthTokens,
  refreshAuthorization,
  selectClientAuthMethod,
} from "@modelcontextprotocol/client";
import type { Environment } from "@pi2/ai";
import { isLoopback, isSecure } from "../addresses.ts";
import type { OAuthSpec, RemoteSpec } from "../contract.ts";
import { clauseFor, shortened } from "../failure.ts";
import { boundedFetch } from "../remote.ts";
import type { Challenge, Grant, SignIn } from "./stored.ts";

const SECONDS = 30;
const MAX_BYTES = 256 * 1024;
const ALGORITHMS: Record<string, string | undefined> = {
  rsa: "RS256",
  prime256v1: "ES256",
  secp384r1: "ES384",
  secp521r1: "ES512",
};

/** A grant before its client is known. */
export type Found = Omit<Grant, "clientId"> & { info: OAuthServerInfo };

export class Issuer {
  readonly settings: OAuthSpec;
  readonly #server: URL;
  readonly #http: FetchLike;
  readonly #signal?: AbortSignal;

  constructor({ url, oauth }: RemoteSpec, env: Environment, signal?: AbortSignal) {
    this.settings = oauth || {};
    this.#server = new URL(url);
    this.#signal = signal;
    const tooLarge = () => {
      throw new Error(`its authorisation server sent more than ${MAX_BYTES / 1024} KB`);
    };
    this.#http = boundedFetch(env, tooLarge, { maxBytes: MAX_BYTES, streams: false });
  }

  /** It has none of the server's own headers. */
  fetch: FetchLike = async (address, init) => {
    const signal = AbortSignal.any([AbortSignal.timeout(SECONDS * 1000), ...(this.#signal ? [this.#signal] : [])]);
    return this.#http(this.allowed(address), { ...init, signal }).catch((error: unknown) =>
      Promise.reject(signal.aborted ? signal.reason : error),
    );
  };

  /** Only a server on this machine may send pi2, or the user's browser, to this machine. */
  allowed(address: string | URL): URL {
    const url = URL.canParse(String(address)) ? new URL(address) : undefined;
    if (url && isSecure(url) && (!isLoopback(url) || isLoopback(this.#server))) return url;
    // The SDK passes over errors of any other type while it looks for metadata.
    throw new TypeError(`its sign-in leads to ${shortened(String(address))}, which is not a public https address`);
  }

  /** Finds the authorisation server, and the scope to ask it for. */
  async find(challenge: Challenge, { grant: previous, wanted = {} }: SignIn): Promise<Found> {
    const resourceMetadataUrl =
      challenge.resourceMetadataUrl ?? wanted.resourceMetadataUrl ?? previous?.resourceMetadataUrl;
    const info = await this.#discover(
      resourceMetadataUrl === undefined ? undefined : this.allowed(resourceMetadataUrl),
    );
    const { authorizationServerUrl, authorizationServerMetadata: metadata, resourceMetadata } = info;
    const resource = resourceMetadata?.resource;
    // Or a server could have the user sign in to another, and be handed that token.
    if (resource && !checkResourceAllowed({ requestedResource: this.#server, configuredResource: resource }))
      throw new Error(`it asks for a token that is meant for another server, ${shortened(resource)}`);
    const issuer = metadata?.issuer ?? authorizationServerUrl;
    this.#requireOwnIssuer(issuer, previous);

    const challenges = [challenge, wanted];
    const base =
      this.settings.scope ??
      computeScopeUnion(...challenges.map(({ scope }) => scope)) ??
      resourceMetadata?.scopes_supported?.join(" ");
    const more = challenges.map(({ scope, needsMoreScope }) => (needsMoreScope ? scope : undefined));
    // A new token replaces the old one, so it must cover what that did.
    const had = previous?.issuer === issuer && (!this.settings.scope || more.some(Boolean)) ? previous.scope : "";
    const revocation = metadata && "revocation_endpoint" in metadata ? metadata.revocation_endpoint : undefined;
    return {
      info,
      issuer,
      resource,
      resourceMetadataUrl,
      scope: computeScopeUnion(had, base, ...more),
      tokenEndpoint: this.allowed(metadata?.token_endpoint ?? new URL("/token", issuer)).href,
      revocationEndpoint: typeof revocation === "string" ? revocation : undefined,
      authMethods: metadata?.token_endpoint_auth_methods_supported,
    };
  }

  async exchange(
    grant: Grant,
    code: { authorizationCode: string; codeVerifier: string; redirectUri: string },
  ): Promise<SignIn> {
    return signedIn(grant, await exchangeAuthorization(grant.issuer, { ...this.#request(grant), ...code }));
  }

  async refresh(grant: Grant, refreshToken: string): Promise<SignIn> {
    return signedIn(grant, await refreshAuthorization(grant.issuer, { ...this.#request(grant), refreshToken }));
  }

  /** A token for the client itself, which needs no person. */
  async clientToken(grant: Grant): Promise<SignIn> {
    const { clientInformation, addClientAuthentication, ...request } = this.#request(grant);
    const provider: Partial<OAuthClientProvider> = {
      clientMetadata: { redirect_uris: [] },
      clientInformation: () => clientInformation,
      addClientAuthentication,
      prepareTokenRequest: (scope) =>
        new URLSearchParams({ grant_type: "client_credentials", ...(scope && { scope }) }),
    };
    const options = { ...request, scope: grant.scope };
    return signedIn(grant, await fetchToken(provider as OAuthClientProvider, grant.issuer, options));
  }

  /** Resolves to whether the authorisation server has revoked it. */
  async revoke(grant: Grant, token: string): Promise<boolean> {
    if (!grant.revocationEndpoint) return false;
    const { clientInformation, metadata, addClientAuthentication } = this.#request(grant);
    const { client_id, client_secret } = clientInformation;
    const headers = new Headers({ "content-type": "application/x-www-form-urlencoded" });
    const body = new URLSearchParams({ token, client_id });
    if (addClientAuthentication) await addClientAuthentication(headers, body, grant.revocationEndpoint, metadata);
    else if (selectClientAuthMethod(clientInformation, grant.authMethods ?? []) === "client_secret_basic")
      headers.set("authorization", `Basic ${Buffer.from(`${client_id}:${client_secret}`).toString("base64")}`);
    else if (client_secret) body.set("client_secret", client_secret);
    const response = await this.fetch(grant.revocationEndpoint, { method: "POST", headers, body });
    await response.text();
    return response.ok;
  }

  /** A server of revision 2025-03-26 names no issuer, so the one in its own metadata may be any on its own origin. */
  async #discover(resourceMetadataUrl: URL | undefined): Promise<OAuthServerInfo> {
    const options = { resourceMetadataUrl, fetchFn: this.fetch };
    return discoverOAuthServerInfo(this.#server, options).catch(async (error: unknown) => {
      if (!(error instanceof IssuerMismatchError)) throw error;
      const info = await discoverOAuthServerInfo(this.#server, { ...options, skipIssuerMetadataValidation: true });
      const isOwn = info.authorizationServerMetadata?.issuer.startsWith(`${this.#server.origin}/`);
      if (info.resourceMetadata || !isOwn) throw error;
      return info;
    });
  }

  /** A client's secret is for one authorisation server: the one in the config, or else the first that it was used with. */
  #requireOwnIssuer(issuer: string, previous: Grant | undefined): void {
    const { issuer: configured, clientId } = this.settings;
    const expected = configured ?? (clientId && previous?.issuer);
    if (!expected || expected.replace(/\/$/, "") === issuer.replace(/\/$/, "")) return;
    const change = `it now signs in at ${shortened(issuer)}, and not at ${shortened(expected)}`;
    throw new Error(`${change}. If that is right, set it as oauth.issuer, with a clientId that is registered there`);
  }

  #request({ issuer, tokenEndpoint, authMethods, resource, clientId, clientSecret, authMethod }: Grant) {
    const { privateKey, clientSecret: configured } = this.settings;
    const metadata = { issuer, token_endpoint: tokenEndpoint, token_endpoint_auth_methods_supported: authMethods };
    return {
      // The SDK reads no more of it than this.
      metadata: metadata as AuthorizationServerMetadata,
      resource,
      clientInformation: {
        client_id: clientId,
        client_secret: configured ?? clientSecret,
        token_endpoint_auth_method: authMethod,
      },
      addClientAuthentication: privateKey === undefined ? undefined : signingWith(privateKey, clientId),
      fetchFn: this.fetch,
    };
  }
}

function signingWith(pem: string, clientId: string) {
  try {
    const key = createPrivateKey(pem);
    const alg = ALGORITHMS[key.asymmetricKeyDetails?.namedCurve ?? key.asymmetricKeyType ?? ""];
    const privateKey = String(key.export({ type: "pkcs8", format: "pem" }));
    if (alg) return createPrivateKeyJwtAuth({ issuer: clientId, subject: clientId, privateKey, alg });
  } catch {
    // OpenSSL's own message names no fix.
  }
  throw new Error("its oauth.privateKey must be the text of an RSA or EC key, in PEM and without a password");
}

function signedIn(grant: Grant, { access_token, refresh_token, expires_in }: OAuthTokens): SignIn {
  if (!/^[!-~]+$/.test(access_token)) throw new Error("its authorisation server sent a token that no header can carry");
  const expires = expires_in && expires_in > 0 ? Date.now() + expires_in * 1000 : undefined;
  return { grant, accessToken: access_token, refreshToken: refresh_token, expires };
}

/** A body that could not be read is not quoted, since it may hold a token. */
export function issuerClause(error: unknown): string {
  const unreadable = "its authorisation server sent an answer that is not valid OAuth";
  if (error instanceof OAuthError) {
    if (error.message.includes("Invalid OAuth error response"))
      return `${unreadable}${/^HTTP \d+/.exec(error.message)?.[0].replace(/.+/, " ($&)") ?? ""}`;
    const why = error.message === error.code ? error.code : `${error.code}: ${error.message}`;
    return `its authorisation server refused, with ${shortened(why).replace(/\.$/, "")}`;
  }
  if (error instanceof IssuerMismatchError)
    return `the answer did not come from its authorisation server, ${shortened(String(error.expected))}`;
  if (error instanceof Error && ["ZodError", "SyntaxError"].includes(error.name)) return unreadable;
  if (error instanceof DOMException && error.name === "TimeoutError")
    return `its authorisation server did not answer within ${SECONDS} s`;
  return clauseFor(error, SECONDS).replace(/\s+/g, " ");
}
