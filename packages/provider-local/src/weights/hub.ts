import type { IncomingMessage } from "node:http";
import {
  connectionError,
  isJsonObject,
  type Json,
  type ModelSettings,
  ProviderError,
  parseModelJson,
  Transport,
} from "@pi2/ai";

export interface HubFile {
  repo: string;
  revision: string;
  /** Its path in the repository. */
  name: string;
  size: number;
  sha256?: string;
}

const IDLE_MS = 60_000;
const MAX_REDIRECTS = 10;
const MAX_LISTING_LENGTH = 16 * 1024 * 1024;

/** Hugging Face, or a mirror of it. */
export class Hub {
  readonly #settings: ModelSettings;
  readonly #transport: Transport;

  constructor(settings: ModelSettings) {
    this.#settings = settings;
    this.#transport = new Transport(settings.env, settings.idleTimeoutMs ?? IDLE_MS);
  }

  async list(repo: string, signal: AbortSignal): Promise<HubFile[]> {
    const url = this.#url(`api/models/${repo}?blobs=true`);
    const response = await this.#get(url, repo, {}, signal);
    let body = "";
    try {
      for await (const chunk of response.setEncoding("utf8")) {
        body += chunk;
        if (body.length > MAX_LISTING_LENGTH)
          throw new ProviderError(
            "other",
            `The list of the files of ${repo} is over 16 MB. Download the model yourself.`,
          );
      }
    } catch (error) {
      throw connectionError(error, url.origin);
    }
    const listing = parseModelJson(body);
    if (!isJsonObject(listing) || !Array.isArray(listing.siblings)) {
      throw new ProviderError("other", `${url.origin} did not answer as Hugging Face does. Check HF_ENDPOINT.`);
    }
    // Some mirrors ignore `blobs`, and the repository would look empty.
    if (listing.siblings.length > 0 && !listing.siblings.some((entry) => isJsonObject(entry) && "size" in entry)) {
      const advice = "Set HF_ENDPOINT to another mirror, or download the model yourself.";
      throw new ProviderError("other", `${url.origin} lists the files of ${repo} without their sizes. ${advice}`);
    }
    const revision = typeof listing.sha === "string" ? listing.sha : "main";
    return listing.siblings.flatMap((entry) => readEntry(entry, repo, revision) ?? []);
  }

  /** The file from byte `from` on if the status is 206, and otherwise all of it. */
  open({ repo, revision, name }: HubFile, from: number, signal: AbortSignal): Promise<IncomingMessage> {
    const path = [revision, ...name.split("/")].map(encodeURIComponent).join("/");
    const range = from > 0 ? { range: `bytes=${from}-` } : undefined;
    return this.#get(this.#url(`${repo}/resolve/${path}`), repo, { ...range }, signal);
  }

  #url(path: string): URL {
    const endpoint = this.#settings.baseUrl || this.#settings.env?.HF_ENDPOINT?.trim() || "https://huggingface.co";
    const url = `${endpoint.replace(/\/+$/, "")}/${path}`;
    if (/^https?:/i.test(url) && URL.canParse(url)) return new URL(url);
    throw new ProviderError("other", "HF_ENDPOINT must be a URL such as https://huggingface.co.");
  }

  async #get(start: URL, repo: string, headers: Record<string, string>, signal: AbortSignal) {
    const token = (await this.#settings.getCredential?.(signal))?.key;
    const own = { ...(token && { authorization: `Bearer ${token}` }), ...this.#settings.headers };
    let url = start;
    for (let redirects = 0; redirects <= MAX_REDIRECTS; redirects++) {
      // Files come from other hosts, by signed addresses. The token is for the hub alone.
      const sent = { ...headers, ...(url.origin === start.origin && own) };
      const response = await this.#transport.open(url, { headers: sent, signal });
      const { statusCode: status = 0 } = response;
      const { location } = response.headers;
      if (status < 300) return response;
      response.destroy();
      if (status >= 400 || !location) throw refusal(status, url, repo);
      url = new URL(location, url);
    }
    throw new ProviderError("other", `${start.origin} redirects without end.`);
  }
}

function readEntry(entry: Json, repo: string, revision: string): HubFile | undefined {
  if (!isJsonObject(entry)) return undefined;
  const { rfilename: name, size, lfs } = entry;
  // The name becomes a path in the cache, and must stay inside it.
  if (typeof name !== "string" || typeof size !== "number" || /\\|(^|\/)\.\.(\/|$)/.test(name)) return undefined;
  const sha256 = isJsonObject(lfs) ? /^[\da-f]{64}$/.exec(String(lfs.sha256))?.[0] : undefined;
  return { repo, revision, name, size, sha256 };
}

function refusal(status: number, { origin }: URL, repo: string): ProviderError {
  const answer = `${origin} answered ${status} for ${repo}.`;
  if (status === 429 || status >= 500) {
    return new ProviderError(status === 429 ? "rate" : "transient", answer, { status });
  }
  // Without a token, the hub answers 401 for a name that does not exist.
  const advice = "Check the name. For a gated or private model, accept its terms and set HF_TOKEN.";
  return new ProviderError("other", `${answer} ${advice}`, { status });
}
