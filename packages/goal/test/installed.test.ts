import { execFileSync } from "node:child_process";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { needs, scratch } from "#test-support";
import { isInstalledPath } from "../src/guard/installed/files.ts";
import { editedInstalled, recordInstalled } from "../src/guard/installed.ts";

function project(files = {}) {
  const [root, home] = [scratch(files), scratch()];
  const file = join(home, "installed.json");
  const npm = { npm_config_offline: "true", npm_config_audit: "false", npm_config_update_notifier: "false" };
  const env = { ...process.env, ...npm, npm_config_cache: home, PIP_NO_INDEX: "1", PIP_DISABLE_PIP_VERSION_CHECK: "1" };
  const edited = () => editedInstalled(root, file);
  const sh = (script) => execFileSync("sh", ["-ec", script], { cwd: root, env, stdio: "pipe" });
  return {
    sh,
    edited,
    record: (signal = new AbortController().signal) => recordInstalled(root, file, signal),
    after: (script) => sh(script) && edited(),
  };
}

const A = "node_modules/a/index.js";
const INSTALLED = { [A]: "one", "node_modules/a/package.json": "{}" };

test("an edit counts until it is taken back, even with its time and size kept", async () => {
  const nested = "packages/b/node_modules/@c/d/index.js";
  const { record, edited, after } = project({ ...INSTALLED, [nested]: "" });
  expect(await edited()).toEqual([]);
  await record();
  expect(await after(`cp -p ${A} kept; echo two >${A}; echo >${nested}`)).toEqual([A, nested]);
  expect(await after(`printf one >${A}; : >${nested}`)).toEqual([]);
  expect(await after(`cp -p kept ${A}`)).toEqual([]);
  expect(await after(`printf two >${A}; touch -r kept ${A}`)).toEqual([A]);
});

test("caches, fixtures, links and pipes are no edits, but a link in the place of a package is", async () => {
  const { record, after } = project({ ...INSTALLED, "packages/own/index.js": "", "package.json": "{}" });
  await record();
  const folders =
    ".cache .vite .vite-temp .prisma a/__pycache__ ../test/fixtures/node_modules/x ../dist/node_modules/x";
  const script = `cd node_modules; for at in ${folders}; do mkdir -p $at; echo >$at/new.js; done
    mkdir .bin; ln -s ../a/index.js .bin/a; ln -s ../packages/own own; echo >own/index.js
    ln a/index.js ../linked; mkfifo a/pipe.js .package-lock.json; ln -s / a/all`;
  expect(await after(script)).toEqual([]);
  expect(await after("rm -r node_modules/a; ln -s ../packages/own node_modules/a")).toEqual(["node_modules/a"]);
});

test("what the baseline rewrites is no edit", async () => {
  const { record, after, sh } = project(INSTALLED);
  await record();
  sh("echo 1 >node_modules/a/state.json");
  await record();
  expect(await after(`echo 2 >node_modules/a/state.json; echo 2 >${A}`)).toEqual([A]);
  await expect(record(AbortSignal.abort())).rejects.toThrow();
});

describe("with npm", () => {
  async function npmProject(context) {
    needs(context, "npm", "tar");
    const made = project({ "package.json": "{}" });
    for (const [name, version] of ["a1", "a2", "b1"]) {
      made.sh(`mkdir package; echo '{"name":"${name}","version":"${version}.0.0"}' >package/package.json
        echo ${version} >package/index.js; tar czf ${name}${version}.tgz package; rm -r package`);
    }
    made.sh("npm install ./a1.tgz");
    await made.record();
    return made;
  }

  test("installs are no edits, and a patch after one is", async (context) => {
    const { after } = await npmProject(context);
    for (const script of ["npm ci", "npm install ./b1.tgz ./a2.tgz"]) expect(await after(script)).toEqual([]);
    expect(await after(`echo patch >>${A}`)).toEqual([A]);
    expect(await after("npm ci")).toEqual([]);
  });

  test("an install covers no earlier patch, and no package made by hand", async (context) => {
    const { after } = await npmProject(context);
    const patched = [A, "node_modules/a/package.json"];
    expect(await after(`echo | tee -a ${patched.join(" ")}; npm install ./b1.tgz`)).toEqual(patched);
    const own = "mkdir node_modules/own; echo {} >node_modules/own/package.json; touch node_modules/.package-lock.json";
    expect(await after(own)).toEqual([...patched, "node_modules/own/package.json"]);
  });

  test("nor a patch to a package that is new itself", async (context) => {
    const { after } = await npmProject(context);
    const script = "npm install ./b1.tgz; sleep 3.5; echo >>node_modules/b/index.js; npm install ./a2.tgz";
    expect(await after(script)).toEqual(["node_modules/b/index.js"]);
  });

  test("a baseline that installs leaves the packages guarded", async (context) => {
    const { after, sh, record } = await npmProject(context);
    sh("npm ci");
    await record();
    expect(await after(`echo >>${A}`)).toEqual([A]);
  });
});

const WHEEL = `import sys, zipfile
name, version = sys.argv[1:]
info = f"{name}-{version}.dist-info"
files = {
    f"{name}.py": f"def main(): return {version}",
    f"{info}/METADATA": f"Metadata-Version: 2.1\\nName: {name}\\nVersion: {version}\\n",
    f"{info}/WHEEL": "Wheel-Version: 1.0\\nRoot-Is-Purelib: true\\nTag: py3-none-any\\n",
    f"{info}/entry_points.txt": f"[console_scripts]\\n{name} = {name}:main\\n",
}
import base64, hashlib
digest = lambda text: base64.urlsafe_b64encode(hashlib.sha256(text.encode()).digest()).decode().rstrip("=")
record = [f"{path},sha256={digest(text)},{len(text)}" for path, text in files.items()] + [f"{info}/RECORD,,"]
with zipfile.ZipFile(f"{name}-{version}-py3-none-any.whl", "w") as wheel:
    for path, text in {**files, f"{info}/RECORD": "\\n".join(record)}.items(): wheel.writestr(path, text)
`;

test("with pip, installs and new environments are no edits, and patches are", { timeout: 120_000 }, async (context) => {
  needs(context, "python3");
  const { sh, record, after } = project({ "wheel.py": WHEEL });
  const install = (name, version) =>
    `python3 wheel.py ${name} ${version}; any/bin/pip install ${name}-${version}-*.whl`;
  const inSite = async (script) => (await after(script)).map((path) => path.replace(/.*site-packages\//, ""));
  const site = "cd any/lib/*/site-packages";
  sh(`python3 -m venv any; ${install("a", 1)}`);
  await record();
  expect(
    await after(`${install("a", 2)}; any/bin/python -c 'import a'; python3 -m venv --without-pip .tox/py`),
  ).toEqual([]);
  expect(await inSite(`(${site}; echo >>a.py; echo >own.pth); echo >>any/bin/pip; ${install("b", 1)}`)).toEqual([
    "any/bin/pip",
    "a.py",
    "own.pth",
  ]);
});

test.each([
  ["node_modules/a/index.js", true],
  ["packages/a/node_modules/.bin/b", true],
  ["env/lib/python3.12/site-packages/a.py", true],
  [".venv/bin/pytest", true],
  [".tox/py/bin/pytest", true],
  ["vendor/bundle/ruby/3.1.0/gems/a-1/lib/a.rb", true],
  ["test/fixtures/node_modules/a/index.js", false],
  ["src/node_modules.js", false],
  ["bin/run", false],
  ["vendor/own.go", false],
])("%s is installed: %s", (path, expected) => expect(isInstalledPath(path)).toBe(expected));
