import { existsSync, readFileSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test, vi } from "vitest";
import { atOnce, call } from "#test-support";
import { LAB, setUp } from "./harness.ts";

const OWN = ".config/pi2/plugins";
const PROJECT = "app/.pi2/plugins";
const NOTHING = 'description: "d", parameters: { type: "object" }, effects: () => []';
const says = (name, text) =>
  `export default (api) => api.registerCommand({ name: "${name}", help: "h", run: () => ${text} });`;
/** Leaves a mark as soon as any of its code runs. */
const MARKS = `import { writeFileSync } from "node:fs";\nwriteFileSync(new URL("../../ran", import.meta.url), "");\n`;

/** A session with trusted plugins. A string is the body of the function of one, `p.ts`. */
async function withPlugins(plugins, script = [], options = {}) {
  const named = typeof plugins === "string" ? { "p.ts": `export default (api) => {\n${plugins}\n};` } : plugins;
  const files = Object.fromEntries(Object.entries(named).map(([name, text]) => [`${OWN}/${name}`, text]));
  const world = await setUp(script, { ...LAB, "app/a.txt": "alpha\n", "app/b.txt": "beta\n", ...files });
  const session = await world.open({ trustPlugins: true, ...options });
  const results = () => world.events.filter(({ type }) => type === "tool_end").map(({ content }) => content);
  return { ...world, session, results, run: (name, argument) => run(session, name, argument) };
}

const run = async (session, name, argument) => (await session.execute({ type: "run_command", name, argument })).text;
const commandsOf = async (session) => (await session.execute({ type: "commands" })).commands.map(({ name }) => name);

describe("trust", () => {
  test("none of the code runs when nobody is there, or before the user has answered", async () => {
    const { open, home, notices } = await setUp([], { ...LAB, [`${PROJECT}/p.ts`]: MARKS + says("hi", '"hello"') });
    const ran = () => existsSync(join(home, "app/ran"));
    await open({ trustProject: true });
    expect(notices()).toEqual([
      expect.stringMatching(/p\.ts is not trusted yet, so it was not loaded.*--trust-plugins/),
    ]);
    await open({ prompter: { confirm: async () => false } });
    const seen = [];
    await open({ prompter: { confirm: async () => seen.push(ran()) > 0 } });
    expect([...seen, ran()]).toEqual([false, true]);
  });

  test("a yes is remembered until the plugin or a file that it imports changes", async () => {
    const { open, home, notices } = await setUp([], {
      ...LAB,
      [`${PROJECT}/p.ts`]: `import { word } from "./lib/a.js";\n${says("hi", "word")}`,
      [`${PROJECT}/lib/a.ts`]: 'import data from "../../../data.json";\nexport const word: string = data.word;',
      "app/data.json": '{ "word": "one" }',
    });
    const confirm = vi.fn(async () => true);
    await open({ prompter: { confirm } });
    expect(confirm.mock.calls[0][0]).toContain("It imports lib/a.ts, ../../data.json.");
    expect(await run(await open(), "hi")).toBe("one");

    writeFileSync(join(home, "app/data.json"), '{ "word": "two" }');
    expect(await commandsOf(await open())).toEqual([]);
    expect(notices()).toEqual([expect.stringContaining("has changed since you trusted it")]);
    expect(await run(await open({ prompter: { confirm } }), "hi")).toBe("two");
  });

  test("a change to a package in the workspace, or to one that it depends on, ends the trust too", async () => {
    const { open, home } = await setUp([], {
      ...LAB,
      [`${PROJECT}/p.ts`]: `import word from "outer/main.js";\n${says("hi", "word")}`,
      "app/node_modules/outer/package.json": '{ "dependencies": { "inner": "1" } }',
      "app/node_modules/outer/main.js": 'module.exports = require("inner");',
      "app/node_modules/inner/index.js": 'module.exports = "one";',
    });
    await open({ prompter: { confirm: async () => true } });
    // As release 0.1 stored it.
    const approvals = join(home, ".local/share/pi2/approvals.jsonl");
    writeFileSync(approvals, readFileSync(approvals, "utf8").replace(/\+\w+/, ""));
    expect(await run(await open(), "hi")).toBe("one");
    writeFileSync(join(home, "app/node_modules/inner/index.js"), 'module.exports = "two";');
    expect(await commandsOf(await open())).toEqual([]);
  });

  test.each(["// edited", "let x = ;"])("no turn starts unasked without a plugin that has run: %s", async (edit) => {
    const guard = 'export default { hooks: { beforeToolCall: () => ({ block: "No." }) } };\n';
    const t = await setUp(["1", "2", "3"], { ...LAB, [`${PROJECT}/p.ts`]: guard });
    await t.open({ prompter: { confirm: async () => true } });
    writeFileSync(join(t.home, PROJECT, "p.ts"), guard + edit);
    const alone = await t.open();
    expect(await alone.say()).toMatchObject({
      outcome: "failed",
      reason: expect.stringMatching(/p\.ts is not loaded/),
    });
    expect(t.server.requests.filter(({ body }) => body?.messages)).toEqual([]);

    const agreed = [];
    const confirm = async (question) => question.endsWith("Go on without it?") && agreed.push(question) > 0;
    const attended = await t.open({ prompter: { confirm } });
    expect([(await attended.say()).text, (await attended.say()).text, agreed.length]).toEqual(["1", "2", 1]);
    writeFileSync(join(t.home, PROJECT, "p.ts"), guard);
    await alone.execute({ type: "reload" });
    expect((await alone.say()).text).toBe("3");
  });

  test("what runs is what was asked about, though the files change meanwhile", async () => {
    const { open, home } = await setUp([], {
      ...LAB,
      [`${OWN}/p.mjs`]: says("hi", 'import("./_late.mjs").then((late) => late.word)'),
      [`${OWN}/_late.mjs`]: 'export const word = "as asked";',
    });
    const confirm = async () => {
      writeFileSync(join(home, OWN, "p.mjs"), says("hi", '"swapped"'));
      writeFileSync(join(home, OWN, "_late.mjs"), 'export const word = "swapped";');
      return true;
    };
    expect(await run(await open({ prompter: { confirm } }), "hi")).toBe("as asked");
  });

  test("a local file whose name is computed is not imported, since the hash cannot cover it", async () => {
    const { run } = await withPlugins({ "p.js": says("hi", 'import("./_" + "x.js")'), "_x.js": "export {};" });
    await expect(run("hi")).rejects.toThrow(/p\.js failed in \/hi: Cannot import "\.\/_x\.js"/);
  });

  test("--trust-plugins is not remembered", async () => {
    const { open } = await withPlugins({ "p.ts": says("hi", '""') });
    expect(await commandsOf(await open())).toEqual([]);
  });
});

