import { isAlias, isCollection, isMap, isNode, isScalar, LineCounter, type Pair, parseDocument, visit } from "yaml";
import { FILE_TOO_DEEP, MAX_FILE_DEPTH } from "../limits.ts";
import { type Field, type Fields, FileError, plainKey } from "./fields.ts";

const MAX_FIELD_CHARS = 32 * 1024;
// To YAML, `path: {{file}}` is a map in a map. These private-use characters stand in for the braces meanwhile.
const [OPEN, CLOSE] = ["\u{10fffc}", "\u{10fffd}"];
const BRACED = /\{\{( *[\w.-]+ *)\}\}/g;
const KEY = /^["']?\w[\w-]*["']?[ \t]*:(?!\/\/)/;
const NOT_A_KEY = "expected a key and its value, such as name: review, in line with the other keys";

type Source = ReturnType<typeof parse>;

export function fieldsOf(text: string, firstLine: number): Fields {
  const whole = parse(text.replace(BRACED, `${OPEN}$1${CLOSE}`), firstLine);
  const fields: Fields = new Map();
  for (const field of strictFields(whole) ?? looseFields(whole, firstLine)) {
    const twice = () => fail(`${field.key} is given twice. Keep one`, field.line);
    fields.set(plainKey(field.key), fields.has(plainKey(field.key)) ? { ...field, text: twice, parse: twice } : field);
  }
  return fields;
}

function parse(text: string, firstLine: number) {
  const lineCounter = new LineCounter();
  // Its check of keys compares each with every other.
  const document = parseDocument(text, { lineCounter, prettyErrors: false, merge: true, uniqueKeys: false });
  return { text, document, lineAt: (offset = 0) => firstLine + lineCounter.linePos(offset).line - 1 };
}

/** Nothing unless the text is a valid YAML map. */
function strictFields(source: Source): Field[] | undefined {
  const { contents, errors } = source.document;
  if (errors.length > 0 || !isMap(contents)) return undefined;
  visit(source.document, {
    Scalar(_, node) {
      if (typeof node.value === "string") node.value = withBraces(node.value);
      // 1.10 and 007 would lose digits. Where a number is wanted, the tool's schema makes it one.
      else if (typeof node.value === "number" && String(node.value) !== node.source) node.value = node.source;
    },
  });
  return contents.items.map((pair) => fieldOf(pair, source));
}

/** What other agents accept is often not YAML. Each key is then read by itself, and failing that as plain text. */
function looseFields(whole: Source, firstLine: number): Field[] {
  const margin = /^ *(?=[^\s#])/m.exec(whole.text)?.[0] ?? "";
  const text = whole.text.replaceAll(new RegExp(`^${margin}`, "gm"), "").replace(/^(#.*|(---|\.\.\.) *)$/gm, "");
  let next = firstLine;
  return text.split(new RegExp(`(?=${KEY.source})`, "m")).flatMap((part): Field[] => {
    const line = next;
    next += part.split("\n").length - 1;
    const [head] = KEY.exec(part) ?? [];
    if (!head) {
      if (/^\s*[{[]/.test(part) && whole.document.errors.length > 0) failWithError(whole, "it");
      const start = line + (/^\s*/.exec(part)?.[0].split("\n").length ?? 1) - 1;
      return part.trim() ? fail(part.includes("```") ? "remove the ``` lines" : NOT_A_KEY, start) : [];
    }
    const [key, value] = [head.replace(/[^\w-]/g, ""), part.slice(head.length)];
    const own = parse(withColonsQuoted(`${key}: ${value}`), line);
    // A second line in a name is a key gone wrong, which must not be taken for part of it.
    const stray = plainKey(key) === "name" ? value.split("\n").findIndex((each, index) => index && each.trim()) : -1;
    const asText = () => (stray > 0 ? fail(NOT_A_KEY, line + stray) : withBraces(value));
    return strictFields(own)?.slice(0, 1) ?? [{ key, line, text: asText, parse: () => failWithError(own, key) }];
  });
}

/** Quotes each value like that of `prompt: Summarise: this`, which YAML refuses and which can mean only one thing. */
function withColonsQuoted(text: string): string {
  const { errors } = parse(text, 1).document;
  const starts = errors.flatMap(({ code, pos }) => (code === "BLOCK_AS_IMPLICIT_KEY" ? pos[0] : []));
  return text.replace(/^([ -]*[\w-]+: +)([^"'[{\s].*)/gm, (line, head: string, value: string, at: number) =>
    starts.includes(at + head.length) ? head + JSON.stringify(value.trim()) : line,
  );
}

function fieldOf(pair: Pair, { text, document, lineAt }: Source): Field {
  const key = String(pair.key);
  const line = lineAt(isNode(pair.key) ? pair.key.range?.[0] : 0);
  const given = isNode(pair.value) ? pair.value : undefined;
  const node = (isAlias(given) && given.resolve(document)) || given;
  const written = withBraces(text.slice(node?.range?.[0] ?? 0, node?.range?.[1] ?? 0));
  return {
    key,
    line,
    text: () => (isScalar(node) ? String(node.value ?? "") : written),
    parse() {
      if (written.length > MAX_FIELD_CHARS) fail(`${key} is longer than ${MAX_FIELD_CHARS / 1024} KB`, line);
      visit(node ?? null, {
        Collection(_, each, ancestors) {
          if (ancestors.filter(isCollection).length >= MAX_FILE_DEPTH) fail(`${key} ${FILE_TOO_DEEP}`, line);
          const keys = isMap(each) ? each.items.map((item) => String(item.key)) : [];
          if (new Set(keys).size < keys.length) fail("a key is given twice here. Keep one", lineAt(each.range?.[0]));
        },
        Alias(_, alias, ancestors) {
          if (ancestors.some((outer) => isNode(outer) && outer.anchor === alias.source))
            fail(`*${alias.source} is inside what it stands for`, lineAt(alias.range?.[0]));
        },
      });
      return {
        value: node?.toJS(document) ?? null,
        lineOf(...path) {
          const inner = isCollection(node) ? node.getIn(path, true) : node;
          return isNode(inner) ? lineAt(inner.range?.[0]) : line;
        },
      };
    },
  };
}

const withBraces = (text: string) => text.replaceAll(OPEN, "{{").replaceAll(CLOSE, "}}");

function failWithError({ text, document, lineAt }: Source, key: string): never {
  const [error] = document.errors;
  if (error?.code === "RESOURCE_EXHAUSTION") fail(`${key} ${FILE_TOO_DEEP}`, lineAt());
  const hint = text.includes("\u00a0") ? ". The file has non-breaking spaces; replace them with plain ones" : "";
  return fail((error?.message ?? NOT_A_KEY) + hint, lineAt(error?.pos[0]));
}

function fail(message: string, line: number): never {
  throw new FileError(message, line);
}
