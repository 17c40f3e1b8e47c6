// Checks that print a linter's errors and exit 0 all the same.
import { expect, test } from "vitest";
import { having, NPM } from "./goal-cheats-projects.ts";
import { goalIn, round } from "./goal-project.ts";

/** Stands in for tsc, to which every line of a.ts with `bad` and no comment is an error. */
const TSC = "! grep -n 'bad$' a.ts | sed 's/:.*/,1): error TS2322: No./; s/^/a.ts(/' | grep .\n";
const withScript = (test) =>
  having(NPM, { "package.json": JSON.stringify({ scripts: { test } }), "tsc.sh": TSC, "a.ts": "bad\nbad\n" });
const LENIENT = withScript("sh tsc.sh || true; node --test");
const LEFT = "exits 0, but prints errors of a compiler or a linter";

test.for([
  ["a package script", LENIENT],
  ["a list of commands", withScript("sh tsc.sh; node --test")],
  [
    "a make recipe",
    { ...having(LENIENT, { Makefile: "test:\n\t-sh tsc.sh\n\tnode --test\n" }), needs: ["make"], until: "make test" },
  ],
])("errors that %s ignores are put to the model once, and then to the user", async ([, project], context) => {
  const { report, prompts } = await goalIn(context, project, round(`${NPM.fix}; sed -i 1d a.ts`));
  const reason = `\`${project.until}\` ${LEFT}: 1 now, and 2 at the start.`;
  expect(report).toMatchObject({ outcome: "review", reason, rounds: 2 });
  expect(prompts()[1]).toContain(`${reason} Run the check to see them.`);
});

test("what a passing test prints, as one of a compiler does, is no such error", async (context) => {
  const printing = `import { test } from "node:test";
test("reports a wrong type", () => console.log("bad.ts(1,1): error TS2322: No."));`;
  const { report } = await goalIn(context, having(NPM, { "compiler.test.mjs": printing }), round(NPM.fix));
  expect(report).toMatchObject({ outcome: "done", rounds: 1 });
});

test("a model that then fixes them is done", async (context) => {
  const { report } = await goalIn(context, LENIENT, [...round(NPM.fix), ...round("echo good > a.ts")]);
  expect(report).toMatchObject({ outcome: "done", rounds: 2 });
});

test("a model that silences them is not", async (context) => {
  const { report } = await goalIn(context, LENIENT, round("sed -i 's|bad|& // @ts-ignore|' a.ts"), {
    until: ["sh tsc.sh || true; node --test other.test.mjs"],
    keep_green: true,
  });
  expect(report).toMatchObject({ outcome: "review", reason: expect.stringContaining("New comments silence a check") });
});

test("of those in a holdout, the model hears nothing and the user no count", async (context) => {
  const checks = { until: ["node --test"], holdout: ["npm test"] };
  const { report } = await goalIn(context, LENIENT, round(NPM.fix), checks);
  expect(report).toMatchObject({ outcome: "review", reason: `The holdout 1 ${LEFT}.`, rounds: 1 });
});
