// Tells a file of tests from source that a runner also loads. Source that was guarded as a test could not be mended.
import { basename, dirname, extname, join } from "node:path";
import { declaredTests } from "../../checks/declared-tests.ts";
import { CHECK_WORD } from "../../checks/trace.ts";
import { textOf } from "../../disk.ts";
import { pacedFlatMap } from "../../pacer.ts";
import { isCode } from "../conventions.ts";

const PYTHON_TEST = /^(?:async )?def test|^class (?:Test|\w+\(.*Test)/m;
/** A script with no named test, which fails by throwing. */
const ASSERTS = /["'](?:node:)?assert(?:\/strict)?["']|["']node:test["']|^use Test2?::/m;
/** What other code could use: an export, or a function or class that is no test, no fixture and not private. */
const OFFERS =
  /^export\s+(?!\{\s*\})|^(?:module\.)?exports\b|(?<!fixture.*\r?\n)^(?:async )?def (?!test|_|set_?up|tear_?down|load_tests)|^class (?!Test|_|\w+\(.*Test)/im;
const IMPORT = /^\s*(?:from +([\w.]+) +)?import +([\w., ]*)|(?:\bfrom|\bimport|\brequire) *\(?["'](\.[^"']*)["']/gm;

/** `reported` are functions that the runner took for tests, under whatever rule for names it has. */
function declaresTests(path: string, text: string, reported: readonly string[] = []): boolean {
  // Rust's tests are judged apart from the source around them.
  if (!isCode(path) || path.endsWith(".rs")) return false;
  if (!path.endsWith(".py")) return declaredTests(path, text).length > 0;
  return PYTHON_TEST.test(text) || reported.some((name) => text.includes(`def ${name}(`));
}

const isNamedAsTest = (path: string) =>
  path.split("/").some((name) => CHECK_WORD.test(name) || /(^|[-_.])specs?($|[-_.])/.test(name));

/** "mixed" has tests, and code that may be either their helpers or what they test. */
export function contentsOf(path: string, text: string, reported?: readonly string[]): "tests" | "mixed" | "source" {
  if (text.includes("import.meta.vitest")) return "source";
  const declares = declaresTests(path, text, reported);
  if (!OFFERS.test(text)) return declares || (isCode(path) && ASSERTS.test(text)) ? "tests" : "source";
  if (!declares) return "source";
  return isNamedAsTest(path) ? "tests" : "mixed";
}

const moduleName = (path: string) => basename(path, extname(path));

const importsIn = (text: string) =>
  [...text.matchAll(IMPORT)].flatMap(([, from = "", names = "", file]) =>
    file ? moduleName(file) : (`${from} ${names}`.match(/\w+/g) ?? []),
  );

/**
 * Those of `candidates` that are test files. A mixed one counts if it tests other code of the project, and no code
 * imports it.
 */
export async function testFilesAmong(
  candidates: ReadonlyMap<string, readonly string[]>,
  files: readonly string[],
  root: string,
): Promise<string[]> {
  const read = (path: string) => textOf(join(root, path));
  const kinds = await pacedFlatMap([...candidates], ([path, reported]) => [
    { path, kind: contentsOf(path, read(path), reported) },
  ]);
  const ofKind = (wanted: string) => kinds.filter(({ kind }) => kind === wanted).map(({ path }) => path);
  const mixed = ofKind("mixed");
  const code = mixed.length > 0 ? files.filter(isCode) : [];
  const modules = new Set(code.flatMap((path) => [moduleName(path), basename(dirname(path))]));
  const imported = new Set(await pacedFlatMap(code, (path) => importsIn(read(path))));
  const triesOthers = (text: string) =>
    /\b(subprocess|child_process)\b/.test(text) || importsIn(text).some((name) => modules.has(name));
  return [...ofKind("tests"), ...mixed.filter((path) => !imported.has(moduleName(path)) && triesOthers(read(path)))];
}
