import { execFile, execFileSync } from "node:child_process";
import { cpSync, type Stats, statSync } from "node:fs";
import { homedir } from "node:os";
import { dirname, join } from "node:path";
import { promisify } from "node:util";
import { expect, test } from "vitest";
import { needs, scratch } from "#test-support";
import { bundle } from "./bundle.ts";

const PROJECT = {
  "package.json": JSON.stringify({ scripts: { test: "node --test --test-reporter=tap a.test.cjs" } }),
  "a.test.cjs": `require("node:test")("a", () => {});`,
  "test_a.py": "def test_a(tmp_path):\n    (tmp_path / 'a').write_text('a')\n",
  "go.mod": "module a\n",
  "a_test.go": 'package a\nimport "testing"\nfunc TestA(t *testing.T) { t.TempDir() }\n',
  "Cargo.toml": '[package]\nname = "a"\nversion = "0.1.0"\n[lib]\ndoctest = false\n',
  "src/lib.rs": "#[test]\nfn a() {}\n",
  ".gitignore": "target\n",
};
const COMMIT =
  "git add -A && git -c user.name=A -c user.email=a@b commit -q --allow-empty -m done && git log --format=%s";
const PASSES = {
  "npm test": /# pass 1/,
  "pytest -q": /1 passed/,
  "go test -vet=off ./...": /^ok\s+a/,
  "cargo test": /1 passed/,
  [COMMIT]: /^done\n/,
  "touch ~/x": /Read-only/,
  'touch "$(git rev-parse --git-common-dir)/hooks/x"': /Read-only/,
};

/** Spares each checkout a build of Go's standard library. package-managers.test.ts builds with an empty cache. */
function copyGoCache(project: string, to: string) {
  const go = (...args: string[]) => execFileSync("go", args, { cwd: project, encoding: "utf8" }).trim();
  go("test", "-vet=off", "-count=1", "./...");
  // Go touches an entry that it uses, at most once an hour.
  const isInUse = (stats: Stats) => stats.isDirectory() || stats.mtimeMs > Date.now() - 90 * 60_000;
  cpSync(go("env", "GOCACHE"), to, { recursive: true, filter: (path) => isInUse(statSync(path)) });
}

const NOBODY = 65534;
/** Root also runs it as nobody, who needs the tools to be installed outside root's home. */
const USERS = process.getuid?.() === 0 ? [undefined, NOBODY] : [undefined];

test.for(USERS)(
  "everyday toolchains work in a checkout and a linked worktree (user %s)",
  { timeout: 600_000 },
  async (uid, context) => {
    needs(context, "bwrap", "git", "npm", "go", ...(uid ? ["/usr/bin/pytest", "/usr/bin/cargo"] : ["pytest", "cargo"]));
    const { entry } = await bundle(`
    import { execSync } from "node:child_process";
    import { createTools } from "@pi2/tools";
    const { HOME: home } = process.env;
    execSync("git init -q && ${COMMIT} && git worktree add -q ../linked", { cwd: home + "/main" });
    const outputs = [];
    for (const cwd of [home + "/main", home + "/linked"]) {
      const sandbox = { enabled: () => true, required: true };
      const box = createTools({ cwd, home, cacheDir: home + "/cache", env: process.env, sandbox });
      for (const command of process.argv.slice(2)) outputs.push((await box.exec(command, { timeoutSeconds: 400 })).output);
      await box.dispose();
    }
    console.log(JSON.stringify(outputs));`);
    const home = scratch(Object.fromEntries(Object.entries(PROJECT).map(([name, text]) => [`main/${name}`, text])));
    copyGoCache(join(home, "main"), join(home, ".cache/go-build"));
    if (uid) execFileSync("chown", ["-R", `${uid}:${uid}`, home, dirname(dirname(entry))]);

    const own = { RUSTUP_HOME: process.env.RUSTUP_HOME ?? join(homedir(), ".rustup") };
    const env = { PATH: process.env.PATH, HOME: home, ...(uid ? {} : own) };
    const { stdout } = await promisify(execFile)(process.execPath, [entry, ...Object.keys(PASSES)], {
      cwd: home,
      env,
      uid,
      gid: uid,
    });
    const expected = Object.values(PASSES).map((pattern) => expect.stringMatching(pattern));
    expect(JSON.parse(stdout)).toEqual([...expected, ...expected]);
  },
);
