// The authorisation-code flow. It runs only when the user asks to sign in.
import { once } from "node:events";
import { type AddressInfo, createServer } from "node:net";
import {
  computeScopeUnion,
  RegistrationRejectedError,
  registerClient,
  startAuthorization,
  validateAuthorizationResponseIssuer,
} from "@modelcontextprotocol/client";
import { authorizeOnLoopback, Transport } from "@pi2/ai";
import type { LoginUser } from "../contract.ts";
import { shortened } from "../failure.ts";
import type { Found, Issuer } from "./issuer.ts";
import type { Grant, SignIn } from "./stored.ts";

const OWN_CLIENT = "Register a client with it, and give that as oauth.clientId";

export async function loginInBrowser(issuer: Issuer, found: Found, name: string, user: LoginUser): Promise<SignIn> {
  const { info, ...place } = found;
  const { authorizationServerUrl, authorizationServerMetadata: metadata } = info;
  // Without it, some issue no refresh token.
  const offline = place.scope && metadata?.scopes_supported?.includes("offline_access") ? "offline_access" : "";
  const scope = computeScopeUnion(place.scope, offline);
  const redirectUri = issuer.settings.redirectUri ?? `http://127.0.0.1:${await freePort()}/callback`;
  const grant: Grant = { ...place, scope, ...(await clientOf(issuer, { ...found, scope }, name, redirectUri)) };
  const { authorizationUrl, codeVerifier } = await startAuthorization(authorizationServerUrl, {
    metadata,
    clientInformation: { client_id: grant.clientId },
    redirectUrl: redirectUri,
    scope,
    resource: grant.resource,
  });
  const page = issuer.allowed(authorizationUrl);
  const { port, pathname } = new URL(redirectUri);
  const { code, query } = await authorizeOnLoopback(
    {
      port: Number(port),
      path: pathname,
      authorizeUrl({ state, redirectUri: listening }) {
        if (new URL(listening).port !== port)
          throw new Error(`port ${port}, to which the browser is to come back, is in use. Free it, and try again`);
        page.searchParams.set("state", state);
        return page.href;
      },
    },
    // It only listens, and so uses none of these three.
    { ...user, transport: new Transport(), issuer: grant.issuer, installationId: "" },
  );
  validateAuthorizationResponseIssuer({
    iss: query.get("iss") ?? undefined,
    expectedIssuer: metadata?.issuer,
    issParameterSupported: metadata?.authorization_response_iss_parameter_supported === true,
  });
  return issuer.exchange(grant, { authorizationCode: code, codeVerifier, redirectUri });
}

/** Each sign-in registers anew: a client that has since been forgotten would fail in the browser, where pi2 cannot see it. */
async function clientOf(
  { settings, fetch }: Issuer,
  { info, scope }: Found,
  name: string,
  redirectUri: string,
): Promise<Pick<Grant, "clientId" | "clientSecret" | "authMethod">> {
  const { authorizationServerUrl, authorizationServerMetadata: metadata } = info;
  const clientId = settings.clientId ?? (metadata?.client_id_metadata_document_supported && settings.clientMetadataUrl);
  if (clientId) return { clientId };
  if (metadata && !metadata.registration_endpoint)
    throw new Error(`its authorisation server lets no client register itself. ${OWN_CLIENT}`);
  const methods = metadata?.token_endpoint_auth_methods_supported ?? ["none"];
  const client = await registerClient(authorizationServerUrl, {
    metadata,
    scope,
    fetchFn: fetch,
    clientMetadata: {
      client_name: name,
      application_type: "native",
      redirect_uris: [redirectUri],
      grant_types: ["authorization_code", "refresh_token"],
      response_types: ["code"],
      token_endpoint_auth_method: ["none", "client_secret_basic", "client_secret_post"].find((each) =>
        methods.includes(each),
      ),
    },
  }).catch((error: unknown) => {
    if (!(error instanceof RegistrationRejectedError)) throw error;
    if (!metadata) throw new Error("it offers no sign-in that pi2 can find. Give it a token in its headers");
    const detail = error.body.trimStart().startsWith("<") ? "" : `: ${shortened(error.body)}`;
    throw new Error(`its authorisation server did not register ${name} (HTTP ${error.status}${detail}). ${OWN_CLIENT}`);
  });
  return {
    clientId: client.client_id,
    clientSecret: client.client_secret,
    authMethod: client.token_endpoint_auth_method,
  };
}

/** A client is registered with its address, so that must be known before anything listens there. */
async function freePort(): Promise<number> {
  const server = createServer().listen(0, "127.0.0.1");
  await once(server, "listening");
  const { port } = server.address() as AddressInfo;
  await once(server.close(), "close");
  return port;
}
