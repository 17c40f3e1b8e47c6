import { existsSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { scratch } from "#test-support";
import { BranchCheckout } from "../src/checkout/branch-checkout.ts";
import { GoalError } from "../src/errors.ts";
import { runGit } from "../src/git/run-git.ts";
import { commitAll, requireCleanRepository } from "../src/git/work-tree.ts";
import { at, env, repository, traps } from "./git-fixture.ts";

test("a start needs git, a repository, a commit and no change but to PLAN.md", async () => {
  const repo = at(scratch({ "PLAN.md": "" }));
  const check = (given = env) => requireCleanRepository(repo.root, given);
  await expect(check({ PATH: scratch() })).rejects.toThrow("need it on the PATH");
  const old = at(scratch({ git: "#!/bin/sh\necho git version 2.25.1" }));
  old.sh("chmod +x git");
  await expect(check({ PATH: old.root })).rejects.toThrow("need git 2.29 or later, and this is 2.25.1");
  await expect(check()).rejects.toThrow('Run "git init"');
  repo.sh("git init -q");
  await expect(check()).rejects.toThrow("has no commit");
  repo.sh("git commit -qm Start --allow-empty");
  await check({ ...env, GIT_DIR: scratch() });
  repo.write("new é.txt", "");
  await expect(check()).rejects.toThrow("uncommitted changes (new é.txt)");
  await expect(check()).rejects.toBeInstanceOf(GoalError);
});

describe("commitAll", () => {
  test("takes every kind of change but PLAN.md and what is ignored, and needs no identity", async () => {
    const repo = repository({ ".gitignore": "*.log", gone: "", "dir/a": "", file: "", "run.sh": "" });
    repo.sh(`rm -r gone dir file; ln -s run.sh dir; mkdir file; touch file/in ./-n x.log PLAN.md; chmod +x run.sh
      git add PLAN.md; git init -q nested; touch nested/n`);
    expect(await commitAll(repo.root, "All", env)).toBe(repo.sh("git rev-parse HEAD"));
    expect(repo.sh("git ls-tree -r --name-only HEAD | paste -sd ' '")).toBe(
      "-n .gitignore dir file/in nested/n run.sh",
    );
    expect(repo.sh("git status --porcelain; git log -1 --format='%an %s'")).toBe("?? PLAN.md\npi2 All");
    expect(await commitAll(repo.root, "Nothing", env)).toBeUndefined();
  });

  test("keeps to the user's identity and filters, and runs no hook", async () => {
    const repo = repository({ ".gitattributes": "secret filter=cipher" });
    repo.sh(`git config user.name Ada; git config user.email ada@example.com; git config filter.cipher.clean 'tr a-z A-Z'
      printf '#!/bin/sh\\nexit 1' > .git/hooks/reference-transaction; chmod +x .git/hooks/*; echo abc > secret`);
    await commitAll(repo.root, "Add", env);
    expect(repo.sh("git log -1 --format='%an %ce'; git cat-file blob HEAD:secret")).toBe("Ada ada@example.com\nABC");
  });

  test("obeys neither a nested repository's settings nor those that a commondir file leads to", async () => {
    const marker = join(scratch(), "ran");
    const repo = repository();
    repo.sh(`git init -q sub; cd sub; echo 1 > f; git add f; git commit -qm F; cd ..; git add sub; git commit -qm Sub
      cp -r .git other; mv other .git; (cd sub; ${traps(marker)}; echo 2 > f)
      git config -f .git/other/config filter.trap.clean 'touch ${marker}; cat'; echo '* filter=trap' > .gitattributes
      echo other > .git/commondir`);
    expect(await commitAll(repo.root, "Add", env)).toBeDefined();
    expect(existsSync(marker)).toBe(false);
  });

  test("works in a linked worktree", async () => {
    const linked = at(join(scratch(), "linked"));
    repository().sh(`git worktree add -q ${linked.root}`);
    linked.write("b", "");
    await commitAll(linked.root, "Add", env);
    expect(linked.sh("git status --porcelain; git log -1 --format=%s linked")).toBe("Add");
  });
});

describe("a branch's checkout", () => {
  async function setUp() {
    const [repo, folder] = [repository(), scratch()];
    repo.write("PLAN.md", "- [ ] Do");
    const open = (more) => BranchCheckout.open({ repo: repo.root, folder, branch: "pi2/work", env, ...more });
    const checkout = await open();
    return { repo, folder, open, checkout, inside: at(checkout.root) };
  }

  test("moves its branch, and nothing of the user's", async () => {
    const { repo, folder, checkout, inside } = await setUp();
    repo.sh("echo mine > a.txt; git add a.txt");
    const users = () => repo.sh("cksum .git/index .git/HEAD .git/config *; git rev-parse main; ls .git");
    const before = users();
    expect(inside.read("PLAN.md")).toBe("- [ ] Do");
    expect(await checkout.commit("Nothing")).toBeUndefined();
    inside.write("b", "");
    expect(await checkout.commit("Add b")).toBe(repo.sh("git rev-parse pi2/work"));
    expect(await checkout.remove({ keepUnmerged: true })).toBeUndefined();
    expect(repo.sh("git diff --name-only main pi2/work; git branch")).toBe("b\n* main\n  pi2/work");
    expect([users(), readdirSync(folder)]).toEqual([before, []]);
  });

  test("refuses a bad name, and an existing branch unless it resumes", async () => {
    const { open, checkout, inside } = await setUp();
    for (const branch of ["a b", "-f", "HEAD", "@{-1}", "a..b", ""]) {
      await expect(open({ branch })).rejects.toThrow("not a name that git allows");
    }
    await expect(open()).rejects.toThrow("exists already");
    await expect(open({ branch: "main", resume: true, folder: scratch() })).rejects.toThrow("is checked out");
    await expect(open({ branch: "pi2", folder: scratch() })).rejects.toThrow("Choose another name");
    inside.write("b", "draft");
    const resumed = await open({ resume: true });
    await resumed.ignoreLeftovers();
    await resumed.commit("Add b");
    await checkout.remove({ keepUnmerged: false });
    await open({ resume: true });
    expect(inside.read("b")).toBe("draft");
  });

  test("keeps unfinished work and the tasks' branches, but not what setup left", async () => {
    const { repo, checkout, inside } = await setUp();
    inside.sh("mkdir deps; touch deps/lib");
    await checkout.ignoreLeftovers();
    inside.sh("git branch pi2-task-a; touch draft");
    expect(await checkout.remove({ keepUnmerged: true })).toBe("pi2/work-unmerged");
    expect(repo.sh("git diff --name-only pi2/work pi2/work-unmerged")).toBe("draft");
    expect(repo.sh("git branch --list 'pi2-*'")).toBe("  pi2-task-a");
  });

  test("a resume has the plan as it was ticked, not as the user's tree has it", async () => {
    const { open, inside } = await setUp();
    const options = { resume: true, plans: join(scratch(), "plans") };
    inside.write("PLAN.md", "- [x] Do");
    await (await open(options)).remove({ keepUnmerged: true });
    await open(options);
    expect(inside.read("PLAN.md")).toBe("- [x] Do");
  });

  test("only ever moves the branch forward", async () => {
    const { repo, checkout, inside } = await setUp();
    inside.write("b", "");
    const first = await checkout.commit("Add b");
    inside.sh("git commit -q --amend -m Rewritten; touch c");
    await checkout.commit("Add c");
    expect(repo.sh("git rev-parse pi2/work^")).toBe(first);

    repo.sh("git checkout -q pi2/work; git commit -qm Mine --allow-empty; git checkout -q main");
    inside.write("d", "");
    await expect(checkout.commit("Add d")).rejects.toThrow("Could not move pi2/work");
    const kept = await checkout.remove({ keepUnmerged: true });
    expect(repo.sh(`git log -1 --format=%s pi2/work; git diff --name-only pi2/work ${kept}`)).toBe("Mine\nd");
  });

  test("runs nothing that was written into its .git", async () => {
    const marker = join(scratch(), "ran");
    const { repo, checkout, inside } = await setUp();
    inside.sh(`${traps(marker)}; echo b > a.txt`);
    await checkout.commit("Change");
    expect(existsSync(marker)).toBe(false);
    expect(repo.sh("git show pi2/work:a.txt")).toBe("b");
    inside.sh(`${traps(marker)}; git status`);
    expect(existsSync(marker)).toBe(true);
  });
});

test("a git that never answers is stopped, with what it started", async () => {
  const options = { cwd: scratch(), env, timeoutMs: 300 };
  await expect(runGit(["-c", "alias.wait=!sleep 600", "wait"], options)).rejects.toThrow("took too long");
});
