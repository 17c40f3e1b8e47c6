// Masking every value of a server would garble each file that says "production", so secrets are recognised by form.
import { existsSync } from "node:fs";
import type { OAuthSpec, ServerSpec } from "../contract.ts";

const SECRET_NAME = /auth(?!or(?!i))|key|token|secret|pass|pwd|credential|cookie|(^|[-_])pat$/i;
/** A long run of letters and digits, whatever it is called. */
const TOKEN = /^(?=.*[A-Za-z\d]{16})(?=.*\d)(?=.*[A-Za-z])[\w.+=-]{20,}$/;
/** Such as the password `postgres`, which is also in paths and in code. */
const WORD = /^[a-z]{1,12}$/;
const NAMED = /^-*([\w.-]+)(?:=|: *)(?!\/\/)(.+)$/s;

/** The secrets that a server is given, as pairs of a name and a value. */
export function secretsOf(spec: ServerSpec): [string, string][] {
  const given: [string, string][] =
    spec.transport === "stdio"
      ? [...Object.entries(spec.env), ...spec.args.map((arg, index) => namedArgument(arg, spec.args[index - 1]))]
      : [...Object.entries(spec.headers), ["url", spec.url], ...clientSecrets(spec.oauth || {})];
  return given.flatMap(([name, value]) =>
    secretsIn(name, value.trim())
      .filter((secret) => !WORD.test(secret))
      .map((secret): [string, string] => [`${spec.name}.${name}`, secret]),
  );
}

function clientSecrets({ clientSecret = "", privateKey = "" }: OAuthSpec): [string, string][] {
  return Object.entries({ clientSecret, privateKey }).filter(([, value]) => value);
}

/** `--token=x`, `--token x`, `TOKEN=x` or `Authorization: x`. */
function namedArgument(arg: string, before = ""): [string, string] {
  const [, name, value] = NAMED.exec(arg) ?? [];
  if (name && value) return [name, value];
  return [/^--?[\w-]+$/.test(before) && !arg.startsWith("-") ? before.replace(/^-+/, "") : "argument", arg];
}

function secretsIn(name: string, value: string): string[] {
  if (value.includes("://") && URL.canParse(value)) {
    const { password, pathname, searchParams } = new URL(value);
    const inQuery = [...searchParams].flatMap(([key, item]) => secretsIn(key, item));
    const inPath = pathname.split("/").filter((step) => TOKEN.test(step));
    return [password, ...inPath, ...inQuery, ...inQuery.map(encodeURIComponent)].filter(Boolean);
  }
  // Headers as JSON in one variable.
  const fields = [...value.matchAll(/"([\w-]+)"\s*:\s*"([^"]+)"/g)].flatMap(([, key = "", item = ""]) =>
    secretsIn(key, item),
  );
  const bare = value.replace(/^(Bearer|Basic|Token) +/i, "");
  const isPath = /^\.{0,2}\//.test(bare) && (/\.\w{2,4}$/.test(bare) || existsSync(bare));
  return (SECRET_NAME.test(name) && !isPath) || bare !== value || TOKEN.test(bare) ? [bare, ...fields] : fields;
}
