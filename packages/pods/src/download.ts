import { get as getHttp, type IncomingMessage } from "node:http";
import { get as getHttps } from "node:https";

/** Makes one GET request, and resolves to the response whatever its status. Give your own to go through a proxy. */
export type HttpGet = (
  url: URL,
  request: { headers: Record<string, string>; signal: AbortSignal },
) => Promise<IncomingMessage>;

export const directGet: HttpGet = (url, request) =>
  new Promise((resolve, reject) =>
    (url.protocol === "https:" ? getHttps : getHttp)(url, request, resolve).on("error", reject),
  );

export interface Download {
  status: number;
  headers: IncomingMessage["headers"];
  body: Buffer;
}

const MAX_BYTES = 64 * 2 ** 20;
const MAX_REDIRECTS = 5;

/** Follows redirects. The token goes only to the origin of `address`. */
export async function download(get: HttpGet, address: URL, signal: AbortSignal, token?: string): Promise<Download> {
  for (let [url, hops] = [address, 0]; ; hops++) {
    const sent: Record<string, string> =
      token && url.origin === address.origin ? { authorization: `Bearer ${token}` } : {};
    const response = await get(url, { headers: sent, signal });
    const { statusCode: status = 0, headers } = response;
    const chunks: Buffer[] = [];
    let size = 0;
    for await (const chunk of response as AsyncIterable<Buffer>) {
      size += chunk.length;
      if (size > MAX_BYTES) throw new Error(`${url.origin}${url.pathname} is over 64 MB`);
      chunks.push(chunk);
    }
    const isRedirect = status >= 300 && status < 400 && hops < MAX_REDIRECTS;
    if (!isRedirect || !headers.location) return { status, headers, body: Buffer.concat(chunks) };
    url = new URL(headers.location, url);
  }
}
