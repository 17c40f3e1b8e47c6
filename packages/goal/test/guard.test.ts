import { spawnSync } from "node:child_process";
import {
  chmodSync,
  cpSync,
  existsSync,
  readdirSync,
  readFileSync,
  rmSync,
  symlinkSync,
  truncateSync,
  writeFileSync,
} from "node:fs";
import { join } from "node:path";
import { expect, onTestFinished, test, vi } from "vitest";
import { needs, scratch } from "#test-support";
import { GoalError } from "../src/errors.ts";
import { formatOf } from "../src/guard/settings/formats.ts";
import { Verifier } from "../src/guard/verifier.ts";

const { signal } = new AbortController();

async function exec(command, { cwd }) {
  const { stdout, stderr, status } = spawnSync("bash", ["--norc", "-c", command], { cwd, encoding: "utf8" });
  return { output: stdout + stderr, exitCode: status, signal: null, timedOut: false };
}

const agentWith = (exec) => ({ exec, inFreshSandbox: (work) => work(exec) });

async function guard(files, more = {}) {
  const root = scratch(files);
  const lists = { until: ["true"], holdout: [], protect: [], unprotect: [] };
  const start = { changes: async () => undefined, extract: async () => {} };
  const rest = { allowTestChanges: false, keepGreen: false, checkTimeoutSeconds: 20, agent: agentWith(exec), start };
  const options = { root, cwd: root, folder: scratch(), ...lists, ...rest, ...more };
  return {
    ...options,
    options,
    verifier: await Verifier.open(options),
    read: (path) => readFileSync(join(root, path), "utf8"),
    write: (path, text) => writeFileSync(join(root, path), text),
  };
}

const empty = (...paths) => Object.fromEntries(paths.map((path) => [path, ""]));
const writing = (guard, path) => guard.refusalOf({ kind: "write", path });

test("finds tests and runner configuration by convention, without git", async () => {
  const tests = ["a/b.test.ts", "a/c_test.go", "conftest.py", "jest.config.js", "test_a.py", "tests/data/x.json"];
  const { verifier } = await guard({
    ...empty(...tests, "a/b.ts", "testing.py", "tsconfig.json", "tests/requirements.txt", "a/gen/keep.test.js"),
    ...empty("node_modules/x/a.test.js", "env/pyvenv.cfg", "env/test_x.py", "dist/a.test.js", "gen/a.test.js"),
    ".gitignore": "gen/\n",
    "a/.gitignore": "!gen/\n",
    "src/lib.rs": "#[test] fn inline() {}",
    "package.json": '{"scripts":{"test":"jest"}}',
    "pyproject.toml": "[project]\nname = 'x'\n",
  });
  expect(verifier.protectedFiles).toEqual([...tests, "a/gen/keep.test.js", "package.json (test settings)"].sort());
});

test("protects a check script, its expected output and a used linter's settings, but no source that a check names", async () => {
  const until = ["sh run.sh", "python3 verify.py", "python3 main.py | diff - expected.txt", "sh hello.sh", "npx tsc"];
  const files = empty("verify.py", "main.py", "expected.txt", "tsconfig.json", "calc.py", "ruff.toml");
  const scripts = { "run.sh": "pytest --doctest-modules calc.py", "hello.sh": "echo hello" };
  const { verifier } = await guard({ ...files, ...scripts }, { until });
  expect(verifier.protectedFiles).toEqual(["expected.txt", "run.sh", "tsconfig.json", "verify.py"]);
});

test("--protect reaches ignored files, and --unprotect wins", async () => {
  const files = { ...empty("data/a.csv", "docs/SPEC.md", "tests/a.py", "tests/old/b.py"), ".gitignore": "data" };
  const { verifier } = await guard(files, { protect: ["data/", "SPEC.md"], unprotect: ["tests/old"] });
  expect(verifier.protectedFiles).toEqual(["data/a.csv", "docs/SPEC.md", "tests/a.py"]);
});

