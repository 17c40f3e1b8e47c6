import { mkdirSync } from "node:fs";
import { join } from "node:path";
import { messageOf } from "@pi2/agent-core/internal";
import type { Credential } from "@pi2/ai";
import type { Redactor } from "@pi2/tools/internal";
import { UsageError } from "../usage-error.ts";
import { type Credentials, exposure, fileStore, type KeyStore } from "./store.ts";

/** A token is renewed this long before it expires, so that it cannot do so on the way. */
const MARGIN_MS = 60_000;
/** Long enough to outwait another process's refresh, or the lock of one that was killed. */
const LOCK = { stale: 10_000, retries: { retries: 400, minTimeout: 20, maxTimeout: 200, randomize: true } };

export const credentialsFile = (configHome: string) => join(configHome, "credentials.json");

/** The stored keys and sign-ins. Whatever passes through here is made known to the redactor. */
export class Keyring {
  /** As last read or written. */
  stored: Credentials = {};
  readonly #store: KeyStore;
  readonly #folder: string;
  readonly #redactor: Redactor;

  constructor(store: KeyStore, folder: string, redactor: Redactor) {
    this.#store = store;
    this.#folder = folder;
    this.#redactor = redactor;
  }

  static async open(folder: string, kind: "file" | "keychain", redactor: Redactor, notify: (message: string) => void) {
    const file = credentialsFile(folder);
    const keyring = new Keyring(
      kind === "file" ? fileStore(file) : (await import("./keychain.ts")).keychainStore,
      folder,
      redactor,
    );
    const warning = exposure(file);
    if (warning) notify(warning);
    // A run whose key is in the environment can do without the store.
    await keyring.reread().catch((error: unknown) => notify(messageOf(error)));
    return keyring;
  }

  get where(): string {
    return this.#store.where;
  }

  /** Without a credential, removes the name. */
  put(name: string, credential: Credential | undefined): Promise<void> {
    return this.#locked(() => this.#write(name, credential));
  }

  /** The credential under `name`, renewed if it is about to expire. A refresh token works once, so one process does it. */
  async current(name: string, refresh: (stale: Credential) => Promise<Credential>): Promise<Credential | undefined> {
    const stale = () =>
      [this.stored[name]].find((credential) => (credential?.oauth?.expires ?? Number.NaN) < Date.now() + MARGIN_MS);
    if (stale()) {
      await this.#locked(async () => {
        await this.reread();
        const credential = stale();
        if (credential) await this.#write(name, await refresh(credential));
      });
    }
    return this.stored[name];
  }

  async #write(name: string, credential: Credential | undefined): Promise<void> {
    await this.#store.write(name, credential);
    await this.reread();
  }

  /** Takes in what other processes have stored. */
  async reread(): Promise<void> {
    this.stored = await this.#store.read();
    for (const [name, { key, oauth }] of Object.entries(this.stored)) {
      this.#redactor.add(name, key);
      this.#redactor.add(`${name}.refresh`, oauth?.refreshToken ?? "");
    }
  }

  async #locked(work: () => Promise<void>): Promise<void> {
    const { lock } = (await import("proper-lockfile")).default;
    const file = credentialsFile(this.#folder);
    let release: () => Promise<void>;
    try {
      mkdirSync(this.#folder, { recursive: true, mode: 0o700 });
      // Losing the lock after a long suspend is no reason to crash: the write itself is atomic.
      release = await lock(file, { ...LOCK, realpath: false, onCompromised: () => {} });
    } catch (error) {
      throw new UsageError(`Cannot lock ${file}: ${messageOf(error)}.`);
    }
    await work().finally(() => release().catch(() => {}));
  }
}
