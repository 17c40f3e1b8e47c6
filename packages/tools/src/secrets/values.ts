// Tells which settings are secrets. To mask every value would garble each file that says "production", so a value counts
// by its name or its shape.
import { MIN_LENGTH } from "../text/string-set.ts";
import { type Setting, settingsIn } from "./settings.ts";
import { findShapes, privateKeys } from "./shapes.ts";
import { isDummyValue, PREFIX } from "./tokens.ts";

export interface Secret {
  name: string;
  value: string;
  /** For a short or ordinary word such as `sunflower`: it is masked only between one of these pairs. */
  between?: [string, string][];
  /** A part of it may stand in public text, and is not masked. */
  onlyWhole?: boolean;
  /** So may its middle and its end. */
  onlyStart?: boolean;
}

type Origin = "variable" | "secrets" | "settings";

/** These say "secret" wherever they stand in a name. */
const SECRET_WORD =
  /(^|_)(\w*(secret|password|passwd|passphrase|apikey)s?|pass|pwd|pw|credentials?|authorization)(_|$)/;
/** These do at its end, and elsewhere make it likely. */
const LAST_WORD =
  /(^|_)(\w*token|key|pin|auth|cookie|salt|pepper|pat|dsn|seed|mnemonic|signature|sig)s?(_(\d+|base|b64|base64|hex|old|new|prod\w*|dev\w*|test|live|staging))*$/;
/** Any other key whose value is a word is that of a table or a map. */
const KIND_OF_KEY = /api|app|secret|pass|access|private|auth|master|admin|licen[sc]e|crypt|sign|jwt|session/;
const ANY_WORD = /(^|_)(\w*token|key|auth|cookie|session|jwt|private|hook|webhook)s?(_|$)/;
/** Such a setting describes a secret, and is not one itself. */
const ABOUT =
  /(^|_)(max|min|public|publishable|site|anon)(_|$)|^signingkey$|(^|_)(cache|sort|primary|partition|foreign|idempotency|routing|object|project|i18n|hot|ssh_host|gpg)_key$|_(file|path|dir|sock|url|uri|endpoint|host|domain|name|user|username|email|type|method|mode|header|prefix|length|ttl|expiry|expires|lifetime|timeout|algorithm|enabled|required|provider|helper|store|backend|region|version|policy|arn|ref)$|^(old)?pwd$/;
/** What these hold may look random, and stands in sources and lock files too. */
const IDENTIFIER =
  /(^|_)(id|ids|uuid|guid|sha\d*|commit|rev|revision|ref|hash|digest|checksum|integrity|fingerprint|etag|version|bucket|image|tag|branch|merge|address|contract|tenant|lineage|serial|model|certificate(_authority)?_data|cert)$/;
