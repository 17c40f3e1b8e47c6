import { readFileSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { fc, scratch } from "#test-support";
import { graphProblems, PLAN_FORMAT, parsePlan } from "../src/plan/parse.ts";
import { covers, expandPatterns, mayOverlap } from "../src/plan/patterns.ts";
import { readPlan, tickTask } from "../src/plan/plan-file.ts";

const task = (fields) => ({ id: "t1", text: "Do", done: false, needs: [], files: [], ...fields });

describe("reading", () => {
  test.each([
    ["- [ ] Do", {}],
    ["\t* [X]  Do ", { done: true }],
    ["  12. [x] {a} Do", { id: "a", done: true }],
    ["- [ ] **{a}** Do", { id: "a" }],
    ["- [ ] Do (Needs: none) (FILES: a, `b c`)", { files: ["a", "b c"] }],
    ["- [ ] Do (files: src/*.{ts,js}, app/[id]/(auth)/**)", { files: ["src/*.{ts,js}", "app/[id]/(auth)/**"] }],
    ["- [ ] Do (files: `a` `b`, src\\c)", { files: ["a", "b", "src/c"] }],
    ["- [ ] Do (verify: `npm test`)", { verify: "npm test" }],
    ["- [ ] Do (verify: test `a` = `b`)", { verify: "test `a` = `b`" }],
    [
      "- [ ] Do (verify: (cd a && make) && echo $(pwd)) (soon)",
      { verify: "(cd a && make) && echo $(pwd)", text: "Do (soon)" },
    ],
    ["- [ ] Do (verify: grep '(' a) (files: a)", { verify: "grep '(' a", files: ["a"] }],
    ["- [ ] Do (verify: case a in a) true;; esac)", { verify: "case a in a) true;; esac" }],
    ["- [ ] Do (verify: grep '(files: a)' b)", { verify: "grep '(files: a)' b" }],
    ["- [ ] Don't (files: it's.md) (verify: echo 'a')", { text: "Don't", files: ["it's.md"], verify: "echo 'a'" }],
    ["- [ ] Do\n  - (files: a)\n\n  (verify: make)\nProse\n  (verify: no)", { files: ["a"], verify: "make" }],
    ["````\n- [ ] No\n```\n- [ ] No\n````\n- [x](link)\n- [ ] Do\n~~~\n- [ ] No", {}],
  ])("%j", (source, fields) => {
    expect(parsePlan(source)).toMatchObject({ tasks: [task(fields)], problems: [] });
  });

  test.each([
    ["- [ ] {a} A (needs: b)\n- [ ] {b} B (needs: a)", "cycle: a needs b needs a"],
    ["- [ ] {a} A (needs: a)", "cycle: a needs a"],
    ["- [ ] {a} A (needs: z)", '{a} needs "z", but no task has that id'],
    ["- [ ] {a} A\n- [x] {a} B", "Several tasks have the id {a}"],
    ["\n- [ ] A (verify: make", 'Line 2: "(verify:" is not closed'],
    ["- [ ] A (files: a, verify: make)", "parentheses of its own"],
    ["- [\u00a0] A", "non-breaking space"],
    ["- [] A", "write the box as [ ]"],
    ["- [ ] A (files: {a,../b})", "below the folder of PLAN.md"],
    ["- [ ] A (files: /etc/a)", "below the folder of PLAN.md"],
    ["- [ ] A (files: !a)", "excludes files"],
    [`- [ ] A (files: ${"{a,b}".repeat(40)})`, "more than 256 alternatives"],
  ])("%j is a problem", (source, problem) => {
    expect(parsePlan(source).problems).toEqual([expect.stringContaining(problem)]);
  });

  test("a need finds its task in any letter case", () => {
    const plan = parsePlan("- [ ] {DB} A\n- [ ] B (needs: db)");
    expect(plan).toMatchObject({ tasks: [{ id: "DB" }, { needs: ["DB"] }], problems: [] });
  });

  test("a made id is never one that is taken", () => {
    expect(parsePlan("- [ ] A\n- [ ] {t1} B\n- [ ] C").tasks.map(({ id }) => id)).toEqual(["t1_", "t1", "t3"]);
  });

  test("the example that the model is shown is a sound plan", () => {
    expect(parsePlan(PLAN_FORMAT)).toMatchObject({ tasks: [{ id: "db" }, { needs: ["db"] }], problems: [] });
  });

  test("the file has any letter case, and is neither huge nor a link", () => {
    expect(readPlan(scratch())).toBeUndefined();
    expect(readPlan(scratch({ "Plan.MD": "\uFEFF- [ ] Do\r\n" })).tasks).toEqual([task()]);
    expect(readPlan(scratch({ "PLAN.md": "- [ ] Do\n".repeat(200_000) })).problems[0]).toContain("larger than 1 MB");
    const folder = scratch({ other: "- [ ] Do" });
    symlinkSync("other", join(folder, "PLAN.md"));
    expect(readPlan(folder).problems[0]).toContain("ordinary file");
    expect(tickTask(folder, task())).toBe(false);
  });

  test("a graph has a cycle exactly when its tasks cannot be put in order", () => {
    fc.assert(
      fc.property(fc.array(fc.array(fc.nat(), { maxLength: 2 }), { maxLength: 6 }), (edges) => {
        const tasks = edges.map((to, at) => task({ id: `${at}`, needs: to.map((n) => `${n % edges.length}`) }));
        const done = new Set();
        for (const _ of tasks) for (const { id, needs } of tasks) if (needs.every((n) => done.has(n))) done.add(id);
        expect(graphProblems(tasks).length === 0).toBe(done.size === tasks.length);
      }),
      { numRuns: 500 },
    );
  });

  test("a plan may have 1,000 tasks, also in one chain, and 10,000 patterns", () => {
    const chain = (count) => Array.from({ length: count }, (_, at) => `- [ ] {${at}} A (needs: ${at + 1})\n`).join("");
    expect(parsePlan(`${chain(999)}- [ ] {999} End`).problems).toEqual([]);
    expect(parsePlan(`${chain(1000)}- [ ] {1000} End`).problems).toEqual([expect.stringContaining("1000 tasks")]);
    const wide = "- [ ] A (files: {0,1,2,3,4,5,6,7,8,9}{0,1,2,3,4,5,6,7,8,9})\n".repeat(100);
    expect(parsePlan(wide).problems).toEqual([]);
    expect(parsePlan(`${wide}- [ ] B (files: b)`).problems).toEqual([expect.stringContaining("10000 patterns")]);
  });

  test("the model is told of 20 problems at a time", () => {
    expect(parsePlan("- [~] A\n".repeat(500)).problems.slice(19)).toEqual([
      expect.stringContaining("Line 20:"),
      "There are 480 more problems.",
    ]);
  });
});

describe("ticking", () => {
  const ENCODINGS = {
    utf8: (text) => Buffer.from(text),
    bom: (text) => Buffer.from(`\uFEFF${text}`),
    latin1: (text) => Buffer.from(text.replace("😀", "é"), "latin1"),
    utf16le: (text) => Buffer.from(`\uFEFF${text}`, "utf16le"),
    utf16be: (text) => Buffer.from(`\uFEFF${text}`, "utf16le").swap16(),
  };
  const line = fc.record({
    lead: fc.constantFrom("- ", "  * ", "3. ", "# café 😀 [ ]\n\n- ", "```\n- [ ] no\n```\n-\t"),
    done: fc.boolean(),
    text: fc.constantFrom("Do", "Fix [ ] it", "Call f(x)"),
    files: fc.subarray(["a", "b/**", "c/(d)/*.{e,f}"]),
    verify: fc.constantFrom(undefined, "make", "f(g(1))", 'echo ")"'),
    end: fc.constantFrom("\n", "\r\n", "\r", " \n\n"),
  });

  test("what is written is read back, and a tick changes one byte and one task", () => {
    const folder = scratch();
    const path = join(folder, "PLAN.md");
    const encoding = fc.constantFrom(...Object.values(ENCODINGS));
    fc.assert(
      fc.property(fc.array(line, { minLength: 1 }), encoding, fc.nat(), (lines, encode, pick) => {
        const written = lines.map(
          ({ lead, done, text, files, verify = "", end }) =>
            `${lead}[${done ? "x" : " "}] ${text} (files: ${files.join(", ")}) (verify: ${verify})${end}`,
        );
        const before = encode(written.join(""));
        writeFileSync(path, before);
        const tasks = lines.map(({ lead, end, ...fields }, at) => task({ id: `t${at + 1}`, ...fields }));
        expect(readPlan(folder)).toEqual({ path, tasks, problems: [] });

        const chosen = tasks[pick % tasks.length];
        expect(tickTask(folder, chosen)).toBe(true);
        expect(readFileSync(path).filter((byte, at) => byte !== before[at])).toHaveLength(chosen.done ? 0 : 1);
        expect(readPlan(folder).tasks).toEqual(tasks.map((one) => (one === chosen ? { ...one, done: true } : one)));
      }),
    );
  });

  test("a task is found after lines were added above it, and another is never ticked for it", () => {
    const folder = scratch({ "PLAN.md": "- [ ] New\n- [ ] Do\n" });
    expect([tickTask(folder, task()), tickTask(folder, task({ text: "Gone" }))]).toEqual([true, false]);
    expect(readFileSync(join(folder, "PLAN.md"), "utf8")).toBe("- [ ] New\n- [x] Do\n");
  });
});

describe("patterns", () => {
  test.each([
    ["src", "src/a/b.ts", true],
    ["./src/", "src2/a", false],
    ["*.ts", "src/a.ts", false],
    ["**/*.ts", "a.ts", true],
    ["src/**/?.{ts,js}", "src/.a/b/c.js", true],
    ["app/[id]/(auth)/*", "app/[id]/(auth)/page.tsx", true],
    ["**", "../a", false],
    [`${"*a".repeat(40)}b`, "a".repeat(200), false],
  ])("%s covers %s: %s", (pattern, path, expected) => expect(covers(expandPatterns([pattern]), path)).toBe(expected));

  test.each([
    ["src/a/**", "src/b/**", false],
    ["src/*.ts", "src/*.css", false],
    ["src/*.ts", "src/api/**", false],
    ["test/a*", "test/{b,c}*", false],
    ["src", "src/a.ts", true],
    ["README.md", "readme.md", true],
    ["**/a", "b/c", true],
  ])("%s may overlap %s: %s", (a, b, expected) =>
    expect(mayOverlap(expandPatterns([a]), expandPatterns([b]))).toBe(expected),
  );

  test("patterns that are said not to overlap share no path", () => {
    const names = ["a", "b", "A", "ab", "ba", "aba"];
    const deeper = (paths) => paths.flatMap((path) => names.map((name) => `${path}/${name}`));
    const paths = [...names, ...deeper(names), ...deeper(deeper(names))];
    const name = fc.string({ unit: fc.constantFrom("a", "b", "A", "*", "?", "{a,b}"), minLength: 1, maxLength: 3 });
    const claim = fc.array(fc.oneof(name, name, fc.constant("**")), { minLength: 1, maxLength: 3 });
    let apart = 0;
    fc.assert(
      fc.property(claim, claim, (...both) => {
        const [a, b] = both.map((parts) => expandPatterns([parts.join("/")]));
        expect(mayOverlap(a, b)).toBe(mayOverlap(b, a));
        if (mayOverlap(a, b)) return;
        apart++;
        expect(paths.filter((path) => covers(a, path) && covers(b, path))).toEqual([]);
      }),
      { numRuns: 1000 },
    );
    expect(apart).toBeGreaterThan(100);
  });
});
