import type { Agent } from "node:http";
import { ProviderError } from "../provider-error.ts";
import { isLoopback } from "./address.ts";

export type Environment = Readonly<Record<string, string | undefined>>;

/** The proxy that `env` names for `url`. Loopback never uses one: the proxy's loopback is another machine. */
export function proxyFor(url: URL, env: Environment): URL | undefined {
  const read = (name: string) => (env[name] || env[name.toUpperCase()])?.trim();
  const proxy = read(`${url.protocol.slice(0, -1)}_proxy`) || read("all_proxy");
  const exceptions =
    read("no_proxy")
      ?.toLowerCase()
      .split(/[\s,]+/) ?? [];
  if (!proxy || isLoopback(url) || exceptions.some((exception) => covers(exception, url))) return undefined;
  const address = proxy.includes("://") ? proxy : `http://${proxy}`;
  if (/^https?:/i.test(address) && URL.canParse(address)) return new URL(address);
  throw new ProviderError("other", "HTTPS_PROXY, HTTP_PROXY and ALL_PROXY must be URLs such as http://proxy:3128.");
}

export async function proxyAgent(url: URL, proxy: URL): Promise<Agent> {
  return url.protocol === "https:"
    ? new (await import("https-proxy-agent")).HttpsProxyAgent(proxy, { keepAlive: true })
    : new (await import("http-proxy-agent")).HttpProxyAgent(proxy, { keepAlive: true });
}

function covers(exception: string, url: URL): boolean {
  if (exception === "*") return true;
  if (isInRange(url.hostname.replace(/^\[|\]$/g, ""), exception)) return true;
  const domain = exception.replace(/^\*?\./, "");
  const port = url.port || (url.protocol === "https:" ? "443" : "80");
  return [url.hostname, `${url.hostname}:${port}`].some((host) => host === domain || host.endsWith(`.${domain}`));
}

/** `range` is as `10.0.0.0/8`, or one address. A name is not looked up, since only the proxy may be able to. */
function isInRange(host: string, range: string): boolean {
  const { BlockList, isIP } = process.getBuiltinModule("node:net");
  const [start = "", bits] = range.replace(/[[\]]/g, "").split("/");
  const version = isIP(start);
  const [family, most] = version === 4 ? (["ipv4", 32] as const) : (["ipv6", 128] as const);
  if (!version || isIP(host) !== version || (bits !== undefined && !(/^\d+$/.test(bits) && Number(bits) <= most)))
    return false;
  const list = new BlockList();
  list.addSubnet(start, Number(bits ?? most), family);
  return list.check(host, family);
}
