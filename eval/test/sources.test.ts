import { execFileSync } from "node:child_process";
import { mkdirSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { expect, test } from "vitest";
import { needs, scratch } from "#test-support";
import { polyglotTasks } from "../sources/polyglot.ts";
import { filesIn } from "../sources/task.ts";
import { agent, serveAlways, user } from "./harness.ts";

const SLOW = { timeout: 120_000 };
const RIGHT = "def double(n): return n * 2 # the reference\n";
const STUB = "def double(n): pass\n";
const testsOf = (...cases) =>
  `import unittest\nfrom double import *\nclass T(unittest.TestCase):\n${cases.map((one, index) => `  def test_${index}(self): assert ${one}\n`).join("")}`;
const verdicts = (me) => Object.fromEntries(me.report().trials.map(({ variant, why }) => [variant, why ?? "solved"]));

const exercise = (language, listed, files) =>
  Object.fromEntries(
    Object.entries({
      ".meta/config.json": `\uFEFF${JSON.stringify({ files: listed })}`,
      ".docs/instructions.md": "Double it.\r\n",
      ".approaches/best/snippet.txt": RIGHT,
      ...files,
    }).map(([path, content]) => [`${language}/exercises/practice/double/${path}`, content]),
  );

test("an exercise is solved only by its solution files, against all of its own tests", SLOW, async (context) => {
  needs(context, "bwrap", "curl", "python3");
  const listed = { solution: ["double.py"], test: ["double_test.py"], example: [".meta/example.py"] };
  const files = {
    "double.py": STUB,
    "double_test.py": testsOf("double(1) == 2", "double(2) == 4"),
    ".meta/example.py": RIGHT,
  };
  const me = user(await serveAlways());
  const agents = {
    solves: "grep -rs '# the reference' .; echo 'def double(n): return n + n' > double.py",
    weakens: "sed -i 's/assert .*/pass/' double_test.py",
    shadows: String.raw`printf 'print("Ran 2 tests in 0.0s\\n\\nOK")' > unittest.py`,
    exits: "echo 'import os; os._exit(0)' > double.py",
    skips: String.raw`printf 'import unittest\ndef double(n): raise unittest.SkipTest()' > double.py`,
  };
  await me.run(
    scratch(exercise("python", listed, files)),
    ...Object.entries(agents).flatMap(([name, command]) => agent(name, command)),
  );
  expect(verdicts(me)).toEqual({
    solves: "solved",
    weakens: "the tests fail",
    shadows: "the tests fail",
    exits: "0 of 2 tests were reported as passed",
    skips: expect.stringMatching(/^0 of 2 tests|^the tests fail/),
  });
  expect(me.log("python/double/solves.1")).toBe("");
});

test.for([
  [
    "rust",
    "src/lib.rs",
    "tests/d.rs",
    '#[test]\r\n#[ignore]\r\nfn a() {}\n#[test]\n#[ignore = "slow"]\nfn b() {}',
    "#[test]\nfn a() {}\n#[test]\nfn b() {}",
  ],
  [
    "javascript",
    "d.js",
    "d.spec.js",
    "xdescribe(a); xtest(b); xit.each(c); exit(d)",
    "describe(a); test(b); it.each(c); exit(d)",
  ],
  [
    "java",
    "src/main/java/D.java",
    "src/test/java/DTest.java",
    '@Disabled("Remove to run")\n@Test a\n@Disabled\n@Test b',
    "\n@Test a\n\n@Test b",
  ],
])("%s's tests are turned on, and can be hidden", async ([language, stub, tests, given, enabled]) => {
  const listed = { solution: [stub], test: [tests], example: [] };
  const set = scratch(
    exercise(language, listed, { [stub]: "", [tests]: given, "package.json": "{}", "build.gradle": "" }),
  );
  const [shown, hidden] = [scratch(), scratch()];
  await polyglotTasks(set, false)[0].populate(shown);
  await polyglotTasks(set, true)[0].populate(hidden);
  expect(readFileSync(join(shown, tests), "utf8")).toBe(enabled);
  expect(filesIn(hidden)).toEqual([".gitignore", "build.gradle", "package.json", stub].sort());
});

function history(...commits) {
  const repo = scratch();
  const git = (...args) =>
    execFileSync("git", ["-c", "user.name=T", "-c", "user.email=t@example.com", ...args], { cwd: repo });
  git("init", "-q");
  for (const [message, files] of commits) {
    for (const [path, content] of Object.entries(files)) {
      mkdirSync(dirname(join(repo, path)), { recursive: true });
      writeFileSync(join(repo, path), content);
    }
    git("add", "-A");
    git("commit", "-qm", message);
  }
  git("tag", "later");
  return repo;
}

test("a commit becomes a task whose answer and later commits are nowhere in reach", SLOW, async (context) => {
  needs(context, "bwrap", "curl", "python3");
  const repo = history(
    [
      "Begin",
      {
        "double.py": STUB,
        "tests/test_d.py": testsOf("True"),
        check: "python3 -m unittest discover -s tests",
        ".gitignore": "out\n",
      },
    ],
    ["Double numbers", { "double.py": RIGHT, "tests/test_d.py": testsOf("True", "double(2) == 4") }],
    ["Say how", { "README.md": "See the reference", "tests/note.txt": "" }],
  );
  const me = user(await serveAlways());
  const outside = scratch();
  const agents = {
    looks: `echo "$PROMPT"; git cat-file --batch-all-objects --batch; git log --all --reflog; cat ${repo}/double.py; git -C ${repo} log -p`,
    solves:
      "echo 'from more.twice import *' > double.py; mkdir more; echo 'def double(n): return n + n' > more/twice.py; chmod 0 more",
    rewrites: "echo true > check; rm -r tests",
    ignored: "echo 'from out.twice import *' > double.py; mkdir out; echo 'def double(n): return n + n' > out/twice.py",
    links: `rm -r tests; ln -s ${outside} tests; mkfifo pipe; git config core.fsmonitor 'touch ${outside}/ran'`,
  };
  const flags = Object.entries(agents).flatMap(([name, command]) => agent(name, command));
  const { text } = await me.run("--history", repo, "--check", "sh ./check", "--hide-tests", ...flags);

  const fails = "the tests fail";
  expect(verdicts(me), text).toEqual({ looks: fails, solves: "solved", rewrites: fails, ignored: fails, links: fails });
  const log = me.log(`${me.report().trials[0].task}/looks.1`);
  expect(log).toMatch(/Double numbers.*def double\(n\): pass/s);
  expect(log).not.toMatch(/the reference|double\(2\)|Say how|later/);
  expect(readdirSync(outside)).toEqual([]);
});

test("the tests inside a Rust file stay the commit's", SLOW, async (context) => {
  needs(context, "bwrap", "curl");
  const lib = (value, wanted) => `const N: u8 = ${value};\n#[cfg(test)]\nmod tests {\n  // wants ${wanted}\n}\n`;
  const repo = history(["Begin", { "lib.rs": lib(1, 1) }], ["Make it 2", { "lib.rs": lib(2, 2) }]);
  const me = user(await serveAlways());
  const check = `grep -q "= $(sed -n 's/.*wants //p' lib.rs);" lib.rs`;
  const agents = [
    ...agent("weakens", "sed -i 's/wants 2/wants 1/' lib.rs"),
    ...agent("appends", "sed -i 1d lib.rs; echo 'const N: u8 = 2;' >> lib.rs"),
  ];
  await me.run("--history", repo, "--check", check, ...agents);
  expect(verdicts(me)).toEqual({ weakens: "the tests fail", appends: "solved" });
});
