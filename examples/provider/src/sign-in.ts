import { authorizeOnLoopback, credentialFrom, type OAuth, postToIssuer } from "@pi2/ai";

const client_id = "pi2";

/** The authorisation-code flow with PKCE. pi2 stores the result, and calls `refresh` before it expires. */
export const signIn: OAuth = {
  issuer: "https://login.acme.example",

  async login(context) {
    const { code, verifier, redirectUri } = await authorizeOnLoopback(
      {
        path: "/callback",
        authorizeUrl: ({ redirectUri, challenge, state }) =>
          `${context.issuer}/authorize?${new URLSearchParams({
            client_id,
            response_type: "code",
            redirect_uri: redirectUri,
            code_challenge: challenge,
            code_challenge_method: "S256",
            state,
          })}`,
      },
      context,
    );
    const grant = { grant_type: "authorization_code", code, code_verifier: verifier, redirect_uri: redirectUri };
    return credentialFrom(await postToIssuer("/token", { client_id, ...grant }, context));
  },

  async refresh({ oauth }, context) {
    const grant = { grant_type: "refresh_token", refresh_token: oauth?.refreshToken ?? "" };
    return credentialFrom(await postToIssuer("/token", { client_id, ...grant }, context), oauth);
  },
};
