// The bytes of files, which do not go through the Web API.
import { UsageError } from "@pi2/sdk";
import { fetch } from "undici";
import { type Api, causeOf } from "./api.ts";
import type { Network } from "./network.ts";
import type { Attachment } from "./types.ts";

const TIMEOUT_MS = 300_000;
const TRIES = 4;

export class Files {
  readonly #api: Api;
  readonly #network: Network;
  readonly #token: string;

  constructor(api: Api, network: Network, token: string) {
    this.#api = api;
    this.#network = network;
    this.#token = token;
  }

  async download({ url, size }: Attachment, maxBytes: number): Promise<Uint8Array> {
    const tooLarge = new UsageError(`It is larger than ${Number((maxBytes / 2 ** 20).toPrecision(3))} MB.`);
    if (!url) throw new UsageError("Slack does not give out its content. Upload the file itself.");
    if (size > maxBytes) throw tooLarge;
    return this.#retrying(async () => {
      const response = await this.#request(url, { headers: { authorization: `Bearer ${this.#token}` } });
      const chunks: Uint8Array[] = [];
      let length = 0;
      for await (const chunk of response.body ?? []) {
        length += chunk.length;
        if (length > maxBytes) throw tooLarge;
        chunks.push(chunk);
      }
      if (length !== size && response.headers.get("content-type")?.startsWith("text/html"))
        throw new UsageError("Slack sent its sign-in page in place of the file. The app needs the scope files:read.");
      return Buffer.concat(chunks);
    });
  }

  /** Resolves to the id of a file that nobody sees yet. The address for its bytes needs no token. */
  store(filename: string, body: Uint8Array): Promise<string> {
    return this.#retrying(async () => {
      const { upload_url = "", file_id = "" } = await this.#api.call("files.getUploadURLExternal", (web) =>
        web.files.getUploadURLExternal({ filename, length: body.length }),
      );
      await (await this.#request(upload_url, { method: "POST", body })).body?.cancel();
      return file_id;
    });
  }

  /** Follows redirects within Slack. */
  async #request(address: string, init: { method?: string; headers?: Record<string, string>; body?: Uint8Array }) {
    const signal = AbortSignal.timeout(TIMEOUT_MS);
    let url = this.#network.check(address);
    for (let redirects = 0; ; redirects++) {
      const response = await fetch(url, { ...init, dispatcher: this.#network, redirect: "manual", signal });
      if (response.ok) return response;
      await response.body?.cancel();
      const { status, headers } = response;
      const location = headers.get("location");
      if (location && redirects < 5) url = this.#network.check(location, url);
      else throw new (status >= 500 || status === 429 ? Error : UsageError)(`Slack answered with status ${status}.`);
    }
  }

  async #retrying<Value>(transfer: () => Promise<Value>): Promise<Value> {
    for (let failures = 1; ; failures++) {
      try {
        return await transfer();
      } catch (error) {
        if (error instanceof UsageError) throw error;
        if (failures === TRIES) throw new UsageError(`The transfer failed: ${causeOf(error)}`);
        await this.#api.backOff(failures);
      }
    }
  }
}
