import type { Json } from "@pi2/ai";
import { isCollection, isNode, LineCounter, parseDocument, visit } from "yaml";
import { FILE_TOO_DEEP, MAX_FILE_DEPTH } from "../limits.ts";
import { type Field, FileError, MAX_FIELD_CHARS } from "./fields.ts";

// To YAML, `path: {{file}}` is a map in a map. These private-use characters stand in for the braces meanwhile.
const [OPEN, CLOSE] = ["\u{10fffc}", "\u{10fffd}"];
const BRACED = /\{\{( *[\w.-]+ *)\}\}/g;

export interface Parsed {
  value: Json;
  /** The file's line for a place in the value. */
  lineOf(...path: (string | number)[]): number;
}

export function parseField({ key, source, line }: Field): Parsed {
  if (source.length > MAX_FIELD_CHARS) throw new FileError(`${key} is longer than ${MAX_FIELD_CHARS / 1024} KB`, line);
  const lineCounter = new LineCounter();
  const text = `value: ${source.replace(BRACED, `${OPEN}$1${CLOSE}`)}\n`;
  const document = parseDocument(withColonsQuoted(text), { lineCounter, prettyErrors: false, merge: true });
  const lineAt = (offset = 0) => line + lineCounter.linePos(offset).line - 1;
  const [error] = document.errors;
  const tooDeep = new FileError(`${key} ${FILE_TOO_DEEP}`, line);
  if (error?.code === "RESOURCE_EXHAUSTION") throw tooDeep;
  if (error) {
    const hint = source.includes("\u00a0") ? ". The file has non-breaking spaces; replace them with plain ones" : "";
    throw new FileError(error.message + hint, lineAt(error.pos[0]));
  }
  visit(document, {
    Collection(_, __, ancestors) {
      if (ancestors.filter(isCollection).length > MAX_FILE_DEPTH) throw tooDeep;
    },
    Alias(_, node, ancestors) {
      if (ancestors.some((outer) => isNode(outer) && outer.anchor === node.source))
        throw new FileError(`*${node.source} is inside what it stands for`, lineAt(node.range?.[0]));
    },
    Scalar(_, node) {
      if (typeof node.value === "string") node.value = node.value.replaceAll(OPEN, "{{").replaceAll(CLOSE, "}}");
      // 1.10 and 007 would lose digits. Where a number is wanted, the tool's schema makes it one.
      else if (typeof node.value === "number" && String(node.value) !== node.source) node.value = node.source;
    },
  });
  return {
    value: document.toJS().value,
    lineOf(...path) {
      const node = document.getIn(["value", ...path], true) as { range?: number[] } | undefined;
      return lineAt(node?.range?.[0]);
    },
  };
}

/** Quotes each value like that of `prompt: Summarise: this`, which YAML refuses and which can mean only one thing. */
function withColonsQuoted(text: string): string {
  const { errors } = parseDocument(text, { prettyErrors: false });
  const starts = errors.flatMap(({ code, pos }) => (code === "BLOCK_AS_IMPLICIT_KEY" ? pos[0] : []));
  let [quoted, done] = ["", 0];
  for (const start of starts) {
    if (start < done || /["'[{]/.test(text.charAt(start))) continue;
    const end = text.indexOf("\n", start);
    quoted += text.slice(done, start) + JSON.stringify(text.slice(start, end).trim());
    done = end;
  }
  return quoted + text.slice(done);
}
