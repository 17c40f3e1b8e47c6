// Passwords in compose files, Kubernetes manifests and the like. Such files also hold translations, schemas and the names
// of secrets that are kept elsewhere, and whatever is taken for a secret is masked in every file, so much is asked of it.
import { type Setting, settingsIn } from "./settings.ts";
import { isDummyValue } from "./tokens.ts";
import { byForm, inSetting, looksRandom, privateKeysIn, type Secret, turnsIn, wordsOf } from "./values.ts";

/** Most such files have none of these, and are not parsed. */
const HINT =
  /(pass(word|wd|phrase)?|pwd|secret|token|psk|salt|pepper|dsn|webhook(_?url)?|(?<=[a-z_-])key(_?base)?)(?![\w-])|:\/\/[^\s/]+@/i;
const PASSWORD = /(^|_)(\w*(password|(?<!ht)passwd)|passphrase|pass|pwd|requirepass)$/;
const OTHER_SECRET =
  /(^|_)(secret|token|apikey|(api|app|access|secret|private|master|encryption|signing|license)_key(_base)?)$/;
/** Under these, only a value that looks generated counts. */
const MAYBE_SECRET = /(^|_)(key|psk|salt|pepper|dsn|webhook(_url)?)$/;
/** As in `existingSecret` and `secretKeyRef`: the value is a name. */
const REFERS = /(^|_)(existing|pull|tls|ref|from|use|reset|forgot|change|confirm|show|enter)(_|$)/;
/** Words joined by dashes or dots are a name, unless the setting is a password. Brackets belong to templates and code. */
const NAME = /^[a-z]+\d{0,2}([-_./:][a-z]*\d{0,4})*$|^[A-Z]+\d?(_[A-Z]+\d?)*$/;
const NOT_LITERAL = /[\s\\]|[^ -~]|\{|\$[$(]|^[*&@!]|^\w[\w.]*[([]|^(var|local|data|module|each|self|secrets|env)\./;
const IN_COMMAND = /(?<![\w-])--(\w*-?(?:password|pass|secret|token))[ =]["']?([^\s"',\]]+)/g;
const KUBERNETES_SECRET = /^kind: *["']?Secret["']?[ \t]*$/m;
const ITS_DATA = /^(data|stringData):[ \t]*\n((?:[ \t]+.*\n|#.*\n|\n)+)/gm;

export function secretsInConfig(fileName: string, text: string): Secret[] {
  const keys = text.includes("PRIVATE KEY") ? privateKeysIn(fileName, text) : [];
  if (!HINT.test(text)) return keys;
  // With the line after each, which has the value in a list of variables.
  const lines = text.split("\n");
  const hints = lines.map((line) => HINT.test(line));
  const relevant = lines.filter((_, at) => hints[at] || hints[at - 1]).join("\n");
  // A word that is also the name of the service or the user is a default, and hiding it would hide nothing.
  const isHidden = ({ value, between }: Secret) =>
    !between || !lines.some((line, at) => !hints[at] && line.includes(value) && !hints[at - 1]);
  const flags = Array.from(
    relevant.matchAll(IN_COMMAND),
    ([whole, name = "", value = ""]): Setting => ({ name, value, around: [whole.slice(0, -value.length), ""] }),
  );
  return [
    ...keys,
    ...[...settingsIn(fileName, relevant), ...flags].flatMap(inConfigSetting).filter(isHidden),
    ...byForm(fileName, relevant, "settings").filter((secret) => isHidden(secret) && !NOT_LITERAL.test(secret.value)),
    ...(KUBERNETES_SECRET.test(text) ? text.split(/^---.*$/m).flatMap(inManifest) : []),
  ];
}

function inConfigSetting(setting: Setting): Secret[] {
  const words = wordsOf(setting.name);
  const isPassword = PASSWORD.test(words);
  if (REFERS.test(words) || /(^|_)proxy_pass$/.test(words)) return [];
  const isNamed = isPassword || OTHER_SECRET.test(words);
  if (!isNamed && !MAYBE_SECRET.test(words)) return [];
  // An item of a list in quotes, as in `- "DB_PASSWORD=…"`, ends in the list's quote.
  const given = setting.value.replace(/^([^"']+)["'],?$/, "$1");
  // The default in `${DB_PASSWORD:default}`, which has been read as a setting of its own.
  if (/^[^{]+\}$/.test(given)) return [];
  const isVariable = /^[A-Z\d_]+$/.test(setting.name) || setting.around[0].startsWith("--");
  return inSetting({ ...setting, value: given }, "secrets").filter(({ value, between }) => {
    if (NOT_LITERAL.test(value) || value.includes("://")) return false;
    if (!isNamed) return words !== "key" && looksRandom(value, true);
    // In lower case, `password: Passwort` is more likely a translation.
    if (between) return isVariable ? isPassword || !NAME.test(value) : isPassword && /\d/.test(value);
    if (isPassword && isVariable) return true;
    if (isPassword) return /\d|[^\w.-](?!$)/.test(value) && !/^\w+(\.\w+)+$/.test(value);
    return isVariable ? !isDummyValue(value) : !NAME.test(value) && turnsIn(value) >= 4 && /\d/.test(value);
  });
}

/** A Secret's values are judged as a secret file's are, and so is what their base64 stands for. */
function inManifest(manifest: string): Secret[] {
  if (!KUBERNETES_SECRET.test(manifest)) return [];
  return [...`${manifest}\n`.matchAll(ITS_DATA)].flatMap(([, field, block = ""]) =>
    settingsIn("", block).flatMap((setting) => {
      if (field === "stringData") return inSetting(setting, "secrets");
      const { name, value } = setting;
      if (!/^[A-Za-z\d+/]{4,}={0,2}$/.test(value)) return [];
      const plain = Buffer.from(value, "base64").toString().trim();
      const inner = [
        ...inSetting({ name, value: plain, around: [`${name}=`, ""] }, "secrets"),
        ...byForm(name, plain, "secrets"),
      ];
      const nested = settingsIn(name, plain).flatMap((one) => inSetting(one, "secrets"));
      const isBinary = plain.includes("\ufffd");
      return isBinary || inner.length + nested.length > 0
        ? [{ name, value, onlyWhole: true }, ...(isBinary ? [] : [...inner, ...nested])]
        : [];
    }),
  );
}
