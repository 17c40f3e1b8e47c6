// Tells the model when its change has left a JSON file unparsable, which nothing else may notice for a long time.
import { basename, dirname } from "node:path";
import { orNothing } from "@pi2/ai/internal";
import { countNewlines } from "../text/amounts.ts";
import type { Rewrite } from "./unified-diff.ts";

const JSON_FILE = /\.(jsonc?|ipynb|geojson|webmanifest|jsonld|code-workspace|har|avsc)$/i;
/** Their readers take comments and trailing commas. */
const LOOSE_FILE = /\.(jsonc|code-workspace)$|^([tj]sconfig|\.?devcontainer|\.eslintrc|deno|turbo)\b/i;
const LOOSE_FOLDERS = [".vscode", ".zed"];

const isStrictJson = (text: string) => orNothing(() => JSON.parse(text)) !== undefined;

export async function jsonNote(path: string, rewrite: Rewrite): Promise<string | undefined> {
  if (!JSON_FILE.test(path)) return undefined;
  const [before = "", after = ""] = [rewrite.before, rewrite.after].map((text) => text.replace(/^\ufeff/, ""));
  if (isStrictJson(after)) return undefined;
  // The error of JSON.parse quotes the file, perhaps a part of a secret, and often has no position.
  const { printParseErrorCode, visit } = await import("jsonc-parser");
  const loose =
    LOOSE_FILE.test(basename(path)) || LOOSE_FOLDERS.includes(basename(dirname(path))) || /^\s*\/[/*]/m.test(before);
  const problemIn = (text: string) => {
    let first: string | undefined;
    const onError = (code: number, offset: number) => {
      const words = printParseErrorCode(code).replace(/(?<=[a-z])(?=[A-Z])/g, " ");
      first ??= `${words.toLowerCase()} at line ${countNewlines(text.slice(0, offset)) + 1}`;
    };
    // Deep nesting overflows its stack.
    orNothing(() => visit(text, { onError }, { disallowComments: !loose, allowTrailingComma: loose }));
    return first;
  };
  const problem = problemIn(after);
  const still = problem && before.trim() !== "" && problemIn(before) ? "still " : "";
  return problem && `[The file is ${still}not valid JSON: ${problem}.]`;
}
