import { expect, test } from "vitest";
import { fc } from "#test-support";
import { declaredTests } from "../src/checks/declared-tests.ts";

/** A file, its text, and the tests that it declares. Those that must be left out are named `no`. */
const SOURCES = [
  [
    "test_a.py",
    `def test_a(): pass
# def test_no(): pass
@pytest.mark.skip(
    reason="later")
def test_no(): pass
@pytest.mark.skipif(WINDOWS, reason="#")
async def test_b():
    """
    def test_no(): pass
    """
@unittest.skip("later")
class Later(TestCase):
    def test_no(self): pass

    def test_no(self): pass
class Now(TestCase):
    def test_no(self):
        self.skipTest("later")
    def test_c(self): pass`,
    ["test_a", "test_b", "test_c"],
  ],
  [
    "a.test.ts",
    `it("a", () => { /x/.test("no"); }); it.skip("no", () => {}); test.serial('it\\'s b', () => {});
// it("no", () => {});
/* it("no", () => {}); */
xit("no", () => {});
test.todo("no");
it("no");
test("no", { skip: true }, () => {});
describe.skip("later", () => {
  it("no", () => {});
});
it(
  "c // d",
  () => {},
);
test.each([
  [1],
])("adds up %i", () => {});
it.skip.each([1])("no", () => {});
it.skipIf(isWindows)("e", () => {});
it(\`reads \${x} ok\`, () => {});
it("no", function () {
  this.skip();
});`,
    ["a", "it's b", "c // d", "adds up", "e", "reads"],
  ],
  [
    "a_test.go",
    'func TestA(t *testing.T) {}\nfunc TestMain(m *testing.M) {}\nfunc Testing() {}\nfunc TestNo(t *testing.T) {\n\tt.Skip("later")\n}\nfunc (s *Suite) TestB() {}',
    ["TestA", "TestB"],
  ],
  [
    "src/lib.rs",
    `fn no<'a>(x: &'a str) -> char { '"' }\n#[test] fn a() {}\n#[test]\n#[ignore = "slow"]\nfn no() {}\n// #[test]\nfn no() {}\n#[tokio::test]\nasync fn b() {}`,
    ["a", "b"],
  ],
  [
    "ATest.java",
    `class ATest {\n  @Test void a() {}\n  void no() {}\n  @Test\n  @Disabled("x")\n  void no() {}\n  @DisabledOnOs(WINDOWS) @Test(expected = E.class)\n  public void b() {}\n  @Disabled class Later\n  {\n    @Test void no() {}\n  }\n}`,
    ["a", "b"],
  ],
  ["ATest.kt", "@Test fun `adds up`() {}\n@Ignore @Test fun no() {}", ["adds up"]],
  [
    "a_spec.rb",
    `it "a" do\nend\nxit "no" do\nend\nit "no"\nit "no", :skip do\nend\n# it "no" do\nxdescribe "later" do\n  it("no") { }\nend\nit('b') { }\ndef test_c\nend\ndef test_no\n  skip "later"\nend`,
    ["a", "b", "test_c"],
  ],
  [
    "a_test.cc",
    'TEST(Calc, A) {}\nTEST_F(Calc,\n  B) {}\nTEST(Calc, DISABLED_No) {}\nTEST(DISABLED_Calc, No) {}\n#if 0\nTEST(Calc, No) {}\n#endif\nTEST_CASE("c", "[x]") {}\nTEST_CASE("no", "[.]") {}',
    ["Calc.A", "Calc.B", "c"],
  ],
  ["a.bats", '@test "a" {\n  true\n}\n@test "no" {\n  skip\n}\n# @test "no" {', ["a"]],
  [
    "CMakeLists.txt",
    'add_test(\n  NAME a COMMAND a)\n# add_test(no no)\nADD_TEST(b b)\nadd_test(NAME "c d" COMMAND c)',
    ["a", "b", "c d"],
  ],
  ["notes.md", 'it("no", () => {})', []],
];

test.for(SOURCES)("finds the tests of %s", ([path, text, names]) => {
  expect(declaredTests(path, text)).toEqual(names);
  expect(declaredTests(path, text.replaceAll("\n", "\r\n"))).toEqual(names);
});

test.for(SOURCES)("half a megabyte of repeated pieces of %s is read quickly", { timeout: 120_000 }, ([path, text]) => {
  fc.assert(
    fc.property(fc.nat(text.length - 1), fc.integer({ min: 1, max: 12 }), (from, length) => {
      const unit = text.slice(from, from + length);
      const started = process.cpuUsage();
      declaredTests(path, unit.repeat(500_000 / unit.length));
      expect(process.cpuUsage(started).user).toBeLessThan(3e6);
    }),
    { numRuns: 25, endOnFailure: true },
  );
});