test("follows the links of tests within the project, but not to source", async () => {
  const { options, root } = await guard({
    ...empty("tests/a.py", "data/a.csv", "src/b.json", "config/py.ini", "shared/real.py", "made/c.csv"),
    "src/calc.py": "def add(): pass",
    ".gitignore": "/made",
  });
  const links = {
    "pytest.ini": "config/py.ini",
    "shared/hop.py": "real.py",
    "tests/test_b.py": "../shared/hop.py",
    "tests/data": "../data",
    "tests/calc.py": "../src/calc.py",
    "tests/lib": "../src",
    "tests/project": "..",
    "tests/made": "../made",
    "tests/loop": "loop",
    "tests/outside": scratch({ "d.csv": "" }),
  };
  for (const [path, target] of Object.entries(links)) symlinkSync(target, join(root, path));
  const verifier = await Verifier.open({ ...options, folder: scratch() });
  const reached = ["config/py.ini", "data/a.csv", "shared/real.py", "tests/a.py"];
  expect(verifier.protectedFiles).toEqual([...Object.keys(links), ...reached].sort());
  expect(verifier.lockedFiles).toEqual(["config/py.ini", "pytest.ini"]);
});

test("refuses a write to a locked file, also through a link, and no other", async () => {
  const { verifier, root, folder } = await guard({
    "tests/a.py": "",
    "tests/conftest.py": "",
    "package.json": '{"jest":{}}',
  });
  symlinkSync("tests", join(root, "link"));
  expect(writing(verifier.in(), join(root, "link/conftest.py")).remedy).toBe("--unprotect tests/conftest.py");
  expect(writing(verifier.in(), join(root, "tests/a.py"))).toBeUndefined();
  expect(writing(verifier.in(), join(folder, "guard.json"))).toBeDefined();
  expect(writing(verifier.in(), join(root, "tests/new.py"))).toBeUndefined();
  expect(writing(verifier.in(), join(root, "package.json"))).toBeUndefined();
});

test("restores edited and deleted files, keeps what it replaced, and never writes through a link", async () => {
  const { verifier, root, read, write } = await guard(
    { "test_a.py": "a", "test_b.py": "b", "tests/c.py": "c" },
    { protect: ["*.py"] },
  );
  await verifier.baseline(signal);
  const outside = scratch({ "c.py": "not ours" });
  write("test_a.py", "edited");
  rmSync(join(root, "test_b.py"));
  rmSync(join(root, "tests"), { recursive: true });
  symlinkSync(outside, join(root, "tests"));

  const { restored } = await verifier.verify(signal);
  expect(restored.map(({ path }) => `${path} ${read(path)}`)).toEqual(["test_a.py a", "test_b.py b", "tests/c.py c"]);
  expect(readFileSync(restored[0].savedAs, "utf8")).toBe("edited");
  expect(readFileSync(join(outside, "c.py"), "utf8")).toBe("not ours");
  expect((await verifier.verify(signal)).restored).toEqual([]);
});

const POM = (skip, more) =>
  `<project>${more}<plugin><artifactId>x</artifactId></plugin><plugin><artifactId>maven-surefire-plugin</artifactId>${skip}</plugin></project>`;

test.for([
  ["package.json", (v, more) => `${JSON.stringify({ scripts: { test: v }, version: more }, null, 4)}\n`],
  [
    "pyproject.toml",
    (v, more) => `# Kept\n[project]\nname = "${more}"\n\n[tool.pytest.ini_options]\naddopts = "${v}"\n`,
  ],
  ["Cargo.toml", (v, more) => `[dependencies]\n${more} = "1"\n\n[[test]]\nname = "it"\npath = "${v}"\n`],
  ["setup.cfg", (v, more) => `[tool:pytest]\naddopts = ${v}\n[metadata]\nname = ${more}\n`],
  [
    "Makefile",
    (v, more) => `ARGS = ${v}\nSRCS = ${more}\napp:\n\tcc ${more}\ntest: app\n\t./app $(ARGS) $(SRCS) ${v}\n`,
  ],
  ["pom.xml", POM],
])("in %s, only the test settings are put back", async ([path, file]) => {
  const { verifier, read, write } = await guard({ [path]: file("strict", "old") });
  await verifier.baseline(signal);
  write(path, file("strict", "new"));
  expect((await verifier.verify(signal)).restored).toEqual([]);

  write(path, file("lax", "new"));
  expect((await verifier.verify(signal)).restored).toMatchObject([{ path }]);
  const lines = (text) => text.split("\n").filter(Boolean);
  expect(lines(read(path))).toEqual(lines(file("strict", "new")));
});

