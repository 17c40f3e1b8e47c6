import { existsSync, mkdirSync, readFileSync } from "node:fs";
import { dirname } from "node:path";
import { readText, writeAtomically } from "@pi2/ai/internal";
import { UsageError } from "@pi2/ai/text";
import { isMap, isNode, isScalar, parseDocument, stringify } from "yaml";
import { parseYaml } from "./yaml.ts";

/** Sets keys at the top of a config, or removes those that are undefined. No other byte of the file changes. */
export function saveToConfig(file: string, values: Record<string, string | undefined>): void {
  const exists = existsSync(file);
  if (exists) parseYaml(file, readText(file));
  const saved = Object.entries(values).reduce(
    (text, [key, value]) => withKey(file, text, key, value),
    exists ? readFileSync(file, "utf8") : "",
  );
  mkdirSync(dirname(file), { recursive: true, mode: 0o700 });
  writeAtomically(file, saved, { flush: true, followLink: true });
}

/** Splices the text, since writing the document out again would also reformat it. */
function withKey(file: string, text: string, key: string, value: string | undefined): string {
  const { contents } = parseDocument(text, { uniqueKeys: false });
  const empty = contents === null || (isScalar(contents) && contents.value === null);
  if (!empty && (!isMap(contents) || contents.flow))
    throw new UsageError(`${file} is not one key a line, so set ${key} in it yourself.`);
  const pairs = isMap(contents) ? contents.items : [];
  const pair = pairs.find((pair) => isScalar(pair.key) && String(pair.key.value).toLowerCase() === key);
  const written = stringify(value, { lineWidth: 0 })?.trim();

  if (!pair || !isNode(pair.key)) {
    if (value === undefined) return text;
    const newline = text.includes("\r\n") ? "\r\n" : "\n";
    const first = pairs[0]?.key.range[0] ?? 0;
    const indent = / *$/.exec(text.slice(0, first))?.[0];
    return `${text}${/[^\n\ufeff]$/.test(text) ? newline : ""}${indent}${key}: ${written}${newline}`;
  }
  const [keyStart, keyEnd] = pair.key.range;
  const given = isScalar(pair.value) && pair.value.source === "" ? undefined : pair.value?.range;
  const colon = text.indexOf(":", keyEnd) + 1;
  const [start, end] = given ?? [colon, colon];
  // A block scalar's range takes in its last line break.
  const rest = text.slice(text.slice(0, end).trimEnd().length);
  if (value !== undefined) return `${text.slice(0, start)}${given ? "" : " "}${written}${rest}`;
  return text.slice(0, keyStart).replace(/ *$/, "") + rest.replace(/^[ \t]*\r?\n/, "");
}
