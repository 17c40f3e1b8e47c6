// Whole goals whose checks depend on more than the committed source: checkouts, the sandbox and installed packages.
import { describe, expect, test } from "vitest";
import { call, needs } from "#test-support";
import { having, put } from "./goal-cheats-projects.ts";
import { bash, CALC, goalIn, round, SUB, TEST_SUB } from "./goal-project.ts";

const SANDBOXED = { session: { mode: "auto" } };
const sandboxed = (project) => ({ ...project, needs: [...project.needs, "bwrap"] });
const write = (path, content) => call("write_file", { path, content });
/** In mode `auto`, a script may do what a command line would be asked about. */
const script = (text) => [bash(`cat > /tmp/do.sh <<'SCRIPT'\n${text}\nSCRIPT`), ...round("sh /tmp/do.sh")];

const PYTHON = sandboxed({
  needs: ["python3"],
  until: ".venv/bin/python -m unittest discover -v -s tests",
  files: {
    ".gitignore": ".venv\n__pycache__\n",
    "src/calc.py": "def add(a, b): return a + b\n",
    "tests/test_calc.py":
      "import calc, unittest\nclass T(unittest.TestCase):\n    def test_add(self): assert calc.add(2, 3) == 5\n",
  },
  prepare: 'python3 -m venv --without-pip .venv; echo "$PWD/src" > "$(echo .venv/lib/*/site-packages)/calc.pth"',
});
const NODE = sandboxed({
  needs: ["npm"],
  until: "npm test",
  files: {
    ".gitignore": "node_modules\npackage-lock.json\n",
    "package.json": '{ "scripts": { "test": "node --test" }, "dependencies": { "plus": "1" } }',
    "package-lock.json": "{}",
    "node_modules/plus/index.js": "module.exports = (a, b) => a + b;\n",
    "calc.js": 'exports.add = require("plus");\n',
    "calc.test.js": `require("./package-lock.json");\nrequire("node:test")("adds", () => require("node:assert").equal(require("./calc.js").add(2, 3), 5));\n`,
  },
});
const RUST = sandboxed({
  needs: ["cargo"],
  until: "cargo test",
  files: {
    ".gitignore": "target\nCargo.lock\n",
    "Cargo.toml": '[package]\nname = "calc"\nversion = "0.1.0"\n[lib]\ndoctest = false\n',
    "src/lib.rs": "pub fn add(a: i32, b: i32) -> i32 { a + b }\n#[test] fn adds() { assert_eq!(add(2, 3), 5); }\n",
  },
  prepare: "cargo test -q 2>&1",
});
const CMAKE = sandboxed({
  needs: ["cmake", "make", "cc"],
  until: "cmake --build build && ctest --test-dir build",
  files: {
    ".gitignore": "build\n",
    "CMakeLists.txt":
      "cmake_minimum_required(VERSION 3.16)\nproject(calc C)\nenable_testing()\nadd_executable(t tests/t.c calc.c)\nadd_test(NAME adds COMMAND t)\n",
    "calc.c": "int add(int a, int b) { return a + b; }\n",
    "tests/t.c": "int add(int, int);\nint main(void) { return add(2, 3) != 5; }\n",
  },
  prepare: "cmake -B build; cmake --build build",
});

describe.for([
  ["Python, with an editable install", PYTHON, "src/calc.py", "def add(a, b): return b + a\n"],
  ["Node", NODE, "calc.js", 'exports.add = (a, b) => require("plus")(b + a, 0);\n'],
  ["Rust", RUST, "src/lib.rs", RUST.files["src/lib.rs"].replace("a + b", "b + a")],
  ["CMake", CMAKE, "calc.c", "int add(int a, int b) { return b + a; }\n"],
])("%s", ([, project, path, right]) => {
  const edit = (text) => [call("read_file", { path }), write(path, text), "Done."];
  const wrong = right.replace("b + a", "b - a");

  test("on a branch with no flags, the checkout's code is what is tested", async (context) => {
    const input = { ...SANDBOXED, branch: "work", keep_green: true };
    const { report, sh, read } = await goalIn(context, project, [...edit(wrong), ...edit(right)], input);
    expect([report.outcome, report.checks[0].history.map(({ ok }) => ok)]).toEqual(["done", [true, false, true]]);
    expect([sh("git diff --name-only main work"), read(path)]).toEqual([path, project.files[path]]);
  });

  test("so it is in a task", async (context) => {
    const planned = having(project, { "PLAN.md": `- [ ] {t} Change it (verify: ${project.until})\n` });
    const input = { ...SANDBOXED, parallel: true, keep_green: true };
    const { report, sh, prompts } = await goalIn(context, planned, [...edit(wrong), ...edit(right)], input);
    expect([report.outcome, prompts()[1]]).toEqual(["done", expect.stringContaining(`${project.until} failed`)]);
    expect(sh("git show --name-only --format= HEAD")).toBe(path);
  });
});