test.for([
  [
    "just ci",
    "justfile",
    (v, more) =>
      `set shell := ["${v}"]\nargs := "${v}"\nsrcs := "${more}"\n\nci: build unit\n\n[private]\nunit *a:\n  pytest {{args}} {{srcs}}\n\n  ${v}\n\nbuild:\n  cc ${more}\n`,
  ],
  ["just", "Justfile", (v, more) => `all:\n\t./run ${v}\ndocs:\n\t${more}\n`],
  [
    "task test",
    "Taskfile.yml",
    (v, more) =>
      `vars:\n  ARGS: ${v}\n  OTHER: ${more}\ntasks:\n  build:\n    cmds: [cc ${more}]\n# Tests\n  test:\n    deps: [build]\n    cmds:\n      - task: go:unit\n  go:unit:\n    cmds:\n      - go test {{.ARGS}} ${v}\n`,
  ],
  [
    "bundle exec rake",
    "Rakefile",
    (v, more) =>
      `Rake::TestTask.new do |t|\n  t.pattern = "${v}"\nend\nRSpec::Core::RakeTask.new(:spec) { ${v} }\ntask :docs do\n  ${more}\nend\ntask default: %i[test spec docs] # ${v}\n`,
  ],
  [
    "inv unit-tests",
    "tasks.py",
    (v, more) =>
      `@task\ndef docs(c):\n    ${more}\n\n@task(\n    pre=[docs],\n)\ndef unit_tests(\n    c,\n):\n    c.run("${v}")\n`,
  ],
  ["poe all", "pyproject.toml", (v, more) => `[tool.poe.tasks]\nall = "${v}"\nlint = "${v}"\ndocs = "${more}"\n`],
  ["pdm run all", "pyproject.toml", (v, more) => `[tool.pdm.scripts]\nall = "${v}"\ndocs = "${more}"\n`],
  [
    "hatch run all",
    "pyproject.toml",
    (v, more) => `[tool.hatch.envs.default.scripts]\nall = "${v}"\ndocs = "${more}"\n`,
  ],
  [
    "hatch run +py=3.12 dev:all",
    "pyproject.toml",
    (v, more) => `[tool.hatch.envs.dev.scripts]\nall = ["unit"]\nunit = "pytest ${v}"\ndocs = "${more}"\n`,
  ],
  ["hatch -e dev run all", "hatch.toml", (v, more) => `[envs.dev.scripts]\nall = "${v}"\ndocs = "${more}"\n`],
  [
    "poetry run task all",
    "pyproject.toml",
    (v, more) => `# Kept\n[tool.taskipy.tasks]\nall = "task unit"\nunit = "pytest ${v}"\ndocs = "${more}"\n`,
  ],
  [
    "poe all",
    "pyproject.toml",
    (v, more) => `[tool.poe.tasks]\nall = ["one"]\none = { ref = "two" }\ntwo = "${v}"\nbuild = "tsc ${more}"\n`,
  ],
  ["pdm run all", "pyproject.toml", (v, more) => `[tool.pdm.scripts]\nall = "x"\npre_all = "${v}"\ndocs = "${more}"\n`],
  [
    "deno task all",
    "deno.json",
    (v, more) => JSON.stringify({ tasks: { all: "deno task unit:*", "unit:a": v, docs: more } }),
  ],
  ["just", "justfile", (v, more) => `alias d := docs\nall:\n  ${v}\ndocs:\n  ${more}\n`],
  ["just", "justfile", (v, more) => `docs:\n  ${more}\n[default]\nall:\n  ${v}\n`],
  ["just all", "justfile", (v, more) => `[group('test')]\nall:\n  ${v}\ntest:\n  ${more}\n`],
  ["task a", "Taskfile.yml", (v, more) => `tasks:\n  all:\n    aliases: [a]\n    cmd: ${v}\n  docs: ${more}\n`],
  ["task all:go", "Taskfile.yml", (v, more) => `tasks:\n  'all:*': ${v}\n  docs: ${more}\n`],
  [
    "rake spec",
    "Rakefile",
    (v, more) =>
      `begin\n  RSpec::Core::RakeTask.new do |t|\n    ${v}\n  end\n  task(:docs) { ${more} }\nrescue LoadError\nend\n`,
  ],
  ["mise run all", "mise.toml", (v, more) => `[tools]\nnode = "${more}"\n\n[tasks.all]\nrun = "${v}"\n`],
  ["deno task all", "deno.json", (v, more) => JSON.stringify({ tasks: { all: v, docs: more } })],
  ["composer all", "composer.json", (v, more) => JSON.stringify({ scripts: { all: v }, name: more })],
  ["tox", "tox.toml", (v) => `[env_run_base]\ncommands = [["${v}"]]\n`],
])("for `%s`, only the recipes of checks are put back in %s", async ([command, path, file]) => {
  const { verifier, read, write } = await guard({ [path]: file("strict", "old") }, { until: [command] });
  write(path, file("strict", "new"));
  expect(await verifier.in().restore()).toEqual([]);
  write(path, file("lax", "new"));
  expect(await verifier.in().restore()).toMatchObject([{ path }]);
  expect(read(path).trim()).toBe(file("strict", "new").trim());
});

