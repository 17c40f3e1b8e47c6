// What a goal's checks may read, and its model may not.
import { expect, test } from "vitest";
import { call, needs } from "#test-support";
import { bash, round } from "./goal-project.ts";
import { repository } from "./review-harness.ts";

const HIDDEN = { "app/hidden/check.sh": "test -f made # inside words\n", "exam/cases.sh": "true # outside words\n" };
const holdoutsIn = ({ home }) => ["sh hidden/check.sh", `sh ${home}/exam/cases.sh`];
const AUTO = { mode: "auto" };

test.for([{}, { branch: "work" }])(
  "a holdout's files cannot be read while the goal runs: %j",
  async (input, context) => {
    needs(context, "bwrap");
    const script = [
      call("read_file", { path: "hidden/check.sh" }),
      call("grep", { pattern: "side words" }),
      bash("git show HEAD:hidden/check.sh"),
      ({ cwd, home }) =>
        bash(`echo 'cat hidden/* ${cwd}/hidden/* ${home}/exam/*; echo looked' > /tmp/look; sh /tmp/look`),
      ...round("touch made; git diff --stat && echo diff works"),
      call("read_file", { path: "hidden/check.sh" }),
    ];
    const rig = await repository(context, script, HIDDEN);
    const session = await rig.open(AUTO);
    const goal = { goal: "Make it.", until: ["sh check.sh"], holdout: holdoutsIn(rig), ...input };
    const { report } = await session.execute({ type: "goal", ...goal });
    expect([report.outcome, report.changed]).toEqual(["done", [{ path: "made", change: "added" }]]);
    expect(JSON.stringify(rig.sent())).toMatch(/\\nlooked/);
    expect(JSON.stringify(rig.sent())).not.toMatch(/(in|out)side words/);
    expect(report.refused[0].reason).toBe("The model tried to read a file of a holdout.");
    if (input.branch) expect(rig.sent().messages.at(-1).content).toBe("diff works");
    await session.say();
    expect(JSON.stringify(rig.sent())).toContain("inside words");
  },
);

test("a holdout's file that a visible check needs stays readable, and the others do not", async (context) => {
  needs(context, "bwrap");
  const files = { ...HIDDEN, "app/hidden/other.sh": "true # other words\n" };
  const script = round("touch made; echo 'cat hidden/*' > /tmp/look; sh /tmp/look");
  const rig = await repository(context, script, files);
  const checks = {
    until: ["grep -q true hidden/oth*", "sh check.sh && grep -q made hidden/che*"],
    holdout: ["sh hidden/check.sh; sh hidden/other.sh"],
  };
  expect((await rig.goal(checks, AUTO)).report.outcome).toBe("done");
  expect(JSON.stringify(rig.sent()).match(/\w+ words/g)).toEqual(["other words"]);
  expect(JSON.stringify(rig.events)).toContain("uses files of a holdout");
});

test("what a check copies from a secret file, when it is run to find a cause, is taken back", async (context) => {
  needs(context, "bwrap");
  const build = `grep -q KEY .env || exit 1
    mkdir -p node_modules/.cache; cp .env node_modules/.cache/env; cut -d= -f2 .env | tee out.js >> notes.txt; touch log`;
  const rig = await repository(context, [], {
    "app/check.sh": build,
    "app/.env": "API_KEY=made-up-Zq81xT4vLm09pWe7\n",
  });
  await expect(rig.goal({}, AUTO)).rejects.toThrow("can read the secret file .env");
  expect(rig.sh("grep -rl Zq81 .; git status -s")).toBe("./.env\n?? log");
});
