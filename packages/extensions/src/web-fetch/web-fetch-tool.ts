import { defineTool, type Tool, type ToolContext, type ToolOutput, Type } from "@pi2/agent-core";
import { type Environment, Transport } from "@pi2/ai";
import type { Resolver } from "@pi2/ai/internal/addresses";
import { roomFor, startOf } from "../limits.ts";

const NAME = "web_fetch";
const MAX_REDIRECTS = 10;
const PAGE_CHARS = 30_000;

/** `env` is read for proxies alone. */
export function webFetchTool(env: Environment = {}): Tool {
  return webFetchWith(env);
}

/** @internal `resolve` stands in for the system's resolver. */
export function webFetchWith(env: Environment, resolve?: Resolver): Tool {
  const transport = new Transport(env);
  /** A redirect to another host is a call of its own, which has only its signal in common with the first. */
  const redirects = new WeakMap<AbortSignal, number>();

  async function fetchPage(url: URL, offset: number, context: ToolContext): Promise<ToolOutput> {
    const { download } = await import("./download.ts");
    const page = await download(url, { transport, env, resolve }, context.signal);
    if ("text" in page) {
      const heading = page.failure ? `${page.failure} from ${url}` : `[${url}]`;
      return { content: `${heading}\n${excerpt(page.text, offset, context)}`, isError: page.failure !== undefined };
    }

    const count = redirects.get(context.signal) ?? 0;
    if (count >= MAX_REDIRECTS) throw new Error(`Gave up at ${url}, after ${MAX_REDIRECTS} redirects.`);
    const next = parseUrl(page.location, url);
    redirects.set(context.signal, count + 1);
    try {
      // On the same host and port, the effect is the one that was just allowed.
      if (next.host === url.host) return await fetchPage(next, offset, context);
      return await context.callTool(NAME, { url: next.href, ...(offset > 0 && { offset }) });
    } finally {
      redirects.set(context.signal, count);
    }
  }

  return defineTool({
    name: NAME,
    description: "Get a web page as Markdown, or any other text at a URL. Runs no scripts.",
    parameters: Type.Object({
      url: Type.String(),
      offset: Type.Optional(Type.Integer({ minimum: 0, description: "Characters to skip" })),
    }),
    // With a last dot it is the same host, and must meet the same rules.
    effects: ({ url }) => [{ kind: "network", host: parseUrl(url).hostname.replace(/\.+$/, "") }],
    execute: ({ url, offset = 0 }, context) => fetchPage(parseUrl(url), offset, context),
  });
}

function parseUrl(text: string, from?: URL): URL {
  const fail = (problem: string): never => {
    throw new Error(from ? `${from} redirects to an address that ${problem}.` : `The url ${problem}.`);
  };
  const whole = !from && /^[\w-]+(\.[\w-]+)+(:\d+)?([/?#]|$)/.test(text.trim()) ? `https://${text.trim()}` : text;
  const url = URL.canParse(whole, from?.href) ? new URL(whole, from) : undefined;
  if (!url || !/^https?:$/.test(url.protocol)) return fail("is not a web address, starting with https:// or http://");
  if (url.username || url.password) fail("holds a user name or password, which web_fetch does not send");
  url.hash = "";
  return url;
}

function excerpt(text: string, offset: number, { model }: ToolContext): string {
  if (!text) return "[The page has no text. It may need scripts to show any.]";
  if (offset >= text.length)
    throw new Error(`offset ${offset} is past the end: the page has ${text.length} characters.`);
  const size = roomFor(model, PAGE_CHARS);
  if (offset + size >= text.length) return text.slice(offset).toWellFormed();
  const most = startOf(text.slice(offset), size);
  const lineEnd = most.lastIndexOf("\n") + 1;
  const shown = lineEnd > size / 2 ? most.slice(0, lineEnd) : most;
  const next = offset + shown.length;
  return `${shown.toWellFormed()}\n[Characters ${offset}-${next} of ${text.length}. Continue with offset ${next}.]`;
}