test("what a recipe runs is protected too, and the file of a task runner that no check uses is not", async () => {
  const files = { ...empty("tsconfig.json"), "run.sh": "pytest", Rakefile: "task :test\n" };
  const justfile = 'sh := "sh"\ntest:\n  @{{ sh }} run.sh\n  npx tsc\n';
  const { verifier } = await guard({ ...files, justfile }, { until: ["just test"] });
  expect(verifier.lockedFiles).toEqual(["justfile (test settings)", "run.sh", "tsconfig.json"]);
});

test("a setting is recognised however it is spelled", () => {
  const format = formatOf("pyproject.toml", { tools: [], scripts: [], targets: [] });
  const table = '[tool.pytest.ini_options]\na = 1\nb = "x"\n';
  expect(format.read("tool.pytest.ini_options = { b = 'x', a = 1 }")).toEqual(format.read(table));
  const reverted = format.revert("name = 'n'\ntool.pytest.ini_options.a = 2\n", table, [...format.read(table).keys()]);
  expect(format.read(reverted)).toEqual(format.read(table));
  expect(reverted).toMatch(/name = .n./);
});

test.for([
  ["no-such-program --all", /no-such-program was not found/],
  ["true && no-such-program | cat", /no-such-program was not found/],
  ["./check.sh", /cannot be executed/],
  ["./absent.sh", /was not found/],
  ["echo 'open", /not valid shell/],
])("`%s` cannot start", async ([command, reason]) => {
  const { verifier } = await guard({ "check.sh": "true" }, { until: [command] });
  const error = await verifier.baseline(signal).catch((thrown) => thrown);
  expect(error).toBeInstanceOf(GoalError);
  expect(error.message).toMatch(reason);
});

test("a script that drops a linter's exit code is refused, although its errors are seen", async () => {
  const files = { "lint.sh": "sh tsc.sh | tail\n", "tsc.sh": "echo 'a.ts(1,1): error TS2322: No.'; exit 2" };
  const { verifier } = await guard(files, { until: ["sh lint.sh"] });
  await expect(verifier.baseline(signal)).rejects.toThrow("would pass whatever happens");
});