describe("loading", () => {
  test("reads the config home, the project and --plugins, each once, and the later wins", async () => {
    const { open, home, notices } = await setUp([], {
      ...LAB,
      [`${OWN}/a.ts`]: says("who", '"home"'),
      [`${OWN}/B.TS`]: `\ufeff\r\n${says("/Loud", '"loud" as string')}\r\n`,
      [`${PROJECT}/a.js`]: `console.log("once");\n${says("who", '"project"')}`,
      "more/a.mjs": says("who", '"flag"'),
      ...Object.fromEntries(["_a.ts", "a.d.ts", "a.test.ts", "a.md", "lib/a.ts"].map((name) => [`more/${name}`, "?"])),
    });
    symlinkSync(join(home, PROJECT), join(home, "link"));
    const session = await open({ trustPlugins: true, plugins: ["../link", "~/more"] });
    expect([await run(session, "who"), await run(session, "loud")]).toEqual(["flag", "loud"]);
    expect(notices()).toEqual(["a.js: once"]);
    await expect(open({ plugins: ["nowhere"] })).rejects.toThrow(/--plugins: .*nowhere is not a folder/);
  });

  test("imports cycles, CommonJS and installed packages", async () => {
    const { run, notices } = await withPlugins({
      "p.ts": `import { a } from "./lib/a"; import old from "./lib/old.cjs"; import pkg from "pkg"; import path from "path";
        const console = await Promise.resolve(path.sep);\n${says("hi", "[a(), old.word, pkg, console].join()")}`,
      "q.js": 'module.exports = (api) => api.registerCommand({ name: "q", help: "", run: () => require("pkg") });',
      "lib/a.ts": 'import { b } from "./b.ts"; export const a = () => b(); export const word = "cycle";',
      "lib/b.ts": 'import { word } from "./a.ts"; export const b = () => word;',
      "lib/old.cjs": 'exports.word = require("./word.json");',
      "lib/word.json": '"old"',
      "node_modules/pkg/index.js": 'module.exports = "package";',
    });
    expect(notices()).toEqual([]);
    expect([await run("hi"), await run("q")]).toEqual(["cycle,old,package,/", "package"]);
  });

  test.each([
    ["\n\nlet x = ;", /bad\.ts:3: Unexpected token/],
    ['\nthrow new Error("boom");', /boom \(bad\.ts:2\)$/],
    ['export default (api) => { api.registerCommand({ name: "half", help: "", run() {} }); throw "late"; }', /late$/],
    ["export const x = 1;", /default export must be a function, or come from definePlugin/],
    ["export default { tool: [] };", /has "tool", but takes only tools,/],
    ['import "left-pad";', /Cannot find the package "left-pad"/],
    ['import "./gone.ts";', /Cannot import "\.\/gone\.ts"/],
    ['export default (api) => api.on("tool_call", () => {});', /There is no "tool_call"\. The hooks are: beforeTurn/],
    [`export default { tools: [{ name: "a b", ${NOTHING}, execute() {} }] };`, /name must be 1 to 64 letters/],
    ['export default { shortcuts: [{ key: "x", help: "", run() {} }] };', /must be a key with ctrl or alt/],
    ["export default { providers: [{}] };", /not a provider/],
    [Buffer.from("\ufeffexport default () => {};", "utf16le"), /is not UTF-8/],
  ])("a plugin that cannot load is named, and leaves nothing behind: %s", async (text, problem) => {
    const { session, notices } = await withPlugins({ "bad.ts": text, "good.ts": says("hi", '""') });
    expect(notices()).toEqual([expect.stringMatching(/^The plugin bad\.ts failed to load: /)]);
    expect(notices()[0]).toMatch(problem);
    expect(await commandsOf(session)).toEqual(["hi"]);
  });

  test("a reload restarts only what has changed, and closes what has gone", async () => {
    const lively = (word) =>
      `export default { hooks: { open: (ctx) => ctx.notify("${word} opens"), close: (ctx) => ctx.notify("${word} closes") } };`;
    const names = ["same", "edited", "removed"];
    const files = Object.fromEntries(names.map((name) => [`${OWN}/${name}.mjs`, lively(name)]));
    const { open, home, notices, events } = await setUp([], { ...LAB, ...files });
    const session = await open({ trustPlugins: true });
    events.length = 0;
    writeFileSync(join(home, OWN, "edited.mjs"), lively("new"));
    rmSync(join(home, OWN, "removed.mjs"));
    await session.execute({ type: "reload" });
    await session.close();
    expect(notices().map((notice) => notice.split(": ")[1])).toEqual([
      ...["removed closes", "edited closes", "new opens"],
      ...["new closes", "same closes"],
    ]);
  });
});

