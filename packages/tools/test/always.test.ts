import type { PermissionAnswer, PermissionQuestion } from "@pi2/agent-core";
import { describe, expect, test } from "vitest";
import type { ToolOptions } from "../src/index.ts";
import { checkRule } from "../src/internal.ts";
import { toolsIn } from "./harness.ts";

/** Only judges: nothing here is run. */
function judge(options: Partial<ToolOptions>) {
  const { policy } = toolsIn({}, { mode: "strict", ...options }).box;
  return async (command: string) =>
    policy.check({ id: "1", name: "bash", input: {}, effects: [{ kind: "run", command }] }, AbortSignal.any([]));
}

async function answering(command: string, ...answers: PermissionAnswer[]) {
  const [asked, remembered]: [PermissionQuestion[], string[]] = [[], []];
  const check = judge({
    remember: (rule) => remembered.push(rule),
    prompter: { permission: async (question) => answers[asked.push(question) - 1] ?? answers.at(-1) },
  });
  return { verdict: await check(command), asked, remembered, check };
}

describe("the rule that always offers", () => {
  test.each([
    [".venv/bin/pytest -q a.py", ".../pytest *", [".venv/bin/pytest -q b.py", "pytest c.py", "uv run pytest"]],
    ["pytest tests", ".../pytest *", ["/srv/app/venv/bin/python3.12 -m pytest -x", "uv run python -m pytest"]],
    ["node_modules/.bin/tsc -p .", ".../tsc *", ["tsc", "npx tsc --noEmit", "./node_modules/.bin/tsc"]],
    ["npx eslint src", ".../eslint *", ["npx eslint lib", "eslint .", "pnpm exec eslint ."]],
    ["uv run pytest a.py", ".../pytest *", ["uv run --frozen pytest b.py", "pytest"]],
    ["python -m mypy a.py", ".../mypy *", ["python3 -m mypy b.py", ".venv/bin/mypy ."]],
    ["ruff check a.py", ".../ruff check *", [".venv/bin/ruff check --fix ."]],
    ["cargo test a", "cargo test *", ["cargo test --all"]],
    ["make test", "make test *", ["make test V=1"]],
    ["./gradlew test --info", "./gradlew test *", ["./gradlew test --tests A"]],
    ["npm run lint", "npm run lint *", ["npm run lint -- --fix"]],
    ["npx knip --fix", "npx knip *", ["npx knip"]],
    [".venv/bin/bandit -r .", ".../bandit *", ["bandit a.py"]],
    ["python3 manage.py test a", ".../python manage.py test *", [".venv/bin/python manage.py test b"]],
    ["python3 -m unittest a", ".../python -m unittest *", ["python -m unittest b"]],
    ["node build.js --fast", "node build.js *", ["node build.js"]],
    ["bash ci/check.sh -v", "bash ci/check.sh *", ["bash ci/check.sh"]],
  ])("for %j is bash(%s)", async (command, pattern, admitted) => {
    const { remembered } = await answering(command, { decision: "always" });
    expect(remembered).toEqual([`bash(${pattern})`]);
    const later = judge({ allow: remembered });
    for (const line of [command, ...admitted]) expect([line, (await later(line)).allowed]).toEqual([line, true]);
  });

  test.each([
    ...["bash", "bash -x a.sh", "zsh -c true", "python -c pass", ".venv/bin/python", "node -e 1", "perl -e 1"],
    ...["npx", "npx -y knip", "npx node -e 1", "uv run", "uv run --with x pytest", "uv run bash", "uv run rm a"],
    ...["rm a", "/bin/rm a", "rm -rf build", "mv a b", "env", "sudo ls", "npm exec", "npm install a", "make"],
    ...["git push origin", "git stash", "git checkout main", "uv pip freeze", "pip install --no-index a"],
    ...["python -m pip check", "python -m timeit 1", "xvfb-run bash a", "sqlite3 app .tables", "make deploy"],
    ...["./gradlew", "./gradlew -q test", "bundle exec rake", "python manage.py --help"],
  ])("for %j is exact", async (command) => {
    const { remembered } = await answering(command, { decision: "always" });
    expect(remembered).toContain(`bash(${command})`);
    expect(remembered.join()).not.toContain("*");
  });

  test.each([
    ["bash(ls *)", "./ls"],
    ["bash(ls *)", "node_modules/.bin/ls"],
    ["bash(git status *)", "./git status"],
    ["bash(pytest *)", ".venv/bin/pytest"],
    ["bash(*/pytest *)", "pytest a"],
    ["bash(.../pytest *)", "./pytest"],
    ["bash(.../pytest *)", "bin/pytest"],
    ["bash(.../pytest *)", ".../pytest"],
    ["bash(.../pytest)", ".../pytest"],
    ["bash(.../pytest *)", "npx pytest"],
    ["bash(.../pytest *)", "uv run --with other pytest"],
    ["bash(.../pytest *)", "rm -rf .venv/bin/pytest"],
    ["bash(.../pytest *)", "PATH=/x/.venv/bin/pytest"],
    ["bash(.../pytest *)", "pytest; make"],
    ["bash(.../ruff check *)", "ruff format"],
  ])("%s does not admit %j", async (rule, command) => {
    expect((await judge({ allow: [rule] })(command)).allowed).toBe(false);
  });

  test.each(["pytest -q", "./pytest", "uv run pytest"])("as a deny rule, it refuses %j", async (command) => {
    expect((await judge({ mode: "yolo", deny: ["bash(.../pytest)"] })(command)).allowed).toBe(false);
  });
});

test.each([
  ["cd . && make test 2>&1 | tail", ""],
  ["rm -rf build", " (destructive)"],
  ["make && git push origin main", "\nIt would run git push (network access)."],
  ["ls\nr'm' -rf build", "\nIt would run rm (destructive)."],
])("a question shows %j once, and then what is guarded about it", async (command, rest) => {
  const { asked } = await answering(command, { decision: "no" });
  expect(asked[0]?.prompt).toBe(`bash wants to run ${command}${rest}`);
});

describe("answers", () => {
  test("edited rules are remembered in place of those shown, and hold at once", async () => {
    const { verdict, asked, remembered, check } = await answering("make a", {
      decision: "always",
      rules: ["bash(make *)"],
    });
    await check("make b");
    expect([verdict.allowed, asked.length, remembered]).toEqual([true, 1, ["bash(make *)"]]);
  });

  test.each([
    [["bash(make b)", "bash(make"], "look like bash(npm test)"],
    [["make"], "write bash(make *)"],
    [[], "at least one rule"],
  ])("after the rules %j it asks again, and has remembered none of them", async (rules, error) => {
    const corrected: PermissionAnswer = { decision: "always", rules: ["bash(make *)"] };
    const { asked, remembered } = await answering("make a", { decision: "always", rules }, corrected);
    expect([asked[1]?.prompt, remembered]).toEqual([expect.stringContaining(error), ["bash(make *)"]]);
  });

  test("one that was not offered refuses the call", async () => {
    const { verdict } = await answering("make", { decision: "outside" });
    expect(verdict).toEqual({ allowed: false, reason: expect.stringContaining('does not offer "outside"') });
  });
});

test("a confined rule can only allow", () => {
  checkRule("confined(npm *)", "allow");
  expect(() => judge({ deny: ["confined(*)"] })).toThrow("can only allow");
});
