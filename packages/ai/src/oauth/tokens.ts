import { parseModelJson } from "../call-input.ts";
import { classifyFailure } from "../classify.ts";
import { readText } from "../http/transport.ts";
import { isJsonObject, type JsonObject } from "../messages.ts";
import type { Credential } from "../provider.ts";
import { ProviderError } from "../provider-error.ts";
import type { OAuthContext } from "./contract.ts";

const MAX_BYTES = 1024 * 1024;

/** Posts to the authorisation server. OAuth's own errors come back as an answer with `error`; an outage throws. */
export async function postToIssuer(
  path: string,
  fields: Record<string, string>,
  context: OAuthContext,
  as: "form" | "json" = "form",
): Promise<JsonObject> {
  const response = await context.transport.open(new URL(context.issuer.replace(/\/$/, "") + path), {
    method: "POST",
    headers: {
      accept: "application/json",
      "content-type": `application/${as === "form" ? "x-www-form-urlencoded" : "json"}`,
    },
    body: as === "form" ? String(new URLSearchParams(fields)) : JSON.stringify(fields),
    signal: context.signal,
  });
  const { statusCode: status = 0, headers } = response;
  const body = await readText(response, MAX_BYTES);
  if (status >= 500 || status === 429) throw classifyFailure({ status, headers, body });
  const answer = parseModelJson(body);
  if (isJsonObject(answer)) return answer;
  if (body.length > MAX_BYTES) return { error: "an answer of over 1 MB" };
  // The body is not quoted, since it could hold a token.
  return { error: `an answer that is not JSON (HTTP ${status})` };
}

/** A token endpoint's answer as a credential. A server that issues no new refresh token means the `previous` to be kept. */
export function credentialFrom(answer: JsonObject, previous?: Credential["oauth"]): Credential {
  const { access_token, refresh_token, expires_in } = answer;
  if (typeof access_token !== "string") throw refusal(answer);
  const refreshToken = typeof refresh_token === "string" ? refresh_token : previous?.refreshToken;
  const expires = Number(expires_in) > 0 ? Date.now() + Number(expires_in) * 1000 : undefined;
  return { key: access_token, oauth: { refreshToken, expires, data: previous?.data } };
}

export function refusal({ error, error_description }: JsonObject): ProviderError {
  const why = error_description ?? (isJsonObject(error) ? error.message : error) ?? "no token";
  return new ProviderError("auth", `The authorisation server refused, with: ${String(why).slice(0, 300)}`);
}