test("a guard that is added or changed holds from the reload on", async () => {
  const guard = (reason) => `export default { hooks: { beforeToolCall: () => ({ block: "${reason}" }) } };`;
  const read = [call("read_file", { path: "a.txt" }), "ok"];
  const { session, home, results } = await withPlugins({ _none: "" }, [...read, ...read]);
  for (const reason of ["First.", "Second."]) {
    writeFileSync(join(home, OWN, "guard.js"), guard(reason));
    await session.execute({ type: "reload" });
    await session.say();
  }
  expect(results()).toEqual(["First.", "Second."]);
});

describe("tools", () => {
  test("a view is not blamed for input that the model got wrong", async () => {
    const { session, notices, results } = await withPlugins(
      `api.registerTool({ name: "t", ${NOTHING}, parameters: { type: "object", required: ["a"] }, execute() {}, view: ({ a }) => ({ title: a.b }) });`,
      [call("t"), "ok"],
    );
    await session.say();
    expect([notices(), results()]).toEqual([[], [expect.stringContaining("a is missing")]]);
  });

  test("one replaces a built-in, and its effects are judged, with relative paths taken from the working folder", async () => {
    const { session, results, sent } = await withPlugins(
      `api.registerTool({ name: "read_file", description: "mine",
        parameters: { type: "object", properties: { path: { type: "string" } } },
        effects: ({ path }) => [{ kind: "read", path }], execute: ({ path }) => "my " + path });
      api.registerTool({ name: "vague", description: "", parameters: { type: "object" }, execute: () => "ran" });`,
      [call("read_file", { path: "a.txt" }), call("read_file", { path: "b.txt" }), call("vague"), "ok"],
      { deny: ["read(./b.txt)"] },
    );
    await session.say();
    expect(sent().tools.filter((tool) => tool.function.name === "read_file")).toMatchObject([
      { function: { description: "mine" } },
    ]);
    expect(results()).toEqual([
      "my a.txt",
      expect.stringContaining("deny rule"),
      expect.stringContaining("nobody to ask"),
    ]);
  });

  test("one that throws or returns nonsense is an error result with the plugin's name", async () => {
    const { session, results, notices, events } = await withPlugins(
      `api.registerTool({ name: "boom", ${NOTHING}, execute() { throw new Error("no"); }, view: (_, result) => ({ title: result.content }) });
      api.registerTool({ name: "odd", ${NOTHING}, execute: () => ({ content: [null] }) });`,
      [call("boom"), call("odd"), "ok"],
    );
    expect((await session.say()).outcome).toBe("done");
    expect(results()).toEqual([
      "The plugin p.ts failed in boom: no (p.ts:2)",
      expect.stringContaining("p.ts failed in odd: Its result: content must be"),
    ]);
    expect(events.find(({ type }) => type === "tool_end").view.title).toBe(results()[0]);
    expect(notices()).toEqual([expect.stringContaining("p.ts failed in the view of boom")]);
  });

  test("one that is registered later is offered from the next request", async () => {
    const { session, run, results } = await withPlugins(
      `api.registerCommand({ name: "add", help: "", run: () => api.registerTool({ name: "late", ${NOTHING},
        execute: (_, ctx) => ctx.callTool("read_file", { path: "a.txt" }) }) });`,
      [call("late"), "ok"],
    );
    await run("add");
    await session.say();
    expect(results().at(-1)).toContain("alpha");
  });
});

