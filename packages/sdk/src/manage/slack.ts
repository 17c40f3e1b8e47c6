// What an app that connects to a service of its own, such as the Slack bot, needs of the user's setup.
import { proxyFor } from "@pi2/ai/internal/proxy";
import type { Setup } from "../setup/setup.ts";

/** The config's `slack` section, and each token from its variable or else from the stored keys. */
export function slackConfig({ config, env, keyring }: Setup) {
  const token = (name: string): string | undefined => env[name]?.trim() || keyring.stored[name]?.key;
  return { ...config.slack, mode: config.mode, appToken: token("SLACK_APP_TOKEN"), botToken: token("SLACK_BOT_TOKEN") };
}

/** The proxy that the environment names for `url`, by the rules that providers follow. */
export function proxyOf({ env }: Setup, url: URL): URL | undefined {
  return proxyFor(url, env);
}

/** `text` with a mask in place of each key that pi2 knows. */
export function redactKeys({ redactor }: Setup, text: string): string {
  return redactor.redact(text);
}
