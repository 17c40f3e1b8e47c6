// Checks the tokens and scopes, so that what is wrong with them is named at the start.
import { UsageError } from "@pi2/sdk";
import { proxyOf, type Setup, slackConfig } from "@pi2/sdk/manage";
import { Api, Refused } from "./api.ts";
import { SCOPES } from "./manifest.ts";
import { isLoopback, Network, parseApiUrl } from "./network.ts";

const TOKENS = {
  SLACK_APP_TOKEN: { key: "appToken", start: "xapp-", where: "Basic Information, under App-Level Tokens" },
  SLACK_BOT_TOKEN: { key: "botToken", start: "xoxb-", where: "OAuth & Permissions, once it is installed" },
} as const;

export function readToken(setup: Setup, name: keyof typeof TOKENS): string {
  const { key, start, where } = TOKENS[name];
  const token = slackConfig(setup)[key];
  if (token?.startsWith(start) && /^[!-~]+$/.test(token)) return token;
  const problem = token ? `must be one word that starts with ${start}` : "is not set";
  throw new UsageError(`${name} ${problem}. It is in the app's ${where}. To store it: pi2 --set-key ${name}`);
}

/** `revoked` rejects if Slack later refuses the bot's token. */
export async function signIn(setup: Setup, log: (line: string) => void) {
  const token = readToken(setup, "SLACK_BOT_TOKEN");
  const url = parseApiUrl(slackConfig(setup).apiUrl);
  // A simulation may run its limits faster than Slack does.
  const speed = (isLoopback(url) && Number(setup.env.PI_SLACK_SPEED)) || 1;
  const network = new Network(url, (address) => proxyOf(setup, address));
  const refusal = (reason: string) =>
    new UsageError(
      `Slack refuses SLACK_BOT_TOKEN (${reason}). Copy it from the app's ${TOKENS.SLACK_BOT_TOKEN.where}.`,
    );
  let onBadToken = (_reason: string) => {};
  const revoked = new Promise<never>((_, reject) => {
    onBadToken = (reason) => reject(refusal(reason));
  });
  revoked.catch(() => {});
  const api = new Api({ token, network, speed, log, onBadToken });

  try {
    const identity = await api.call("auth.test", (web) => web.auth.test(), { tries: 2 });
    const { user_id: user = "", team_id: team = "", response_metadata: { scopes = SCOPES } = {} } = identity;
    const missing = SCOPES.filter((scope) => !scopes.includes(scope));
    if (missing.length > 0)
      throw new UsageError(
        `The Slack app lacks ${missing.join(", ")}. Give it the manifest that pi2 slack manifest prints, and install it again.`,
      );
    return { api, network, token, speed, user, team, title: `@${identity.user} in ${identity.team}`, revoked };
  } catch (error) {
    await network.destroy();
    throw error instanceof Refused && /^\w+$/.test(error.reason) ? refusal(error.reason) : error;
  }
}
