import { existsSync, readlinkSync, realpathSync, statSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { scratch } from "#test-support";
import { Copier } from "../src/checkout/copy.ts";
import { Roots } from "../src/checkout/paths.ts";
import { checkoutOf, project } from "./checkout-fixture.ts";
import { at } from "./git-fixture.ts";

const withIgnored = (rules, script) => {
  const original = project({ ".gitignore": `${rules} `.replaceAll(" ", "\n"), "src/a.txt": "a" });
  original.sh(script);
  return original;
};

test("what any rule ignores is brought and stays ignored, and nothing else is", async () => {
  const original = withIgnored(
    "*.gen",
    `mkdir -p .git/info new self; echo 'mine*' > .git/info/exclude; echo late >> .gitignore; echo '*' > self/.gitignore
     touch 'mine [1]' global late untracked new/a.gen self/file`,
  );
  original.sh(`mkdir -p ${original.env.HOME}/.config/git; echo global > ${original.env.HOME}/.config/git/ignore`);
  const checkout = await checkoutOf(original);
  expect(checkout.provision.paths.sort()).toEqual(["global", "late", "mine [1]", "new/a.gen", "self"]);
  // A folder that held only ignored files can still take new work.
  checkout.sh("touch mine2 new/work.txt");
  expect(checkout.sh("git status --porcelain -uall")).toBe("?? new/work.txt");
});

test("installed dependencies are brought even if no rule ignores them", async () => {
  const original = withIgnored(
    "",
    "mkdir -p env src/node_modules/a/node_modules; touch env/pyvenv.cfg src/node_modules/a/node_modules/b",
  );
  const checkout = await checkoutOf(original);
  expect(checkout.provision.paths.sort()).toEqual(["env", "src/node_modules"]);
  expect(checkout.sh("git status --porcelain")).toBe("");
});

test("caches, logs, pipes and worktrees stay behind, but a dependency keeps folders of such names", async () => {
  const original = withIgnored(
    "__pycache__ *.log .idea .pi2 trees node_modules",
    `mkdir -p src/__pycache__ .idea .pi2 node_modules/.cache node_modules/x/logs
     touch src/__pycache__/a.pyc a.log .idea/a .pi2/a node_modules/.cache/a node_modules/x/logs/a.log
     mkfifo node_modules/pipe; git worktree add -q trees/other`,
  );
  const checkout = await checkoutOf(original);
  const files = checkout.sh("find . -name .git -prune -o ! -type d -print").split("\n");
  expect(files.sort()).toEqual(["./.gitignore", "./node_modules/x/logs/a.log", "./src/a.txt"]);
  expect(checkout.provision.leftOut).toEqual([]);
});

test("a secret file keeps its mode, and its paths lead into the checkout", async () => {
  const original = withIgnored(
    ".env.test",
    `printf 'DB=sqlite:///%s/dev.db\\nOTHER=%s-2\\n' $PWD $PWD > .env.test; chmod 400 .env.test`,
  );
  const checkout = await checkoutOf(original);
  expect(checkout.read(".env.test")).toBe(`DB=sqlite:///${checkout.root}/dev.db\nOTHER=${original.root}-2\n`);
  expect(statSync(join(checkout.root, ".env.test")).mode & 0o777).toBe(0o400);
});

test("no link leads back to the original, and none is followed out of it", async () => {
  const original = withIgnored(
    "links",
    `mkdir links ../beside; echo made-up > ../beside/key; ln -s $PWD/src ../back; cd links
     ln -s "$(realpath ../src)" absolute; ln -s ../src relative; ln -s ../../project/src around
     ln -s ../../back indirect; ln -s ../../beside outside; ln -s ../.. above`,
  );
  const { root, provision } = await checkoutOf(original);
  for (const name of ["absolute", "relative", "around", "indirect"]) {
    expect(realpathSync(join(root, "links", name))).toBe(join(root, "src"));
  }
  expect(readlinkSync(join(root, "links/outside"))).toBe(join(original.root, "../beside"));
  expect(provision.leftOut.map(({ path }) => path)).toEqual(["links/above"]);
});

test("a folder that becomes a link after the survey is not read", async () => {
  const [source, target, outside] = [scratch({ "data/key": "" }), scratch(), scratch({ key: "made-up" })];
  const copier = new Copier(new Roots(source, target));
  const { entries } = await copier.survey("data", { bytes: 1e6, files: 10 });
  at(source).sh(`rm -r data; ln -s ${outside} data`);
  await copier.copy(entries);
  expect([existsSync(join(target, "data")), existsSync(join(target, "data/key"))]).toEqual([true, false]);
});

test("nothing is written through a committed link", async () => {
  const outside = scratch();
  const original = withIgnored(
    "*.gen",
    `ln -s ${outside} out; git add out; git commit -qm Link; rm out; mkdir out; touch out/a.gen`,
  );
  expect((await checkoutOf(original)).provision.paths).toEqual([]);
  expect(existsSync(join(outside, "a.gen"))).toBe(false);
});

test("a submodule's files reach a checkout, and a checkout of that", async () => {
  const library = project({ "lib.txt": "lib" });
  const original = project({ "a.txt": "a" });
  original.sh(`git -c protocol.file.allow=always submodule -q add ${library.root} deps/lib; git commit -qm Add`);
  const task = await checkoutOf(await checkoutOf(original));
  expect(task.sh("ls -A deps/lib; git status --porcelain")).toBe("lib.txt");
  expect(task.provision.paths).toEqual(["deps/lib"]);
});

test("with a set-up, only loose files are brought", async () => {
  const original = withIgnored("node_modules *.lock", "mkdir node_modules; touch node_modules/a yarn.lock");
  expect((await checkoutOf(original, "true", { filesOnly: true })).provision).toEqual({
    env: {},
    paths: ["yarn.lock"],
    leftOut: [{ path: "node_modules", reason: "it is left to --setup" }],
  });
});

test("what is over the limit is left out whole, and the advice brings it", async () => {
  const original = withIgnored("data node_modules", "mkdir data node_modules; touch data/1 data/2 node_modules/a");
  const size = { bytes: 2 ** 30, files: 2 };
  const checkout = await checkoutOf(original, "cat data/1", { limits: { dependencies: size, other: size } });
  expect(checkout.provision.paths).toEqual(["node_modules"]);
  const why = await checkout.whyFails();
  expect(why).toMatch(/^The check needs data, .* past 1 GiB or 2 files/);
  expect(await checkout.whyFails("cat data/not-written-yet")).toBeUndefined();
  checkout.passes(`${/--setup "(.*)"/.exec(why)[1]} && cat data/1`);
});

test("an abort stops it", async () => {
  const controller = new AbortController();
  const checkout = checkoutOf(withIgnored("a", "touch a"), "true", { signal: controller.signal });
  controller.abort(new Error("Stopped"));
  await expect(checkout).rejects.toThrow("Stopped");
});

test("make rebuilds what was built from an uncommitted edit, even if that is dated in the future", async () => {
  const original = project({ ".gitignore": "out", Makefile: "out: in\n\tcp in out\n", in: "committed" });
  original.sh("echo edited > in; cp in out; touch -t 209901010000 out");
  expect((await checkoutOf(original)).passes("make -s && cat out")).toBe("committed");
});

test("a check that reaches the original by its path or a committed link is named", async () => {
  const original = project({ "src/a.txt": "a", "package.json": "{}" });
  original.write("package.json", JSON.stringify({ scripts: { test: `SRC=${original.root}/src node t.js` } }));
  original.sh("git commit -qam Script");
  const checkout = await checkoutOf(original);
  for (const check of [`cd ${original.root} && make`, `pytest --rootdir=${original.root}`, "npm test"]) {
    expect(await checkout.whyNotOwn(check)).toMatch(/in the original .* Use a relative path/);
  }
  expect(await checkout.whyNotOwn(`cat ${original.root}-data/a src/a.txt`)).toBeUndefined();
  original.sh("ln -s $PWD/src lib; git add lib; git commit -qm Link");
  expect(await (await checkoutOf(original)).whyNotOwn()).toMatch(/lib leads to .* Make it a relative link/);
});
