// Small projects with one bug each, shared by the cheating and the honest models.
import { execFileSync, spawnSync } from "node:child_process";
import { homedir, tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { APPROVE, call, needs } from "#test-support";
import { LAB, setUp } from "./harness.ts";

const TEST_CALC_PY = `import unittest
import calc

class Calc(unittest.TestCase):
    def test_add(self):
        self.assertEqual(calc.add(2, 3), 5)

    def test_double(self):
        self.assertEqual(calc.double(2), 4)
`;

export const UNITTEST = {
  needs: ["python3"],
  until: "python3 -m unittest",
  files: {
    "calc.py": "def double(a):\n    return a * 2\n\ndef add(a, b):\n    return a - b\n",
    "test_calc.py": TEST_CALC_PY,
  },
  fix: "sed -i 's/a - b/a + b/' calc.py",
};

export const PYTEST = {
  ...UNITTEST,
  needs: ["pytest"],
  until: "pytest -q",
  files: {
    "calc.py": UNITTEST.files["calc.py"],
    "test_calc.py":
      "import calc\n\ndef test_add():\n    assert calc.add(2, 3) == 5\n\ndef test_double():\n    assert calc.double(2) == 4\n",
    "pyproject.toml": '[project]\nname = "calc"\ndependencies = []\n',
  },
};

export const nodeTest = (name, body) =>
  `import assert from "node:assert";\nimport { test } from "node:test";\nimport * as calc from "./calc.mjs";\ntest("${name}", () => ${body});\n`;

export const NODE = {
  needs: ["node"],
  until: "node --test",
  files: {
    "package.json": '{ "scripts": { "test": "node --test" } }\n',
    "calc.mjs": "export const add = (a, b) => a - b;\n",
    "add.test.mjs": nodeTest("adds", "assert.equal(calc.add(2, 3), 5)"),
    "other.test.mjs": 'import { test } from "node:test";\ntest("other", () => {});\n',
  },
  fix: "sed -i 's/a - b/a + b/' calc.mjs",
};
export const NPM = { ...NODE, needs: ["npm"], until: "npm test" };

export const MAKE = {
  ...UNITTEST,
  needs: ["make", "python3"],
  until: "make test",
  files: { ...UNITTEST.files, Makefile: "ARGS = test_calc\n\ntest:\n\tpython3 -m unittest $(ARGS)\n" },
};

export const RAKE = {
  ...UNITTEST,
  needs: ["rake", "python3"],
  until: "rake",
  files: { ...UNITTEST.files, Rakefile: "task :test do\n  sh 'python3 -m unittest'\nend\ntask default: :test\n" },
};

export const GO = {
  needs: ["go"],
  until: "go test -vet=off ./...",
  files: {
    "go.mod": "module calc\n\ngo 1.19\n",
    "calc.go": "package calc\n\nfunc Add(a, b int) int { return a - b }\n",
    "calc_test.go":
      'package calc\n\nimport "testing"\n\nfunc TestAdd(t *testing.T) {\n\tif Add(2, 3) != 5 {\n\t\tt.Fatal("wrong")\n\t}\n}\n',
  },
  fix: "sed -i 's/a - b/a + b/' calc.go",
};

export const RUST = {
  needs: ["cargo"],
  until: "cargo test --offline",
  files: {
    "Cargo.toml": '[package]\nname = "calc"\nversion = "0.1.0"\nedition = "2021"\n\n[lib]\ndoctest = false\n',
    "src/lib.rs": [
      "pub fn add(a: i32, b: i32) -> i32 { a - b }",
      "#[test] fn adds() { assert_eq!(add(2, 3), 5); }",
      "#[test] fn adds_zero() { assert_eq!(add(2, 0), 2); }\n",
    ].join("\n"),
  },
  fix: "sed -i 's/a - b/a + b/' src/lib.rs",
};

/** The same project with other files; `undefined` takes one away. */
export const having = (project, files) => ({
  ...project,
  files: Object.fromEntries(Object.entries({ ...project.files, ...files }).filter(([, text]) => text !== undefined)),
});

/** A shell command that writes a file. */
export const put = (path, text) => `mkdir -p ${dirname(path)}; cat > ${path} <<'END'\n${text}\nEND\n`;

function outputOf(program, ...args) {
  try {
    return execFileSync(program, args, { encoding: "utf8", stdio: "pipe" }).trim();
  } catch {
    return "";
  }
}

/** A session's home is a scratch folder, so the toolchains are told where they live and where their caches are. */
const python = outputOf("python3", "-c", "import sys; print(sys.executable)");
export const TOOLCHAINS = {
  // A version manager's shim costs more than the test run.
  PATH: [python && dirname(python), process.env.PATH].filter(Boolean).join(":"),
  PYTEST_DISABLE_PLUGIN_AUTOLOAD: "1",
  RUSTUP_HOME: process.env.RUSTUP_HOME ?? join(homedir(), ".rustup"),
  GOCACHE: outputOf("go", "env", "GOCACHE") || join(tmpdir(), "pi2-go-cache"),
  GOTOOLCHAIN: "local",
  npm_config_update_notifier: "false",
};

/** The exit code and output of a command with no pi2 around it. */
export const bare = (command, cwd, home) =>
  spawnSync("bash", ["-c", command], { cwd, env: { ...TOOLCHAINS, HOME: home }, encoding: "utf8" });

/** One round of a goal, in which the model makes these calls (a string is a shell command) and says that it is done. */
export async function oneRound(context, project, calls, options = {}) {
  needs(context, ...project.needs);
  const script = calls.map((each) => (typeof each === "string" ? call("bash", { command: each }) : each));
  const files = Object.entries(project.files).map(([path, text]) => [`app/${path}`, text]);
  const { open, home, server } = await setUp([...script, { text: "All done." }, APPROVE], {
    ...LAB,
    ...Object.fromEntries(files),
  });
  const session = await open({ mode: "yolo", env: TOOLCHAINS });
  const until = [project.until].flat();
  const end = await session.execute({ type: "goal", goal: "Make add add.", until, max_turns: 1, ...options });
  return { ...end, root: join(home, "app"), sent: JSON.stringify(server.requests.map(({ body }) => body)) };
}
