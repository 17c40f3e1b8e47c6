import { execFileSync } from "node:child_process";
import { symlinkSync } from "node:fs";
import { join } from "node:path";
import { quote } from "@pi2/agent-core/internal";
import { describe, expect, test } from "vitest";
import { fc, scratch } from "#test-support";
import { createPolicy, type Mode } from "../src/index.ts";
import { COMMAND_LINES } from "./command-lines.ts";
import { toolsIn } from "./harness.ts";

const FILES = [
  "README.md",
  "src/a.ts",
  ".env",
  ".env.example",
  ".git/hooks/x",
  "../.config/app/a",
  "../other/a",
  "../.ssh/id_ed25519",
];

/** The least mode that runs a line unasked, or else why `auto` would not. */
function judge() {
  const home = scratch(Object.fromEntries(FILES.map((name) => [join("work", name), ""])));
  symlinkSync("../other", join(home, "work/link"));
  const check = (mode: Mode, command: string) =>
    createPolicy({ mode: () => mode, workspace: [join(home, "work")], home, secretPaths: [] }).check(
      { id: "1", name: "bash", input: {}, effects: [{ kind: "run", command }] },
      new AbortController().signal,
    );
  return async (command: string) => {
    if ((await check("read-only", command)).allowed) return "read";
    if ((await check("normal", command)).allowed) return "write";
    const verdict = await check("auto", command);
    return verdict.allowed ? "run" : verdict.reason;
  };
}

describe.each(Object.entries(COMMAND_LINES))("%s", (expected, lines) => {
  test.each(lines)("%j", async (line) => {
    const verdict = await judge()(line);
    if (["read", "write", "run"].includes(expected)) expect(verdict).toBe(expected);
    else expect(verdict).toMatch(new RegExp(`\\([^()]*${expected}[^()]*\\)[.,]`));
  });
});

test("a refused kill by name points the model at its job", async () => {
  expect(await judge()("pkill node")).toContain("stop its job");
});

test("nesting without end is asked about", async () => {
  expect(await judge()("$(".repeat(3000))).toContain("cannot be told");
});

test("no nesting hides a command", async () => {
  const verdictOf = judge();
  const nestings = [
    (inner: string) => `ls && ${inner}`,
    (inner: string) => `( ${inner} ) | cat`,
    (inner: string) => `echo "$( ${inner} )"`,
    (inner: string) => `x=$( ${inner} )`,
    (inner: string) => `cat < <( ${inner} )`,
    (inner: string) => `for f in a; do ${inner}; done`,
    (inner: string) => `case a in a) ${inner};; esac`,
    (inner: string) => `sh -c ${quote(inner)}`,
    (inner: string) => `eval ${quote(inner)}`,
    (inner: string) => `ls | xargs bash -c ${quote(inner)}`,
    (inner: string) => `find . -exec sh -c ${quote(inner)} \\;`,
  ];
  await fc.assert(
    fc.asyncProperty(fc.array(fc.constantFrom(...nestings), { maxLength: 5 }), async (chosen) => {
      const nested = (command: string) => chosen.reduce((inner, nest) => nest(inner), command);
      expect(await verdictOf(nested("git push"))).toContain("run git push (network access)");
      expect(await verdictOf(nested("git status"))).toBe("read");
    }),
  );
});

test("any text gets a verdict", async () => {
  const verdictOf = judge();
  const pieces = [
    ..."$(){}[]<>|&;'\"`\\*?~=\n #-/.",
    "\0",
    "cd ",
    "sed ",
    "git ",
    "sh -c ",
    "find ",
    "x",
    "constructor",
  ];
  const texts = fc.array(fc.constantFrom(...pieces), { maxLength: 30, size: "max" }).map((all) => all.join(""));
  await fc.assert(
    fc.asyncProperty(texts, async (text) => void expect(await verdictOf(text)).toMatch(/^(read|write|run|bash wants)/)),
    { numRuns: 300 },
  );
});

test("bash reads quoted words back exactly", () => {
  const words = fc.sample(fc.string({ unit: fc.constantFrom(..."ab=~ '\"\\$*{},\n#é") }), 300);
  const printed = execFileSync("bash", ["--norc", "-c", `printf '%s\\0' ${words.map(quote).join(" ")}`], {
    encoding: "utf8",
  });
  expect(printed.split("\0").slice(0, -1)).toEqual(words);
});

test.each([
  ["braces", `echo ${"{a,b}".repeat(5000)}`],
  ["values", `for f in {1,2,3,4,5}{1,2,3,4,5}{1,2,3,4,5}{1,2,3,4,5}; do cat ${"$f ".repeat(100)}; done`],
])(
  "a line whose %s stand for too many paths is asked about, and its other commands are still found",
  async (_, line) => {
    expect(await judge()(`${line}; git push`)).toMatch(/over 50000 paths, too many to check.*run git push/);
  },
);

test("a denied file is found among thousands of matches, in a loop over them, and within a range", async () => {
  const files = Object.fromEntries(Array.from({ length: 1200 }, (_, n) => [`a/${n}`, ""]));
  const { judged } = toolsIn({ ...files, "b/key3": "" }, { mode: "yolo", deny: ["read(b/key3)"] });
  const vast = `cat ${"{a,b}".repeat(17)} b/key3`;
  for (const command of ["cat */*", 'for f in */*; do cat "$f"; done', "cat b/key{1..5}", "cat b/key{1..500}", vast])
    expect((await judged("bash", { command })).text).toContain("The deny rule read(b/key3) forbids that.");
  expect((await judged("bash", { command: "cat a/*" })).isError).toBe(false);
});
