import { expect, test } from "vitest";
import { toolsIn } from "./harness.ts";

const NOTEBOOK = '{\n "cells": [\n  {"source": ["x = 1"]}\n ]\n}\n';

test.each([
  ["a.ipynb", NOTEBOOK, "x = 1", 'x = "1"', "is not valid JSON: comma expected at line 3"],
  ["a.ipynb", NOTEBOOK, "x = 1", "x = 1\ny = 2", "is not valid JSON: unexpected end of string at line 3"],
  ["a.ipynb", NOTEBOOK, "x = 1", "x = 2", ""],
  ["package.JSON", '\ufeff{\r\n"a": 1\r\n}', "1", "1,", "is not valid JSON: property name expected at line 3"],
  ["package.json", '\ufeff{"a": 1}', "1", "2", ""],
  ["package.json", '{"a": 1}', "1", "1 /* one */", "is not valid JSON: invalid comment token at line 1"],
  ["package.json", '{"a": 1,}', "1", "2", "is still not valid JSON: property name expected at line 1"],
  ["tsconfig.app.json", '{"a": 1}', "1", "1, /* one */", ""],
  ["tsconfig.json", '{"a": 1}', "1}", "1", "is not valid JSON: close brace expected at line 1"],
  ["own.json", '// Mine\n{"a": 1}', "1", "2", ""],
  ["a.js", "{1}", "}", "", ""],
])("editing %s, %j, from %j to %j", async (path, before, old_string, new_string, note) => {
  const { call, text } = toolsIn({ [path]: before });
  const result = await call("edit_file", { path, old_string, new_string });
  expect(result.text.split("\n").slice(1)).toEqual(note ? [`[The file ${note}.]`] : []);
  expect([result.isError, text(path) === before]).toEqual([false, false]);
});

test("a new file is checked too, also by the minimal editor", async () => {
  expect((await toolsIn().call("write_file", { path: "a.json", content: "{" })).text).toContain("not valid JSON");
  const { call, path } = toolsIn({}, {}, (box) => box.minimalTools);
  const created = await call("str_replace_editor", { command: "create", path: path("a.json"), file_text: "[1,]" });
  expect(created.text).toContain("not valid JSON");
});
