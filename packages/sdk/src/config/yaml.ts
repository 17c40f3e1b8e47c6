import { messageOf } from "@pi2/agent-core/internal";
import type { Json } from "@pi2/ai";
import { nestsDeeperThan } from "@pi2/ai/internal";
import { UsageError } from "@pi2/ai/text";
import { isScalar, LineCounter, parseDocument, visit } from "yaml";

const MAX_DEPTH = 32;
/** Hints for hard-to-see mistakes in a config that was pasted from a page or a shell. */
const PASTED: [RegExp, string][] = [
  [/\u00a0/, " The file has non-breaking spaces; replace them with plain ones."],
  [/^```/m, " Remove the ``` lines."],
  [/(^|[{[,-]) *\*[*./]/m, ' Put a pattern that starts with * in quotes, as in "*.ts".'],
];

export function parseYaml(file: string, text: string): Json {
  const lineCounter = new LineCounter();
  const problemAt = (offset: number, problem: string) =>
    new UsageError(`${file}:${lineCounter.linePos(offset).line}: ${problem}`);
  const tooDeep = new UsageError(`${file}: it is nested more than ${MAX_DEPTH} levels deep.`);
  // The pretty errors quote the line, which may hold a key. Its check of keys compares each with every other.
  const document = parseDocument(text, { lineCounter, prettyErrors: false, merge: true, uniqueKeys: false });
  const [error] = document.errors;
  if (error?.code === "RESOURCE_EXHAUSTION") throw tooDeep;
  if (error) throw problemAt(error.pos[0], `${error.message}.${PASTED.find(([sign]) => sign.test(text))?.[1] ?? ""}`);

  visit(document, {
    Map(_, { items }) {
      const seen = new Set<unknown>();
      for (const key of items.map((pair) => pair.key).filter(isScalar)) {
        if (seen.has(key.value)) throw problemAt(key.range?.[0] ?? 0, "this key is given twice. Keep one.");
        seen.add(key.value);
      }
    },
  });
  let value: Json;
  try {
    value = document.toJS();
  } catch (error) {
    throw new UsageError(`${file}: ${messageOf(error).replace(/^Excessive alias.*/, "it uses too many aliases")}.`);
  }
  if (nestsDeeperThan(MAX_DEPTH, value)) throw tooDeep;
  return value;
}
