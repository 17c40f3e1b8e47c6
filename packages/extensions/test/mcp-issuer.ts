import { createHash, randomUUID } from "node:crypto";
import { json, text } from "node:stream/consumers";
import { listen, sdkRemote } from "./mcp-support.ts";

/** What a browser does with a page that approves at once. */
export const browse = (url) => void fetch(url).catch(() => {});

/** A strict authorisation server: PKCE, exact redirects, and refresh tokens that work once. Tests change its fields. */
export async function authorisationServer() {
  const [codes, refreshTokens] = [new Map(), new Map()];
  const issuer = {
    clients: new Map([["own", { client_id: "own", client_secret: "own-secret-0001" }]]),
    /** Each with its scope and resource. */
    accessTokens: new Map(),
    refreshTokens,
    requests: [],
    grants: [],
    metadata: {},
    lifetime: 3600,
    /** May answer in its place, and then returns true. */
    intercept: (_request, _response) => false,
  };

  function tokensFor(grant) {
    const [access_token, refresh_token] = [`access-${randomUUID()}`, `refresh-${randomUUID()}`];
    issuer.accessTokens.set(access_token, grant);
    refreshTokens.set(refresh_token, grant);
    return { access_token, refresh_token, token_type: "Bearer", expires_in: issuer.lifetime };
  }

  function spend(store, key) {
    const grant = store.get(key);
    store.delete(key);
    return grant;
  }

  const ROUTES = {
    "/.well-known/oauth-authorization-server": () => ({
      issuer: origin,
      authorization_endpoint: `${origin}/authorize`,
      token_endpoint: `${origin}/token`,
      registration_endpoint: `${origin}/register`,
      revocation_endpoint: `${origin}/revoke`,
      response_types_supported: ["code"],
      code_challenge_methods_supported: ["S256"],
      token_endpoint_auth_methods_supported: ["client_secret_post"],
      ...issuer.metadata,
    }),
    async "/register"(request) {
      const client = { ...(await json(request)), client_id: randomUUID(), client_secret: `client-${randomUUID()}` };
      issuer.clients.set(client.client_id, client);
      return client;
    },
    "/authorize"(_, query) {
      const { redirect_uris = [query.redirect_uri] } = issuer.clients.get(query.client_id);
      if (!redirect_uris.includes(query.redirect_uri)) return { error: "invalid_request" };
      const code = randomUUID();
      codes.set(code, query);
      return { location: `${query.redirect_uri}?${new URLSearchParams({ code, state: query.state })}` };
    },
    async "/token"(request) {
      const form = Object.fromEntries(new URLSearchParams(await text(request)));
      issuer.grants.push(form.grant_type);
      if (issuer.clients.get(form.client_id)?.client_secret !== form.client_secret) return { error: "invalid_client" };
      if (form.grant_type === "client_credentials") return { ...tokensFor(form), refresh_token: undefined };
      const grant = form.code ? spend(codes, form.code) : spend(refreshTokens, form.refresh_token);
      const proof = form.code && createHash("sha256").update(form.code_verifier).digest("base64url");
      const fits = grant && grant.resource === form.resource && (!proof || proof === grant.code_challenge);
      return fits ? tokensFor(grant) : { error: "invalid_grant" };
    },
    async "/revoke"(request) {
      const token = new URLSearchParams(await text(request)).get("token");
      for (const store of [refreshTokens, issuer.accessTokens]) store.delete(token);
      return {};
    },
  };

  const { origin, stop } = await listen(async (request, response) => {
    issuer.requests.push(request);
    if (issuer.intercept(request, response)) return;
    const { pathname, searchParams } = new URL(request.url, origin);
    const answer = await ROUTES[pathname]?.(request, Object.fromEntries(searchParams));
    if (answer?.location) return response.writeHead(302, answer).end();
    response.writeHead(!answer ? 404 : answer.error ? 400 : 200, { "content-type": "application/json" });
    response.end(JSON.stringify(answer ?? {}));
  });
  return Object.assign(issuer, { origin, stop });
}

/** A server that takes only its issuer's tokens. `scopeFor` a request is what that needs, or nothing if it is open. */
export async function guarded({ serve = sdkRemote, scopeFor = (_request) => "read" } = {}) {
  const issuer = await authorisationServer();
  const metadata = { authorization_servers: [issuer.origin] };
  const server = await serve({}, (request, response) => {
    if (request.url === "/about") {
      response.writeHead(200, { "content-type": "application/json" });
      return response.end(JSON.stringify({ resource: server.url, ...metadata }));
    }
    if (!request.url.startsWith("/mcp")) return response.writeHead(404).end();
    const scope = scopeFor(request);
    const grant = issuer.accessTokens.get(request.headers.authorization?.replace("Bearer ", ""));
    const isValid = grant?.resource === server.url;
    if (!scope || (isValid && grant.scope.split(" ").includes(scope))) return false;
    const error = isValid ? "insufficient_scope" : "invalid_token";
    const challenge = `Bearer error="${error}", scope="${scope}", resource_metadata="${server.origin}/about"`;
    return response.writeHead(isValid ? 403 : 401, { "www-authenticate": challenge }).end();
  });
  return { ...server, issuer, metadata };
}
