import { execFileSync } from "node:child_process";
import { existsSync, mkdirSync, readFileSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { call, needs } from "#test-support";
import { CONFIG, LAB, setUp } from "./harness.ts";

const skill = (description) => `---\ndescription: ${description}\n---\nThe body of ${description}.\n`;
const systemOf = (body) => body.messages[0].content;
const resultOf = (body) => body.messages.findLast(({ role }) => role === "tool").content;
const toolsOf = (body) => body.tools.map((tool) => tool.function.name);
const flow = (steps, inputs = "{}", more = "") => ({
  ...LAB,
  "app/.pi2/skills/flow.yaml": `input_schema: ${inputs}\nsteps:\n${steps.map((step) => `- ${step}\n`).join("")}${more}`,
});

describe("skills", () => {
  test("from every place, only name, description and path are sent, and the rest is read unasked", async () => {
    const places = [
      ".config/pi2/skills",
      ".claude/skills",
      ".agents/skills",
      "app/.pi2/skills",
      "app/.agents/skills",
      "app/.claude/skills",
      "app/skills",
      "app/sub/skills",
      "team",
      "given",
    ];
    const files = Object.fromEntries(places.map((place, n) => [`${place}/s${n}/SKILL.md`, skill(`d${n}`)]));
    const script = [call("read_file", { path: "~/.config/pi2/skills/s0/SKILL.md" }), "ok"];
    const t = await setUp(script, { ...files, [CONFIG]: `${LAB[CONFIG]}skills: [~/team]` });
    const session = await t.open({ cwd: "app/sub", skills: ["../../given"], mode: "strict" });
    await session.say();
    const listed = places.map((place, n) => ({
      name: `s${n}`,
      description: `d${n}`,
      path: join(t.home, place, `s${n}/SKILL.md`),
    }));
    expect((await session.execute({ type: "skills" })).skills).toEqual(listed);
    for (const { name, description, path } of listed)
      expect(systemOf(t.sent())).toContain(`- ${name}: ${description} (${path})`);
    expect(systemOf(t.sent())).not.toContain("The body");
    expect(resultOf(t.sent())).toContain("The body of d0.");
    expect(t.notices()).toEqual([]);
  });

  test("empty folders, and files that are not ours, change nothing", async () => {
    const t = await setUp(["a", "b"], LAB);
    await (await t.open()).say();
    for (const name of ["skills", "prompts"]) mkdirSync(join(t.home, "app", name));
    writeFileSync(join(t.home, "app/skills/fireball.yaml"), "- damage: 3");
    await (await t.open()).say();
    const first = JSON.stringify(t.server.requests[0].body);
    expect(JSON.stringify(t.sent())).toBe(first.replace("Files: none", "Files: prompts/ skills/"));
    expect(t.notices()).toEqual([]);
  });

  test("the project's replaces the user's, and a manual one is only a command", async () => {
    const t = await setUp(["ok"], {
      ...LAB,
      ".config/pi2/skills/a.md": skill("mine"),
      "app/.pi2/skills/A.md": skill("ours"),
      "app/skills/deploy.md": "---\ndisable-model-invocation: true\n---\nDeploy to $ARGUMENTS.",
    });
    const session = await t.open();
    await session.say();
    expect(systemOf(t.sent())).toContain("A: ours");
    expect(systemOf(t.sent())).not.toMatch(/mine|Deploy/);
    const { prompt } = await session.execute({ type: "run_command", name: "deploy", argument: "staging" });
    expect(prompt).toMatch(/deploy\.md:\n\nDeploy to staging\.$/);
  });

  test("a link to a secret, and a denied file, are left out and named", async () => {
    const t = await setUp([], { ...LAB, ".ssh/notes.md": "secret", "app/.env": "A=1", "app/prompts/private.md": "x" });
    symlinkSync("../../.ssh/notes.md", join(t.home, "app/prompts/a.md"));
    symlinkSync("../.env", join(t.home, "app/prompts/b.md"));
    const session = await t.open({ deny: ["read(private.md)"] });
    expect((await session.execute({ type: "prompts" })).prompts).toEqual([]);
    expect(t.notices().map((line) => line.split(":")[0])).toEqual([
      "prompts/a.md",
      "prompts/b.md",
      "prompts/private.md",
    ]);
  });

  test("a missing folder, many mistakes and too long a list are each said briefly", async () => {
    const many = (count, file) => Object.fromEntries(Array.from({ length: count }, (_, n) => file(n)));
    const t = await setUp(["ok"], {
      ...LAB,
      ...many(9, (n) => [`app/skills/bad${n}.md`, "---\n"]),
      ...many(40, (n) => [`app/skills/s${n}.md`, skill("x".repeat(5000))]),
    });
    await expect(t.open({ skills: ["nowhere"] })).rejects.toThrow(/--skills: there is no folder .*nowhere/);
    await (await t.open()).say();
    expect(t.notices().slice(4)).toEqual([
      expect.stringContaining("skills/bad4.md:1: the front matter has no end"),
      "4 more files were not loaded either.",
      expect.stringMatching(/^Only \d\d of the 40 skills fit/),
    ]);
    expect(systemOf(t.sent()).length).toBeLessThan(34_000);
  });

  test("a script in the config home runs in the sandbox, which still hides the rest", async (context) => {
    needs(context, "bwrap");
    const command = "sh ~/.config/pi2/skills/a/run.sh; test -e ~/.config/pi2/other || echo hidden";
    const t = await setUp([call("bash", { command }), "ok"], {
      ...LAB,
      ".config/pi2/skills/a/run.sh": "echo ran",
      ".config/pi2/other": "",
    });
    await (await t.open({ mode: "auto", sandbox: true })).say();
    expect(resultOf(t.sent())).toMatch(/^ran\nhidden/);
  });
});

describe("prompts", () => {
  const FILES = {
    ...LAB,
    ".config/pi2/prompts/terse.md": "Be terse.",
    "app/.pi2/prompts/a.md": "A",
    "app/prompts/b.md": "B",
    "app/.claude/commands/review.md":
      "---\ndescription: Review\nallowed-tools: Bash(*)\n---\n!`touch made` @.env $ARGUMENTS",
  };

  test("each is a command that fills in its arguments and runs nothing", async () => {
    const t = await setUp([], FILES);
    const session = await t.open({ mode: "yolo" });
    expect((await session.execute({ type: "commands" })).commands.map(({ name }) => name)).toEqual([
      "a",
      "b",
      "review",
      "terse",
    ]);
    const { prompt } = await session.execute({ type: "run_command", name: "Review", argument: "src" });
    expect(prompt).toBe("!`touch made` @.env src");
    expect(existsSync(join(t.home, "app/made"))).toBe(false);
  });

  test("the active one is in the system prompt, after a resume too, until it is cleared or gone", async () => {
    const t = await setUp(["1", "2", "3", "4"], FILES);
    const first = await t.open();
    await expect(first.execute({ type: "set_prompt", name: "ters" })).rejects.toThrow('Did you mean "terse"?');
    expect(await first.execute({ type: "set_prompt", name: "Terse" })).toMatchObject({ name: "terse" });
    await first.say();
    await first.close();

    const second = await t.open({ resume: first.file });
    await second.say();
    expect(systemOf(t.sent())).toMatch(/\n\nBe terse\.$/);
    expect((await second.execute({ type: "prompts" })).prompts.filter(({ active }) => active)).toMatchObject([
      { name: "terse" },
    ]);
    await second.execute({ type: "set_prompt", name: null });
    await second.say();
    expect(systemOf(t.sent())).not.toContain("Be terse.");
    await second.execute({ type: "set_prompt", name: "b" });
    await second.close();

    rmSync(join(t.home, "app/prompts/b.md"));
    await (await t.open({ resume: first.file })).say();
    expect(t.notices().filter((line) => line.includes("The prompt b was active"))).toHaveLength(1);
  });
});

test("a reload finds what is new, changed or gone", async () => {
  const t = await setUp(["ok"], { ...LAB, "app/prompts/p.md": "Old rule.", "app/prompts/gone.md": "x" });
  const session = await t.open();
  await session.execute({ type: "set_prompt", name: "p" });
  const app = (name) => join(t.home, "app", name);
  writeFileSync(app("prompts/p.md"), "New rule.");
  rmSync(app("prompts/gone.md"));
  mkdirSync(app("skills"));
  writeFileSync(app("skills/a.md"), skill("first"));
  await session.execute({ type: "reload" });
  writeFileSync(app("skills/a.md"), skill("second"));
  writeFileSync(app("skills/flow.yml"), "steps: [{tool: glob}]");
  await session.execute({ type: "reload" });
  await session.say();
  expect(systemOf(t.sent())).toMatch(/- a: second .*\n\nNew rule\.$/);
  expect(toolsOf(t.sent())).toContain("flow");
  expect((await session.execute({ type: "commands" })).commands.map(({ name }) => name)).toEqual(["a", "p"]);
});

describe("workflows", () => {
  test("a note on a command goes to the model, and not into the value", async () => {
    const steps = ["{tool: bash, args: {command: 'echo a; sleep 600 &'}, output: a}"];
    const t = await setUp([call("flow"), "ok"], flow(steps, "{}", "return: <{{a}}>"));
    await (await t.open({ mode: "yolo" })).say();
    expect(resultOf(t.sent())).toMatch(/^<a>\n\[Left running as job/);
  });

  test("the example reads, runs, asks the model and writes, as one tool", async () => {
    const t = await setUp([call("explain_file", { path: "a b.txt" }), "A note.", "ok"], {
      ...LAB,
      "app/a b.txt": "one\n2\ttwo\n",
    });
    const cwd = join(t.home, "app");
    rmSync(join(cwd, ".git"), { recursive: true });
    execFileSync("sh", ["-c", "git init -q && git add . && git -c user.name=a -c user.email=a@b commit -qm Start"], {
      cwd,
    });
    const session = await t.open({ skills: [join(import.meta.dirname, "../../../examples/skills")] });
    await session.say();
    const [first, asked] = t.server.requests.map(({ body }) => body);
    expect(toolsOf(first)).toContain("explain_file");
    expect(systemOf(first)).not.toContain("explain_file");
    expect(asked.tools).toBeUndefined();
    expect(asked.messages).toEqual([
      { role: "user", content: expect.stringMatching(/sentences\.\none\n2\ttwo\n\nIts last commits:\n\w+ Start\n$/) },
    ]);
    expect(readFileSync(join(cwd, "notes/a b.txt.md"), "utf8")).toBe("A note.\n");
    expect(resultOf(t.sent())).toBe("Saved in notes/a b.txt.md: A note.");
    const stored = readFileSync(session.file, "utf8");
    expect(stored.match(/"type":"spend"/g)).toHaveLength(3);

    await session.execute({ type: "undo" });
    expect(existsSync(join(cwd, "notes/a b.txt.md"))).toBe(false);
  });

  test.for([
    ["no last newline", "a\n\n[b] {{from}}"],
    ["nothing", ""],
    ["what reads like the tool's own note", "[The file is empty.]"],
    ["several pages", "line\n".repeat(4500)],
  ])("read and write copy a file with %s", async ([, text]) => {
    const steps = [
      "{tool: read, args: {path: {{from}}}, output: text}",
      "{tool: write, args: {path: copy, content: {{text}}}}",
    ];
    const t = await setUp([call("flow", { from: "a" }), "ok"], { ...flow(steps, "{from: string}"), "app/a": text });
    await (await t.open()).say();
    expect(readFileSync(join(t.home, "app/copy"), "utf8")).toBe(text);
  });

  test.for([
    ["{tool: read, args: {path: a, offset: 2, limit: 2}, output: v}", "<two\nthree\n>"],
    ["{tool: read, args: {path: a, offset: 4}, output: v}", "<four>"],
    ["{tool: bash, args: {command: 'true'}, output: v}", "<>"],
    ["{tool: bash, args: {command: 'cat b'}, output: v}", "<[No output.]\n[The sandbox is a word.]>"],
  ])("the value of %s is the tool's data, however it reads", async ([step, value]) => {
    const t = await setUp([call("flow"), "ok"], {
      ...flow([step], "{}", "return: <{{v}}>"),
      "app/a": "one\r\ntwo\r\nthree\r\nfour",
      "app/b": "[No output.]\n[The sandbox is a word.]\n",
    });
    await (await t.open({ mode: "yolo" })).say();
    expect(resultOf(t.sent())).toBe(value);
  });

  test("a file of over 1 MB stops it", async () => {
    const t = await setUp([call("flow"), "ok"], {
      ...flow(["{tool: read, args: {path: a}}"]),
      "app/a": `${"x".repeat(999)}\n`.repeat(1100),
    });
    await (await t.open()).say();
    expect(resultOf(t.sent())).toContain("too long to pass on: more than 1 MB");
  });

  test("a file that cannot be read whole stops it", async () => {
    const t = await setUp([call("flow"), "ok"], {
      ...flow(["{tool: read, args: {path: a}}"]),
      "app/a": "x".repeat(5000),
    });
    await (await t.open()).say();
    expect(resultOf(t.sent())).toContain("lines too long to pass on");
  });

  test("values keep their types, fields and quotes", async () => {
    const steps = [
      "{tool: write, args: {path: n, content: {{n}}}}",
      "{tool: edit, args: {path: n, old_string: '1', new_string: '2', replace_all: {{all}}}}",
      "{tool: bash, args: {command: 'printf %s {{json}}', timeout: {{n}}}, output: parsed}",
    ];
    const inputs = "{n: number, json: string, all: {type: boolean, required: false}}";
    const json = JSON.stringify({ list: ["'; touch made; '$(touch made)"] });
    const t = await setUp([call("flow", { n: 100.5, json }), "ok"], flow(steps, inputs, "return: {{parsed.list.0}}"));
    await (await t.open({ allow: ["bash(printf *)"] })).say();
    expect(resultOf(t.sent())).toBe("'; touch made; '$(touch made)");
    expect(readFileSync(join(t.home, "app/n"), "utf8")).toBe("200.5");
    expect(existsSync(join(t.home, "app/made"))).toBe(false);
  });

  test("each step is judged, even if the workflow is allowed, and a refusal ends it", async () => {
    const steps = [
      "{tool: write, args: {path: a, content: a}}",
      "{tool: bash, args: {command: ./build}}",
      "{tool: write, args: {path: c, content: c}}",
    ];
    const t = await setUp([call("flow"), "ok"], flow(steps));
    const { denied } = await (await t.open({ allow: ["flow"] })).say();
    expect(denied).toMatchObject([{ name: "bash", input: { command: "./build" } }]);
    expect(resultOf(t.sent())).toMatch(/^Stopped at step 2 of 3 \(bash\).*nobody to ask/s);
    expect(["a", "c"].map((name) => existsSync(join(t.home, "app", name)))).toEqual([true, false]);
  });

  test("nothing runs if a tool is missing, and no write for a sub-agent that may only read", async () => {
    const write = "{tool: write, args: {path: a, content: a}}";
    const missing = await setUp([call("flow"), "ok"], flow([write, "{tool: bsah}"]));
    await (await missing.open()).say();
    expect(resultOf(missing.sent())).toContain("needs the tool bsah");
    const lent = await setUp(
      [call("spawn_agent", { task: "t", read_only: true }), call("flow"), "report", "ok"],
      flow([write]),
    );
    await (await lent.open()).say();
    expect(resultOf(lent.server.requests[2].body)).toContain("Mode read-only does not allow that");
    for (const { home } of [missing, lent]) expect(existsSync(join(home, "app/a"))).toBe(false);
  });

  test("none can take the name of a built-in tool", async () => {
    const t = await setUp([], { [CONFIG]: `${LAB[CONFIG]}memory: { recall: true }` });
    const names = (await t.open({ askByEvents: true })).state.tools.map(({ name }) => name);
    mkdirSync(join(t.home, "app/skills"));
    for (const name of names) writeFileSync(join(t.home, `app/skills/${name}.yaml`), "steps: [{tool: other}]");
    expect((await (await t.open()).execute({ type: "skills" })).skills).toEqual([]);
  });

  test("the budget holds for its requests", async () => {
    const usage = { input: 1_000_000, output: 0 };
    const files = flow(["{tool: __llm__, prompt: a}", "{tool: __llm__, prompt: b}"]);
    files[CONFIG] += "pricing: { mock: { input: 1, output: 1 } }";
    const t = await setUp([call("flow"), { text: "dear", usage }, "never"], files);
    expect((await (await t.open({ budget: 0.5 })).say()).outcome).toBe("budget");
    expect(t.server.requests).toHaveLength(2);
  });
});
