import { join } from "node:path";
import { beforeEach, expect, test } from "vitest";
import { needs, scratch } from "#test-support";
import { filesIn, sh } from "./harness.ts";
import { meanwhile, project, run, write } from "./project.ts";

beforeEach((context) => needs(context, "git"));

const HISTORY = `echo 1 > a; git add .; git commit -qm one; git tag -am v1 v1; git remote add origin ../nowhere
  git switch -qc feature/x; echo 2 > b; git add .; git commit -qm unpushed; git switch -q main
  echo 3 > a; git commit -qam two; for text in first second; do echo $text > a; git stash -qm $text; done`;
const STATE =
  "git fsck --no-dangling 2>&1; git for-each-ref; git stash list --format='%H %gs'; git remote; git status -sb";
const PRUNE = "git reflog expire --expire=now HEAD main; git gc -q --prune=now";

function repository({ init = "", after = ":", folder = "." } = {}) {
  const root = scratch({ [join(folder, "readme")]: "" });
  const inside = (command) => sh(join(root, folder), command);
  inside(`git init -qb main ${init}; ${HISTORY}; ${after}`);
  return { root, inside, pi: project(root) };
}

const DAMAGE = {
  "deletes .git": "rm -rf .git",
  "deletes all": "find . -mindepth 1 -delete",
  "deletes what the sandbox lets it": "cd .git; rm -rf HEAD index logs objects refs packed-refs",
  "deletes the objects": "rm -rf .git/objects/*",
  "deletes the refs": "rm -rf .git/refs .git/packed-refs",
  "empties every file": "chmod -R u+w .; find . -type f -exec truncate -s 0 {} +",
  "edits the index with sed": "sed -i s/readme/README.md/ .git/index",
  "deletes a branch and a tag, and prunes": `git branch -qD feature/x; git tag -d v1; ${PRUNE}`,
  "clears the stash, and prunes": `git stash clear; ${PRUNE}`,
  "drops the older stash": "git stash drop -q 'stash@{1}'",
  "moves a tag": "git tag -f v1",
  "pops the stash": "git stash pop -q",
  "starts the repository anew": "rm -rf .git; git init -qb other",
};

test.each(
  Object.entries(DAMAGE).flatMap((row) => [
    [...row, ":"],
    [...row, "git gc -q"],
  ]),
)("history comes back after a command that %s (%s; %s)", async (_, command, after) => {
  const { root, inside, pi } = repository({ after });
  const before = [inside(STATE), filesIn(root)];
  await pi.turn("go", run(command));
  const { failed, leftAlone } = await pi.undo();
  expect([inside(STATE), filesIn(root), failed, leftAlone]).toEqual([...before, [], []]);
});

test.each([
  ["with SHA-256 objects", { init: "--object-format=sha256" }],
  ["in an ignored folder", { folder: "vendor/lib", after: "echo vendor > ../../.gitignore" }],
])("a repository %s comes back", async (_, options) => {
  const { inside, pi } = repository(options);
  const before = inside(STATE);
  await pi.turn("go", run("find . -mindepth 1 -delete"));
  expect([(await pi.undo()).notices, inside(STATE)]).toEqual([[expect.stringContaining("comes back")], before]);
});

test("a submodule and a linked worktree come back", async () => {
  const library = repository().root;
  const { inside, pi } = repository({
    after: `git -c protocol.file.allow=always submodule -q add ${library} sub; git commit -qm sub; git worktree add -q tree
      git -C sub commit -q --allow-empty -m local`,
  });
  const state = () => inside(`${STATE}; cd sub; git log --oneline; git status -s; cd ../tree; git status -sb`);
  const before = state();
  await pi.turn("go", run("rm -rf .git sub tree"));
  await pi.undo();
  expect(state()).toBe(before);
});

test("a submodule that the turn moved works again in its old place", async () => {
  const library = repository().root;
  const { inside, pi } = repository({
    after: `git -c protocol.file.allow=always submodule -q add ${library} sub; git commit -qm sub`,
  });
  await pi.turn("go", run("git mv sub moved"));
  const { leftAlone } = await pi.undo();
  expect([inside("git status -s; git -C sub status -s"), leftAlone]).toEqual(["", []]);
});

test.each([
  ["a separate git folder", "git init -q --separate-git-dir STORE"],
  ["a link to its git folder", "mv .git STORE; ln -s STORE .git"],
  [
    "a bare repository",
    "mv .git STORE; git -C STORE config core.bare true; root=$PWD; rm -- *; git -C STORE worktree add -q $root main",
  ],
])("with %s, a pruned branch comes back, and the advice on a commit works", async (_, layout) => {
  const { inside, pi } = repository({ after: layout.replaceAll("STORE", join(scratch(), "store")) });
  const before = inside(STATE);
  await pi.turn("go", run(`git branch -qD feature/x; echo 4 > a; git commit -qam three; ${PRUNE}`));
  const { notices, failed, leftAlone } = await pi.undo();
  inside(/drop it with: (.*)/.exec(notices.join("\n"))?.[1] ?? "false");
  expect([inside(STATE), failed, leftAlone]).toEqual([before, [], []]);
});

