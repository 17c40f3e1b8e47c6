import { expect, test } from "vitest";
import { call } from "#test-support";
import { CONFIG, LAB, setUp } from "./harness.ts";

const write = (path) => call("write_file", { path, content: "x = 1\n" });
const bash = (command) => call("bash", { command });
const PROJECT = { ...LAB, "app/package.json": '{"scripts":{"test":"true"}}', "app/old.py": "x = 0\n" };

async function run(script, options = {}, files = {}) {
  const t = await setUp([...script, "First answer.", "Second answer."], { ...PROJECT, ...files });
  const session = await t.open({ mode: "yolo", ...options });
  const ending = await session.say();
  const reminders = () => t.events.filter(({ injected, text }) => injected && text.includes("have run nothing"));
  return { ...t, session, ending, reminders: () => reminders().map(({ text }) => text) };
}

test("a model that changed code and ran nothing is reminded once, with the files and the project's check", async () => {
  const { reminders, ending, sent } = await run(["a.ts", "b.go", "a.ts", "notes.md", "c.PY", "d.rs"].map(write));
  expect(reminders()).toEqual([expect.stringMatching(/^\[You changed a\.ts, b\.go, c\.PY and 1 more, .*`npm test`/)]);
  expect(sent().messages.at(-1)).toMatchObject({ role: "user", content: reminders()[0] });
  expect(ending).toMatchObject({ outcome: "done", text: "Second answer." });
});

test.each([
  ["an edit after the last check", [write("a.py"), bash("node old.py"), write("b.py")], "b.py"],
  ["only looking at the change", [write("a.py"), bash("cat a.py; git diff; mkdir out")], "a.py"],
  ["an edit by sed", [bash("sed -i s/0/1/ old.py")], "old.py"],
  ["a file from a here-document", [bash("cat > new.js <<'END'\n1\nEND")], "new.js"],
])("it is reminded after %s", async (_, script, file) => {
  const { reminders } = await run(script);
  expect(reminders()).toEqual([expect.stringContaining(`[You changed ${file}, and`)]);
});

test.each([
  ["a check, even one that failed", [write("a.js"), bash("node a.js; exit 1")]],
  ["an edit and a check in one command", [bash("sed -i s/0/1/ old.py && node old.py")]],
  ["a change to prose", [write("README.md")]],
  ["a change outside the workspace", [write("../scratch.py")]],
  ["an edit that failed", [call("edit_file", { path: "old.py", old_string: "nowhere", new_string: "y" })]],
  ["reading", [bash("cat old.py")]],
])("it is not reminded after %s", async (_, script) => {
  const { reminders, ending } = await run(script);
  expect([reminders(), ending.text]).toEqual([[], "First answer."]);
});

test.each([
  ["commands need approval", { mode: "normal" }, {}, 0],
  ["a rule admits the project's check", { mode: "normal", allow: ["bash(npm test)"] }, {}, 1],
  ["a rule denies it", { deny: ["bash(npm *)"] }, {}, 0],
  ["it has no shell", { tools: ["write_file"] }, {}, 0],
  ["the option turns it off", { checkReminder: false }, {}, 0],
  ["the config turns it off", {}, { [CONFIG]: `${LAB[CONFIG]}checkReminder: off\n` }, 0],
])("where %s", async (_, options, files, count) => {
  expect((await run([write("a.py")], options, files)).reminders()).toHaveLength(count);
});

test("an answer that spent the last of the budget stands", async () => {
  const used = (await run([write("a.py")], { checkReminder: false })).ending.usage;
  const { ending, reminders } = await run([write("a.py")], {
    maxTokensTotal: Math.floor((used.input + used.output) * 0.9),
  });
  expect([ending.outcome, ending.text, reminders()]).toEqual(["done", "First answer.", []]);
});

test("each turn is judged by its own changes", async () => {
  const script = [write("a.py"), "One.", "Two.", "A question answered.", write("b.py")];
  const { session, reminders } = await run(script);
  expect((await session.say()).text).toBe("A question answered.");
  await session.say();
  expect(reminders().map((text) => text.slice(0, 17))).toEqual(["[You changed a.py", "[You changed b.py"]);
});

const GUESS = "It is probably:\n```python\nx = 2\n```";
const read = call("read_file", { path: "package.json" });

test.each([
  ["guesses at a file that it was asked about", "Fix old.py.", [GUESS, GUESS], {}, 1],
  ["has called a tool", "Fix old.py.", [read, GUESS], {}, 0],
  ["gives no code", "What could old.py be for?", ["A test."], {}, 0],
  ["was shown the code", "Fix old.py:\n```\nx = 0\n```", [GUESS], {}, 0],
  ["is asked about no file of the project", "Write new.py, as in ../.config/pi2/config.yaml.", [GUESS], {}, 0],
  ["may not read the file", "Fix old.py.", [GUESS], { deny: ["read(old.py)"] }, 0],
  ["is to have no reminders", "Fix old.py.", [GUESS], { checkReminder: false }, 0],
])("a model that %s", async (_, request, script, options, count) => {
  const t = await setUp(script, PROJECT);
  expect(await (await t.open(options)).say(request)).toMatchObject({ outcome: "done" });
  const told = t.events.filter(({ injected }) => injected).map(({ text }) => text);
  expect(told).toEqual(Array(count).fill(expect.stringContaining("Call read_file on old.py")));
});

test.each([
  ['So:\n```json\n{"name": "edit_file", "arguments": {"path": "old.py"}}\n```\nDone.', 1],
  ["Edit it:\n{'name': 'edit_file', 'arguments': {'path': 'old.py'}}", 1],
  ['It sends:\n```json\n{"name": "get_weather", "arguments": {}}\n```', 0],
])("a model that writes %j is told %i times that it has not run", async (text, count) => {
  const t = await setUp([text, text], PROJECT);
  await (await t.open()).say();
  const told = t.events.filter(({ injected }) => injected).map(({ text }) => text);
  expect(told).toEqual(Array(count).fill(expect.stringContaining("You wrote edit_file as text")));
  expect(t.events.filter(({ type }) => type === "tool_start")).toEqual([]);
});
