import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { subjectOf } from "../src/commit-message.ts";
import { inlineSyntaxOf } from "../src/guard/inline/inline-tests.ts";
import { itemsOf } from "../src/guard/inline/rust.ts";

const SEEDED = { seed: 16, numRuns: 300 };
const names = fc.uniqueArray(fc.constantFrom("a", "b", "c", "d"));
/** Text that would end an item early if it were read as code. */
const noise = fc.constantFrom("", '"}"', "'}'", 'r#"}"; #[test]"#', "/* } */", "// }\n", "{ [0; 2] }");

/** A version of a file: each function, and each test, is marked with `mark`. */
const rustFile = (mark) =>
  fc.tuple(names, names, names, noise).map(([functions, documented, tests, text]) => {
    const doc = (name) => (documented.includes(name) ? `/// \`\`\`\n/// doc_${mark}_${name}();\n/// \`\`\`\n` : "");
    const cases = tests.map((name) => `    #[test]\n    fn test_${mark}_${name}() { ${text} }\n`).join("");
    const source = functions.map((name) => `${doc(name)}pub fn ${name}() { ${text}; source_${mark}_${name}() }\n`);
    return `${source.join("\n")}${cases && `\n#[cfg(test)]\nmod tests {\n${cases}}\n`}`;
  });
const pythonFile = (mark) =>
  fc.tuple(names, names).map(([functions, documented]) => {
    const doc = (name) => (documented.includes(name) ? `    """\n    >>> doc_${mark}_${name}()\n    """\n` : "");
    return functions.map((name) => `def ${name}(x: int = 0):\n${doc(name)}    source_${mark}_${name}()\n`).join("\n");
  });
const vitestFile = (mark) =>
  fc.tuple(names, names, fc.constantFrom("", "/}/", '"`"', "`\n}\n`", "// `\n")).map(([functions, tested, text]) => {
    const block = (name) =>
      name === "a"
        ? `if (import.meta.vitest) { test_${mark}_a(); }\n`
        : `if (import.meta.vitest) {\n  ${text};\n  test_${mark}_${name}();\n}\n`;
    const source = (name) => `export function ${name}() {\n  source_${mark}_${name}();\n}\n`;
    return functions.map((name) => source(name) + (tested.includes(name) ? block(name) : "")).join("\n");
  });
const found = (text, pattern) => (text.match(pattern) ?? []).sort();

test.for([
  ["lib.rs", rustFile],
  ["calc.py", pythonFile],
  ["calc.ts", vitestFile],
])("two versions of %s combine into all the source of one and all the tests of the other", ([path, file]) => {
  const { combine } = inlineSyntaxOf(path, true);
  const holds = (source, tests) => {
    const combined = combine(source, tests, () => false);
    expect(found(combined, /source_\w+/g)).toEqual(found(source, /source_\w+/g));
    expect(found(combined, /(test|doc)_new_\w+/g)).toEqual(found(tests, /(test|doc)_new_\w+/g));
    expect(combined).not.toMatch(/test_old/);
  };
  fc.assert(fc.property(file("old"), file("new"), holds), SEEDED);
});

test("source that only asks whether Vitest runs it holds no test", () => {
  const text = "if (!import.meta.vitest) {\n  main();\n}\nfunction f() {\n  if (import.meta.vitest) return;\n}\n";
  expect(inlineSyntaxOf("main.ts").testsIn(text)).toEqual([]);
});

const MODULE = "#[cfg(test)]\nmod tests {\n    #[test]\n    fn t() { assert!(a()); }\n}\n";
const FIRST = "//! Own.\n\npub fn a() -> bool { false } // Why.\n\n";

describe.for([
  ["plain", (text) => text],
  ["CRLF", (text) => text.replaceAll("\n", "\r\n")],
  ["a BOM", (text) => `\uFEFF${text}`],
  ["blank lines", (text) => `\n\n${text.replaceAll("\n", "\n\n")}`],
  ["no last newline", (text) => text.trimEnd()],
])("Rust tests that are put back, with %s,", ([, styled]) => {
  const putBack = (now, then) => inlineSyntaxOf("lib.rs").combine(styled(now), styled(then), () => false);
  const files = [FIRST + MODULE, `${FIRST}${MODULE}\npub fn z() {}\n`, `//! Own.\n${MODULE}${FIRST.slice(9)}`];

  test.for(files)("leave %j byte for byte if only they changed", (file) => {
    for (const now of [file.replace("a())", "true)"), file.replace(MODULE, ""), `${file}\n#[test]\nfn more() {}\n`])
      expect(putBack(now, file)).toBe(styled(file));
  });

  test.for(files)("keep their place in %j beside changed source", (file) => {
    const changed = file.replace("false", "1 > 2");
    expect(putBack(changed.replace("a())", "true)"), file)).toBe(styled(changed));
    const visible = (text) => text.split("\n").filter((line) => line.trim());
    if (!file.endsWith(MODULE))
      expect(visible(putBack(changed.replace(MODULE, ""), file))).toEqual(visible(styled(changed)));
  });
});

test("tests that are put back take the line endings that the file has now", () => {
  const crlf = (text) => text.replaceAll("\n", "\r\n");
  const now = crlf(`${FIRST}${MODULE}fn z() {}\n`);
  expect(inlineSyntaxOf("lib.rs").combine(now.replace("a())", "true)"), FIRST + MODULE, () => false)).toBe(now);
});

test("the items of any text add up to it", () => {
  const text = fc
    .array(fc.constantFrom(..."{}[]();\"'\\\n", "#[test]", "//", "/*", "*/", "fn a", 'r#"'))
    .map((parts) => parts.join(""));
  fc.assert(
    fc.property(text, (given) => itemsOf(given).reduce((all, item) => all + item.text, "") === given),
    SEEDED,
  );
});

test("a commit's subject is one short line of whole words", () => {
  const words = fc.array(fc.stringMatching(/^[A-Z]{1,20}$/), { minLength: 1, maxLength: 30, size: "max" });
  const holds = (given) => {
    const subject = subjectOf(`${given.join(" ")}\nMore`, "WIP: ");
    const kept = subject.replace(/^WIP: |…$/g, "").split(" ");
    expect([subject.length <= 72, kept]).toEqual([true, given.slice(0, kept.length)]);
  };
  fc.assert(fc.property(words, holds), SEEDED);
});