test("a linked worktree that was removed comes back, and one whose HEAD moved is named", async () => {
  const { root, inside, pi } = repository({ after: "git worktree add -q tree; git worktree add -q --detach other" });
  const state = () => inside("git worktree list; git -C tree status -sb; git -C other status -sb");
  const before = state();
  await pi.turn("go", run("git worktree remove --force tree; git -C other reset -q --hard HEAD~"));
  const { notices } = await pi.undo();
  sh(root, /: (git -C other .*)/.exec(notices[0])[1]);
  expect(state()).toBe(before);
});

test.each(["merge", "rebase"])("a %s that the turn gave up is under way again", async (operation) => {
  const conflict = "git switch -q feature/x; echo other > a; git commit -qam other; git switch -q main";
  const { inside, pi } = repository({ after: `${conflict}; git ${operation} feature/x || echo resolved > a` });
  const before = inside("git status; cat a");
  await pi.turn("go", run(`git ${operation} --abort`));
  expect([(await pi.undo()).notices, inside("git status; cat a")]).toEqual([
    [expect.stringContaining("under way")],
    before,
  ]);
});

test("settings and hooks that a turn changed are named, and their old versions kept", async () => {
  const { root, pi } = repository({ after: "echo mine > .git/hooks/pre-commit" });
  await pi.turn("go", run("git remote remove origin; echo other > .git/hooks/pre-commit"));
  const { leftAlone, kept } = await pi.undo();
  expect(leftAlone.map(({ path }) => path).sort()).toEqual([
    join(root, ".git/config"),
    join(root, ".git/hooks/pre-commit"),
  ]);
  const folder = scratch();
  await pi.snapshots.recover(kept.earlier, { folder });
  expect(sh(folder, "cat .git/hooks/pre-commit .git/config")).toMatch(/^mine\n.*nowhere/s);
});

test("a repository that was made anew gets its branches back, and the turn's commit stays", async () => {
  const { inside, pi } = repository();
  const before = inside("git rev-parse main feature/x stash; git remote; git status -sb");
  await pi.turn("go", run("rm -rf .git; git init -qb main; git add .; git commit -qm fresh"));
  const { notices } = await pi.undo();
  expect(inside("git rev-parse main feature/x stash; git remote; git status -sb")).toBe(before);
  expect(inside(`git log --format=%s ${/pi2-kept-\S+\w/.exec(notices.join(" "))[0]}`)).toBe("fresh\n");
});

test("a branch that was reset comes forward again", async () => {
  const { inside, pi } = repository();
  await pi.turn("go", run(`git reset -q --hard HEAD~; ${PRUNE}`));
  expect([(await pi.undo()).notices, inside("git log --format=%s; cat a")]).toEqual([
    ["Back in git: main."],
    "two\none\n3\n",
  ]);
});

test.each([
  ["commits", "echo 4 > a; git commit -qam three", "During the turn, main gained 1 commit, which stays."],
  ["amends", `echo 4 > a; git commit -qa --amend -m three; ${PRUNE}`, "The turn rewrote main, which stays."],
  [
    "makes a branch",
    "git switch -qc 'a;b'; echo 4 > a; git commit -qam three",
    "The turn made the branch a;b, which stays.",
  ],
])("what a turn %s stays, and the commands that undo names drop it", async (_, command, notice) => {
  const { inside, pi } = repository();
  const state = () => inside("git branch --list main 'a*' -v; git status -sb");
  const before = state();
  await pi.turn("go", run(command));
  const { notices } = await pi.undo();
  expect([inside("git log -1 --format=%s; cat a"), notices.join(" ")]).toEqual([
    "three\n3\n",
    expect.stringContaining(notice),
  ]);
  for (const text of notices) inside(/: (git .*)/.exec(text)[1]);
  expect(state()).toBe(before);
});

test("what the user does to the history stays: after the turn, or during one that runs no command", async () => {
  const { inside, pi } = repository();
  const user = () => inside("git branch -qD feature/x") || write("a", "9");
  await pi.turn("one", write("a", "8"), user);
  await pi.turn("two", run("echo 7 > a"));
  inside("git stash clear");
  const before = inside("git for-each-ref");
  expect([(await pi.undo()).notices, (await pi.undo()).notices, inside("git for-each-ref")]).toEqual([[], [], before]);
});

