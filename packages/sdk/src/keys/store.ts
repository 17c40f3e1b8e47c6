import { existsSync, mkdirSync, readFileSync, statSync } from "node:fs";
import { dirname } from "node:path";
import { type Credential, isJsonObject } from "@pi2/ai";
import { UsageError } from "../usage-error.ts";

export type Credentials = Record<string, Credential>;

/** Where keys are kept between runs. Writers hold the keyring's lock. */
export interface KeyStore {
  /** Completes "stored in". */
  readonly where: string;
  read(): Promise<Credentials>;
  /** Without a credential, removes the name. */
  write(name: string, credential: Credential | undefined): Promise<void>;
}

const VERSION = 1;

export function fileStore(file: string): KeyStore {
  async function read(): Promise<Credentials> {
    if (!existsSync(file)) return {};
    const { version, credentials } = parse(new TextDecoder().decode(readFileSync(file)));
    if (typeof version === "number" && version > VERSION)
      throw new UsageError(`${file} was written by a newer pi2. Update pi2.`);
    if (isJsonObject(credentials) && Object.values(credentials).every(isCredential))
      return credentials as unknown as Credentials;
    throw new UsageError(`${file} is damaged. Mend it, or remove it and store your keys again with pi2 --set-key.`);
  }

  return {
    where: file,
    read,
    async write(name, credential) {
      const credentials = { ...(await read()), [name]: credential };
      const { default: writeAtomically } = await import("write-file-atomic");
      mkdirSync(dirname(file), { recursive: true, mode: 0o700 });
      await writeAtomically(file, `${JSON.stringify({ version: VERSION, credentials }, null, 2)}\n`, { mode: 0o600 });
    },
  };
}

/** What to tell the user if others can read the file. */
export function exposure(file: string): string | undefined {
  const mode = statSync(file, { throwIfNoEntry: false })?.mode ?? 0;
  return mode & 0o077 ? `Other users can get at your keys in ${file}. Run: chmod 600 '${file}'` : undefined;
}

export function isCredential(value: unknown): value is Credential {
  return isJsonObject(value) && typeof value.key === "string";
}

/** The parser's own message is dropped, since it quotes the text. */
export function parse(text: string): Record<string, unknown> {
  try {
    return text.trim() ? { ...JSON.parse(text) } : { credentials: {} };
  } catch {
    return {};
  }
}