const NO_VALUE =
  /^(true|false|yes|no|on|off|null|none|nil|undefined|[|>][-+]?|[[{(]|\[\]|\{\}|\*+|x+|\.{3})?$|^(~|\.{1,2})\/|^\$[({]|^<.*>$|^\{\{|^<%|^[[{]\s*["'{]|^ENC\[|^!\w+ |^your[-_ ]|^(op|vault|ref\+\w+):\/\/|^arn:/i;
const VARIABLE = /^\$([A-Z_][A-Z\d_]*|[a-z_]+)(\/.*|:\$.*)?$|^%\w+%$/;
/** Default development credentials. They are not secret, and sources are full of them. */
const WELL_KNOWN =
  /^((my|super|very|top|not|a|so|dev|test|local|dummy|fake|example|sample|default|some|the|insecure|please|jwt|db|app|api|session|development|testing|secret|pass|password|passwd|key|token|change|replace|changeme|changethis|changeit|me|this|it|in|production|here|todo|placeholder|admin|root|user|guest|postgres|postgresql|mysql|mariadb|mongo|redis|rabbitmq|minio|minioadmin|elastic|keycloak|docker|foo|bar)[-_ ]?){1,8}(\d|12|123|1234|12345|123456)?!?$/i;
const WORDS =
  /^[A-Za-z][a-z]*$|^[A-Za-z][a-z]+([-_. ][a-z]+|[A-Z][a-z]{2,}){1,2}$|^[A-Z]+(_[A-Z]+)+$|^[\d.]{1,15}[a-z]{0,2}$/;
const LOOSE_TOKEN = new RegExp(String.raw`(?:${PREFIX.source}|\beyJ)(?=[\w.-]{0,200}[A-Z\d])[\w.-]{16,}`, "g");
/** A token can stand in the place of the user. */
const URL_USER = /(?<=:\/\/)[\w.~-]{20,200}(?=(:[^\s/@]{0,500})?@)/g;
const URL_PASSWORD = /:\/\/([^\s:/@"']{0,200}):([^\s/"']{1,500})@/g;

export const wordsOf = (name: string) =>
  name
    .replace(/([a-z\d])([A-Z])/g, "$1_$2")
    .replace(/[-. ]/g, "_")
    .toLowerCase();

/** A long run of letters and digits in no order. `hex` also takes what could be the id of a commit. */
export function looksRandom(value: string, hex: boolean): boolean {
  if (!/^[\w+/=.~-]{20,}$/.test(value) || isPath(value)) return false;
  if (/^[\da-f-]+$/i.test(value)) return hex && /[a-f]/i.test(value) && !isDummyValue(value);
  return (value.match(/[A-Za-z\d+]{16,}/g) ?? []).some(
    (run) =>
      /[A-Za-z]/.test(run) &&
      turnsIn(run) >= 5 &&
      !isDummyValue(run) &&
      (hex || (/[a-z]/.test(run) && /[A-Z]/.test(run))),
  );
}

/** How many words and numbers it splits into. */
export const turnsIn = (text: string) => text.match(/[A-Z]?[a-z]+|[A-Z]+|\d+/g)?.length ?? 0;

/** Base64 can begin with a slash too, but has neither words nor dots. */
function isPath(value: string): boolean {
  if (/^[A-Z]:\\|^[\w.-]+(\/[\w.-]+)*\.(json|pem|key|p8|p12|jks|txt|ya?ml|crt|env|sock)$/.test(value)) return true;
  return /^(\/[\w.@+-]+)+\/?$/.test(value) && (/[._-]/.test(value) || turnsIn(value) < value.length / 4);
}

const isNoValue = (value: string) =>
  new Set(value).size < 3 || NO_VALUE.test(value) || VARIABLE.test(value) || WELL_KNOWN.test(value) || isPath(value);

/** How programs print a variable: `env`, `export`, JSON, YAML, Python and Node. */
const printedForms = (name: string): [string, string][] =>
  ["=", '="', "='", '": "', '":"', "': '", ": ", ": '", ': "'].map((gap) => [name + gap, /["']$/.exec(gap)?.[0] ?? ""]);

function secretOf(name: string, value: string, between: () => [string, string][]): Secret {
  return value.length < MIN_LENGTH || WORDS.test(value) ? { name, value, between: between() } : { name, value };
}

export function inSetting({ name, value: given, around }: Setting, origin: Origin): Secret[] {
  if (given.includes("PRIVATE KEY") || given.includes("-----BEGIN")) return [];
  const lines = given.split("\n");
  if (lines.length > 1) {
    // A line that is a setting itself is judged by its own name.
    const own = lines
      .map((line) => line.trim())
      .filter((line) => line.length >= MIN_LENGTH && !/^\W?[\w.-]+\W?\s?[=:][^=]/.test(line));
    return own.flatMap((value) =>
      inSetting({ name, value, around: ["", ""] }, origin).filter(({ between }) => !between),
    );
  }
  const [, scheme = "", rest = ""] = /^((?:Bearer|Basic|Token) +|base64:)?(.*)$/is.exec(given.trim()) ?? [];
  const value = /^\$\{\w+:?[-=](.+)\}$/.exec(rest)?.[1] ?? rest;
  if (isNoValue(value)) return [];
  if (/^[\w+:.-]+:\/\//.test(value)) return inAddress(name, value);

  const words = wordsOf(name);
  const isAbout = ABOUT.test(words);
  const isNamed = scheme !== "" || (!isAbout && (SECRET_WORD.test(words) || LAST_WORD.test(words)));
  if (isNamed && origin !== "settings") {
    // A number under such a name is a limit or a duration, unless the name ends in the secret.
    if (/^\d+[a-z]{0,2}$/.test(value) && (value.length < 4 || !/(pin|pass|password|pwd|secret|key|token)$/.test(words)))
      return [];
    if (WORDS.test(value) && /key$/.test(words) && !KIND_OF_KEY.test(words)) return [];
    const whole = secretOf(name, value, () => [[around[0] + scheme, around[1]], ...printedForms(name)]);
    // A list of keys is taken apart by the program that uses it.
    const parts = value.split(/[,;: ]+/).filter((part) => part !== value && looksRandom(part, true));
    return [whole, ...parts.map((part) => ({ name, value: part }))];
  }
  const isLikely = isNamed || (!isAbout && ANY_WORD.test(words) && !IDENTIFIER.test(words));
  if (isLikely && /^\S{12,}$/.test(value) && turnsIn(value) >= 4 && /\d/.test(value) && !isDummyValue(value))
    return [{ name, value }];
  if (origin === "settings")
    return isNamed && /pass|secret/.test(words) && !WORDS.test(value) && value.length >= MIN_LENGTH
      ? [{ name, value }]
      : [];
  const isPublic = IDENTIFIER.test(words) || /(^|_)(public|publishable)(_|$)/.test(words);
  return !isPublic && looksRandom(value, origin === "secrets") ? [{ name, value }] : [];
}

/** Tokens in a URL, as of a webhook. Its user and password are found wherever the URL stands. */
function inAddress(name: string, url: string): Secret[] {
  const [, rest = ""] = /:\/\/(?:[^/]*@)?[^/?;]*(.*)/s.exec(url) ?? [];
  const isHook = /hook|dsn|secret|token|key/i.test(name + url);
  const parts = rest.split(/[/?&;]/).filter((part) => {
    const [, key, value = ""] = /^([\w-]+)=(.+)$/.exec(part) ?? [];
    if (key === undefined) return looksRandom(part.replace(/^\w*:/, ""), isHook);
    const words = wordsOf(key);
    const isNamed = (SECRET_WORD.test(words) || LAST_WORD.test(words)) && !ABOUT.test(words);
    return isNamed ? value.length >= MIN_LENGTH && !isNoValue(value) : looksRandom(value, false);
  });
  return parts.map((part) => ({ name, value: part.replace(/^[\w-]+=(?=.)/, "") }));
}

/** Line by line, since a program may number the lines or show only some. */
export function privateKeysIn(name: string, text: string): Secret[] {
  const lines = privateKeys(text).lines.map(({ start, end }) => text.slice(start, end));
  const putty = /^Private-Lines: \d+\n([^:]+)\n/m.exec(text)?.[1]?.split("\n") ?? [];
  // A long key begins with its public half, which certificates repeat.
  const isEarly = (at: number) => lines.length > 4 && at <= lines.length / 4;
  return [...lines, ...putty].map((value, at) => ({
    name: `${name} private key`,
    value,
    onlyWhole: isEarly(at),
    onlyStart: true,
  }));
}

/** What is a secret by its form, whatever stands around it. Among secrets, less is asked of a token than in output. */
export function byForm(name: string, text: string, origin: Origin): Secret[] {
  const loose = origin === "settings" ? [] : (text.match(LOOSE_TOKEN) ?? []);
  const tokens = loose.filter(
    (token) => !isDummyValue(token.slice(4)) && turnsIn(token) >= 5 && !/^(npm|hf)_[a-z]+_/.test(token),
  );
  const passwords = [...text.matchAll(URL_PASSWORD)].flatMap(([, user, value = ""]) =>
    isNoValue(value) || value === user ? [] : secretOf(`${name} password`, value, () => [[`://${user}:`, "@"]]),
  );
  const users = (text.match(URL_USER) ?? []).filter((user) => looksRandom(user, true));
  return [...[...tokens, ...users].map((value) => ({ name, value })), ...passwords, ...privateKeysIn(name, text)];
}

export function secretsInVariable(name: string, value: string): Secret[] {
  const inner = /^\s*\{|;/.test(value) ? settingsIn("", `${name}=${value}`).slice(1) : [];
  return [
    ...inSetting({ name, value: value.trim(), around: [`${name}=`, ""] }, "variable"),
    ...inner.flatMap((setting) => inSetting(setting, "settings")),
    ...byForm(name, value, "variable"),
  ];
}

/** `templates` gives the text of such files as `.env.example`. A value that was copied from there is no secret. */
export function secretsInFile(
  name: string,
  text: string,
  kind: "secrets" | "settings",
  templates = () => "",
): Secret[] {
  const settings = settingsIn(name, text);
  const only = text.trim();
  const isAlone = /^\S{8,}$/.test(only) && !/^[\w.-]+[=:][^=]|^[A-Z_]+=$|:\/\/|^[[{<#]/.test(only) && !isNoValue(only);
  const alone = isAlone && (kind === "secrets" || /token|secret|key|pass/i.test(name)) ? [{ name, value: only }] : [];
  const found = [...settings.flatMap((setting) => inSetting(setting, kind)), ...alone, ...byForm(name, text, kind)];
  const shown = found.length > 0 ? templates() : "";
  if (shown.trim() === "") return found;
  const copied = new Set([
    ...settingsIn(name, shown).map(({ value }) => value),
    ...Array.from(shown.matchAll(URL_PASSWORD), ([, , value]) => value),
  ]);
  return found.filter(({ value }) => !copied.has(value) || findShapes(value).length > 0);
}
