import { resolve } from "node:path";
import { expect, test } from "vitest";
import { fc } from "#test-support";
import { normalKey } from "../src/plugins/plugin.ts";
import { coversHost, scopeOf } from "../src/sandbox/scope.ts";

const folders = { root: "/work/[a]*", home: "/home/u", realPath: (path) => path };
const covers = (glob, path) => scopeOf(glob, folders).covers(resolve(folders.root, path));

test.each([
  ["docs", ["docs", "docs/a/b"], ["docs2", "a/docs"]],
  ["./docs/", ["docs/.a/b"], ["a"]],
  ["*.md", ["a.md"], ["docs/a.md", "../a.md", "a.MD"]],
  ["{src,test}/**/*.ts", ["src/a.ts", "test/a/b.ts"], ["lib/a.ts"]],
  ["app/[id]/**", ["app/[id]/a"], ["app/x/a"]],
  ["~/notes/*", ["/home/u/notes/a"], ["~/notes/a", "/home/u/a"]],
  ["../common/**", ["/work/common/a"], ["a", "/work/other"]],
  [".", ["a/b"], ["../a"]],
])("the glob %s", (glob, inside, outside) => {
  expect([...inside, ...outside].filter((path) => covers(glob, path))).toEqual(inside);
});

test("no glob covers anything outside its own folder", () => {
  const steps = (...names) =>
    fc.array(fc.constantFrom(...names), { minLength: 1, maxLength: 5 }).map((all) => all.join("/"));
  fc.assert(
    fc.property(steps("*", "**", ".*", "{a,..}", "a"), steps("..", "docs", "docs2", "a", "..a"), (glob, path) => {
      if (covers(`docs/${glob}`, path)) expect(`${resolve(folders.root, path)}/`).toContain(`${folders.root}/docs/`);
    }),
    { numRuns: 500 },
  );
});

test("a wildcard covers the hosts under a domain, and no look-alike", () => {
  const hosts = ["a.example.com", "a.b.example.com", "example.com", "notexample.com", "example.com.test"];
  expect(hosts.filter((host) => coversHost("*.example.com", host))).toEqual(hosts.slice(0, 2));
  expect(hosts.filter((host) => coversHost("example.com", host))).toEqual(["example.com"]);
});

test("a shortcut has one spelling", () => {
  const given = [" Alt + Ctrl + T ", "meta-Return", "F5", "ctrl++", "alt+-"];
  expect(given.map(normalKey)).toEqual(["ctrl+alt+t", "alt+enter", "f5", "ctrl++", "alt+-"]);
  for (const key of ["", "t", "shift+t", "cmd+t", "ctrl+", "ctrl+tt"])
    expect(() => normalKey(key)).toThrow("must be a key");
});