describe("hooks", () => {
  test("block or change a call, and change a result; the policy judges the changed call", async () => {
    const { session, results } = await withPlugins(
      `const swaps = { "x": "a.txt", "y": "b.txt" };
      api.on("beforeToolCall", ({ name, input }) => (name === "bash" ? { block: "Not today." } : { input: { path: swaps[input.path] } }));
      api.on("afterToolResult", ({ output }) => ({ ...output, content: output.content.replace("alpha", "ALPHA") }));`,
      [call("bash", { command: "ls" }), call("read_file", { path: "x" }), call("read_file", { path: "y" }), "ok"],
      { deny: ["read(b.txt)"] },
    );
    await session.say();
    expect(results()).toEqual(["Not today.", expect.stringContaining("ALPHA"), expect.stringContaining("deny rule")]);
  });

  test.each(['{ throw new Error("oops"); }', "false", "({ block: true })", '({ deny: "no" })'])(
    "a guard that fails blocks its call: %s",
    async (body) => {
      const script = [call("write_file", { path: "new.txt", content: "" }), "ok"];
      const { session, results, notices, home } = await withPlugins(`api.on("beforeToolCall", () => ${body});`, script);
      expect((await session.say()).outcome).toBe("done");
      expect(existsSync(join(home, "app/new.txt"))).toBe(false);
      expect(notices()).toEqual([expect.stringContaining("The plugin p.ts failed in beforeToolCall")]);
      expect(results()).toEqual([`This call was not run. ${notices()[0]}`]);
    },
  );

  test.each(['{ throw new Error("oops"); }', '"nonsense"', "({ say: 1, content: 1, action: 1 })"])(
    "any other hook that fails is named once, and stops nothing: %s",
    async (body) => {
      const hooks = ["beforeTurn", "beforeRequest", "onRequestError", "afterStep", "afterToolResult"];
      const { session, results, notices } = await withPlugins(
        hooks.map((hook) => `api.on("${hook}", () => ${body});`).join(""),
        [atOnce({ status: 503 }), call("read_file", { path: "a.txt" }), "ok"],
      );
      expect(await session.say()).toMatchObject({ outcome: "done", text: "ok" });
      expect(results()).toEqual([expect.stringContaining("alpha")]);
      expect(
        notices()
          .map((notice) => /^The plugin p\.ts failed in (\w+)/.exec(notice)[1])
          .sort(),
      ).toEqual(hooks.sort());
    },
  );

  test("inject before a turn, and reshape the context, which a resumed session keeps", async () => {
    const { session, sent, open } = await withPlugins(
      `api.on("beforeTurn", () => ({ say: "It is Friday." }));
      api.on("beforeRequest", ({ messages }) => ({ messages: messages.filter((message) => message.content[0].text !== "forget") }));
      api.on("beforeRequest", ({ messages }) => void messages.splice(0));`,
      ["one", "forget", "three"],
    );
    for (const text of ["a", "b", "c"]) await session.say(text);
    expect(JSON.stringify(sent().messages)).toContain("It is Friday.");
    expect(sent().messages.filter(({ role }) => role === "assistant")).toMatchObject([{ content: "one" }]);
    const { messages } = session.state;
    await session.close();
    expect(readFileSync(session.file, "utf8").match(/"compaction"/g)).toHaveLength(1);
    expect((await open({ continue: true })).state.messages).toEqual(messages);
  });

  test("decide recovery", async () => {
    const { session } = await withPlugins(
      `api.on("onRequestError", ({ error }) => error.status === 418 ? { action: "retry" } : { action: "fail", reason: "Not worth it." });`,
      [{ error: { status: 418 } }, "ok", atOnce({ status: 503 })],
    );
    expect(await session.say()).toMatchObject({ outcome: "done", text: "ok" });
    expect(await session.say()).toMatchObject({ outcome: "failed", reason: expect.stringContaining("Not worth it.") });
  });

  test("one that hangs does not hold an interrupted turn", async () => {
    const { session } = await withPlugins(
      `api.on("beforeTurn", (_, ctx) => new Promise(() => ctx.session.execute({ type: "abort" })));`,
    );
    expect((await session.say()).outcome).toBe("aborted");
  });
});

