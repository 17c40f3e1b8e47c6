import { UsageError } from "@pi2/sdk";
import { Agent, Dispatcher, ProxyAgent } from "undici";

const LOOPBACK = /^(localhost|127(\.\d+){3}|\[::1\])$/;

export const isLoopback = (url: URL) => LOOPBACK.test(url.hostname);

export function parseApiUrl(text = "https://slack.com/api/"): URL {
  const url = URL.canParse(text) ? new URL(text) : undefined;
  if (url && !url.username && (url.protocol === "https:" || (url.protocol === "http:" && isLoopback(url)))) return url;
  throw new UsageError("slack.apiUrl must be an https address, such as https://slack-gov.com/api/, or be left out.");
}

/** Whether `url` is on the Web API's host or one below it, such as files.slack.com, with the same scheme and port. */
export function isSlack(url: URL, api: URL): boolean {
  const domain = api.hostname.replace(/^.*\.(slack(-gov)?\.com)$/, "$1");
  const sameScheme = url.protocol.replace("ws", "http") === api.protocol;
  return sameScheme && url.port === api.port && (url.hostname === domain || url.hostname.endsWith(`.${domain}`));
}

/** Every request and socket goes through this, which reaches Slack alone, through the user's proxy if there is one. */
export class Network extends Dispatcher {
  readonly api: URL;
  readonly #proxyOf: (url: URL) => URL | undefined;
  readonly #agents = new Map<string | undefined, Dispatcher>();

  constructor(api: URL, proxyOf: (url: URL) => URL | undefined) {
    super();
    this.api = api;
    this.#proxyOf = proxyOf;
  }

  /** Throws unless the address is Slack's. */
  check(address: string | URL, base?: URL): URL {
    const url = URL.canParse(`${address}`, base?.href) ? new URL(address, base) : undefined;
    if (url && isSlack(url, this.api)) return url;
    throw new UsageError(`${url?.origin ?? "That address"} is not Slack's, so pi2 does not contact it.`);
  }

  override dispatch(options: Dispatcher.DispatchOptions, handler: Dispatcher.DispatchHandler): boolean {
    const proxy = this.#proxyOf(this.check(options.origin ?? ""))?.href;
    const agent = this.#agents.get(proxy) ?? (proxy ? new ProxyAgent(proxy) : new Agent());
    this.#agents.set(proxy, agent);
    return agent.dispatch(options, handler);
  }

  override async destroy(): Promise<void> {
    await Promise.all([...this.#agents.values()].map((agent) => agent.destroy()));
  }
}
