import {
  computeScopeUnion,
  extractWWWAuthenticateParams,
  type FetchLike,
  isStrictScopeSuperset,
  OAuthError,
} from "@modelcontextprotocol/client";
import { quote } from "@pi2/agent-core/internal";
import type { Keyring } from "@pi2/ai/keys";
import { isSecure } from "../addresses.ts";
import type { LoginUser, RemoteSpec, ServerHost, ServerSpec } from "../contract.ts";
import { NeedsLogin } from "../errors.ts";
import { shortened } from "../failure.ts";
import { type Found, Issuer, issuerClause } from "./issuer.ts";
import { type Challenge, credentialOf, type SignIn, signInOf, storedName } from "./stored.ts";

/** A token is renewed this long before it expires, so that it cannot do so on the way. */
const MARGIN_MS = 30_000;
const MAX_SCOPE_CHARS = 4000;
/** After these, the refresh token will never work again. */
const ENDED = ["invalid_grant", "invalid_client", "unauthorized_client"];

/**
 * A remote server's sign-in: adds its token to each request, and renews it when needed. It never starts a sign-in that
 * needs the user.
 */
export class Access {
  /** The server's latest, until it accepts a new sign-in. */
  refusal?: NeedsLogin;
  readonly #spec: RemoteSpec & ServerSpec;
  readonly #host: ServerHost;
  readonly #keyring: Keyring;
  readonly #name: string;
  #renewing: Promise<unknown> = Promise.resolve();

  /** Or why the server can have no sign-in. */
  static of(spec: RemoteSpec & ServerSpec, host: ServerHost): Access | string {
    const url = new URL(spec.url);
    if (spec.oauth === false) return "its oauth is set to false";
    if (url.username || Object.keys(spec.headers).some((name) => /^authorization$/i.test(name)))
      return "its settings already give it an Authorization header or a password. Remove that first";
    if (!isSecure(url)) return "its url is plain http, where anyone on the way could read the token";
    return host.keyring ? new Access(spec, host, host.keyring) : "there is no key store";
  }

  private constructor(spec: RemoteSpec & ServerSpec, host: ServerHost, keyring: Keyring) {
    this.#spec = spec;
    this.#host = host;
    this.#keyring = keyring;
    this.#name = storedName(spec);
  }

  get signedIn(): boolean {
    return this.#stored.accessToken !== undefined;
  }

  /** A renewal that is cut off may have spent the only refresh token. */
  get settled(): Promise<unknown> {
    return this.#renewing;
  }

