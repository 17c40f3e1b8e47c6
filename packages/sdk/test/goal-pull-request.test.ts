import { expect, test } from "vitest";
import { needs } from "#test-support";
import { bash, round } from "./goal-project.ts";
import { repository } from "./review-harness.ts";
import { GH } from "./stand-in-gh.ts";

const URL = "https://github.example/shop/pull/7";
const SECRET = "made-up-Zq81xT4vLm09pWe7";
const PR = { branch: "work", pr: true };

async function withRemote(context, script, files = {}) {
  const rig = await repository(context, script, { "bin/gh": GH, ...files });
  rig.sh(
    "chmod +x ~/bin/gh; touch ~/gh.jsonl; git init -q --bare ~/remote.git; git remote add origin ~/remote.git; git push -q origin main",
  );
  return Object.assign(rig, {
    calls: () => (rig.sh("cat ~/gh.jsonl").match(/.+/g) ?? []).map((line) => JSON.parse(line)),
    pushed: () => rig.sh("git -C ~/remote.git for-each-ref --format='%(refname:short)'").split("\n"),
  });
}

test("--pr pushes the branch alone, and opens a pull request with the account, in which text stays text", async (context) => {
  const summary = "Made it.\n```\n@someone ![x](https://example.com/x) \x1b[31m\n## Proof";
  const { goal, calls, pushed, sh, show } = await withRemote(context, round("touch made", summary));
  sh("git tag -am v1 v1; git config push.followTags true");
  const run = await goal({ ...PR, holdout: ["test -f made # hidden words"] });
  expect([run.report.pull_request, (await show(run)).pull_request, pushed()]).toEqual([URL, URL, ["main", "work"]]);
  const { body, ...create } = calls().at(-1);
  expect(create).toEqual({
    command: "pr create",
    positionals: [],
    head: "work",
    base: "main",
    title: "Make the file",
    "body-file": "-",
  });
  expect(body).toMatch(
    /## What was asked\n\n```text\nMake the file\.\n```\n\n## Outcome\n\nDone.*✓ holdout 1.*## Proof.*added made/s,
  );
  expect(body).toContain("````text\nMade it.\n```\n@someone ![x](https://example.com/x) \n## Proof\n````");
  expect(body + sh("git log work")).not.toMatch(/hidden words|\[31m/);
});

test("of several attempts, only the one that is kept is pushed", async (context) => {
  const step = (_, { body: { model, messages } }) =>
    messages.at(-1).role === "tool" ? "Done." : bash(`touch ${model}`);
  const { goal, calls, pushed, sh } = await withRemote(context, Array(4).fill(step));
  await goal({ ...PR, attempts: ["other", "made"], max_turns: 1, holdout: ["test -f made"] });
  expect([pushed(), sh("git -C ~/remote.git diff --name-only main work")]).toEqual([["main", "work"], "made"]);
  expect(calls().at(-1).body).toMatch(/holdout 1: tries: [12].*Attempts: 2\./s);
});

test("one that is not done is a draft, which a resume updates and makes ready", async (context) => {
  const { goal, resume, calls, sh } = await withRemote(context, [...round("touch one"), ...round("touch two")]);
  const run = await goal({ ...PR, until: ["test -f one", "test -f two"], max_turns: 1 });
  expect(calls().at(-1)).toMatchObject({
    command: "pr create",
    draft: true,
    body: expect.stringContaining("ended as limit"),
  });
  expect((await resume(run, { max_turns: 2 })).report).toMatchObject({ outcome: "done", pull_request: URL });
  expect(calls().slice(-2)).toMatchObject([
    { command: "pr edit", positionals: [URL], body: expect.stringContaining("Done") },
    { command: "pr ready", positionals: [URL] },
  ]);
  expect(sh("git -C ~/remote.git rev-parse work")).toBe(sh("git rev-parse work"));
});

test("nothing is pushed without --pr, nor for a goal that made nothing or was stopped", async (context) => {
  const stop = async ({ session }) => (await session.execute({ type: "abort" })) && "Stopped.";
  const { goal, calls, pushed, merge, discard } = await withRemote(context, [
    ...round("touch made"),
    "No.",
    ...round("touch one"),
    stop,
  ]);
  const plain = await goal({ branch: "plain" });
  await merge(plain);
  await discard(plain);
  expect(calls()).toEqual([]);
  const until = ["test -f one", "test -f two"];
  expect((await goal({ ...PR, until, max_turns: 1 })).report.next).toContain("nothing was pushed");
  expect((await goal({ ...PR, until })).report).toMatchObject({ outcome: "aborted", branch: "work" });
  expect([pushed(), calls().filter(({ command }) => command !== "repo view")]).toEqual([["main"], []]);
});

test.for([
  ["true", "--branch NAME", { branch: undefined }],
  ["git remote remove origin", "git remote add origin URL"],
  ["git remote rename origin a; git remote add b ~/b.git", "remote.pushDefault"],
  ["echo '#!/nowhere' > ~/bin/gh", "Install the GitHub CLI"],
  ["echo repo view > ~/gh-fails", "Bad credentials"],
  ["rm -r ~/remote.git", "cannot reach the remote origin"],
  ["git push -q origin main:work", "has a branch work already"],
])("before any work, after `%s`, it says: %s", async ([change, message, input], context) => {
  const { goal, sh, server, home } = await withRemote(context, []);
  sh(`${change}; ln -s "$(command -v git)" ~/bin`);
  const env = { HOME: home, PATH: `${home}/bin` };
  await expect(goal({ ...PR, ...input }, { env })).rejects.toMatchObject({
    name: "UsageError",
    message: expect.stringContaining(message),
  });
  expect([server.requests.length, sh("git branch")]).toEqual([0, "* main"]);
});

test("through a session, it needs permission before anything is contacted", async (context) => {
  const { goal, calls, pushed } = await withRemote(context, round("touch made"));
  const allow = ["bash(sh check.sh)", "bash(git commit)", "bash(touch made)"];
  const asked = [];
  const answering = (decision) => ({
    unattended: false,
    mode: "normal",
    allow,
    prompter: { permission: async ({ input }) => asked.push(input.command) && { decision } },
  });
  await expect(goal(PR, answering("no"))).rejects.toThrow();
  expect([asked.at(-1), calls()]).toEqual(["git push origin work", []]);
  await goal(PR, answering("yes"));
  expect([asked.slice(-2), pushed()]).toEqual([
    ["git push origin work", "gh pr create"],
    ["main", "work"],
  ]);
});

test.for([
  ["a file", round("cp .env made")],
  [
    "an earlier commit",
    [bash("cp .env x; git add x; git commit -qm X; git rm -q x; git commit -qm Y; touch made"), "Done."],
  ],
  ["a message", round("touch made", `It is ${SECRET}.`)],
  ["a secret file", round("touch made; echo x > a.pem; git add a.pem; git commit -qm X")],
])("nothing is pushed with a secret in %s", async ([, script], context) => {
  const { goal, pushed } = await withRemote(context, script, { "app/.env": `API_TOKEN=${SECRET}\n` });
  const { report } = await goal(PR);
  expect(report.next).toMatch(/seem to hold secrets: (API_TOKEN|a\.pem)\.\n.*git push origin work && gh pr create/);
  expect([report.pull_request, pushed()]).toEqual([undefined, ["main"]]);
});

test("if gh fails at the end, the work is kept and the commands that it names finish the job", async (context) => {
  const { goal, sh, calls, notices } = await withRemote(context, round("touch made"));
  sh("echo pr create > ~/gh-fails; git commit -qm Mine --allow-empty; git remote add upstream ~/other.git");
  const { report } = await goal(PR);
  expect(notices()).toContain("The branch starts from a commit of yours that origin lacks, which --pr will push too.");
  expect(report).toMatchObject({ outcome: "done", next: expect.stringContaining("Bad credentials") });
  const failed = calls().at(-1);
  expect(failed.repo).toMatch(/remote\.git$/);
  expect(sh(`rm ~/gh-fails; ${report.next.split("When that is put right: ")[1]}`)).toBe(URL);
  expect(calls().at(-1)).toMatchObject({ body: failed.body, title: failed.title, repo: failed.repo });
});

test("files of Git LFS reach the checkout, the user's repository and the remote", async (context) => {
  needs(context, "git-lfs");
  const script = round("cp old.bin made; echo new contents > new.bin; echo staged > staged.bin; git add staged.bin");
  const { goal, sh } = await withRemote(context, script);
  sh("git lfs install --local; git lfs track '*.bin'; echo old > old.bin; git add -A; git commit -qm Large");
  const { report } = await goal(PR);
  expect([report.pull_request, sh("git status -s; git diff --name-only main work; git show work:made")]).toEqual([
    URL,
    "made\nnew.bin\nstaged.bin\nold",
  ]);
  expect(sh("git show work:new.bin")).toContain("oid sha256:");
  expect(sh("cat ~/remote.git/lfs/objects/*/*/* | sort")).toBe("new contents\nold\nstaged");
});
