import { basename } from "node:path";

const SECRET_NAMES = [
  /^\.env(\..*)?$/i,
  /^id_(rsa|dsa|ecdsa|ed25519)(?!.*\.pub$)([-_.].*)?$/i,
  /\.(pem|key|p8|p12|pfx|ppk|jks|keystore|kdbx)$/i,
  /^[._](netrc|pgpass|git-credentials)$/i,
];
export const ENV_TEMPLATE = /^\.env.*\.(example|sample|template|tmpl|dist|defaults|schema)$/i;

/** Whether a file's name marks it as secret, in any folder. Permissions, diffs and a goal's commits all use this. */
export function hasSecretName(path: string): boolean {
  const name = basename(path);
  return SECRET_NAMES.some((pattern) => pattern.test(name)) && !ENV_TEMPLATE.test(name);
}
