import { type Span, spansOf } from "../../matches.ts";

/** Ways to name a test task: `test`, `tasks.named("test")`, `tasks.withType<Test>().configureEach` and so on. */
const TASK = /\b(?:test|[a-z]\w{0,40}Test|Test)\b["'>)(]{0,4}(?:\.(?:configureEach|configure|all|get\(\)))?/.source;
const CHOICE =
  /(?:(?:exclude|include)(?:Tags|Engines|Categories|Groups|Test|TestsMatching)?|set(?:Excludes|Includes|(?:Exclude|Include)Patterns|IgnoreFailures|Enabled|OnlyIf)|ignoreFailures|enabled|isEnabled|onlyIf|dryRun|testClassesDirs|scanForTestClasses)\b/
    .source;
/** The rest of a statement, with a closure. A dependency is excluded by its group or module. */
const REST = /(?![ (]*(?:group|module)\b)[^\n;{}]*(?:\{[^{}]*\})?/.source;

const BLOCK = new RegExp(String.raw`${TASK}[ \t]*\{`, "g");
const IN_BLOCK = new RegExp(String.raw`\b(${CHOICE})${REST}`, "g");
const ELSEWHERE = new RegExp(
  String.raw`^[ \t]*(?:[\w.]{1,40}[.(<]["']?)?${TASK}\.(${CHOICE})${REST}|^.*\b(excludedTaskNames)\b.*`,
  "gm",
);

/** The statements of a build script that pick tests, or let them fail. */
export function gradleSettings(text: string): Span[] {
  const spans = spansOf(text, ELSEWHERE);
  let end = 0;
  for (const { index } of text.matchAll(BLOCK)) {
    if (index < end) continue;
    end = endOfBlock(text, index);
    for (const span of spansOf(text.slice(index, end), IN_BLOCK)) spans.push({ ...span, start: index + span.start });
  }
  let reached = 0;
  return spans
    .sort((a, b) => a.start - b.start)
    .filter((span) => {
      const isNew = span.start >= reached;
      if (isNew) reached = span.start + span.text.length;
      return isNew;
    })
    .map((span) => ({ ...span, key: `gradle: ${span.key}` }));
}

function endOfBlock(text: string, from: number): number {
  let depth = 0;
  for (let at = from; at < text.length; at++) {
    if (text[at] === "{") depth++;
    else if (text[at] === "}" && --depth === 0) return at;
  }
  return text.length;
}