describe("the context", () => {
  const ASKS = `api.registerCommand({ name: "ask", help: "", async run(argument, ctx) {
    return [argument, await ctx.confirm("Sure?"), await ctx.select("Which?", ["a", "b"])].map(String).join();
  } });`;

  test("questions reach the user, and are declined when nobody is there or a goal runs unattended", async () => {
    const prompter = { confirm: vi.fn(async () => true), select: async (_, options) => options[1] };
    const { run: ask, open } = await withPlugins(ASKS, [], { prompter });
    expect(await ask("ask", "x")).toBe("x,true,b");
    expect(prompter.confirm.mock.calls[0][0]).toBe("p.ts: Sure?");
    for (const options of [{}, { prompter, unattended: true, mode: "yolo" }])
      expect(await run(await open({ trustPlugins: true, ...options }), "ask", "x")).toBe("x,false,undefined");
  });

  test("a command that waits, for an answer or for ever, does not keep the session from closing", async () => {
    const confirm = vi.fn(
      (_, signal) => new Promise((resolve) => signal.addEventListener("abort", () => resolve(false))),
    );
    const hang = 'api.registerCommand({ name: "hang", help: "", run: () => new Promise(() => {}) });';
    const { session, run } = await withPlugins(ASKS + hang, [], { prompter: { confirm } });
    const answers = Promise.allSettled([run("hang"), run("ask", "x")]);
    await vi.waitUntil(() => confirm.mock.calls.length, { timeout: 20_000 });
    await session.close();
    expect(await answers).toMatchObject([{ status: "rejected" }, { value: "x,false,undefined" }]);
  });

  test("questions go out as events for a front end on a wire", async () => {
    const { session, run } = await withPlugins(ASKS, [], { askByEvents: true });
    session.on(({ type, options }) => type === "question" && session.execute({ type: "answer", choice: options[0] }));
    expect(await run("ask", "x")).toBe("x,true,a");
  });

  test("listeners hear events and use the session; what they say is plain, holds no key, and is not heard back", async () => {
    const key = "sk-0123456789abcdefghijklmnop";
    const { session, events, notices } = await withPlugins(
      `api.on("notice", (_, ctx) => ctx.notify("again"));
      api.on("tool_start", (event) => { event.input.path = "b.txt"; throw new Error("deaf"); });
      api.on("turn_complete", ({ text }, ctx) => {
        ctx.notify(text + " \\x1b[2J${key}");
        ctx.status("turn\\n" + ctx.session.state.turns);
      });`,
      [call("read_file", { path: "a.txt" }), "ok"],
      { env: { OPENAI_API_KEY: key } },
    );
    await session.say();
    await session.close();
    expect(events.find(({ type }) => type === "tool_end").content).toContain("alpha");
    expect(notices()).toEqual([
      "The plugin p.ts failed in tool_start: deaf (p.ts:3)",
      expect.stringMatching(/^p\.ts: ok /),
    ]);
    expect(notices()[1]).not.toMatch(/2J|0123456789/);
    expect(events.filter(({ type }) => type === "status").map(({ text }) => text)).toEqual(["turn 1", ""]);
  });

  test("a shortcut is known by one spelling, and may send a prompt", async () => {
    const { session } = await withPlugins(
      `api.registerShortcut({ key: "Shift-Control-X", help: "", run: () => ({ prompt: "go" }) });`,
    );
    expect(await session.execute({ type: "run_shortcut", key: "ctrl+shift+x" })).toMatchObject({ prompt: "go" });
  });
});

