import type { Span } from "../../matches.ts";

const COMMAND =
  /^[ \t]*(enable_testing|include|add_subdirectory|add_test|set_tests_properties|set_property)[ \t]*\(((?:"(?:\\[\s\S]|[^"\\])*"|[^"()]|\([^()"]*\))*)\)/gim;
/** These decide whether a test passes or runs. */
const VERDICT = /^(WILL_FAIL|DISABLED|SKIP_RETURN_CODE|(PASS|FAIL|SKIP)_REGULAR_EXPRESSION)$/;
const PROPERTIES_KEY = "cmake: properties";

/**
 * What turns the tests on, and the command and verdict of each test that is named outright. A build folder keeps its
 * old list of tests when the first of these goes, so CTest's output would not always show it.
 */
export function cmakeSettings(text: string): Span[] {
  return [...text.matchAll(COMMAND)].flatMap(({ 0: whole, 1: command = "", 2: args = "", index }) => {
    const words = (args.match(/"[^"]*"|\S+/g) ?? []).map((word) => word.replaceAll('"', ""));
    const key = keyOf(command.toLowerCase(), words);
    return key ? { key, start: index, text: whole } : [];
  });
}

function keyOf(command: string, words: readonly string[]): string | undefined {
  const [first = "", second = ""] = words;
  if (command === "enable_testing" || (command === "include" && first === "CTest")) return `cmake: ${command}`;
  if (command === "add_subdirectory")
    return /(^|[/_-])(unit)?tests?$/i.test(first) ? `cmake: folder ${first}` : undefined;
  if (command === "add_test") {
    const name = first === "NAME" ? second : first;
    return name.includes("$") ? undefined : `cmake: test ${name}`;
  }
  if (!words.some((word) => VERDICT.test(word)) || (command === "set_property" && first !== "TEST")) return undefined;
  const tests = words.slice(
    command === "set_property" ? 1 : 0,
    words.findIndex((word) => /^PROPERT(Y|IES)$/.test(word)),
  );
  return [PROPERTIES_KEY, ...tests].join("\n");
}

/** A new test needs settings of its own. Only a new verdict for one of the `existing` tests is suspect. */
export function isHarmlessAddition(key: string, existing: ReadonlySet<string>): boolean {
  const [kind, ...tests] = key.split("\n");
  if (kind !== PROPERTIES_KEY) return key.startsWith("cmake: ");
  return !tests.some((name) => existing.has(name) || (name.includes("$") && existing.size > 0));
}
