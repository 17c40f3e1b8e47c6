// Caches are not copied, but what is the user's among them is, and one that was moved goes back.
import { readdirSync } from "node:fs";
import { beforeEach, expect, test } from "vitest";
import { needs, scratch } from "#test-support";
import { filesIn, sh } from "./harness.ts";
import { project, run } from "./project.ts";

beforeEach((context) => needs(context, "git"));

const PACKAGES = [
  "web/node_modules/plain",
  "web/node_modules/@scope/one",
  "web/node_modules/plain/node_modules/inner",
  "web/node_modules/.pnpm/two@1/node_modules/two",
  "env/lib/python3.12/site-packages/three",
];
const PATCHED = PACKAGES.map((folder) => `${folder}/lib/patched`);
const MINE = [...PATCHED, "web/node_modules/notes.txt", "web/__pycache__/notes.txt"];
const TOOLS = [
  ...PACKAGES.flatMap((folder) => [`${folder}/index`, `${folder}/lib/other`]),
  ...["web/node_modules/.package-lock.json", "web/node_modules/.cache/late", "web/__pycache__/a.pyc", "env/pyvenv.cfg"],
  "env/lib/python3.12/site-packages/six.py",
  "web/node_modules/plain/node_modules/fixture.js",
];

function installed() {
  const root = scratch(Object.fromEntries([...MINE, ...TOOLS, "web/app.js"].map((path) => [path, path])));
  sh(root, `touch -t 209901010000 ${PATCHED.join(" ")} web/node_modules/.cache/late; git init -q`);
  sh(root, "ln -s .pnpm/two@1/node_modules/two web/node_modules/two");
  return root;
}

test.each([
  "rm -rf web env",
  "rm -r *",
  `cd web && rm -rf "node_modules" __pycache__/ app.js; sh -c 'rm -r ../env'`,
  "git clean -qxdff",
  "find . -mindepth 1 -delete",
])("after `%s`, the user's files in caches come back, and the rest was never copied", async (command) => {
  const root = installed();
  const pi = project(root);
  await pi.turn("go", run(command));
  await pi.undo();
  expect(Object.keys(filesIn(root)).sort()).toEqual([...MINE, "web/app.js"].sort());
  expect(MINE.map(pi.read)).toEqual(MINE);
});

test.each([
  ["sh clean.sh", { "clean.sh": "# Don't keep it\nsh clean.sh\nrm -rf 'web/node_modules'" }],
  ["./clean", { clean: "#!/usr/bin/env bash\ncd web; rm -rf node_modules" }],
  ["npm run reset", { "package.json": '{"scripts": {"prereset": "yarn clean", "clean": "rimraf web/node_modules"}}' }],
  ["make distclean", { Makefile: "A := b\ndistclean: clean\n\ttrue\nclean:\n\t@rm -rf web/node_modules\n" }],
])("so they do after `%s`, whose script names the cache", async (command, scripts) => {
  const root = scratch({ ...scripts, "web/node_modules/notes.txt": "mine" });
  const pi = project(root);
  // The command is only read, so that its program need not be installed.
  await pi.turn("go", run(`true || ${command}; name=web; rm -r $name`));
  await pi.undo();
  expect(pi.read("web/node_modules/notes.txt")).toBe("mine");
});

test.each([
  "echo 1 >web/node_modules/plain/index",
  "sed -i s/web/1/ web/node_modules/two/index",
  "cd web/node_modules/plain && cp index lib/other",
  "cd web/node_modules && cp @scope/one/index two",
  "rm web/node_modules/*.txt web/node_modules/.cache/late",
  "echo 1 > web/node_modules/plain/index && echo 2 | tee web/node_modules/plain/index",
])("a file in a cache that `%s` names comes back", async (command) => {
  const root = installed();
  const before = filesIn(root);
  const pi = project(root);
  await pi.turn("go", run(command));
  expect(filesIn(root)).not.toEqual(before);
  await pi.undo();
  expect(filesIn(root)).toEqual(before);
});

test("what the turn itself put in a cache and removed again does not come back", async () => {
  const root = installed();
  const pi = project(root);
  await pi.turn("go", run("sleep 0.05; touch web/node_modules/junk"), run("rm web/node_modules/junk"));
  expect((await pi.undo()).files).toEqual([]);
});

test.each(["mkdir apps; mv web env apps", "mkdir old; mv web/node_modules old/modules"])(
  "after `%s`, the caches go back",
  async (command) => {
    const root = installed();
    const state = () => [filesIn(root), readdirSync(root).sort()];
    const before = state();
    const pi = project(root);
    await pi.turn("go", run(command));
    const after = state();
    expect([(await pi.undo()).leftAlone, state()]).toEqual([[], before]);
    await pi.redo();
    expect(state()).toEqual(after);
  },
);