  /** A request that is refused has not run, so it is repeated once with a new token. */
  authorizing(fetch: FetchLike): FetchLike {
    return async (url, init) => {
      if (new URL(url).origin !== new URL(this.#spec.url).origin) return fetch(url, init);
      const send = async (token: string | undefined) => {
        const headers = new Headers(init?.headers);
        if (token) headers.set("authorization", `Bearer ${token}`);
        const response = await fetch(url, { ...init, headers });
        const challenge = challengeOf(response);
        // Or it would hold its socket.
        if (challenge) await response.text().catch(() => {});
        return { response, challenge };
      };
      const token = await this.#token();
      let { response, challenge } = await send(token);
      const renewed = challenge && (await this.#renew(token, challenge));
      if (renewed && renewed !== token) ({ response, challenge } = await send(renewed));
      if (challenge) throw this.#refused(challenge);
      return response;
    };
  }

  /**
   * Stores the scope that a refused call needs, since the next sign-in cannot find that out without making the call.
   */
  async remember({ challenge }: NeedsLogin): Promise<void> {
    await this.#update(async (signIn) => {
      const scope = computeScopeUnion(signIn.wanted?.scope, challenge.scope);
      const needsMoreScope = challenge.needsMoreScope || signIn.wanted?.needsMoreScope;
      const wanted = { ...challenge, needsMoreScope, ...(String(scope).length <= MAX_SCOPE_CHARS && { scope }) };
      return { ...signIn, wanted };
    }).catch(() => {});
  }

  async login(user: LoginUser): Promise<void> {
    try {
      await this.#keyring.reread();
      const issuer = new Issuer(this.#spec, this.#host.env, user.signal);
      const before = this.#stored;
      const challenge = this.refusal?.challenge;
      const found = await issuer.find(challenge ?? {}, before);
      const { resourceMetadata, authorizationServerMetadata } = found.info;
      if (!(challenge || before.wanted || before.grant || resourceMetadata || authorizationServerMetadata))
        throw new Error("it asks for no sign-in");
      const signIn = this.#needsNoPerson
        ? await clientToken(issuer, found)
        : await (await import("./browser-login.ts")).loginInBrowser(issuer, found, this.#host.client.name, user);
      await this.#keyring.put(this.#name, credentialOf(signIn));
      this.refusal = undefined;
    } catch (error) {
      throw new Error(user.signal?.aborted ? "it was interrupted" : issuerClause(error));
    }
  }

  /** The tokens are forgotten here whether or not they can be revoked. */
  async logout(): Promise<"absent" | "forgotten" | "revoked"> {
    await this.#keyring.reread();
    if (!Object.hasOwn(this.#keyring.stored, this.#name)) return "absent";
    const { grant, refreshToken, accessToken } = this.#stored;
    await this.#keyring.put(this.#name, undefined);
    const issuer = new Issuer(this.#spec, this.#host.env);
    const tokens = [refreshToken, accessToken].filter((token) => token !== undefined);
    const revoked = await Promise.all(tokens.map((token) => grant && issuer.revoke(grant, token).catch(() => false)));
    return revoked[0] ? "revoked" : "forgotten";
  }

  get #stored(): SignIn {
    return signInOf(this.#keyring.stored[this.#name]);
  }

  get #needsNoPerson(): boolean {
    return Boolean(this.#spec.oauth && this.#spec.oauth.grant === "client_credentials");
  }

  async #token(): Promise<string | undefined> {
    const { accessToken, expires = Infinity } = this.#stored;
    if (!accessToken || expires > Date.now() + MARGIN_MS) return accessToken;
    // The old one may still work. If it does not, the renewal is tried again, and its failure is told.
    return this.#renew(accessToken).catch(() => accessToken);
  }

  /** The token to use in place of `old`. A refresh token works once, so it is spent under the key store's lock. */
  async #renew(old: string | undefined, challenge?: Challenge): Promise<string | undefined> {
    // Another process may have signed in, or renewed.
    await this.#keyring.reread().catch(() => {});
    const canRenew = ({ accessToken, refreshToken }: SignIn) =>
      (accessToken === old || !accessToken) && (this.#needsNoPerson || (refreshToken && !challenge?.needsMoreScope));
    if (!canRenew(this.#stored)) return this.#stored.accessToken;
    const renewal = this.#update(async (signIn) => (canRenew(signIn) ? this.#renewed(signIn, challenge) : signIn));
    this.#renewing = Promise.allSettled([this.#renewing, renewal]);
    await renewal.catch((error: unknown) => {
      if (this.#needsNoPerson) throw new Error(`pi2 got no token for it: ${issuerClause(error)}`);
      const why = `its sign-in could not be renewed: ${issuerClause(error)}`;
      throw this.#refused(challenge ?? {}, `${why}. Try again later, or sign in anew`);
    });
    return this.#stored.accessToken;
  }

  async #renewed(signIn: SignIn, challenge?: Challenge): Promise<SignIn> {
    const issuer = new Issuer(this.#spec, this.#host.env);
    const { grant, refreshToken, wanted } = signIn;
    if (this.#needsNoPerson)
      return grant && !challenge
        ? issuer.clientToken(grant)
        : clientToken(issuer, await issuer.find(challenge ?? {}, signIn));
    if (!grant || !refreshToken) return signIn;
    try {
      return { ...(await issuer.refresh(grant, refreshToken)), wanted };
    } catch (error) {
      if (error instanceof OAuthError && ENDED.includes(error.code)) return { grant, wanted };
      throw error;
    }
  }

  #update(change: (signIn: SignIn) => Promise<SignIn>): Promise<void> {
    return this.#keyring.update(this.#name, async (credential) => {
      const signIn = signInOf(credential);
      const changed = await change(signIn);
      return changed === signIn ? credential : credentialOf(changed);
    });
  }

  #refused(challenge: Challenge, why?: string): Error {
    const { grant } = this.#stored;
    const { needsMoreScope, scope } = challenge;
    const needs = scope ? `the scope "${shortened(scope)}"` : "more access";
    // Asking for the same scope again would fail in the same way.
    if (this.#needsNoPerson || (needsMoreScope && grant && !isStrictScopeSuperset(scope, grant.scope)))
      return new Error(
        needsMoreScope
          ? `it needs ${needs}, which this account was not given. Ask whoever runs the server`
          : "it refused the token of its own authorisation server (HTTP 401)",
      );
    const { name } = this.#spec;
    const problem =
      why ?? (needsMoreScope ? `it needs ${needs}` : grant ? "its sign-in has ended" : "it needs a sign-in");
    const advice = `Run: pi2 mcp login ${quote(name)} (in a session: /mcp login ${name})`;
    this.refusal = new NeedsLogin(`${problem}. ${advice}`, challenge);
    return this.refusal;
  }
}

function clientToken(issuer: Issuer, { info: _, ...place }: Found): Promise<SignIn> {
  return issuer.clientToken({ ...place, clientId: issuer.settings.clientId ?? "" });
}

function challengeOf(response: Response): Challenge | undefined {
  const { resourceMetadataUrl, scope, error } = extractWWWAuthenticateParams(response);
  const needsMoreScope = response.status === 403 && error === "insufficient_scope";
  if (response.status !== 401 && !needsMoreScope) return undefined;
  return { resourceMetadataUrl: resourceMetadataUrl?.href, scope, needsMoreScope };
}