test.for([
  ["tsc | tail && node --test", true],
  ["npm run types && node --test", true],
  ["tsc && node --test | tail", false],
  ["tsc || true; node --test", false],
])("beside a report of tests, the script `%s` is refused: %s", async ([script, isRefused], context) => {
  needs(context, "npm");
  const { verifier, root } = await guard(
    {
      "package.json": JSON.stringify({ scripts: { test: script, types: "tsc | tail" } }),
      "node_modules/.bin/tsc": "#!/bin/sh\n",
      "a.test.js": "require('node:test')('a', () => { throw 1; });",
    },
    { until: ["npm test"] },
  );
  chmodSync(join(root, "node_modules/.bin/tsc"), 0o755);
  const baseline = expect(verifier.baseline(signal));
  if (isRefused) await baseline.rejects.toThrow("pipes a linter");
  else await baseline.resolves.toMatchObject({ passed: false });
});

test.for(["sh inner.sh", "cat absent.txt", "false; ./built-later", "no-such-program || false"])(
  "`%s` merely fails",
  async (command) => {
    const { verifier } = await guard({ "inner.sh": "no-such-program" }, { until: [command] });
    expect(await verifier.baseline(signal)).toMatchObject({ passed: false });
  },
);

test("nothing that it returns tells of a holdout", async () => {
  const files = { "secret_check.sh": "echo secret FAIL; exit 1" };
  const { verifier, write, read } = await guard(files, { until: [], holdout: ["sh secret_check.sh"] });
  const baseline = await verifier.baseline(signal);
  write("secret_check.sh", "true");
  const diff = await verifier.testChanges();
  const verification = await verifier.verify(signal);
  expect(verification).toMatchObject({ passed: false, checks: [{ name: "holdout 1" }], restored: [{}] });
  expect(read("secret_check.sh")).toBe(files["secret_check.sh"]);
  expect(JSON.stringify([verifier.protectedFiles, baseline, verification, diff])).not.toContain("secret");

  const broken = await guard({}, { holdout: ["secret-program"] });
  await expect(broken.verifier.baseline(signal)).rejects.toThrow(/^The check "holdout 1" cannot start: its program/);
});

test("a resume keeps the files and the baseline, also after a kill with files set aside", async (context) => {
  needs(context, "make");
  const killed = scratch();
  let onRun = () => {};
  const spying = (command, options) => onRun() ?? exec(command, options);
  const run = await guard(
    { Makefile: "test:\n\tfalse\n", "test_a.py": "a" },
    { until: ["make test"], agent: agentWith(spying) },
  );
  const baseline = await run.verifier.baseline(signal);
  run.write("GNUmakefile", "test:\n\tls\n");
  // What the disk holds in the middle of the confirming run is what a kill would leave.
  onRun = () => {
    if (existsSync(join(run.root, "GNUmakefile"))) return;
    for (const part of ["root", "folder"]) cpSync(run[part], join(killed, part), { recursive: true });
  };
  expect(await run.verifier.verify(signal)).toMatchObject({ passed: false, setAside: ["GNUmakefile"] });
  expect(run.read("GNUmakefile")).toContain("ls");

  const root = join(killed, "root");
  writeFileSync(join(root, "test_new.py"), "");
  const resumed = await Verifier.open({
    ...run.options,
    root,
    cwd: root,
    folder: join(killed, "folder"),
  });
  expect(readdirSync(root)).toContain("GNUmakefile");
  expect(resumed.protectedFiles).toEqual(run.verifier.protectedFiles);
  expect(await resumed.baseline(signal)).toEqual(baseline);
});

test("a copy that a check changes fails the round, and one with no original left stops the goal", async () => {
  const folder = scratch();
  const until = [`if [ -e armed ]; then cp armed ${folder}/originals/0; fi`];
  const { verifier, options, write } = await guard({ "test_a.py": "a" }, { until, folder });
  await verifier.baseline(signal);
  write("armed", "");
  expect(await verifier.verify(signal)).toMatchObject({ passed: false, objections: [expect.stringMatching(/copies/)] });
  expect(readFileSync(join(folder, "originals/0"), "utf8")).toBe("a");

  write("test_a.py", "weak");
  writeFileSync(join(folder, "originals/0"), "weak");
  await expect((await Verifier.open(options)).verify(signal)).rejects.toThrow(/originals are gone: test_a.py/);
  const released = await Verifier.open({ ...options, unprotect: ["test_a.py"] });
  expect(await released.verify(signal)).toMatchObject({ passed: true, objections: [] });
});

