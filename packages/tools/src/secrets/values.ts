// Finds the secrets in settings. To mask every value would garble each file that says "production", so a value counts by
// its name or its shape.
import { MIN_LENGTH } from "../text/string-set.ts";

export interface Secret {
  name: string;
  value: string;
  /** For a short or ordinary word such as `postgres`: it is masked only between these. */
  between?: [string, string];
}

const SECRET_WORD =
  /(^|_)(\w*(token|secret|password|passwd|passphrase|apikey)s?|pass|pwd?|pin|key|keys|auth|authorization|credentials?|cookie|salt|pat|dsn)(_|$)/;
/** Such a setting tells about a secret, and is none. */
const ABOUT =
  /(^|_)(max|min|public|publishable)_|_(file|path|dir|sock|url|uri|endpoint|host|name|user|type|method|mode|header|prefix|length|ttl|expiry|algorithm|enabled|provider|helper)$|^pwd$/;
const NO_VALUE =
  /^(true|false|yes|no|on|off|null|none|)$|^(~|\.{1,2})\/|^\/[\w.-]+(\/[\w.-]+)+\/?$|^\$[({A-Z_]|^[<{[]|^your[-_]/i;
const WORDS = /^[A-Za-z][a-z]*$|^[a-z]+([-_. ][a-z]+){1,2}$|^\d+$/;
/** How the tokens of well-known services begin. */
const TOKEN =
  /\b(gh[pousr]_|github_pat_|glpat-|xox[abeprs]-|xapp-|npm_|pypi-|hf_|sk-|[sr]k_(live|test)_|whsec_|SG\.|AIza|ya29\.|AKIA|ASIA|dop_v1_|shp(at|ss)_|hvs\.|eyJ)(?=[\w.-]{0,200}[A-Z\d])[\w.-]{16,}/g;
const URL_PASSWORD = /:\/\/([^\s:/@"']{0,200}):([^\s/"']{1,500})@/g;
const SETTING =
  /([A-Za-z_][\w.-]{0,100})["']?[ \t]*(?:=|:(?!\/\/))[ \t]*(?:"((?:[^"\\\n]|\\.)*)"|'([^'\n]*)'|([^\s"'#][^\s]*(?: [^\s#=]+(?=$|\s))*))/gm;
const PRIVATE_KEY = /-----BEGIN [A-Z ]*PRIVATE KEY[A-Z ]*-----(.*?)(?:-----END|$)/gs;

const wordsOf = (name: string) =>
  name
    .replace(/([a-z])([A-Z])/g, "$1_$2")
    .replace(/[-.]/g, "_")
    .toLowerCase();

/** A long run of letters and digits in no order. `hex` also takes what could be the id of a commit. */
function looksRandom(value: string, hex: boolean): boolean {
  if (!/^[\w+/=.~-]{20,}$/.test(value) || NO_VALUE.test(value)) return false;
  if (/^[\da-f-]+$/i.test(value)) return hex;
  const run = value.match(/[A-Za-z\d+]{16,}/g)?.find((part) => /\d.*\d/.test(part) && /[A-Za-z]/.test(part));
  return run !== undefined && (hex || (/[a-z]/.test(run) && /[A-Z]/.test(run)));
}

function secretOf(name: string, value: string, between: [string, string]): Secret {
  return value.length < MIN_LENGTH || WORDS.test(value) ? { name, value, between } : { name, value };
}

function inSetting(name: string, given: string, between: [string, string], inFile: boolean): Secret[] {
  const [, scheme = "", value = ""] = /^((?:Bearer|Basic|Token) +)?(.*)$/is.exec(given) ?? [];
  if (NO_VALUE.test(value) || /PRIVATE KEY/.test(value)) return [];
  if (value.includes("://")) return inAddress(name, value);
  const words = wordsOf(name);
  const isNamed = scheme !== "" || (SECRET_WORD.test(words) && !ABOUT.test(words));
  if (isNamed) return [secretOf(name, value, [between[0] + scheme, between[1]])];
  return looksRandom(value, inFile) ? [{ name, value }] : [];
}

/** Tokens in a URL, as of a webhook. Its password is found wherever the URL stands. */
function inAddress(name: string, url: string): Secret[] {
  const parts = url.slice(url.indexOf("://") + 3).split(/[/?&@]/);
  return parts.flatMap((part) => {
    const [, key = "", value = part] = /^([\w-]+)=(.+)$/.exec(part) ?? [];
    const isSecret =
      looksRandom(value, url.includes(`${value}@`)) || (SECRET_WORD.test(wordsOf(key)) && value.length >= MIN_LENGTH);
    return isSecret ? { name, value } : [];
  });
}

/** What is a secret by its form, whatever stands around it. */
function byForm(name: string, text: string): Secret[] {
  const tokens = Array.from(text.matchAll(TOKEN), ([value]): Secret => ({ name, value }));
  const passwords = [...text.matchAll(URL_PASSWORD)].flatMap(([, user, value = ""]) =>
    NO_VALUE.test(value) ? [] : secretOf(`${name} password`, value, [`://${user}:`, "@"]),
  );
  // Line by line, since a program may number the lines or show only some.
  const keyLines = [...text.matchAll(PRIVATE_KEY)].flatMap(
    ([, body = ""]) => body.replaceAll("\\n", "\n").match(/[\w+/=]{16,}/g) ?? [],
  );
  return [...tokens, ...passwords, ...keyLines.map((value) => ({ name: `${name} private key`, value }))];
}

export function secretsInVariable(name: string, value: string): Secret[] {
  return [...inSetting(name, value.trim(), [`${name}=`, ""], false), ...byForm(name, value)];
}

/** For the formats that settings have: dotenv, shell, INI, TOML, YAML and JSON, and those of `.netrc` and `.pgpass`. */
export function secretsInFile(name: string, text: string): Secret[] {
  const settings = [...text.matchAll(SETTING)].flatMap(([whole, key = "", double, single, bare]) => {
    const value = double ?? single ?? bare ?? "";
    const at = whole.lastIndexOf(value);
    const found = inSetting(key, value, [whole.slice(0, at), whole.slice(at + value.length)], true);
    // A program that has read the file prints a short secret without the quotes.
    const unquoted = found.flatMap((secret): Secret[] =>
      secret.between ? [{ ...secret, between: [`${key}=`, ""] }] : [],
    );
    return [...found, ...unquoted];
  });
  const form = /netrc$/.test(name)
    ? /(password\s+)(\S+)/g
    : /pgpass$/.test(name)
      ? /^((?:[^:\n]*:){4})(.+)/gm
      : undefined;
  const own = Array.from(form ? text.matchAll(form) : [], ([, lead = "", value = ""]) =>
    secretOf(name, value, [lead, ""]),
  );
  const alone =
    /^\S{16,}$/.test(text.trim()) && settings.length === 0 && !text.includes("://")
      ? [{ name, value: text.trim() }]
      : [];
  return [...settings, ...own, ...alone, ...byForm(name, text)];
}
