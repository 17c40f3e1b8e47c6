// Finds what is a secret by its form alone, in any text. This runs on all output, so it looks at few of its characters.
import { type Match, maskOf } from "../text/redactor.ts";
import { isDummyValue, MIN_TOKEN_CHARS, PREFIX, PREFIXES, TOKEN_NAMES, tokenAt } from "./tokens.ts";

const MAX_TOKEN_CHARS = 2048;
/** Room for an RSA key of 8,192 bits with a path before each line. */
const MAX_KEY_CHARS = 16 * 1024;
/** Between a key's header and its first line there may be the name of a cipher, or a path. */
const MAX_KEY_GAP = 600;
const MAX_HEADER_CHARS = 60;
const KEY_HEADER = /-----BEGIN [A-Z\d ]{0,20}PRIVATE KEY(?: BLOCK)?-----/g;
const KEY_LINE = /\\[nr]|-----(?:END|BEGIN)|[A-Za-z\d/][A-Za-z\d+/]*={0,2}/g;
const URL_PASSWORD = /:\/\/[^\s:/@"'`]{0,100}:([^\s/@"'`]{12,200})@/y;
const UNFINISHED_URL = /:(?:\/(?:\/[^\s/@"'`]{0,301})?)?$/;
const UNFINISHED_HEADER = /-{1,5}$|-----(?:B|BE|BEG|BEGI|BEGIN[A-Z\d ]{0,40}-{0,4})$/;
const PREFIX_STARTS = new Set(PREFIXES.flatMap((prefix) => Array.from(prefix, (_, at) => prefix.slice(0, at + 1))));
const LONGEST_PREFIX = Math.max(...PREFIXES.map(({ length }) => length));

const IN_TOKEN = Uint8Array.from({ length: 128 }, (_, code) => Number(/[\w.-]/.test(String.fromCharCode(code))));
const isInToken = (text: string, at: number) => {
  const code = text.charCodeAt(at);
  return code < 128 && IN_TOKEN[code] === 1;
};

/** The number tells two of a kind apart, as an edit needs. It is too short to confirm a guess by. */
function shapeMatch(name: string, value: string, start: number, context?: Match["context"]): Match {
  let hash = 0;
  for (let at = 0; at < value.length; at++) hash = Math.imul(hash ^ value.charCodeAt(at), 0x9e3779b1);
  return { start, end: start + value.length, mask: maskOf(`${name} #${(hash >>> 12).toString(36)}`), context };
}

export function isShapeMask(text: string): boolean {
  const name = /^\[REDACTED:(.+) #\w{1,4}\]$/.exec(text)?.[1] ?? "";
  return TOKEN_NAMES.has(name) || name === "private key" || name === "password";
}

export function findShapes(text: string): Match[] {
  return tokens(text).concat(passwords(text), privateKeys(text).lines);
}

/** The first place from which the rest of `text` could grow into one of the shapes. */
export function unfinishedShapeAt(text: string): number {
  const inEnding = (pattern: RegExp, chars: number) =>
    text.length - (pattern.exec(text.slice(-chars))?.[0].length ?? 0);
  const last = Math.max(0, text.length - MAX_KEY_CHARS - MAX_HEADER_CHARS);
  return Math.min(
    unfinishedToken(text),
    inEnding(UNFINISHED_URL, 304),
    inEnding(UNFINISHED_HEADER, MAX_HEADER_CHARS),
    last + privateKeys(text.slice(last)).unfinished,
  );
}

function tokens(text: string): Match[] {
  const matches: Match[] = [];
  // Only a long enough run of a token's characters can hold one, and going backwards rules one out soonest.
  for (let start = 0; start + MIN_TOKEN_CHARS <= text.length; ) {
    let at = start + MIN_TOKEN_CHARS - 1;
    while (at >= start && isInToken(text, at)) at--;
    if (at >= start) {
      start = at + 1;
      continue;
    }
    let end = start + MIN_TOKEN_CHARS;
    while (end < text.length && isInToken(text, end)) end++;
    const from = Math.max(0, start - 1);
    const run = text.slice(from, end);
    PREFIX.lastIndex = 0;
    for (let prefix = PREFIX.exec(run); prefix; prefix = PREFIX.exec(run)) {
      const token = tokenAt(run.slice(prefix.index, prefix.index + MAX_TOKEN_CHARS), 0);
      if (token?.isReal) matches.push(shapeMatch(token.name, token.value, from + prefix.index));
      if (token) PREFIX.lastIndex = prefix.index + token.value.length;
    }
    start = end + 1;
  }
  return matches;
}

function unfinishedToken(text: string): number {
  let start = text.length;
  while (start > Math.max(0, text.length - MAX_TOKEN_CHARS) && isInToken(text, start - 1)) start--;
  const from = Math.max(0, start - 1);
  const prefix = text.slice(from).search(PREFIX);
  if (prefix !== -1) return from + prefix;
  for (let at = Math.max(start, text.length - LONGEST_PREFIX); at < text.length; at++) {
    const isStart = !/[A-Za-z\d]/.test(text[at - 1] ?? "") || text[at - 2] === "\\";
    if (isStart && PREFIX_STARTS.has(text.slice(at))) return at;
  }
  return text.length;
}

/** Documentation and tests are full of `user:password@`, so only a password that looks generated counts. */
function passwords(text: string): Match[] {
  const matches: Match[] = [];
  for (let at = text.indexOf("://"); at !== -1; at = text.indexOf("://", at + 3)) {
    URL_PASSWORD.lastIndex = at;
    const [whole = "", value] = URL_PASSWORD.exec(text) ?? [];
    if (!value || /[${}<>()[\]*]|pass|secret/i.test(value) || isDummyValue(value)) continue;
    const kinds = value.replace(/%[\dA-F]{2}/g, "").match(/[A-Z]?[a-z]+|[A-Z]+|\d+/g) ?? [];
    if (kinds.length >= 4)
      matches.push(shapeMatch("password", value, at + whole.length - value.length - 1, [at, at + whole.length]));
  }
  return matches;
}

/** Line by line, so that the numbers, quotes and paths around them stay. `unfinished` is where a key has yet to end. */
export function privateKeys(text: string): { lines: Match[]; unfinished: number } {
  const lines: Match[] = [];
  let unfinished = text.length;
  for (const { 0: header, index } of text.includes("PRIVATE KEY") ? text.matchAll(KEY_HEADER) : []) {
    const from = index + header.length;
    const body = text.slice(from, from + MAX_KEY_CHARS);
    const context: [number, number] = [index, from];
    let [last, short] = [0, { value: "", at: 0 }];
    const take = (value: string, at: number) => lines.push(shapeMatch("private key", value, from + at, context));
    let hasEnded = body.length === MAX_KEY_CHARS;
    for (const { 0: part, index: at } of body.matchAll(KEY_LINE)) {
      if (part.startsWith("-") || at - last > MAX_KEY_GAP) {
        // The last line may be of any length.
        if (part === "-----END" && last > 0 && short.at > last) take(short.value, short.at);
        context[1] = from + at;
        hasEnded = true;
        break;
      }
      if (part.length >= 40 && isBase64(part)) {
        take(part, at);
        last = at + part.length;
        context[1] = from + last;
      } else if (
        short.at <= last &&
        part.length >= 4 &&
        isBase64(part) &&
        /^(\\[nr]|["'`\s]|$)/.test(body.slice(at + part.length, at + part.length + 2))
      ) {
        short = { value: part, at };
      }
    }
    if (!hasEnded && body.length - last <= MAX_KEY_GAP) unfinished = Math.min(unfinished, index);
  }
  return { lines, unfinished };
}

/** As opposed to a word, a number or a path. */
function isBase64(text: string): boolean {
  // Where there is no digit, short words are enough to make it an identifier.
  const words = /[\d+]/.test(text) ? /[A-Z]?[a-z]{3,}|\//g : /[A-Z]?[a-z]{2,}|\//g;
  return text.endsWith("==") || (/[A-Z]/.test(text) && text.replace(words, "").length >= text.length / 3);
}
