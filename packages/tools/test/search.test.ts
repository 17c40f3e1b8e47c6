import { mkdirSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { scratch } from "#test-support";
import { KEY, MASK, MODEL, numbered, toolsIn, utf16le } from "./harness.ts";

const PAGE = "app/[id]/(auth)/page.tsx";
const TREE = Object.fromEntries(
  [
    "a.ts",
    ".hidden/b.ts",
    "src/c.ts",
    "src/deep/d.js",
    PAGE,
    "app/i/auth/decoy.tsx",
    "built/e.ts",
    "f.gen.ts",
    ".git/g.ts",
  ]
    .map((name) => [name, "needle\n"])
    .concat([[".gitignore", "built/\n*.gen.ts\n"]]),
);

describe("which files", () => {
  test.each([
    ["*.ts", ".", [".hidden/b.ts", "a.ts", "src/c.ts"]],
    ["**/*.{js,ts}", "src", ["src/c.ts", "src/deep/d.js"]],
    ["src/*", ".", ["src/c.ts"]],
    ["./src/", ".", ["src/c.ts", "src/deep/d.js"]],
    ["../*.ts", "src", ["a.ts"]],
    ["!*.ts", "src", ["src/deep/d.js"]],
    ["[a-b].ts", ".", [".hidden/b.ts", "a.ts"]],
    ["app/[id]/(auth)/**", ".", [PAGE]],
    ["**/[id]/(auth)/page.*", ".", [PAGE]],
    ["*", "app/[id]", [PAGE]],
    ["*.ts", "built", ["built/e.ts"]],
  ])("%s under %s", async (pattern, path, names) => {
    const { call } = toolsIn(TREE);
    expect((await call("glob", { pattern, path })).text).toBe(names.join("\n"));
    const { text } = await call("grep", { pattern: "needle", glob: pattern, path });
    expect(text).toBe(names.map((name) => `${name}:1:needle`).join("\n"));
  });

  test("a pattern that matches everything still obeys .gitignore, even with no repository", async () => {
    const { call } = toolsIn({ ".gitignore": "built/", "built/a": "", b: "" });
    expect((await call("glob", { pattern: "**/*" })).text).toBe(".gitignore\nb");
  });

  test("a .gitignore above the repository does not count", async () => {
    const cwd = join(scratch({ ".gitignore": "*", "repo/a": "" }), "repo");
    mkdirSync(join(cwd, ".git"));
    expect((await toolsIn({}, { cwd }).call("glob", { pattern: "*" })).text).toBe("a");
  });

  test("the effect names the folder that is really searched", async () => {
    const home = scratch({ "notes/a.md": "" });
    const { call, effects } = toolsIn({}, { home });
    for (const pattern of ["~/notes/*", `${home}/notes/*`]) {
      expect(await effects("glob", { pattern })).toEqual([{ kind: "read", path: join(home, "notes"), tree: true }]);
      expect((await call("glob", { pattern })).text).toBe(join(home, "notes/a.md"));
    }
  });

  test.each(["glob", "grep"])("%s: nothing found is no error, but a missing folder or an abort is", async (name) => {
    const { call } = toolsIn();
    expect(await call(name, { pattern: "x" })).toMatchObject({ isError: false, text: expect.stringMatching(/^No /) });
    expect((await call(name, { pattern: "x", path: "gone" })).text).toContain("gone does not exist");
    expect((await call(name, { pattern: "x" }, { signal: AbortSignal.abort() })).isError).toBe(true);
  });

  test("a glob that could take for ever is refused", async () => {
    const { call } = toolsIn({ ["a".repeat(200)]: "" });
    expect((await call("glob", { pattern: `${"*a".repeat(20)}b` })).text).toContain("over 5 wildcards");
    expect((await call("glob", { pattern: "{a,b}".repeat(300) })).text).toContain("over 1000 characters");
  });

  test("too many results are cut the same way every time, with a note", async () => {
    const { call } = toolsIn(Object.fromEntries(Array.from({ length: 90 }, (_, n) => [`d${n % 9}/f${n}`, "x\nx\n"])));
    const small = { model: { ...MODEL, contextWindow: 4096 } };
    expect((await call("glob", { pattern: "*" }, small)).text).toMatch(/^d0\/f0\n.*\[The first 30 of 90 files/s);
    const { text } = await call("grep", { pattern: "x" }, small);
    expect(text).toMatch(/^d0\/f0:1:x\n.*\[The first 12 matches; there are more/s);
    expect((await call("grep", { pattern: "x" }, small)).text).toBe(text);
  });
});

describe("grep", () => {
  const grep = async (content: string | Buffer, input: object) =>
    (await toolsIn({ "é f": content }).call("grep", { ...input })).text;

  test("takes context, case, look-around and a leading dash", async () => {
    expect(await grep(numbered(9), { pattern: "LINE 5", ignore_case: true, context: 1 })).toBe(
      "é f-4-line 4\né f:5:line 5\né f-6-line 6",
    );
    expect(await grep("--flag\r\n", { pattern: "--(?=f)flag$", path: "é f" })).toBe("é f:1:--flag");
  });

  test("reads UTF-16, and shows an escape", async () => {
    expect(await grep(utf16le("a\n\x1b[1mé\n"), { pattern: "é" })).toBe("é f:2:␛[1mé");
  });

  test("explains a bad pattern", async () => {
    expect(await grep("", { pattern: "f(" })).toContain("unclosed group");
  });

  test("says when a named binary file matches", async () => {
    expect(await grep("a\0b", { pattern: "b", path: "é f" })).toBe("The file is binary, and matches.");
  });

  test("shows a match in a huge line", async () => {
    const text = await grep(`${"😀".repeat(400_000)}!needle${"日".repeat(500_000)}\nneedle\n`, { pattern: "needle" });
    expect(text).toMatch(/^é f:1:…(😀)+!needle日+…\né f:2:needle\n\[Long lines are clipped/u);
    expect(text.length).toBeLessThan(600);
  });

  test("redacts before it clips", async () => {
    const text = await grep(`${KEY.repeat(3000)}needle${KEY.repeat(3000)}`, { pattern: "needle" });
    expect(text).toContain(`${MASK}needle${MASK}`);
    expect(text).not.toMatch(/sk-|abcdef/);
  });

  test("gives no sign of secret files, unless one is named", async () => {
    const secrets = [".env", "app/.env.local", "keys/config", "tls.key", "conf/credentials.json"];
    const home = scratch(Object.fromEntries([...secrets, ".env.example"].map((name) => [name, `word in ${name}`])));
    symlinkSync("keys", join(home, ".ssh"));
    symlinkSync("conf", join(home, "linked"));
    const { call } = toolsIn({}, { cwd: home, home, secretPaths: [join(home, "conf/credentials.json")] });

    expect((await call("grep", { pattern: "word" })).text).toBe(".env.example:1:word in .env.example");
    const nothing = await call("grep", { pattern: "absent" });
    expect(await call("grep", { pattern: "word", glob: ".env" })).toEqual(nothing);
    expect(await call("grep", { pattern: "word", path: "linked" })).toEqual(nothing);
    expect((await call("grep", { pattern: "word", path: ".env" })).text).toBe(".env:1:word in .env");
  });
});

test("a line break in a name neither hides the file nor passes for another's", async () => {
  const files = {
    "a\nb": "needle\n",
    "secrets/x\n./c": "needle\n",
    late: `needle\n${"\n".repeat(200_000)}\0`,
    z: "needle\n",
  };
  const { call } = toolsIn(files, { deny: ["read(secrets/**)"] });
  expect((await call("grep", { pattern: "needle" })).text).toBe("a␊b:1:needle\nlate:1:needle\nz:1:needle");
  expect((await call("glob", { pattern: "*" })).text).toBe("a␊b\nlate\nz");
  expect((await call("read_file", { path: "." })).text).toBe("a␊b\nlate\nz");
});

test("a pattern that spans lines, or is too long, is explained", async () => {
  const { call } = toolsIn({ a: "1\n2\n" });
  for (const pattern of ["1\n2", "1\\n2"])
    expect((await call("grep", { pattern })).text).toContain("cannot span lines");
  expect((await call("grep", { pattern: `${"1|".repeat(4999)}zz` })).text).toBe("a:1:1");
  expect((await call("grep", { pattern: "a".repeat(10_001) })).text).toContain("over 10000 characters");
});
