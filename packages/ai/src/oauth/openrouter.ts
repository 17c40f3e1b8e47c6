import type { Credential } from "../provider.ts";
import type { LoginContext } from "./contract.ts";
import { authorizeOnLoopback } from "./loopback.ts";
import { postToIssuer, refusal } from "./tokens.ts";

/** OpenRouter's sign-in is meant for other apps, needs no client id, and ends in a permanent key. */
export async function login(context: LoginContext): Promise<Credential> {
  const method = { code_challenge_method: "S256" };
  const { code, verifier } = await authorizeOnLoopback(
    {
      path: "/callback",
      stateInPath: true,
      authorizeUrl: ({ redirectUri, challenge }) =>
        `${context.issuer}/auth?${new URLSearchParams({ callback_url: redirectUri, code_challenge: challenge, ...method })}`,
    },
    context,
  );
  const answer = await postToIssuer("/api/v1/auth/keys", { code, code_verifier: verifier, ...method }, context, "json");
  if (typeof answer.key !== "string") throw refusal(answer);
  return { key: answer.key };
}
