import { expect, test } from "vitest";
import { needs } from "#test-support";
import { AS_TEXT, CALC, round } from "./goal-project.ts";
import { repository } from "./review-harness.ts";

const WORK = round("echo yes > made; sed -i 's/^line 1$/first/' notes.txt", "Made it.");
const STATE = "git rev-parse main work; git status --short; git diff; git diff --cached";

async function finished(context, input = {}, options = {}) {
  const rig = await repository(context, WORK);
  return { ...rig, run: await rig.goal({ branch: "work", ...input }, options) };
}

test("a merge goes forward where it can, and leaves uncommitted work as it is", async (context) => {
  const { run, sh, merge, show, left, open, sent } = await finished(context);
  sh("echo staged > staged; git add staged; echo '# mine' >> check.sh; echo new > new");
  expect(await merge(run)).toMatchObject({
    result: "merged",
    into: "main",
    checks: [{ name: "sh check.sh", ok: true }],
  });
  expect(sh("git log --format=%s; git status --short; cat made")).toBe(
    "Make the file\nStart\n M check.sh\nA  staged\n?? new\nyes",
  );
  expect(left()).not.toContain("checkouts");
  expect(await show(run)).toMatchObject({ merged_into: "main", actions: [] });
  expect((await merge(run)).result).toBe("already_merged");
  await (await open({ continue: true })).say("And now?");
  expect(JSON.stringify(sent().messages)).toMatch(
    /on the branch work.*Changed: made, notes\.txt.*Made it\..*has merged work into main/,
  );
});

test("a base that has moved on gets a merge commit, which was tested", async (context) => {
  const { run, sh, merge } = await finished(context, { holdout: ["grep -q first notes.txt # hidden"] });
  sh("sed -i 's/^line 12$/last/' notes.txt; git commit -qam Mine");
  expect((await merge(run)).checks.map(({ name }) => name)).toEqual(["sh check.sh", "holdout 1"]);
  expect(sh("git log -1 --format=%B")).toBe(
    "Merge branch 'work' into main\n\nGoal: Make the file.\n\nMade it.\n\nCheck: sh check.sh passes on the merged result\nCheck: holdout 1 passes on the merged result",
  );
  expect(
    sh("git log -1 --format=%s HEAD^1; git log -1 --format=%s HEAD^2; sed -n '1p;$p' notes.txt; git status --short"),
  ).toBe("Mine\nMake the file\nfirst\nlast");
});

test.for([
  [
    "conflict",
    "sed -i 's/^line 1$/mine/' notes.txt; git commit -qam Mine",
    /in notes\.txt.*git switch work && git merge main/,
  ],
  [
    "checks_failed",
    "echo 'echo why; test ! -f made' > check.sh; git commit -qam Mine",
    /these checks fail: sh check\.sh/,
  ],
  ["checks_failed", "touch bad; git add bad; git commit -qm Mine", /these checks fail: holdout 1\./],
  ["uncommitted", "echo mine >> notes.txt", /uncommitted changes to notes\.txt/],
  ["uncommitted", "echo mine > made", /uncommitted changes to made/],
  ["uncommitted", "echo mine > made; echo made > .git/info/exclude", /would be overwritten[\s\S]*made/],
])("nothing changes on %s, after: %s", async ([result, change, message], context) => {
  const { run, sh, merge, left } = await finished(context, { holdout: ["echo hidden words; test ! -f bad"] });
  sh(change);
  const before = sh(`${STATE}; cat made || true`);
  const merged = await merge(run);
  expect(merged).toMatchObject({ result, message: expect.stringMatching(message) });
  expect(merged.message).toContain(`pi2 accept ${run.id} --merge`);
  expect(JSON.stringify(merged)).not.toContain("hidden words");
  expect(sh(`${STATE}; cat made || true`)).toBe(before);
  expect(left()).not.toContain("checkouts");
});

test("a base that moves while the checks run is not merged into", async (context) => {
  const { run, sh, merge } = await finished(context);
  const onProgress = (text) => text.startsWith("Checking") && sh("git commit -qm Mine --allow-empty");
  expect(await merge(run, { onProgress })).toMatchObject({
    result: "moved",
    message: expect.stringContaining("main has moved"),
  });
  expect(sh("git log --format=%s")).toBe("Mine\nStart");
});

test("a goal in review is accepted only if it is merged", async (context) => {
  const files = Object.fromEntries(Object.entries(CALC.files).map(([path, text]) => [`app/${path}`, text]));
  const { goal, sh, accept, show } = await repository(context, round(AS_TEXT), files);
  const run = await goal({ branch: "work", until: ["python3 -B -m unittest"] });
  sh("echo '# mine' >> calc.py");
  expect(await accept(run, { merge: true })).toMatchObject({ outcome: "review", merge: { result: "uncommitted" } });
  sh("git checkout -q calc.py");
  expect(await accept(run, { merge: true })).toMatchObject({ outcome: "done", merge: { checks: [{ passed: 1 }] } });
  expect(await show(run)).toMatchObject({
    state: "done",
    reason: expect.stringMatching(/^Accepted after review/),
    next: "",
  });
});

test("the checks are confined as the goal's were, and the set-up runs outside only on the user's code", async (context) => {
  needs(context, "bwrap");
  const script = round("touch made; echo 'touch ~/by-model' >> install.sh");
  const { goal, sh, merge } = await repository(context, script, { "app/install.sh": "echo x >> ~/by-user\n" });
  const until = ["sh check.sh", "touch ~/escaped || test -d .", "test ! -f merging || ! cat ~/ap?/notes.txt"];
  const run = await goal(
    { branch: "work", until, holdout: ["touch ~/escaped || test -d ."], setup: "sh install.sh" },
    { mode: "auto" },
  );
  // From now on, a check fails if it can read the user's own files.
  sh("touch merging; git add merging; git commit -qm Mine");
  expect((await merge(run)).result).toBe("merged");
  expect(sh("ls ~; cat ~/by-user")).toBe("app\nby-user\nx\nx");
});

test("a merge says what to do where there is nothing to merge, or nowhere", async (context) => {
  const { goal, sh, merge } = await repository(context, [...WORK, "No.", ...WORK]);
  const [run, stopped] = [await goal({ branch: "work" }), await goal({ branch: "other", max_turns: 1 })];
  await expect(merge(stopped)).rejects.toThrow(/ended as limit.*pi2 resume/);
  sh("git switch -qc elsewhere");
  await expect(merge(run)).rejects.toThrow("git switch main");
  const tip = sh("git switch -q main; git rev-parse work; git branch -qD work");
  await expect(merge(run)).rejects.toThrow(`git branch work ${tip}`);
  await expect(merge(await goal())).rejects.toThrow("nothing to merge");
});
