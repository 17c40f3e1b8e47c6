import { execFileSync } from "node:child_process";
import { readdirSync, readFileSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { readText } from "@pi2/ai/internal";
import { describe, expect, test } from "vitest";
import { stringify } from "yaml";
import { fc, scratch } from "#test-support";
import { fillArguments, loadPrompts, loadSkills } from "../src/skills/internal.ts";
import { fillCommand, quotesAround } from "../src/skills/workflow/shell-template.ts";

async function load(files, loader = loadSkills, prepare = (_path) => {}) {
  const path = scratch(files);
  prepare(path);
  const problems = [];
  const report = (problem) => problems.push(problem.replaceAll(`${path}/`, ""));
  const found = await loader([{ path }], { readText, report, reserved: ["bash", "read_file"] });
  return { problems, found: found.map((item) => ({ ...item, path: item.path.slice(path.length + 1) })) };
}

const example = (name) => readFileSync(join(import.meta.dirname, "../../../examples/skills", name), "utf8");
const front = (matter) => `---\n${matter}\n---\nBody.\n`;

describe("files as people save them", () => {
  const SAVED = {
    "a BOM": (text) => `\ufeff${text}`,
    CRLF: (text) => text.replaceAll("\n", "\r\n"),
    CR: (text) => text.replaceAll("\n", "\r"),
    "blank lines": (text) => `\n \n${text.replace(/^(description|steps|input_schema|---)/gm, "\n$1")}\n\n`,
    "keys in capitals": (text) =>
      text.replace(/^(name|description|steps|return|input_schema):|\b(tool|args|output|prompt|type):/gm, (key) =>
        key.toUpperCase(),
      ),
    "spaces after the dashes": (text) => text.replaceAll("---\n", "---  \n"),
    "no last newline": (text) => text.trimEnd(),
  };
  for (const [how, save] of Object.entries(SAVED)) {
    test(how, async () => {
      const files = { "a/SKILL.md": example("release-notes/SKILL.md"), "b.yaml": example("explain-file.yaml") };
      const clean = await load(files);
      expect(clean.found.map(({ name }) => name)).toEqual(["explain_file", "release-notes"]);
      expect(await load({ "a/SKILL.md": save(files["a/SKILL.md"]), "b.yaml": save(files["b.yaml"]) })).toEqual(clean);
    });
  }

  test.for([
    ["description: a: b", "a: b"],
    ["description: Reviews # a comment", "Reviews"],
    ["description: Use when: asked for #fff", "Use when: asked for #fff"],
    ['{"name": "a", "description": "As JSON"}', "As JSON"],
    ["x: &text Shared\ndescription: *text", "Shared"],
    ["? description\n: Explicit", "Explicit"],
    ['description: "Folded\n  in quotes"\nargument-hint: [a] [b]', "Folded in quotes"],
    ['description: Use it: now\nuser: "one"\n<example>\nuser: "two"', "Use it: now"],
    ["description: [draft] Reviews", "[draft] Reviews"],
    ['description: "Fast" reviews', '"Fast" reviews'],
    ['description: "Tab\\there" # a comment', "Tab here"],
    ["description: 'It''s this'", "It's this"],
    ["description: >-\n  Use when: asked\n  twice", "Use when: asked twice"],
    ["description:\n  Use when: asked", "Use when: asked"],
    ["description: Wrapped, as in\nhttps://example.com", "Wrapped, as in https://example.com"],
    ["description: 1.10\n# a comment\nallowed-tools: Bash(git: *), [x", "1.10"],
    ["  name: a\n  description: Indented", "Indented"],
    ["description:No space", "No space"],
    ["description: Words\nsteps:\n  - look\n  - leap", "Words"],
    ["name: a", "Body."],
  ])("%j", async ([matter, description]) => {
    expect(await load({ "a.md": front(matter) })).toMatchObject({ problems: [], found: [{ name: "a", description }] });
  });

  test("any text is loaded or reported, and a description is one line", async () => {
    const piece = fc.constantFrom(
      "---\n",
      "\n",
      "name:",
      "description:",
      "steps:",
      "- tool:",
      " ",
      '"',
      "|",
      "{{",
      "[",
      "*a",
      "x",
      "\x1b",
    );
    await fc.assert(
      fc.asyncProperty(fc.array(piece, { maxLength: 14 }), fc.constantFrom("a.md", "a.yaml"), async (pieces, name) => {
        const { found, problems } = await load({ [name]: `---\n${pieces.join("")}\n---\n` });
        expect(found.length + problems.length).toBe(1);
        expect(problems.join()).not.toMatch(/undefined|Cannot read/);
        for (const { description } of found) expect(description).toMatch(/^\P{Cc}+$/u);
      }),
    );
  });
});

test("finds loose files and skill folders, and nothing that belongs to a skill", async () => {
  const files = [
    "loose.MD",
    "README.md",
    "one/skill.md",
    "one/more.md",
    "one/inner/SKILL.md",
    "group/two/SKILL.md",
    "group/note.md",
    ".old/SKILL.md",
  ];
  const circle = (path) => symlinkSync(path, join(path, "group/back"));
  const { found, problems } = await load(
    Object.fromEntries(files.map((name) => [name, "# Title"])),
    loadSkills,
    circle,
  );
  expect(problems).toEqual([]);
  expect(found.map(({ name, path }) => `${name} ${path}`)).toEqual([
    "loose loose.MD",
    "one one/skill.md",
    "two group/two/SKILL.md",
  ]);
});

test.for([
  ["a.md", "\n---\nname: a\nBody", "a.md:2: the front matter has no end"],
  ["a.md", front("just words"), "a.md:2: expected a key and its value"],
  ["a.md", front("name: a\nName: b"), "a.md:3: Name is given twice"],
  ["a.md", front("name: a\n\n description: b"), "a.md:4: expected a key and its value"],
  ["a.yaml", "```yaml\nname: a\n```", "a.yaml:1: remove the ``` lines"],
  ["a.yaml", "steps: [{tool: x}]\ninput_schema: {p: &a {not: *a}}", "a.yaml:2: *a is inside what it stands for"],
  ["a.yaml", `steps:\n${"- tool: x\n".repeat(9000)}`, "a.yaml:1: steps is longer than 32 KB"],
  ["a.yaml", '{"name": "a",\n"steps": [}', "a.yaml:2: "],
  ["a.yaml", "steps:\n- tool: x\n  tool: y", "a.yaml:2: a key is given twice"],
  ["a.md", " \n", "a.md: it is empty"],
  ["a.md", Buffer.from("caf\xe9", "latin1"), "a.md: it is not UTF-8"],
  ["a.md", "x".repeat(300_000), "a.md: it must be a file of at most 256 KB"],
  ["a.md", front("name: good"), "a.md has the same name, good"],
  ["a.yaml", "name: a\n", "a.yaml:1: steps must be a list"],
  ["a.yaml", "name: a\nsteps:\n  - tool: x\n   args: {}", "a.yaml:4: "],
  ["a.yaml", "steps: [{tool: x}]\nretrun: a", "a.yaml:2: retrun is not known"],
  ["a.md", front("steps:\n- tool: x\n- tool: y\n  arg: {}"), "a.md:4: step 2: arg is not known"],
  ["a.yaml", "steps:\n- {tool: x, args: {a: '{{b}}'}, output: b}", "a.yaml:2: step 1: {{b}} is neither an input nor"],
  ["a.yaml", "steps: [{tool: x}]\n\nreturn: {{b}}", "a.yaml:3: return: {{b}} is neither"],
  ["a.yaml", "steps: [{tool: __llm__}]", "step 1: it needs a prompt"],
  ["a.yaml", "steps: [{tool: x}]\ninput_schema:\n  p: text", "a.yaml:3: input_schema.p has an unknown type"],
  [
    "a.yaml",
    "steps: [{tool: x}]\ninput_schema:\n  properties: {}\n  required: [p]",
    "a.yaml:4: input_schema.required names p",
  ],
  [
    "a.yaml",
    "input_schema: {p: string}\nsteps:\n- tool: bash\n  args:\n    command: echo `cat {{p}}`",
    "a.yaml:3: step 1: {{p}} comes after `",
  ],
  ["a.yaml", "name: Read-File\nsteps: [{tool: x}]", "a.yaml:1: the name Read-File belongs to another tool"],
  ["a.yaml", "name: 1a\nsteps: [{tool: x}]", "a.yaml:1: a workflow's name"],
  ["a.yaml", "steps: [{tool: A}]", "a.yaml: its steps lead to a workflow that calls itself"],
])("a mistake is named, and stops no other file: %# %s", async ([name, text, message]) => {
  const { found, problems } = await load({ [name]: text, "good.md": "Fine." });
  expect(problems).toEqual([expect.stringContaining(message)]);
  expect(found.map(({ name }) => name)).toEqual(["good"]);
});

test("a workflow may be written as people write it", async () => {
  const { found, problems } = await load({
    "a.md": front(`inputSchema:
  file: String
  count: { type: integer, default: 2 }
  tags: { type: array, required: false }
steps:
- tool: Read
  args: {path: {{file}}}
  output: Text
- tool: __llm__
  prompt: Summarise: {{ text }}
  output: brief
- tool: write
  args:
    path: {{file}}.md
    content: 1.10
return: brief`),
  });
  expect(problems).toEqual([]);
  expect(found[0].workflow).toEqual({
    parameters: {
      type: "object",
      properties: {
        file: { type: "string" },
        count: { type: "integer", default: 2 },
        tags: { type: "array", items: { type: "string" } },
      },
      required: ["file"],
    },
    steps: [
      { tool: "read_file", args: { path: "{{file}}" }, output: "text" },
      { tool: "__llm__", args: { prompt: "Summarise: {{ text }}" }, output: "brief" },
      { tool: "write_file", args: { path: "{{file}}.md", content: "1.10" } },
    ],
    result: "{{brief}}",
  });
});

test.for([
  ["a.yaml", JSON.stringify({ name: "flow", steps: [{ tool: "x", args: { a: { b: 1 } } }] }, null, 2)],
  ["a.yaml", "{name: flow, steps: [{tool: x, args: {a: {b: 1}}}]}"],
  [
    "a.yaml",
    "%YAML 1.2\n---\nmetadata: &args {a: {b: 1}}\n'name': !!str flow\nsteps:\n- tool: x\n  args: *args\n...\n",
  ],
  ["a.md", front('{"name": "flow", "steps": [{"tool": "x", "args": {"a": {"b": 1}}}]}')],
])("a workflow in any valid YAML loads: %s %j", async ([name, text]) => {
  expect(await load({ [name]: text })).toMatchObject({
    problems: [],
    found: [{ name: "flow", workflow: { steps: [{ tool: "x", args: { a: { b: 1 } } }] } }],
  });
});

test("whatever the YAML library writes is read back, in any style", async () => {
  const words = fc.array(fc.constantFrom(..."ab:#-[]{}'\"&*!|>%@`,é", ": ", " #", " ", "\n"), { maxLength: 12 });
  const style = fc.record({
    collectionStyle: fc.constantFrom("block", "flow"),
    defaultStringType: fc.constantFrom("PLAIN", "QUOTE_SINGLE", "QUOTE_DOUBLE"),
  });
  await fc.assert(
    fc.asyncProperty(words, style, async (parts, options) => {
      const text = parts.join("");
      const file = stringify({ name: "a", steps: [{ tool: "x", args: { text } }] }, options);
      fc.pre(!text.includes("{{"));
      expect((await load({ "a.yaml": file })).found[0].workflow.steps[0].args).toEqual({ text });
    }),
  );
});

describe("prompts", () => {
  test("answer to their paths as well as their names, and two may have one name", async () => {
    const files = {
      "team/ship.md": front('name: "Team: Ship"'),
      "kit.plan.md": "Plan.",
      "a/test.md": front("name: check"),
      "b/test.md": front("name: check"),
      "lint.md": front("name: kit-plan"),
    };
    const { found, problems } = await load(files, loadPrompts);
    expect(problems).toEqual([]);
    expect(found.map(({ name, aliases }) => [name, ...aliases])).toEqual([
      ["check", "a:test"],
      ["b:test"],
      ["kit-plan", "kit.plan"],
      ["lint"],
      ["team:-ship", "team:ship"],
    ]);
  });

  test("may name their arguments", async () => {
    const { found } = await load({ "a.md": "---\narguments: [from, to]\n---\n$to, $from, $HOME" }, loadPrompts);
    expect(fillArguments(found[0], "north south")).toBe("south, north, $HOME");
  });

  test("are named for their files and folders", async () => {
    const files = { "Code. Review.md": front("argument-hint: [file] [line]"), "git/Ship.txt": "\n# Ship it\nNow." };
    expect((await load(files, loadPrompts)).found).toMatchObject([
      { name: "code-review", argumentHint: "file line", body: "Body." },
      { name: "git:ship", description: "Ship it" },
    ]);
  });

  test.for([
    ["A $ARGUMENTS, B $ARGUMENTS", undefined, "$& $ARGUMENTS", "A $& $ARGUMENTS, B $& $ARGUMENTS"],
    ["Review $ARGUMENTS", undefined, "", "Review "],
    ["awk '{print $1}'", undefined, 'it\'s "a b"', "awk '{print $1}'\n\nit's \"a b\""],
    ["$2 in $1 for $10", "[a] [b]", '"my file" x', "x in my file for $10"],
    ["$ARGUMENTS[1] of $ARGUMENTS[0]$ARGUMENTS[7]", undefined, "north south", "south of north"],
    ["$0 to $1", "[a] [b]", "north south", "north to south"],
    ["$1 for $0.50 or \\$1\n```\necho $0\n```", "[a]", "x", "x for $0.50 or $1\n```\necho $0\n```"],
    ["Fix $1", "[a]", "12 and be quick", "Fix 12\n\nand be quick"],
  ])("%j takes its arguments", ([body, argumentHint, argument, sent]) => {
    expect(fillArguments({ body, argumentHint }, argument)).toBe(sent);
  });
});

describe("a value in a command", () => {
  // With a socket for its input, bash would read the user's .bashrc.
  const bash = (command, cwd) =>
    execFileSync("bash", ["--norc", "-c", command], { cwd, encoding: "utf8", stdio: "pipe" });
  const PLACES = [
    ["{{v}}", (v) => v],
    ['"a {{v}} b"', (v) => `a ${v} b`],
    ["'a {{v}} \"'", (v) => `a ${v} "`],
    ["--x={{v}}{{v}}", (v) => `--x=${v}${v}`],
    ['"it\'s \\" {{v}}"', (v) => `it's " ${v}`],
    ['"$(printf %s. {{v}})"', (v) => `${v}.`],
    ['"$( (printf %s. "<{{v}}>") ){{v}}"', (v) => `<${v}>.${v}`],
    ['"$(cat <<< {{v}}.)"', (v) => `${v}.`],
    ["$((1+1))${none}`true`$'\\''a#{{v}}", (v) => `2'a#${v}`],
    ["2>&1 none[01]{{v}}", (v) => `none[01]${v}`],
    ["{{v}} # it's a comment", (v) => v],
    ["'\\{{v}} {{.Names}}'", () => "{{v}} {{.Names}}"],
  ];

  test("reaches bash as one word, whatever it holds and whatever quotes are around it", () => {
    const cwd = scratch({ file: "" });
    const piece = fc.constantFrom(..."'\"\\`$ \n;*#~!{},()é", "$(touch made)", "$&", "{{v}}");
    const template = PLACES.map(([word]) => `printf '%s\\0' ${word}`).join("\n");
    fc.assert(
      fc.property(fc.string({ unit: piece }), (value) => {
        const words = bash(fillCommand(template, new Map([["v", value]])), cwd).split("\0");
        expect(words).toEqual([...PLACES.map(([, word]) => word(value)), ""]);
      }),
      { numRuns: 40 },
    );
    expect(readdirSync(cwd)).toEqual(["file"]);
  });

  test.for([
    "cat <<E\n{{v}}\nE",
    "echo `echo {{v}}`",
    "echo ${x:-{{v}}}",
    "echo $(( {{v}} ))",
    "(( {{v}} ))",
    "a[b[0] + {{v}}]=1",
    "echo >&{{v}}",
    "echo $'{{v}}'",
    "echo ${{v}}",
    "true # {{v}}",
    'echo "$(case a in a) echo {{v}};; esac)"',
  ])("is refused in %j", (template) => {
    expect(() => quotesAround(template)).toThrow("quotes cannot keep it one word");
  });
});

test("the skill, the prompt and the workflow in the manual load as it says", async () => {
  const page = readFileSync(join(import.meta.dirname, "../../../docs/guides/skills.md"), "utf8");
  const [skill, prompt, workflow] = [...page.matchAll(/^```(?:text|yaml)\n(.*?)^```/gms)].map(([, text]) => text);
  expect(await load({ "a.md": skill, "b.yaml": workflow })).toMatchObject({
    problems: [],
    found: [{ name: "explain_change" }, { name: "release-notes" }],
  });
  expect((await load({ "review.md": prompt }, loadPrompts)).found).toMatchObject([{ description: "Review a change" }]);
});

test("a workflow may nest 32 levels deep, and past that is refused by that limit", async () => {
  const nested = (levels) => `steps:\n  - tool: x\n    args: { a: ${"[".repeat(levels)}${"]".repeat(levels)} }`;
  const { found, problems } = await load({ "a.yaml": nested(29), "b.yaml": nested(30), "c.yaml": nested(8000) });
  expect(found).toMatchObject([{ name: "a" }]);
  expect(problems).toEqual(
    ["b", "c"].map((name) => `${name}.yaml:1: steps is nested more than 32 levels deep. It was not loaded.`),
  );
});