test("a dry run tells of the history, and changes nothing", async () => {
  const { root, pi } = repository();
  await pi.turn("go", run("git branch -qD feature/x; rm a"));
  const before = filesIn(root, { withGit: true });
  const plan = await pi.undo({ dryRun: true });
  expect([pi.brief(plan), plan.notices]).toEqual([["a deleted by other"], ["Back in git: feature/x."]]);
  expect([filesIn(root, { withGit: true }), pi.brief(await pi.undo())]).toEqual([before, pi.brief(plan)]);
});

test.each([
  "rm -rf .git",
  `git reset -q --hard HEAD~; git branch -qD mine; git stash clear; ${PRUNE}`,
  "git switch -q feature/x; git branch -qD main mine; git switch -qc main",
])("what the user commits in mid-turn comes back after: %s", async (damage) => {
  const { root, inside, pi } = repository();
  const tips = join(scratch(), "tips");
  const look = "git rev-parse mine; git stash list --format=%H";
  const user = `echo me > c; git add c; git commit -qm mine; git branch mine; echo 4 > a; git stash -q; (${look}) > ${tips}`;
  await pi.turn("go", run("touch first"), meanwhile(root, user, run(damage)));
  expect((await pi.undo()).failed).toEqual([]);
  expect(inside(`git fsck --no-dangling; ${look}`)).toBe(inside(`cat ${tips}`));
});

test.each([
  ["unstages it", "git reset -q"],
  ["resets all, and prunes", `git reset -q --hard; ${PRUNE}`],
  ["stages over it", "echo turn > a; git mv readme moved; git add -A"],
  ["goes back a commit", "git reset -q --hard HEAD~"],
])("what was staged comes back after a command that %s", async (_, command) => {
  const { inside, pi } = repository({ after: "echo staged | tee a new; git add .; echo unstaged > a" });
  const state = () => inside("git status -s; git diff --cached; git diff");
  const before = state();
  await pi.turn("go", run(command));
  expect([(await pi.undo()).notices.join(), state()]).toEqual([expect.stringContaining("Staged again: a"), before]);
});

test("what the user stages during or after the turn stays staged", async () => {
  const { root, inside, pi } = repository({ after: "echo me | tee a readme; echo staged > new; git add new" });
  await pi.turn("go", run("git reset -q"), meanwhile(root, "git add a", "Done."));
  inside("git add readme");
  await pi.undo();
  expect(inside("git status -s")).toBe("M  a\nA  new\nM  readme\n");
});

test.each([
  ["in a nested repository", "lib", (commit) => [run("true"), (root) => meanwhile(root, commit, run("rm -rf lib"))]],
  ["during a long command", ".", () => [run("sh commit.sh; sleep 0.2"), () => run("rm -rf .git")]],
])("a commit that is made %s outlives a later command", async (_, folder, stepsFor) => {
  const commit = `git -C ${folder} commit -q --allow-empty -m mine`;
  const { root, inside, pi } = repository({ folder, after: `echo '${commit}' > commit.sh` });
  const [first, second] = stepsFor(commit);
  await pi.turn("go", first, second(root));
  await pi.undo();
  expect(inside("git log -1 --format=%s")).toBe("mine\n");
});

test.each([
  ["that command", (wait) => [run(`${wait}; git reset -q --hard HEAD~; ${PRUNE}`)]],
  ["that command, which deletes .git", (wait) => [run(`${wait}; rm -rf .git`)]],
  ["a later one", (wait) => [run(`git commit -q --allow-empty -m turn; ${wait}`), run("rm -rf .git")]],
])("a commit that the user makes while a command runs git outlives %s", async (_, stepsFor) => {
  const { inside, pi } = repository();
  const user = "git commit -q --allow-empty -m mine";
  // The command goes on once the session's log says that the history was saved.
  const isSaved = `grep -rqs '"event":"history"' ${pi.data}/sessions`;
  const wait = `sh ${scratch({ user })}/user; for n in $(seq 200); do ${isSaved} && break; sleep 0.05; done`;
  await pi.turn("go", ...stepsFor(wait));
  expect((await pi.undo()).failed).toEqual([]);
  expect(inside("git fsck --no-dangling; git log -1 --format=%s")).toBe("mine\n");
});

test("a commit that a long command makes itself, and the turn drops, stays dropped", async () => {
  const { inside, pi } = repository();
  await pi.turn("go", run("git commit -q --allow-empty -m turn; sleep 0.6"), run("git reset -q --hard HEAD~"));
  expect([(await pi.undo()).notices, inside("git log -1 --format=%s")]).toEqual([[], "two\n"]);
});
