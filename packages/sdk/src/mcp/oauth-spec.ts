import type { Static } from "@pi2/agent-core";
import type { Json } from "@pi2/ai";
import type { OAuthSpec } from "@pi2/extensions/mcp";
import type { McpOAuth } from "../config/mcp-servers.ts";

const GRANTS = ["authorization_code", "client_credentials"] as const;
const LOOPBACK = /^http:\/\/(localhost|127\.0\.0\.1):\d+\/[^?#]*$/;

/** A server's `oauth`, checked and with its variables filled in. */
export function oauthOf(
  written: Static<typeof McpOAuth> | boolean | undefined,
  fill: (value: Json) => string,
  fail: (problem: string) => never,
): OAuthSpec | false | undefined {
  if (typeof written !== "object") return written === false ? false : undefined;
  const text = (value: Json | undefined) => (value === undefined ? undefined : fill(value).trim() || undefined);
  const { callbackPort, scopes = [] } = written;
  const oauth: OAuthSpec = {
    clientId: text(written.clientId),
    clientSecret: text(written.clientSecret),
    privateKey: text(written.privateKey),
    clientMetadataUrl: text(written.clientMetadataUrl),
    scope: text([scopes].flat().join(" ")),
    redirectUri: text(written.redirectUri ?? (callbackPort && `http://localhost:${callbackPort}/callback`)),
    issuer: text(written.issuer),
    grant: GRANTS.find((grant) => grant === written.grant),
  };
  const { clientId, clientMetadataUrl, redirectUri, grant } = oauth;
  const proof = oauth.clientSecret ?? oauth.privateKey;
  if (written.grant && !grant) fail(`oauth.grant must be ${GRANTS.join(" or ")}`);
  if (proof && !clientId) fail("oauth needs the clientId to which its secret or key belongs");
  if (grant === "client_credentials" && !proof)
    fail(`${grant} needs oauth.clientId, and a clientSecret or a privateKey`);
  if (redirectUri && !(LOOPBACK.test(redirectUri) && URL.canParse(redirectUri)))
    fail("oauth.redirectUri must be on this machine and have a port, as in http://localhost:8090/callback");
  if (clientMetadataUrl && !/^https:\/\/[^/]+\/./.test(clientMetadataUrl))
    fail("oauth.clientMetadataUrl must be an address such as https://example.com/client.json");
  return oauth;
}
