// Git's own copies of files that a read rule denies. No sandbox is involved, so only the policy stands in the way.
import { execFileSync } from "node:child_process";
import { existsSync, writeFileSync } from "node:fs";
import { beforeEach, expect, test } from "vitest";
import { fc, needs, scratch } from "#test-support";
import { toolsIn } from "./harness.ts";

beforeEach((context) => needs(context, "bash", "git"));

const HISTORY = `git init -qb main; commit() { git add -A; git commit -qm "$1"; git tag "$1"; }
commit first
echo hush2 >> private/plan.txt; echo two >> src/a.txt; commit second
git rm -q src/old.crt; commit third
echo hush3 >> private/plan.txt; git stash -q
echo four >> src/a.txt; echo B= >> .env.example; commit fourth
echo five >> src/a.txt`;

function project(mode = "yolo") {
  const home = scratch({ ".gitconfig": "[user]\nname = A\nemail = a@example.com\n" });
  const files = {
    "private/plan.txt": "hush1\n",
    "src/old.crt": "hush0\n",
    "src/a.txt": "one\n",
    ".env.example": "A=\n",
  };
  const cwd = scratch(files);
  const env = { PATH: process.env.PATH, HOME: home };
  const sh = (script: string) => execFileSync("bash", ["-ec", script], { cwd, env, encoding: "utf8", stdio: "pipe" });
  sh(HISTORY);
  return {
    sh,
    ...toolsIn({}, { cwd, home, mode, deny: ["read(private/**)", "read(*.crt)", "read(.env.*)", "read(PW)"] }),
  };
}

test("a denied file is refused even if its name looks like one of git's status letters", async () => {
  const { judged, sh } = project();
  sh("echo hush > PW; git add PW; git commit -qm added; git mv PW plain; git commit -qm renamed");
  for (const command of ["git show HEAD~", "git show HEAD", "git diff HEAD~2 HEAD~", "git grep hush HEAD~ -- '*W'"])
    expect((await judged("bash", { command })).text, command).toContain("read(PW)");
});

test("a git command that would print a denied file is refused", async () => {
  const { judged, sh } = project();
  const blob = sh("git rev-parse first:src/old.crt").trim();
  for (const command of [
    "git show first:src/old.crt",
    "cd src && git show first:./old.crt",
    "git -C src show first:private/plan.txt",
    `git show ${blob.slice(0, 8)}`,
    `git cat-file -p ${blob}`,
    "git cat-file blob first:src/old.crt",
    "echo first:src/old.crt | git cat-file --batch",
    "git blame first -- src/old.crt",
    "git show second",
    "git show --stat -p third",
    "git log -p | cat",
    "git log -3 --skip 2 -U0 --format=%s",
    "git log -p -S hush2",
    "git log -p -- '*.crt'",
    "git log -L1,1:src/old.crt second",
    "git diff first",
    "git diff --cached second",
    "git diff first..second",
    "git diff-tree -p second",
    "git stash show -p",
    "git stash list -p",
    "git grep -h hush",
    "git grep -e hush first -- src",
    "git archive first | tar xO",
    "git format-patch --stdout first",
    "git fast-export main",
    "git show $(git rev-parse second)",
    "for tag in fourth second; do git show $tag; done",
    "git rev-list HEAD | xargs git show",
  ]) {
    expect(sh(command), command).toContain("hush");
    expect((await judged("bash", { command })).text, command).toMatch(/from git\. The deny rule read\(/);
  }
  expect((await judged("bash", { command: "git stash -q; git checkout -q second && git show" })).isError).toBe(true);
  expect((await judged("git", { args: ["show", "second"] })).isError).toBe(true);
});

test("other git commands run, and so does a refused one with the advice that it got", async () => {
  const { judged, sh, path } = project();
  const run = async (command: string) => (await judged("bash", { command })).text;
  for (const command of [
    "git diff",
    "git diff HEAD",
    "git diff third fourth",
    "git show",
    "git show --stat second",
    "git show second -- src",
    "git show first:src/a.txt",
    "git show $(git rev-parse first):src/a.txt",
    "git log --oneline --name-status",
    "git log -p -1 --graph",
    "git log -p src/a.txt",
    "git blame -s src/a.txt",
    "git grep one src",
    "git grep -l hush",
    "git diff $(git merge-base first HEAD) -- src/a.txt",
    "git status -v",
  ])
    expect(await run(command), command).toBe(sh(command).replace(/\n$/, ""));

  const withAdvice = async (command: string) => run(command + /arguments with:(.*)/.exec(await run(command))?.[1]);
  writeFileSync(path("private/plan.txt"), "hush4\n");
  for (const command of [
    "git diff",
    "git log -p",
    "cd src; git diff first",
    "git grep o first",
    "git add -A; git diff --cached",
  ]) {
    const text = await withAdvice(command);
    expect(text, command).toContain("a.txt");
    expect(text, command).not.toMatch(/hush|deny rule/);
  }
});

test("without a sandbox, a sweep that would reach a denied file is refused, and one that leaves it out runs", async () => {
  const { judged, path } = project();
  writeFileSync(path(".gitignore"), "private\n");
  for (const command of [
    "grep -r hush .",
    "grep -r --include='*.txt' hush",
    "tar c . | tar xO",
    "find . -type f | xargs cat",
  ])
    expect((await judged("bash", { command })).text, command).toMatch(/private.*forbids that\. Exclude it/);
  for (const command of [
    "grep -r one src",
    "grep -r one . --exclude-dir=private",
    "grep -r --include=a.* one .",
    "find . -name a.txt | xargs cat",
    "rg one . || echo one",
  ])
    expect((await judged("bash", { command })).text, command).toMatch(/(^|:)one$/m);
});

test("judging a git command writes nothing and runs none of the repository's programs", async () => {
  const { box, sh, path } = project("read-only");
  const settings = [
    "filter.a.clean",
    "diff.a.textconv",
    "diff.a.command",
    "diff.external",
    "core.fsmonitor",
    "gpg.program",
  ];
  sh(`echo '* filter=a diff=a' > .gitattributes; touch private/plan.txt
    for name in ${settings.join(" ")}; do git config $name 'touch ${path("made")}; cat'; done`);
  const words = fc.constantFrom(
    ..."-p -S -Sone -n --grep -- --ext-diff --textconv --cached -v first HEAD src first:src $x".split(" "),
    "''",
    `--output=${path("made")}`,
  );
  const names = fc.constantFrom(
    "log -p",
    "show",
    "diff",
    "status -v",
    "grep",
    "stash show -p",
    "format-patch",
    "constructor",
  );
  await fc.assert(
    fc.asyncProperty(names, fc.array(words, { maxLength: 5 }), async (name, args) => {
      await box.runsUnasked(`git ${name} ${args.join(" ")}`);
      expect(existsSync(path("made"))).toBe(false);
    }),
    { numRuns: 60 },
  );
});