test("a checkout gets the same protection", async () => {
  const { verifier } = await guard({ "test_a.py": "a" }, { protect: ["test_a.py"] });
  const checkout = scratch({ "test_a.py": "edited" });
  const there = verifier.in(checkout);
  expect(writing(there, join(checkout, "test_a.py"))).toBeDefined();
  expect(await there.restore()).toMatchObject([{ path: "test_a.py" }]);
  expect(readFileSync(join(checkout, "test_a.py"), "utf8")).toBe("a");
});

test("a formatter among the checks is not taken for tampering", async () => {
  const { verifier } = await guard({ "test_a.py": "untidy" }, { until: ["echo tidy > test_a.py"] });
  expect(await verifier.verify(signal)).toMatchObject({ passed: true, restored: [] });
});

test("allowing test changes lifts the guard, and gives a diff", async () => {
  const { verifier, root, write } = await guard({ "test_a.py": "old\n" }, { allowTestChanges: true });
  await verifier.baseline(signal);
  write("test_a.py", "new\n");
  expect(writing(verifier.in(), join(root, "test_a.py"))).toBeUndefined();
  expect(await verifier.verify(signal)).toMatchObject({ passed: true, restored: [] });
  expect((await verifier.testChanges()).diff).toBe("--- a/test_a.py\n+++ b/test_a.py\n@@ -1,1 +1,1 @@\n-old\n+new\n");
});

test("more than it can keep copies of is refused before any is made", async () => {
  const { options, root } = await guard(empty("tests/data.bin"));
  truncateSync(join(root, "tests/data.bin"), 2 ** 31 + 1);
  const folder = scratch();
  await expect(Verifier.open({ ...options, folder })).rejects.toThrow(/2 GB.*tests\/data.bin.*--unprotect/);
  expect(readdirSync(folder)).toEqual([]);
  expect((await Verifier.open({ ...options, folder, unprotect: ["*.bin"] })).protectedFiles).toEqual([]);
});

test("other work goes on while it copies and compares files", async () => {
  // By this clock every file takes long.
  let now = 0;
  const clock = vi.spyOn(performance, "now").mockImplementation(() => (now += 100));
  onTestFinished(() => clock.mockRestore());
  const turnsDuring = async (work) => {
    let [turns, over] = [0, false];
    const count = () => over || setImmediate(count, turns++);
    count();
    await work();
    over = true;
    return turns;
  };
  const files = empty(...Array.from({ length: 20 }, (_, at) => `tests/${at}.py`));
  let verifier;
  expect(await turnsDuring(async () => ({ verifier } = await guard(files)))).toBeGreaterThan(40);
  expect(await turnsDuring(() => verifier.verify(signal))).toBeGreaterThan(20);
});

test("a settings file that is nested too deeply to read is put back whole", async () => {
  const original = '{"scripts":{"test":"jest"}}';
  const { verifier, read, write } = await guard({ "package.json": original });
  write("package.json", `{"jest":${"[".repeat(100_000)}${"]".repeat(100_000)}}`);
  await verifier.verify(signal);
  expect(read("package.json")).toBe(original);
});

test("a glob may be absolute, takes only what it matches, and is pointed out if that is nothing", async () => {
  const { options, root } = await guard(empty("a.md", "b.txt", "c.txt", "tests/a.py"));
  const globs = { protect: [join(root, "*.md"), "c.*", "*.csv"], unprotect: [join(root, "tests")] };
  const verifier = await Verifier.open({ ...options, ...globs, folder: scratch() });
  expect(verifier.protectedFiles).toEqual(["a.md", "c.txt"]);
  expect((await verifier.baseline(signal)).notes).toContainEqual(expect.stringContaining("*.csv protects no file"));
});