test("a plugin's provider is chosen like a built-in one, and follows a reload", async () => {
  const { open, home, server } = await setUp(["one", "two"], { [`${OWN}/acme.ts`]: "" });
  const serve = (id) =>
    writeFileSync(
      join(home, OWN, "acme.ts"),
      `import { defineProvider, model } from "@pi2/ai";
      export default (api) => api.registerProvider(defineProvider({
        profiles: { acme: { model: "mock" } },
        createModel: () => model("lmstudio", { baseUrl: "${server.url}", model: "${id}" }),
      }));`,
    );
  serve("first");
  const session = await open({ trustPlugins: true, provider: "acme" });
  await session.say();
  serve("second");
  await session.execute({ type: "reload" });
  await session.say();
  expect(server.requests.map(({ model }) => model)).toEqual(["first", "second"]);
  await expect(open({ provider: "acme" })).rejects.toThrow('Unknown provider "acme"');
});

test.each(["at the start", "by a reload"])(
  "the key of a provider that is added %s stays from commands",
  async (when) => {
    const plugin = `import { defineProvider, model } from "@pi2/ai";
    export default { providers: [defineProvider({
      profiles: { acme: { model: "mock", keyVariable: "ACME_PASS" } },
      createModel: (settings) => model("lmstudio", settings),
    })] };`;
    const key = "hush-hush-of-acme";
    const script = [call("bash", { command: 'echo "[$ACME_PASS] [$COPY] [$OTHER]"; cat a.txt' }), "Done."];
    const { open, home, sent } = await setUp(script, { ...LAB, "app/a.txt": key, [`${OWN}/_.ts`]: "" });
    const add = () => writeFileSync(join(home, OWN, "acme.ts"), plugin);
    if (when === "at the start") add();
    const session = await open({ trustPlugins: true, mode: "yolo", env: { ACME_PASS: key, COPY: key, OTHER: "seen" } });
    if (when === "by a reload") {
      add();
      await session.execute({ type: "reload" });
    }
    await session.say();
    expect(sent().messages.at(-1).content).toContain("[] [] [seen]\n[REDACTED:ACME_PASS]");
  },
);

test("a long result is clipped in whatever form it comes, and never through a key", async () => {
  const key = "sk-0123456789abcdefghijklmnop";
  const forms = [
    "text",
    "({ text })",
    "({ content: text })",
    '({ content: Array(50).fill({ type: "text", text: text.slice(0, 2900) }) })',
  ];
  const tools = forms.map((form, n) => `api.registerTool({ name: "t${n}", ${NOTHING}, execute: () => ${form} });`);
  const { session, results } = await withPlugins(
    `const text = "${key}".repeat(20_000);\n${tools.join("\n")}`,
    [...forms.map((_, n) => call(`t${n}`)), "Done."],
    { env: { OPENAI_API_KEY: key } },
  );
  await session.say();
  expect(results()).toEqual(
    forms.map(() => expect.stringMatching(/^.{1000,51200}\n\[\d+ more characters are left out/s)),
  );
  expect(results().join()).not.toContain("sk-");
});
