// "Sign in with ChatGPT", which OpenAI allows for open-source local apps. pi2 registers under its own name.
import type { Credential } from "../provider.ts";
import { ProviderError } from "../provider-error.ts";
import type { LoginContext, OAuthContext } from "./contract.ts";
import { authorizeOnLoopback } from "./loopback.ts";
import { credentialFrom, postToIssuer } from "./tokens.ts";

const RESOURCE = "https://api.openai.com/v1";
const TOKEN_PATH = "/api/accounts/oauth/token";
const PLAN_SCOPE = "chatgpt.tokens.use.direct";

export async function login(context: LoginContext): Promise<Credential> {
  const nonce = crypto.randomUUID();
  const { code, query, verifier, redirectUri } = await authorizeOnLoopback(
    {
      port: 1455,
      path: "/auth/callback",
      authorizeUrl: ({ redirectUri, challenge, state }) =>
        `${context.issuer}/api/accounts/authorize?${new URLSearchParams({
          client_id: "dynamic_agent_client",
          agent_name_hint: "pi2",
          // OpenAI refuses a bare UUID.
          ext_agent_host_id: `urn:uuid:${context.installationId.toLowerCase()}`,
          response_type: "code",
          redirect_uri: redirectUri,
          resource: RESOURCE,
          scope: `openid profile email offline_access resource.invoke ${PLAN_SCOPE}`,
          code_challenge: challenge,
          code_challenge_method: "S256",
          state,
          nonce,
        })}`,
    },
    context,
  );
  const clientId = query.get("client_id");
  if (!clientId) throw new ProviderError("auth", "The sign-in came back without a client id. Try again.");
  const grant = { grant_type: "authorization_code", code, code_verifier: verifier, redirect_uri: redirectUri };
  const answer = await postToIssuer(TOKEN_PATH, { ...grant, client_id: clientId, resource: RESOURCE }, context);
  const credential = credentialFrom(answer, { data: { clientId } });

  const claims = Buffer.from(String(answer.id_token).split(".")[1] ?? "", "base64url").toString();
  if (answer.id_token && !claims.includes(nonce))
    throw new ProviderError("auth", "The tokens belong to another sign-in. Try again.");
  // No scope in the answer means that all was granted.
  if (
    !String(answer.scope ?? PLAN_SCOPE)
      .split(" ")
      .includes(PLAN_SCOPE)
  ) {
    throw new ProviderError(
      "auth",
      "pi2 was not allowed to use your ChatGPT plan. Sign in again and allow it, or use an API key.",
    );
  }
  return credential;
}

export async function refresh({ oauth }: Credential, context: OAuthContext): Promise<Credential> {
  const grant = { grant_type: "refresh_token", refresh_token: oauth?.refreshToken ?? "" };
  return credentialFrom(
    await postToIssuer(TOKEN_PATH, { ...grant, client_id: String(oauth?.data?.clientId), resource: RESOURCE }, context),
    oauth,
  );
}
