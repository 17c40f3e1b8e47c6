import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { beforeEach, describe, expect, test } from "vitest";
import { needs } from "#test-support";
import { projectOf, USERS } from "./as-user.ts";

beforeEach((context) => needs(context, "bwrap", "git", "/usr/bin/python3"));

describe.for(USERS)("as user %s", { timeout: 120_000 }, (uid) => {
  test.for([
    ["a separate git folder", "git init -q --separate-git-dir ~/store"],
    ["a link to its git folder", "mv .git ~/store; ln -s ../store .git"],
    ["a git folder of another name", "mv .git .store; echo 'gitdir: .store' >.git; echo .store >.gitignore"],
  ])("a project with %s commits, and its config and hooks are read-only", async ([, setUp = ""]) => {
    const { open, sh } = projectOf(uid);
    sh(setUp);
    const { bash, unseen } = await open();
    expect(await bash("echo a >a && git add a && git commit -qm second")).toBe("[No output.]");
    expect(sh("git log -1 --format=%s")).toBe("second\n");
    const touch = "for at in config hooks/pre-commit; do touch $(git rev-parse --git-dir)/$at 2>&- && echo $at; done";
    expect(await unseen(`${touch}; true`)).toBe("[No output.]");
  });

  test.for([
    ["a pointer", "echo gitdir: ~/store >.git"],
    ["a link", "ln -s ~/store .git"],
    [
      "a worktree's folder",
      "mkdir w; echo $PWD/.git >w/gitdir; echo ~/store >w/commondir; cp ~/store/HEAD w; echo gitdir: w >.git",
    ],
  ])("a command does not open another project's repository by %s", async ([, script]) => {
    const { open, sh, home } = projectOf(uid);
    sh("cp -r . ~/other; git init -q --separate-git-dir ~/store ~/other; git -C ~/other status; rm -rf .git");
    const first = await open();
    await first.unseen(`${script}; cp -p ~/other/README .`);
    await first.close();
    expect(await (await open()).unseen("touch ~/store/x")).toContain("Read-only");
    expect(existsSync(join(home, "store/x"))).toBe(false);
  });

  test("the note about a repository around the project does not advise opening it", async () => {
    const { open, sh, home } = projectOf(uid);
    sh("mv .git ~");
    const said = await (await open()).bash("git add README");
    expect(said).toContain(`The repository ${home}/.git is not the workspace's own`);
    expect(said).not.toContain("sandbox.writable");
  });

  test("the model is told that no upstream was set, though git says so and exits with 0", async () => {
    const { open, sh } = projectOf(uid);
    sh("git remote add origin ../none; git update-ref refs/remotes/origin/topic HEAD");
    expect(await (await open()).bash("git switch topic")).toContain("no upstream or other setting was changed");
  });

  test("model and user are told when a change to git's config ends a job", async () => {
    const { open, sh } = projectOf(uid);
    const { bash, notices } = await open();
    await bash("sleep 600", { background: true });
    sh("git config user.name B");
    expect(await bash("ls")).toContain("Its earlier jobs are gone");
    expect(await notices()).toEqual([expect.stringContaining("Its earlier jobs are gone")]);
  });

  test.for(["close", "kill"] as const)("when one pi2 ends by %s, another's job stays confined", async (end) => {
    const { open, cwd, sh, home } = projectOf(uid);
    sh("rm -r .git/hooks");
    const [first, second] = [await open(), await open()];
    await first.bash("true");
    const late = "mkdir -p .pi2 .git/hooks; touch .pi2/config.yaml .git/hooks/pre-commit; echo tried >done";
    await second.unseen(`until [ -e go ]; do sleep 0.05; done; ${late}`, { background: true });
    const sandboxes = () => sh(`ls ${home}/.cache/pi2/sandbox | wc -l`).trim();
    await first[end]();
    await expect.poll(sandboxes, { timeout: 20_000 }).toBe("2");
    expect(await second.bash("touch go; until [ -e done ]; do sleep 0.05; done", { timeout: 20 })).toBe("[No output.]");
    expect([sh("ls -A .pi2 .git/hooks"), readFileSync(join(cwd, "done"), "utf8")]).toEqual([
      ".git/hooks:\n\n.pi2:\n",
      "tried\n",
    ]);
    await second[end]();
    await expect.poll(sandboxes, { timeout: 20_000 }).toBe("0");
    expect([".pi2", ".git/hooks"].filter((name) => existsSync(join(cwd, name)))).toEqual([]);
  });
});
