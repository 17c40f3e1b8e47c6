import { join } from "node:path";
import { expect, test } from "vitest";
import { needs } from "#test-support";
import { checkoutOf, expectOwnCode, project } from "./checkout-fixture.ts";
import { at } from "./git-fixture.ts";

const BROKEN = ["src/calc/__init__.py", "def add(a, b): return 0\n"];
const FILES = {
  ".gitignore": ".venv\n__pycache__\n",
  "pyproject.toml": '[project]\nname = "calc"\ndependencies = ["made-up>=1"]\n',
  "src/calc/__init__.py": "def add(a, b): return a + b\n",
  "check.py": "import calc\nassert calc.add(1, 2) == 3\n",
};

const finder = (module, path) => ({
  "__editable__.calc-1.pth": "import __editable___calc_1_finder",
  "__editable___calc_1_finder.py": `import sys, importlib.util
MAPPING: dict[str, str] = {'${module}': '${path}'}
class Finder:
    @classmethod
    def find_spec(cls, name, path=None, target=None):
        if name in MAPPING: return importlib.util.spec_from_file_location(name, MAPPING[name] + '/__init__.py')
sys.meta_path.append(Finder)`,
});

const copy = (root, record = "calc/__init__.py,,\n") => ({
  "calc/__init__.py": FILES["src/calc/__init__.py"],
  "calc-1.dist-info/RECORD": record,
  "calc-1.dist-info/direct_url.json": JSON.stringify({ dir_info: {}, url: `file://${root}` }),
});

/** What each kind of install puts in site-packages. */
const INSTALLS = {
  "a path file": (root) => ({ "_calc.pth": `${root}/src\n` }),
  "an import hook": (root) => finder("calc", `${root}/src/calc`),
  "a copy": copy,
};

/** A project whose active environment is at `place`, with a script `runner`. */
function installed(place, install) {
  const original = project(FILES);
  const venv = at(join(original.root, place));
  original.passes(`python3 -m venv --without-pip ${place}`);
  const site = venv.sh("echo lib/python*/site-packages");
  for (const [name, text] of Object.entries(install(original.root))) venv.write(`${site}/${name}`, text);
  venv.write("bin/runner", `#!${venv.root}/bin/python\nexec(open("check.py").read())\n`);
  venv.sh("chmod +x bin/runner");
  Object.assign(original.env, { VIRTUAL_ENV: venv.root, PATH: `${venv.root}/bin:${original.env.PATH}` });
  return original;
}

for (const place of [".venv", "../venv"]) {
  for (const [kind, install] of Object.entries(INSTALLS)) {
    test(`with ${kind} in ${place}, the checkout's code is imported`, async (context) => {
      needs(context, "python3");
      await expectOwnCode(installed(place, install), "runner", BROKEN);
    });
  }

  test(`a checkout of a checkout imports its own code through ${place}`, async (context) => {
    needs(context, "python3");
    await expectOwnCode(await checkoutOf(installed(place, INSTALLS["a path file"]), "runner"), "runner", BROKEN);
  });
}

test("activate and scripts work at a path that is too long for a shebang", async (context) => {
  needs(context, "python3");
  const original = installed(".venv", INSTALLS["a path file"]);
  const command = ". .venv/bin/activate && python check.py && runner";
  await expectOwnCode(original, command, BROKEN, { name: "long".repeat(60) });
});

test("scripts work at a path with a space", async (context) => {
  needs(context, "python3");
  await expectOwnCode(installed(".venv", INSTALLS["a path file"]), ".venv/bin/runner", BROKEN, { name: "a b" });
});

test.for([
  ["a package under another name", (root) => finder("other", `${root}/src/calc`), "the original"],
  ["a compiled copy", (root) => copy(root, "calc/fast.so,,\n"), "an installed copy"],
])("%s cannot be overridden, and the remedy is given", async ([, install, what], context) => {
  needs(context, "python3");
  const checkout = await checkoutOf(installed("../venv", install), "runner");
  expect(await checkout.whyNotOwn()).toMatch(RegExp(`would import ${what}.* --setup "python3 -m venv`));
  checkout.passes("python3 -m venv --without-pip .venv");
  expect(await checkout.whyNotOwn(".venv/bin/python check.py")).toBeUndefined();
});

test("a missing module is the checkout's doing if it is a dependency or was never committed", async (context) => {
  needs(context, "python3");
  const original = project({ ...FILES, "uv.lock": "" });
  original.write("src/calc/draft.py", "");
  original.env.PYTHONPATH = join(original.root, "src");
  const checkout = await checkoutOf(original);
  const importing = (line) => checkout.whyFails(`python3 -c '${line}'`);
  expect(await importing("import made_up")).toContain('--setup "uv sync"');
  expect(await importing("import calc.draft")).toContain("Commit src/calc/draft.py.");
  expect(await importing("from calc import draft")).toContain("Commit src/calc/draft.py.");
  for (const line of ["import calc.csv", "import exporter", "from calc import sub"]) {
    expect(await importing(line)).toBeUndefined();
  }
});
