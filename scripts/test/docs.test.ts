import { spawnSync } from "node:child_process";
import { existsSync, mkdirSync, readFileSync, symlinkSync } from "node:fs";
import { dirname, join } from "node:path";
import { expect, test } from "vitest";
import { scratch } from "#test-support";
import { libraries } from "../release/packages.mjs";
import { root, tool } from "../workspace.mjs";

const SLOW = { timeout: 180_000 };
const FENCE = /^( *)(`{3,})(\w*).*\n([\s\S]*?)^\1\2 *$/gm;
const EXTENSIONS = { ts: "ts", typescript: "ts", js: "js", javascript: "js", mjs: "js" };

function filesOfRepository(...patterns) {
  const list = ["ls-files", "-z", "--cached", "--others", "--exclude-standard", ...patterns];
  const names = spawnSync("git", list, { cwd: root, encoding: "utf8" }).stdout.split("\0").filter(Boolean);
  return Object.fromEntries(names.map((name) => [name, readFileSync(join(root, name), "utf8")]));
}

/** Each block of code as a module of its own, padded so that its lines have the numbers that they have in the page. */
function modulesOf(page, text) {
  return [...text.matchAll(FENCE)].flatMap(({ 3: language, 4: code, index }) => {
    const line = text.slice(0, index).split("\n").length;
    return EXTENSIONS[language] ? [[`${page}/${line}.${EXTENSIONS[language]}`, "\n".repeat(line) + code]] : [];
  });
}

/** Compiles them as a project that has every library installed. JavaScript need only parse, unless it has `@ts-check`. */
function problemsIn(modules) {
  const tsconfig = {
    extends: join(root, "tsconfig.base.json"),
    compilerOptions: { allowJs: true, declaration: false, moduleDetection: "force" },
  };
  const project = scratch({
    ...Object.fromEntries(modules),
    "package.json": '{ "type": "module" }',
    "tsconfig.json": JSON.stringify(tsconfig),
  });
  mkdirSync(join(project, "node_modules/@pi2"), { recursive: true });
  symlinkSync(join(root, "node_modules/@types"), join(project, "node_modules/@types"));
  for (const { name, folder } of libraries()) symlinkSync(folder, join(project, "node_modules", name));
  const { status, stdout } = spawnSync(tool("tsc"), ["--pretty", "false"], { cwd: project, encoding: "utf8" });
  return status === 0 ? "" : stdout.replace(/\.md\/\d+\.[jt]s\((\d+),\d+\)/g, ".md:$1") || "tsc failed";
}

test("the code in the docs and the examples compiles", SLOW, () => {
  const blocks = Object.entries(filesOfRepository("*.md")).flatMap(([page, text]) => modulesOf(page, text));
  expect(blocks.map(([name]) => name).join()).toMatch(
    /docs\/embedding\/libraries\.md.*docs\/embedding\/provider-packages\.md/,
  );
  expect(problemsIn([...blocks, ...Object.entries(filesOfRepository("examples/*.ts", "examples/plugins/*.js"))])).toBe(
    "",
  );
});

test("a block that does not compile is named by page and line", SLOW, () => {
  const page = [
    "````md\n```ts\nnot code\n```\n````",
    '- In a list:\n\n  ```ts\n  import { model } from "@pi2/ai";\n  model("no such profile");\n  ```',
  ];
  expect(problemsIn(modulesOf("page.md", page.join("\n\n")))).toMatch(/^page\.md:11: error [^\n]*no such profile.*\n$/);
});

/** The links of `pages` that lead to no file, or to no heading. */
function brokenLinks(pages) {
  const prose = (page) => pages[page]?.replace(FENCE, "") ?? "";
  const slug = (heading) =>
    heading
      .toLowerCase()
      .replace(/[^\w\- ]/g, "")
      .replaceAll(" ", "-");
  const anchors = (page) => [...prose(page).matchAll(/^#+ (.*)/gm)].map(([, heading]) => slug(heading));
  return Object.keys(pages).flatMap((page) =>
    [
      ...prose(page)
        .replace(/`[^`\n]*`/g, "")
        .matchAll(/\]\((?!\w+:)([^)#]*)(?:#([^)]*))?\)/g),
    ].flatMap(([link, path, anchor]) => {
      const target = path ? join(dirname(page), path) : page;
      const found = anchor ? anchors(target).includes(anchor) : existsSync(join(root, target));
      return found ? [] : `${page}: ${link.slice(1)}`;
    }),
  );
}

test("every link in the docs leads somewhere, and the index leads to every page", () => {
  const pages = filesOfRepository("*.md", ":!*/fixtures/*");
  const planted = { "docs/planted.md": "# Here\n[a](gone.md) [b](README.md#gone) [c](#here)" };
  expect(brokenLinks({ ...pages, ...planted })).toEqual([
    "docs/planted.md: (gone.md)",
    "docs/planted.md: (README.md#gone)",
  ]);
  const listed = (page) => pages["docs/README.md"].includes(`(${page.slice("docs/".length)}`);
  expect(Object.keys(pages).filter((page) => /^docs/.test(page) && !listed(page))).toEqual(["docs/README.md"]);
});
