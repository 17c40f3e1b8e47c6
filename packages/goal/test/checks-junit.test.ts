import { execFileSync } from "node:child_process";
import { mkdirSync, readFileSync, symlinkSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { expect, test } from "vitest";
import { scratch } from "#test-support";
import { observe } from "../src/checks/run-check.ts";

const captured = (file) => readFileSync(join(import.meta.dirname, "checks-output", file), "utf8");
const suite = (name, inside = "") =>
  `<testsuite><testcase classname="a" name="${name}">${inside}</testcase></testsuite>`;
const gradleFile = (folder) => `${folder}build/test-results/test/TEST-calc.CalcTest.xml`;

/** The tallies of a check that prints `output` and writes `writes` in a project that holds `files`. */
async function testsOf(command, { files, writes = {}, output = "", exitCode = 0, during }) {
  const cwd = scratch(files);
  const exec = async () => {
    for (const [path, text] of Object.entries(writes)) {
      mkdirSync(dirname(join(cwd, path)), { recursive: true });
      writeFileSync(join(cwd, path), text);
    }
    during?.(cwd);
    return { output, exitCode, timedOut: false };
  };
  const runners = command.includes("gradlew test") ? ["Gradle"] : [];
  return (await observe(command, { exec, cwd, timeoutSeconds: 7, signal: new AbortController().signal }, runners))
    .report.tests;
}

const inCalc = (...names) => names.map((name) => `calc.CalcTest.${name}`);

test("Gradle and Maven get their names from the XML", async () => {
  const counts = { passed: 2, failed: 1, skipped: 1, failing: inCalc("adds") };
  const gradle = { writes: { [gradleFile("")]: captured("gradle.xml") }, output: captured("gradle.txt"), exitCode: 1 };
  expect(await testsOf("./gradlew test", gradle)).toEqual({
    Gradle: expect.objectContaining({ ...counts, names: inCalc("addsZero", "adds", "[1]") }),
  });
  const writes = { "libs/core/target/surefire-reports/TEST-calc.CalcTest.xml": captured("maven.xml") };
  expect(await testsOf("mvn -q test", { writes, output: captured("maven-q.txt"), exitCode: 1 })).toEqual({
    Maven: expect.objectContaining({ ...counts, names: inCalc("addsZero", "adds", "doubles(int)[1]") }),
  });
});

test.for([
  ["is up to date", captured("gradle-again.txt"), ["a.root"]],
  [
    "is up to date in one project, and skipped in another",
    "> Task :core:test UP-TO-DATE\n> Task :app:test SKIPPED",
    ["a.core"],
  ],
  [
    "is up to date in a project with a folder of another name",
    "> Task :test NO-SOURCE\n> Task :x:test UP-TO-DATE\n> Task :app:test SKIPPED",
    ["a.core"],
  ],
  ["succeeds quietly", "", ["a.app", "a.root", "a.core"]],
  ["has no source", "> Task :test NO-SOURCE", undefined],
  ["runs and writes nothing", captured("gradle-pass.txt"), undefined],
  ["is not reached", captured("gradle-load.txt"), undefined],
])("the old results of a Gradle task that %s", async ([, output, names]) => {
  const files = {
    [gradleFile("")]: suite("root"),
    [gradleFile("core/")]: suite("core"),
    [gradleFile("app/")]: suite("app"),
  };
  expect((await testsOf("./gradlew test", { files, output })).Gradle?.names).toEqual(names);
});

test.for([
  ["./check", "junit.xml"],
  ["./check", "packages/a/test-results/e2e/any.xml"],
  ["./check --out=.logs/run.xml", ".logs/run.xml"],
  ["./check -o build/logs", "build/logs/any.xml"],
  ["npm test", "deep/named.xml"],
])("`%s` is read from %s, but only if it wrote that", async ([command, path]) => {
  const files = { "package.json": '{ "scripts": { "test": "other --xml deep/named.xml" } }', [path]: suite("stale") };
  expect(await testsOf(command, { files })).toEqual({});
  expect((await testsOf(command, { files, writes: { [path]: suite("new") } }))["JUnit XML"].names).toEqual(["a.new"]);
});

test.for([
  ["ctest.xml", { passed: 2, failed: 1, skipped: 2, failing: ["adds"] }],
  ["mocha.xml", { passed: 2, failed: 1, skipped: 1, failing: ["calc add.adds"] }],
])("reads %s", async ([file, tally]) => {
  expect(await testsOf("./check", { writes: { "junit.xml": captured(file) } })).toMatchObject({ "JUnit XML": tally });
});

test("XML gives names to a printed report, and its tests are not counted twice", async () => {
  const tests = await testsOf("mocha", {
    writes: { "junit.xml": captured("mocha.xml") },
    output: captured("mocha-dot.txt"),
  });
  expect(Object.keys(tests)).toEqual(["Mocha"]);
  expect(tests.Mocha).toMatchObject({ ran: 3, names: ["calc.doubles", "calc add.adds", "calc add.adds zero"] });
});

test("control characters are tolerated, and a class that did not start is no test", async () => {
  const writes = {
    "reports/a.xml": suite("x", "<failure>\x1b[31m &#x1B; &#27;</failure>"),
    "reports/b.xml": suite("initializationError", "<error/>"),
  };
  expect((await testsOf("./check", { writes }))["JUnit XML"]).toMatchObject({ names: ["a.x"], failed: 1, unloaded: 1 });
});

test.for([
  ["is cut off", suite("b").slice(0, -5)],
  ["is too large", suite("b", " ".repeat(17 * 2 ** 20))],
  ["is nested without end", "<testsuite>".repeat(100_000)],
])("the names are not known when one file %s", async ([, xml]) => {
  const tests = await testsOf("./check", { writes: { "reports/a.xml": suite("a"), "reports/b.xml": xml } });
  expect(tests["JUnit XML"]).toMatchObject({ passed: 1, names: undefined });
});

test("links, pipes, installed packages and other XML are left alone", async () => {
  const outside = scratch();
  const during = (cwd) => {
    writeFileSync(join(outside, "junit.xml"), suite("outside"));
    symlinkSync(outside, join(cwd, "test-results"));
    symlinkSync(join(outside, "junit.xml"), join(cwd, "junit.xml"));
    execFileSync("mkfifo", [join(cwd, "report.xml")]);
  };
  const writes = { "node_modules/a/junit.xml": suite("installed"), "reports/coverage.xml": "<coverage/>" };
  expect(await testsOf(`./check test-results report.xml junit.xml ${outside}/junit.xml`, { writes, during })).toEqual(
    {},
  );
});