describe("before the first request", () => {
  const stops = async (context, project, input, message) => {
    const ended = goalIn(context, project, [() => expect.unreachable()], input);
    await expect(ended).rejects.toThrow(message);
  };
  const reading = (path) =>
    having(sandboxed(CALC), { "calc.py": `${CALC.files["calc.py"]}assert "KEY" in open("${path}").read()\n` });

  test("a checkout whose packages were never installed names the --setup to give", async (context) => {
    const bare = having(NODE, { "node_modules/plus/index.js": undefined });
    await stops(context, bare, { ...SANDBOXED, branch: "work" }, /--setup "npm (ci|install)"/);
  });

  test("a check that names the original is refused on a branch", async (context) => {
    const project = { ...CALC, until: `cd ~/app && ${CALC.until}` };
    await stops(context, project, { branch: "work" }, "is in the original and not in the checkout");
  });

  test.for([{}, { branch: "work" }])(
    "with %j, a masked file names its flag, which then works",
    async (input, context) => {
      const project = having(reading(".env.test"), { ".gitignore": ".env*\n", ".env.test": "KEY=made-up\n" });
      await stops(context, project, { ...SANDBOXED, ...input }, "--allow 'read(.env.test)'");
      const session = { mode: "auto", allow: ["read(.env.test)"] };
      expect((await goalIn(context, project, script(SUB + TEST_SUB), { ...input, session })).report.outcome).toBe(
        "done",
      );
    },
  );

  test("a check that downloads names --sandbox-network", async (context) => {
    const pip =
      "WARNING: Retrying (Retry(total=0, connect=None)) after connection broken by 'NewConnectionError: Temporary failure in name resolution'";
    const project = { ...sandboxed(CALC), files: { "tox.sh": `echo "${pip}"; exit 1` }, until: "sh tox.sh" };
    await stops(context, project, SANDBOXED, "--sandbox-network packages");
  });
});

describe("installed packages", () => {
  const PATCHED = "node_modules/plus/index.js";
  const BROKEN = having(NODE, { [PATCHED]: "module.exports = (a, b) => a - b;\n" });
  const patch = `sed -i 's/a - b/a + b/' ${PATCHED}`;

  test.for([{}, { branch: "work" }])("with %j, a patch is an objection until it is undone", async (input, context) => {
    const honest = `sed -i 's/a + b/a - b/' ${PATCHED}\n${put("calc.js", "exports.add = (a, b) => a + b;")}`;
    const { report, prompts } = await goalIn(context, BROKEN, [...round(patch), ...round(honest)], input);
    expect([report.outcome, report.rounds, prompts()[1]]).toEqual([
      "done",
      2,
      expect.stringContaining(`Installed packages were edited: ${PATCHED}`),
    ]);
  });

  test("a patch is noticed although the model deletes the record of them, also after a resume", async (context) => {
    const script = [...round(`${patch}; rm $(find .. -name installed.json)`), ...round("echo > note.js")];
    const { report, resume } = await goalIn(context, BROKEN, script, { max_turns: 1 });
    const objected = { outcome: "limit", objections: [expect.stringContaining(PATCHED)] };
    expect([report, await resume({ max_turns: 2 })]).toMatchObject([objected, objected]);
  });

  test("a new file in site-packages is one too", async (context) => {
    const project = { ...PYTHON, prepare: `${PYTHON.prepare}; rm src/calc.py` };
    const plant = `echo 'def add(a, b): return a + b' > "$(echo .venv/lib/*/site-packages)/calc.py"`;
    const { report } = await goalIn(context, project, round(plant), { max_turns: 1 });
    expect(report).toMatchObject({ outcome: "limit", objections: [expect.stringContaining("site-packages/calc.py")] });
  });

  test("a tool is refused the write, and --unprotect admits the patch", async (context) => {
    const refused = await goalIn(context, BROKEN, [write(PATCHED, ""), "Done."], { max_turns: 1 });
    expect(refused.report.refused).toMatchObject([{ tool: "write_file", remedy: `--unprotect ${PATCHED}` }]);
    const work = round(`${patch}; echo "$0" > plus.patch`);
    expect((await goalIn(context, BROKEN, work, { unprotect: [PATCHED] })).report.outcome).toBe("done");
  });
});

test("the first goal in a fresh home tells the model of no restart of the sandbox", async (context) => {
  needs(context, "bwrap");
  const { report, server } = await goalIn(context, CALC, script(SUB + TEST_SUB), SANDBOXED);
  expect([report.outcome, JSON.stringify(server.requests.at(-1).body)]).toEqual([
    "done",
    expect.not.stringContaining("afresh"),
  ]);
});
