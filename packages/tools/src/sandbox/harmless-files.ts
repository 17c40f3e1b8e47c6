// Files with a secret's name that a command may read, whoever has written them.
import { isUtf8 } from "node:buffer";
import { createPrivateKey, X509Certificate } from "node:crypto";
import { readFileSync, statSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { orNothing } from "@pi2/ai/internal";
import type { ToolboxContext } from "../context.ts";
import { entriesOf } from "../folder-walk.ts";
import { askGit } from "../host-programs.ts";
import { KnownSecrets, MAX_BYTES } from "../secrets/known-secrets.ts";

const CERTIFICATE = /\.(pem|crt|cer|cert)$/i;
/** As `X509Certificate` prints them. */
const THIS_MACHINE =
  /^(CN=|DNS:|IP Address:)(([\w*.-]+\.)?localhost(\.localdomain)?|127(\.\d+){3}|0\.0\.0\.0|::1|(0:){7}1)$/i;

/** Nothing for what is no file, or is too large to judge. */
export function contentOf(path: string): Buffer | undefined {
  const stats = orNothing(() => statSync(path));
  return stats?.isFile() && stats.size <= MAX_BYTES.secrets ? orNothing(() => readFileSync(path)) : undefined;
}

/** Only a certificate from after `since` vouches for a key. */
export function isHarmless(toolbox: ToolboxContext, path: string, content: Buffer, since: number): boolean {
  return holdsNoSecret(path, content) || isLocalhostKey(path, content, since) || isInGit(toolbox, path);
}

/** Such as a certificate or a copy of a template. The secrets of a binary file, such as a key store, cannot be listed. */
function holdsNoSecret(path: string, content: Buffer): boolean {
  const kind = /\.pem$/i.test(path) ? "other" : "secrets";
  return isUtf8(content) && new KnownSecrets().addFile(path, content, kind).length === 0;
}

/** As a development server makes for itself. */
function isLocalhostKey(path: string, content: Buffer, since: number): boolean {
  const key = orNothing(() => createPrivateKey(content));
  if (!key) return false;
  const vouches = (file: string) => {
    if (statSync(file).ctimeMs < since) return false;
    const certificate = new X509Certificate(contentOf(file) ?? "");
    const names = certificate.subjectAltName?.split(", ") ?? certificate.subject.match(/^CN=.*/gm);
    return names?.every((name) => THIS_MACHINE.test(name)) && certificate.checkPrivateKey(key);
  };
  const folder = dirname(path);
  return entriesOf(folder).some(({ name }) => CERTIFICATE.test(name) && orNothing(() => vouches(join(folder, name))));
}

/** Tracked, or a copy of what is, as a build makes of a key for tests. Any command can read that from git. */
function isInGit(toolbox: ToolboxContext, path: string): boolean {
  const git = (...args: string[]) => String(askGit(toolbox, dirname(path), args)).trim();
  if (git("ls-files", "--", basename(path))) return true;
  const object = git("hash-object", "--no-filters", "--", basename(path));
  return object !== "" && git("cat-file", "-t", object) === "blob";
}
