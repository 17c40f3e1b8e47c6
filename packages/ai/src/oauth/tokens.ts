import { setTimeout as sleep } from "node:timers/promises";
import { parseModelJson } from "../call-input.ts";
import { classifyFailure } from "../classify.ts";
import { readText } from "../http/transport.ts";
import { isJsonObject, type JsonObject } from "../messages.ts";
import type { Credential } from "../provider.ts";
import { ProviderError } from "../provider-error.ts";
import type { LoginContext, OAuthContext } from "./contract.ts";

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

export interface DeviceFlow {
  clientId: string;
  scope: string;
  /** Both below the issuer. */
  devicePath: string;
  tokenPath: string;
}

/** The device-code flow of RFC 8628: the user approves on any device while we poll. */
export async function loginWithDeviceCode(flow: DeviceFlow, context: LoginContext): Promise<Credential> {
  const grant = await postToIssuer(flow.devicePath, { client_id: flow.clientId, scope: flow.scope }, context);
  if (typeof grant.device_code !== "string") throw refusal(grant);
  context.visit(String(grant.verification_uri_complete ?? grant.verification_uri), String(grant.user_code));

  const fields = {
    grant_type: "urn:ietf:params:oauth:grant-type:device_code",
    device_code: grant.device_code,
    client_id: flow.clientId,
  };
  const deadline = Date.now() + (Number(grant.expires_in) || 900) * 1000;
  for (let seconds = Number(grant.interval) || 5; Date.now() < deadline; ) {
    await sleep(seconds * 1000, undefined, { signal: context.signal });
    const answer = await postToIssuer(flow.tokenPath, fields, context);
    if (answer.error === "slow_down") seconds += 5;
    else if (answer.error !== "authorization_pending") return credentialFrom(answer);
  }
  throw refusal({ error: "the code expired before it was entered" });
}
