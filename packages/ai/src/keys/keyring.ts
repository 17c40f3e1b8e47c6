import { mkdirSync } from "node:fs";
import { acquireLock } from "../file-lock.ts";
import type { Environment } from "../http/proxy.ts";
import { Transport } from "../http/transport.ts";
import { PROFILES } from "../profiles.ts";
import type { Credential, ProviderProfile } from "../provider.ts";
import { messageOf, UsageError } from "../usage-error.ts";
import { credentialsFile, fileStore, type KeyStore, permissionWarning } from "./store.ts";

/** A token is renewed this long before it expires, so that it cannot do so on the way. */
const MARGIN_MS = 60_000;
/** Long enough to outwait another process's refresh, or the lock of one that was killed. */
const LOCK_WAIT_MS = 80_000;

export interface KeyringOptions {
  /** `credentials.json` in the folder, by default, or the OS keychain, which needs the package keytar. */
  store?: "file" | "keychain";
  /** Hears of each key and token that is read, so that it can be masked. */
  onSecret?(name: string, secret: string): void;
  /** Hears that the file is open to other users, or that the store cannot be read. Without this, the latter rejects. */
  onProblem?(message: string): void;
}

/** The stored keys and sign-ins. Any number of processes can share them. */
export class Keyring {
  /** As last read or written. */
  stored: Readonly<Record<string, Credential>> = {};
  readonly #store: KeyStore;
  readonly #folder: string;
  readonly #onSecret: KeyringOptions["onSecret"];

  private constructor(store: KeyStore, folder: string, onSecret: KeyringOptions["onSecret"]) {
    this.#store = store;
    this.#folder = folder;
    this.#onSecret = onSecret;
  }

  /** `folder`: pi2's config home, to share its keys, or a folder of your own. */
  static async open(folder: string, { store, onSecret, onProblem }: KeyringOptions = {}): Promise<Keyring> {
    const file = credentialsFile(folder);
    const opened = store === "keychain" ? (await import("./keychain.ts")).keychainStore : fileStore(file);
    const keyring = new Keyring(opened, folder, onSecret);
    const warning = permissionWarning(file);
    if (warning) onProblem?.(warning);
    // A run whose key is in the environment can do without the store.
    await keyring.reread().catch(onProblem && ((error: unknown) => onProblem(messageOf(error))));
    return keyring;
  }

  get where(): string {
    return this.#store.where;
  }

  /** Without a credential, removes the name. */
  put(name: string, credential: Credential | undefined): Promise<void> {
    return this.#locked(() => this.#write(name, credential));
  }

  /** Changes the credential as it is stored now, while no other process can. To leave it, return the one given. */
  update(name: string, change: (stored: Credential | undefined) => Promise<Credential | undefined>): Promise<void> {
    return this.#locked(async () => {
      await this.reread();
      const stored = Object.hasOwn(this.stored, name) ? this.stored[name] : undefined;
      const changed = await change(stored);
      if (changed !== stored) await this.#write(name, changed);
    });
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
      this.#onSecret?.(name, key);
      if (oauth?.refreshToken) this.#onSecret?.(`${name}.refresh`, oauth.refreshToken);
      if (typeof oauth?.data?.clientSecret === "string") this.#onSecret?.(`${name}.client`, oauth.data.clientSecret);
    }
  }

  async #locked(work: () => Promise<void>): Promise<void> {
    const file = credentialsFile(this.#folder);
    let release: () => Promise<void>;
    try {
      mkdirSync(this.#folder, { recursive: true, mode: 0o700 });
      release = await acquireLock(file, { waitMs: LOCK_WAIT_MS });
    } catch (error) {
      throw new UsageError(`Cannot lock ${file}: ${messageOf(error)}.`);
    }
    await work().finally(release);
  }
}

export interface KeySource {
  /** Completes "the key in". */
  where: string;
  credential: Credential;
  /** Its name in the store, if it is stored. */
  stored?: string;
}

export interface KeyLookup {
  keyring: Keyring;
  /** Where key variables and proxies are read. */
  env?: Environment;
  /** By default, the built-in ones. */
  profiles?: ReadonlyMap<string, ProviderProfile>;
  /** Where a sign-in is renewed, in place of its profile's issuer. */
  issuer?: string;
}

const BUILT_IN: ReadonlyMap<string, ProviderProfile> = new Map(Object.entries(PROFILES));
const REFRESH_TIMEOUT_MS = 30_000;

/**
 * The key for a profile: in its variable, or stored under its name, its variable's, or that of a profile with the same
 * variable. An instance with a label, such as `deepseek[work]`, has only its own.
 */
export function findKey(name: string, { keyring, env = {}, profiles = BUILT_IN }: KeyLookup): KeySource | undefined {
  const variable = profiles.get(name)?.keyVariable;
  const key = variable && env[variable]?.trim();
  if (key) return { where: variable, credential: { key } };
  const sharing = [...profiles].flatMap(([other, { keyVariable }]) => (keyVariable === variable ? other : []));
  const stored = [name, ...(variable ? [variable, ...sharing] : [])].find((one) => Object.hasOwn(keyring.stored, one));
  const credential = stored && keyring.stored[stored];
  return credential ? { where: `${keyring.where}, as ${stored}`, credential, stored } : undefined;
}

/** The credential for one request, with a sign-in's token renewed first if need be. */
export async function credentialFor(name: string, lookup: KeyLookup): Promise<Credential | undefined> {
  const { keyring, env = {}, profiles = BUILT_IN } = lookup;
  const source = findKey(name, lookup);
  const { refresh, issuer = "" } = profiles.get(name.replace(/\[.*/, ""))?.oauth ?? {};
  if (!source?.stored || !refresh) return source?.credential;
  // The caller cannot abort this: a refresh that is cut off may have spent the only refresh token.
  return keyring.current(source.stored, (stale) =>
    refresh(stale, {
      transport: new Transport(env),
      issuer: lookup.issuer ?? issuer,
      signal: AbortSignal.timeout(REFRESH_TIMEOUT_MS),
    }),
  );
}
