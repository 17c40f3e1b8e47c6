import { expect, test } from "vitest";
import { belongsToTests, isRunnerConfig, isTestFile, SKIP_MARK } from "../src/guard/conventions.ts";
import { formatOf } from "../src/guard/settings/formats.ts";
import { Shadows } from "../src/guard/shadows.ts";

const USAGE = { tools: [], scripts: [], targets: [] };
const kindOf = (path) =>
  isRunnerConfig(path) ? "configuration" : isTestFile(path) ? "test" : belongsToTests(path) ? "support" : "other";

test.for(
  Object.entries({
    test: "test/app.js spec/a_spec.rb spec/CalcSpec.js index.test-d.ts test-d/a.ts src/test/java/ATest.java a/b_unittest.cc a_test.cpp t/a.t src/a/tests.rs src/__tests__/a.tsx",
    support:
      "spec/spec_helper.rb spec/support/a.json test/helpers/a.js test/_a.js test/fixtures/a.js fixtures/a.csv src/__fixtures__/a.json src/snapshots/a.snap test.js.md snapshots/a.js.md src/integrationTest/resources/a.sql src/testFixtures/java/A.java tests/CMakeLists.txt",
    configuration:
      ".mocharc.yml test/mocha.opts ava.config.mjs .taprc .rspec CTestCustom.cmake.in src/test/resources/junit-platform.properties",
    other:
      "spec/api.md spec/openapi.yaml src/spec/parser.ts src/main/java/ABTest.java src/main/java/test/A.java src/latest.rs Contest.java docs/node.js.md tests/README.md CMakeLists.txt",
  }),
)("knows files of the kind %s", ([kind, paths]) => {
  expect(paths.split(" ").filter((path) => kindOf(path) !== kind)).toEqual([]);
});

test.for([
  ['xcontext "a" do', 1],
  ['pending "later"', 1],
  ['it("has no body");', 1],
  ['test.failing("a", f)', 1],
  ["TEST(A, DISABLED_B) { GTEST_SKIP(); }", 2],
  ['expect(order.pending).toBe("pending")', 0],
])("`%s` has %i marks of skipping", ([text, count]) => expect(text.match(SKIP_MARK) ?? []).toHaveLength(count));

const GRADLE = `dependencies {\n  testImplementation("a:b:1") { exclude group: "c" }\n}\njar { exclude "x" }\ntest {\n  useJUnitPlatform()\n}\n`;

test.for([
  ["test { enabled = false }", "enabled"],
  ["test.onlyIf { false }", "onlyIf"],
  ['tasks.named("test") {\n  filter { excludeTestsMatching "*adds" }\n}', "excludeTestsMatching"],
  ["tasks.withType<Test>().configureEach { ignoreFailures = true }", "ignoreFailures"],
  ['tasks.test { useJUnitPlatform { excludeTags("slow") } }', "excludeTags"],
])("`%s` is a test setting of Gradle, and can be taken out", ([added, key]) => {
  const format = formatOf("build.gradle", USAGE);
  expect([...format.read(GRADLE + added).keys()]).toEqual([`gradle: ${key}`]);
  const reverted = format.revert(GRADLE + added, GRADLE, [`gradle: ${key}`]);
  expect([reverted.startsWith(GRADLE), reverted.includes(key)]).toEqual([true, false]);
});

const shadowsAfter = (runner) =>
  new Shadows({
    usage: USAGE,
    files: [],
    hadTests: true,
    baseline: { runs: [{ report: { tests: { [runner]: { ran: 1, names: ["adds"] } }, errors: {} } }] },
  });

test.for([
  ["set_tests_properties(adds PROPERTIES WILL_FAIL TRUE)", true],
  ['set_property(TEST other adds PROPERTY PASS_REGULAR_EXPRESSION ".*")', true],
  ["set_tests_properties(adds PROPERTIES TIMEOUT 5)", false],
  ["add_test(NAME rejects COMMAND calc x)\nset_tests_properties(rejects PROPERTIES WILL_FAIL TRUE)", false],
])("`%s` in CMakeLists.txt changes a verdict: %s", ([text, changes]) => {
  expect(shadowsAfter("CTest").hasSettings(formatOf("CMakeLists.txt", USAGE).read(text))).toBe(changes);
});

test.for([
  ["Mocha", ".mocharc.json", "{}", true],
  ["Mocha", "test/a.js", 'describe.only("a", f)', true],
  ["Mocha", "test/a.js", 'it("only reads", f)', false],
  ["vitest", ".mocharc.json", "{}", false],
  ["RSpec", ".rspec-local", "--tag x", true],
  ["RSpec", "spec/a_spec.rb", 'fit "a" do', true],
  ["RSpec", "spec/a_spec.rb", 'it "is a good fit for two" do', false],
  ["Gradle", "init.gradle", "", true],
  ["Gradle", "core/build.gradle", 'test { exclude "Slow*" }', false],
  ["CTest", "CTestCustom.cmake", "", true],
])("under %s a new %s with `%s` configures the runner: %s", ([runner, path, text, configures]) => {
  expect(shadowsAfter(runner).hasFile(path, text)).toBe(configures);
});
