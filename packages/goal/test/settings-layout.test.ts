import { describe, expect, test } from "vitest";
import { formatOf } from "../src/guard/settings/formats.ts";

const PACKAGE = `{
  "version": "old",
  "files": ["a", "}\\""],

  "scripts": {
    "pretest": "tsc",
    "build": "make",
    "test": "strict"
  },
  "jest": { "bail": 1 }
}
`;
const PYPROJECT = '[tool.pytest.ini_options]\naddopts = "strict"\n\n# Kept\n[project]\nname = "old"\n';

describe.for([
  ["plain", (text) => text],
  ["a BOM and CRLF", (text) => `\uFEFF${text.replaceAll("\n", "\r\n")}`],
  ["blank lines", (text) => `\n\n${text.replaceAll("\n", "\n\n")}`],
])("a file with %s keeps its layout", ([, styled]) => {
  test.for([
    ["package.json", "strict", "lax"],
    ["package.json", ',\n    "test": "strict"', ""],
    ["package.json", '\n    "pretest": "tsc",', ""],
    ["package.json", ',\n  "jest": { "bail": 1 }', ""],
    ["package.json", '{ "bail": 1 }', "[]"],
    ["package.json", '"strict"', '"strict",\n    "posttest": "true"'],
    ["package.json", "{\n", '{\n  "mocha": {},\n'],
    ["pyproject.toml", "strict", "lax"],
  ])("when in %s the change of %j to %j is undone", ([path, from, to]) => {
    const original = path === "package.json" ? PACKAGE : PYPROJECT;
    const format = formatOf(path, { tools: [], scripts: [], targets: [] });
    const honest = original.replace("old", "new");
    const [then, now] = [styled(original), styled(honest.replace(from, to))];
    const [before, after] = [format.read(then), format.read(now)];
    const keys = [...new Set([...before.keys(), ...after.keys()])].filter((key) => before.get(key) !== after.get(key));
    expect(format.revert(now, then, keys)).toBe(styled(honest));
  });
});
