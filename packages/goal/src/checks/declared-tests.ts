// Finds tests in source text without parsing it. Where a group ends is judged by indentation.

interface Language {
  files: RegExp;
  /** Comments and strings. Each alternative succeeds once it has begun, so that none is searched for twice. */
  literals: RegExp;
  /**
   * What matters in a line, told by the named groups that take part:
   * - `name`, after `suite` if the runner puts that first: a test. With `ifMarked`, only after a `mark`.
   * - `group`: a class or a block of tests. `other`: any other declaration.
   * - `skip`: this declaration, or else the next, is skipped.
   */
  tokens: RegExp[];
  /** As the first statement of a test, this skips it. */
  skipsItself?: RegExp;
  /** This skips the whole file. */
  skipsFile?: RegExp;
}

const MAX_LINE = 1000;

const anyOf = (...patterns: RegExp[]) => new RegExp(patterns.map(({ source }) => source).join("|"), "g");
const DOUBLE_QUOTED = /"[^"\\\n]*(?:\\.[^"\\\n]*)*"?/;
const SINGLE_QUOTED = /'[^'\\\n]*(?:\\.[^'\\\n]*)*'?/;
const CHARACTER = /'\\?.'/;
const TRIPLE_QUOTED = /"""[\s\S]*?(?:"""|$)/;
const SLASH_COMMENT = /\/\/.*|\/\*[\s\S]*?(?:\*\/|$)/;
const HASH_COMMENT = /(?<!\S)#.*/;

/** A test's title in quotes, as the group `name`. */
const TITLE = /(?<quote>["'`])(?<name>(?:\\.|(?!\k<quote>)[^\\])*)\k<quote>/.source;
const titled = (before: RegExp, after = /(?:)/) => new RegExp(before.source + TITLE + after.source);

const LANGUAGES: Language[] = [
  {
    files: /\.py$/,
    literals: anyOf(TRIPLE_QUOTED, /'''[\s\S]*?(?:'''|$)/, DOUBLE_QUOTED, SINGLE_QUOTED, /#.*/),
    tokens: [
      /^\s*(?<skip>@(?:\w+\.){0,2}skip\b)/,
      /^\s*(?:async )?def (?:(?<name>test\w*)|(?<other>\w))/,
      /^\s*(?<group>class) /,
    ],
    skipsItself: /^(?:self\.skipTest|pytest\.skip|raise (?:unittest\.)?SkipTest)\b/,
    skipsFile: /^pytestmark = \[?pytest\.mark\.skip\b/m,
  },
  {
    files: /\.[cm]?[jt]sx?$/,
    literals: anyOf(/\\./, SLASH_COMMENT, DOUBLE_QUOTED, SINGLE_QUOTED, /`[^`\\]*(?:\\[\s\S][^`\\]*)*`?/),
    tokens: [
      /(?<![\w$.])(?<group>(?<skip>x(?:describe|context)|(?:describe|context|suite|test\.describe)(?:\.\w+)?\.(?:skip|todo)))[.(]/,
      /(?<![\w$.])(?<skip>x(?:it|test|specify)|(?:it|test|specify)(?:\.\w+)?\.(?:skip|todo|failing|fails|fixme))(?:(?<other>\()|\.)/,
      /(?<![\w$.])(?<mark>(?:it|test)(?:\.\w+)?\.(?:each|for|skipIf|runIf))\b/,
      titled(/(?<ifMarked>[)`])\(/),
      titled(
        /(?<![\w$.])(?:f?it|(?:t\.|tap\.|Deno\.)?test|specify)(?:\.(?:only|serial|concurrent|sequential|cb))*\(/,
        /(?<skip>\)|, *\{ *(?:skip|todo): *(?:true|["'`]))?/,
      ),
    ],
    skipsItself: /^(?:return )?(?:this|t|ctx|context)\.skip\(\)/,
  },
  {
    files: /_test\.go$/,
    literals: anyOf(SLASH_COMMENT, DOUBLE_QUOTED, CHARACTER, /`[^`]*`?/),
    tokens: [/^func (?:\([^()]*\) )?(?!TestMain\()(?<name>(?:Test|Fuzz)(?![a-z])\w*)\(/],
    skipsItself: /^\w+\.Skip(?:f|Now)?\(/,
    skipsFile: /^\/\/go:build ignore$/m,
  },
  {
    files: /\.rs$/,
    literals: anyOf(SLASH_COMMENT, /r#"[\s\S]*?(?:"#|$)/, CHARACTER, /"[^"\\]*(?:\\[\s\S][^"\\]*)*"?/),
    tokens: [/#\[(?:(?<mark>(?:\w+::)?(?:test|rstest|test_case))|(?<skip>ignore))\b/, /\b(?<ifMarked>fn) (?<name>\w+)/],
  },
  {
    files: /\.(?:java|kt|groovy)$/,
    literals: anyOf(SLASH_COMMENT, TRIPLE_QUOTED, DOUBLE_QUOTED, CHARACTER),
    tokens: [
      /@(?:\w+\.)*(?:(?<skip>Disabled|Ignore|Test\(enabled *= *false)|(?<mark>(?:Parameterized|Repeated)?Test|TestFactory))\b/,
      /(?<![\w.:])(?<group>class) \w/,
      /\b(?<ifMarked>void|fun) (?<name>\w+)\(/,
      /\b(?<ifMarked>fun) `(?<name>[^`]+)`/,
      /(?<ifMarked>>) (?<name>\w+)\(/,
    ],
  },
  {
    files: /\.rb$/,
    literals: anyOf(/(?<![^\n])=begin[\s\S]*?(?:\n=end|$)/, HASH_COMMENT, DOUBLE_QUOTED, SINGLE_QUOTED),
    tokens: [
      /^\s*(?:RSpec\.)?(?<group>(?<skip>x(?:describe|context|feature)\b|(?:describe|context|feature)\b.*, (?::skip\b|skip: (?:true|["']))))/,
      titled(
        /^\s*(?:f?it|specify|example|scenario|test)[ (]/,
        /(?:(?<skip>\)?$|, (?::(?:skip|pending)\b|(?:skip|pending): (?:true|["'])))|)/,
      ),
      /^\s*def (?<name>test_\w+)/,
    ],
    skipsItself: /^(?:skip|pending)\b(?!.* (?:if|unless) )/,
  },
  {
    files: /\.(?:c|cc|cpp|cxx|h|hpp)$/,
    literals: anyOf(SLASH_COMMENT, /#if 0\b[\s\S]*?(?:#endif|#else|$)/, CHARACTER, DOUBLE_QUOTED),
    tokens: [
      /^\s*TEST(?:_[FP])?\((?!DISABLED_)(?<suite>\w+), *(?!DISABLED_)(?<name>\w+)\)/,
      /^\s*TYPED_TEST(?:_P)?\((?!DISABLED_)\w+, *(?!DISABLED_)(?<name>\w+)\)/,
      titled(
        /^\s*(?:TEST_CASE|SCENARIO)(?:_METHOD\(\w+, *|\()/,
        /(?<skip>, *"[^"]*\[[.!](?:hide)?\]| \* doctest::skip\((?:true)?\))?/,
      ),
      /^\s*BOOST_AUTO_TEST_CASE\((?<name>\w+)\)/,
    ],
    skipsItself: /^(?:GTEST_SKIP|SKIP)\(/,
  },
  {
    files: /\.bats$/,
    literals: anyOf(HASH_COMMENT, DOUBLE_QUOTED, SINGLE_QUOTED),
    tokens: [titled(/^\s*@test +/)],
    skipsItself: /^skip\b/,
  },
  {
    files: /(?:^|\/)CMakeLists\.txt$|\.cmake$/,
    literals: anyOf(/#\[=*\[[\s\S]*?(?:\]=*\]|$)/, /#.*/, DOUBLE_QUOTED),
    tokens: [
      /^\s*add_test *\((?:NAME +)?(?:"(?<name>[^"]+)")/i,
      /^\s*add_test *\((?:NAME +)?(?!NAME\b)(?<name>[^\s")]+)/i,
    ],
  },
];

/** The tests that a source file declares and does not always skip. Each is a part of the name that its runner reports. */
export function declaredTests(path: string, text: string): string[] {
  const language = LANGUAGES.find(({ files }) => files.test(path));
  if (!language || language.skipsFile?.test(text)) return [];
  const patterns = language.tokens.map((pattern) => new RegExp(pattern, `${pattern.flags}g`));
  const lines = codeLines(text, language);
  const names: string[] = [];
  let marked = false;
  let skipped = false;
  /** The indentation of the skipped group that we are in. */
  let skippedGroup = Number.POSITIVE_INFINITY;
  for (const [at, line] of lines.entries()) {
    const indent = line.search(/\S/);
    // A brace on a line of its own still belongs to the group.
    if (indent > skippedGroup || line.trim() === "{") continue;
    skippedGroup = Number.POSITIVE_INFINITY;
    const tokens = patterns.flatMap((pattern) => [...line.matchAll(pattern)]).sort((a, b) => a.index - b.index);
    for (const { groups: { mark, skip, name, suite, group, other, ifMarked } = {} } of tokens) {
      marked ||= mark !== undefined;
      skipped ||= skip !== undefined;
      if (name === undefined && !group && !other) continue;
      if (group && skipped) skippedGroup = indent;
      const isTest = name !== undefined && (marked || !ifMarked) && !skipped && indent < skippedGroup;
      if (isTest && !language.skipsItself?.test(lines[at + 1]?.trim() ?? "")) {
        names.push(suite ? `${suite}.${name}` : fixedPart(name));
      }
      marked = false;
      skipped = false;
    }
  }
  return names.filter(Boolean);
}

/** The lines that hold code, without comments and strings of several lines, and with a title beside its bracket. */
function codeLines(text: string, { literals }: Language): string[] {
  return text
    .replaceAll("\r\n", "\n")
    .replace(literals, (literal) => {
      if (!/^(?:["'`\\]|r#)/.test(literal)) return "";
      return literal.includes("\n") ? "``" : literal;
    })
    .replace(/\(\s+/g, "(")
    .replace(/^(TEST\w*\(\w+,)\s+/gm, "$1 ")
    .split("\n")
    .map((line) => line.slice(0, MAX_LINE).trimEnd())
    .filter(Boolean);
}

/** The longest stretch of a title that has no placeholder. */
function fixedPart(title: string): string {
  const parts = title.split(/[$#]\{[^{}]*\}|%[sdifjop#]|\$[\w.]+|\\[nrtux]/);
  const longest = parts.reduce((best, part) => (part.length > best.length ? part : best), "");
  return longest.replace(/\\(.)/g, "$1").trim();
}
