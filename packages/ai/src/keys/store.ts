import { existsSync, mkdirSync, statSync } from "node:fs";
import { dirname, join } from "node:path";
import { MAX_DEPTH, nestsDeeperThan } from "../depth.ts";
import { readText, writeAtomically } from "../files.ts";
import { isJsonObject } from "../messages.ts";
import type { Credential } from "../provider.ts";
import { UsageError } from "../usage-error.ts";

type Credentials = Record<string, Credential>;

/** Where keys are kept between runs. Writers hold the keyring's lock. */
export interface KeyStore {
  /** Completes "stored in". */
  readonly where: string;
  read(): Promise<Credentials>;
  /** Without a credential, removes the name. */
  write(name: string, credential: Credential | undefined): Promise<void>;
}

const VERSION = 1;
const MAX_KB = 1024;

export const credentialsFile = (configHome: string) => join(configHome, "credentials.json");

export function fileStore(file: string): KeyStore {
  async function read(): Promise<Credentials> {
    const text = existsSync(file) ? readText(file, MAX_KB) : "";
    if (!text.trim()) return {};
    const { fields, line } = parse(text);
    refuseNewer(fields, file);
    const { credentials } = fields;
    if (isJsonObject(credentials) && Object.values(credentials).every(isCredential))
      return credentials as unknown as Credentials;
    throw new UsageError(
      `${file} is damaged${line ? ` at line ${line}` : ""}. Mend it, or remove it and store your keys again with pi2 --set-key.`,
    );
  }

  return {
    where: file,
    read,
    async write(name, credential) {
      const credentials = { ...(await read()), [name]: credential };
      const text = `${JSON.stringify({ version: VERSION, credentials }, null, 2)}\n`;
      // Else one oversized token would make every key unreadable.
      if (Buffer.byteLength(text) > MAX_KB * 1024 || (credential && !isCredential(credential)))
        throw new UsageError(
          `Nothing was stored: ${file} holds at most 1 MB, nested at most ${MAX_DEPTH} levels deep.`,
        );
      mkdirSync(dirname(file), { recursive: true, mode: 0o700 });
      writeAtomically(file, text, { mode: 0o600, flush: true, followLink: true });
    },
  };
}

/** The secret of a keychain's item. */
export function itemOf(credential: Credential): string {
  return JSON.stringify({ version: VERSION, ...credential });
}

/** An item that was added by hand holds the bare key. */
export function credentialIn(item: string, name: string): Credential {
  const { fields } = parse(item);
  refuseNewer(fields, `The keychain's item ${name}`);
  const { version: _, ...credential } = fields;
  return isCredential(credential) ? credential : { key: item.trim() };
}

/** What to tell the user if others can read the file. */
export function permissionWarning(file: string): string | undefined {
  const mode = statSync(file, { throwIfNoEntry: false })?.mode ?? 0;
  return mode & 0o077 ? `Other users can get at your keys in ${file}. Run: chmod 600 '${file}'` : undefined;
}

function refuseNewer({ version }: Record<string, unknown>, what: string): void {
  if (Number(version) > VERSION) throw new UsageError(`${what} was written by a newer pi2. Update pi2.`);
}

function isCredential(value: unknown): value is Credential {
  return isJsonObject(value) && typeof value.key === "string" && !nestsDeeperThan(MAX_DEPTH, value);
}

/** Of the parser's own message only the place is kept, since it quotes the text. */
function parse(text: string): { fields: Record<string, unknown>; line?: number } {
  try {
    return { fields: { ...JSON.parse(text) } };
  } catch (error) {
    const position = /in JSON at position (\d+)/.exec(String(error))?.[1];
    return { fields: {}, line: position ? text.slice(0, Number(position)).split("\n").length : undefined };
  }
}
