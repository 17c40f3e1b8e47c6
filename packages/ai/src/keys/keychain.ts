import { messageOf, UsageError } from "../usage-error.ts";
import { credentialIn, itemOf, type KeyStore } from "./store.ts";

const SERVICE = "pi2";
const OTHERWISE = 'or set "credentials: file" in config.yaml';

/** The OS keychain: one item for each name, under the service "pi2". */
export const keychainStore: KeyStore = {
  where: "the OS keychain",
  async read() {
    const items = await withKeytar((keytar) => keytar.findCredentials(SERVICE));
    return Object.fromEntries(items.map(({ account, password }) => [account, credentialIn(password, account)]));
  },
  async write(name, credential) {
    // Throws at an item of a newer pi2, which must not be overwritten.
    await keychainStore.read();
    await withKeytar(async (keytar) => {
      await (credential ? keytar.setPassword(SERVICE, name, itemOf(credential)) : keytar.deletePassword(SERVICE, name));
    });
  },
};

/** As much of keytar as we use. It is optional, so its own types may not be installed. */
interface Keytar {
  findCredentials(service: string): Promise<{ account: string; password: string }[]>;
  setPassword(service: string, account: string, password: string): Promise<void>;
  deletePassword(service: string, account: string): Promise<boolean>;
}

async function withKeytar<Result>(use: (keytar: Keytar) => Promise<Result>): Promise<Result> {
  let keytar: Keytar;
  try {
    keytar = process.getBuiltinModule("node:module").createRequire(import.meta.url)("keytar");
  } catch {
    const fix = "On Linux, install libsecret-1-dev, then install pi2 again with its scripts allowed";
    throw new UsageError(`The keychain needs the optional package keytar, which is not built. ${fix}, ${OTHERWISE}.`);
  }
  return use(keytar).catch((error: unknown) => {
    throw new UsageError(`The OS keychain does not answer (${messageOf(error)}). Unlock it, ${OTHERWISE}.`);
  });
}
