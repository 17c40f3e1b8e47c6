import { setTimeout as sleep } from "node:timers/promises";
import type { Credential } from "../provider.ts";
import type { LoginContext } from "./contract.ts";
import { credentialFrom, postToIssuer, refusal } from "./tokens.ts";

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
