import * as fs from "node:fs";
import { describe, expect, test } from "vitest";
import { needs } from "#test-support";
import { projectOf, USERS } from "./as-user.ts";
import { KEY, MASK, numbered, toolsIn, utf16be } from "./harness.ts";

async function overwrite(before: string | Buffer, content: string) {
  const { call, bytes } = toolsIn({ f: before });
  await call("read_file", { path: "f" });
  const result = await call("write_file", { path: "f", content });
  if (result.isError) expect(bytes("f")).toEqual(Buffer.from(before));
  return { ...result, after: bytes("f") };
}

test("creates a file and its folders, also through a dangling link", async () => {
  const { call, text, path } = toolsIn();
  expect((await call("write_file", { path: "a/b/c", content: "é\r\n" })).text).toBe("Created a/b/c (4 bytes).");
  expect(text("a/b/c")).toBe("é\r\n");
  fs.symlinkSync("a/target", path("link"));
  await call("write_file", { path: "link", content: "through" });
  expect(text("a/target")).toBe("through");
});

test.each([
  ["CRLF", "a\r\n", "b\r\nc\r\n"],
  ["a BOM", "\ufeffa\n", "\ufeffb\nc\n"],
  ["UTF-16", utf16be("a\n"), utf16be("b\nc\n")],
])("keeps %s, which the model cannot see", async (_, before, after) => {
  expect((await overwrite(before, "b\nc\n")).after).toEqual(Buffer.from(after));
});

describe.each([
  ["write_file", { content: "new" }],
  ["edit_file", { old_string: "old", new_string: "new" }],
])("%s", (name, input) => {
  test("replaces the file in one step, and keeps its mode and the links to it", async () => {
    const { call, path, text, cwd } = toolsIn({ f: "old" });
    fs.chmodSync(path("f"), 0o751);
    fs.symlinkSync("f", path("link"));
    const openedBefore = fs.openSync(path("f"), "r");
    await call("read_file", { path: "f" });
    await call(name, { path: "link", ...input });

    expect([text("f"), fs.readFileSync(openedBefore, "utf8")]).toEqual(["new", "old"]);
    expect(fs.statSync(path("f")).mode & 0o7777).toBe(0o751);
    expect(fs.readlinkSync(path("link"))).toBe("f");
    expect(fs.readdirSync(cwd)).toEqual(["f", "link"]);
    fs.closeSync(openedBefore);
  });

  test("writes a file with several hard links in place", async () => {
    const { call, path, text } = toolsIn({ f: "old" });
    fs.linkSync(path("f"), path("twin"));
    await call("read_file", { path: "f" });
    await call(name, { path: "f", ...input });
    expect(text("twin")).toBe("new");
  });
});

test("a writable file in a read-only folder is written in place", async (context) => {
  needs(context, "git");
  const { sh, open, text } = projectOf(USERS.at(-1), { "fixed/f": "old text" });
  sh("chmod 555 fixed");
  const { call } = await open();
  await call("edit_file", { path: "fixed/f", old_string: "old text", new_string: "new" });
  expect(text("fixed/f")).toBe("new");
  expect(await call("write_file", { path: "fixed/g", content: "" })).toContain("permission denied");
});

describe("a file must be read before it is replaced", () => {
  const write = { path: "f", content: "mine" };

  test.each([
    ["small", "old"],
    ["large", numbered(150_000)],
  ])("never read, or changed since: %s", async (_, content) => {
    const { call, path } = toolsIn({ f: content });
    expect((await call("write_file", write)).text).toBe("f exists, and you have not read it. Read it first.");
    await call("read_file", { path: "f" });
    fs.appendFileSync(path("f"), "theirs");
    expect((await call("write_file", write)).text).toBe("f has changed since you read it. Read it first.");
    await call("read_file", { path: "f" });
    expect((await call("write_file", write)).isError).toBe(false);
  });

  test("its own writes and edits, and a touch, need no new read", async () => {
    const { call, path } = toolsIn();
    await call("write_file", write);
    await call("edit_file", { path: "f", old_string: "mine", new_string: "edited" });
    fs.utimesSync(path("f"), 1, 1);
    expect((await call("write_file", write)).isError).toBe(false);
  });

  test("an edit does not hide someone else's change", async () => {
    const { call, path } = toolsIn();
    await call("write_file", write);
    fs.writeFileSync(path("f"), "mine and theirs");
    await call("edit_file", { path: "f", old_string: "mine", new_string: "edited" });
    expect((await call("write_file", write)).text).toContain("has changed");
  });

  test("two toolboxes share no reads", async () => {
    const first = toolsIn({ f: "old" });
    await first.call("read_file", { path: "f" });
    expect((await toolsIn({}, { cwd: first.cwd }).call("write_file", write)).isError).toBe(true);
  });
});

describe("stand-ins for content", () => {
  test.each([
    "// ... rest unchanged",
    "  # ... existing code ...",
    "/* the rest of the file remains the same */",
    "<!-- remaining items omitted -->",
    "{/* existing props… */}",
    "// Rest of the code",
  ])("%s is refused in place of many lines", async (comment) => {
    expect((await overwrite(numbered(20), `line 1\n${comment}\n`)).text).toContain("19 lines would be lost");
  });

  test.each(["// Wait for the rest of the data", "f(...rest)", "...rest,", "...other", "...existing.props,"])(
    "%s is ordinary",
    async (line) => {
      expect((await overwrite(numbered(20), `${line}\n`)).isError).toBe(false);
    },
  );

  test("such a comment is fine if nothing is lost, or the file has it", async () => {
    const comment = "// ... rest unchanged\n";
    expect((await overwrite(numbered(20), numbered(20) + comment)).isError).toBe(false);
    expect((await overwrite(numbered(20) + comment, comment)).isError).toBe(false);
  });

  test("a key's mask is refused, unless the file has it", async () => {
    expect((await overwrite(`key=${KEY}`, `KEY=${MASK}`)).text).toContain(`${MASK} only hides a key`);
    expect((await overwrite(`a ${MASK}`, `b ${MASK}`)).isError).toBe(false);
  });

  test("edits have the same guards", async () => {
    const { call } = toolsIn({ f: numbered(9) });
    for (const new_string of [MASK, "// ... rest unchanged"]) {
      const { text } = await call("edit_file", { path: "f", old_string: numbered(8), new_string });
      expect(text).toMatch(/^Nothing was written/);
    }
  });
});
