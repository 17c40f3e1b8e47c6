import { once } from "node:events";
import { appendFileSync, existsSync, readFileSync, symlinkSync } from "node:fs";
import { createServer } from "node:http";
import { join } from "node:path";
import { expect, onTestFinished, test, vi } from "vitest";
import { call } from "#test-support";
import { LAB, setUp } from "./harness.ts";

const OWN = ".config/pi2/plugins";
const manifest = (capabilities, name = "js") =>
  JSON.stringify({
    tools: [{ name, description: "d", parameters: { type: "object", properties: { code: { type: "string" } } } }],
    capabilities,
  });
/** Runs what the test gives it, with the sandbox as `s`. `attempt` turns a refusal into its message. */
const PLUGIN = `globalThis.attempt = (promise) => promise.catch((error) => error.message);
export const js = ({ code }, s) => new (async () => {}).constructor("s", code)(s);`;

async function withSandbox(capabilities = {}, files = {}) {
  const world = await setUp([], {
    ...LAB,
    [`${OWN}/p.sandbox.js`]: PLUGIN,
    [`${OWN}/p.sandbox.json`]: manifest(capabilities),
    "app/docs/a.md": "alpha",
    "app/notes.txt": "notes",
    ...files,
  });
  const questions = [];
  return {
    ...world,
    questions,
    /** `answers` go to the questions in turn. Without them, nobody is there. */
    async start({ answers, ...options } = {}) {
      const permission = async ({ prompt }) => questions.push(prompt) && { decision: answers.shift() };
      const session = await world.open({ prompter: answers && { permission }, ...options });
      const js = async (code) => {
        world.server.play(call("js", { code }), "ok");
        expect((await session.say()).outcome).toBe("done");
        const { content, is_error } = world.events.findLast(({ type }) => type === "tool_end");
        return is_error ? `Error: ${content}` : content;
      };
      const attempts = async (...all) => JSON.parse(await js(`return [${all.map((one) => `await attempt(${one})`)}]`));
      return Object.assign(session, { js, attempts });
    },
  };
}

const containing = (text) => expect.stringContaining(text);

test("it has nothing of Node, keeps nothing between calls, and passes any text intact", async () => {
  const { start, events } = await withSandbox();
  const { js } = await start();
  const globals = "[typeof process, typeof require, typeof fetch, typeof setTimeout, typeof std, typeof kept]";
  expect(await js(`globalThis.kept = 1; console.log("a", { b: 1 }); return "é😀\\0".length + " é😀"`)).toBe("4 é😀");
  expect(events.find(({ type }) => type === "tool_update").text).toBe('a {"b":1}\n');
  expect(await js(`return [...new Set(${globals}), await attempt(import("node:fs"))]`)).toBe(
    JSON.stringify(["undefined", 'It imports "node:fs", but must be a single file.']),
  );
});

test.each([
  ["for (;;);", "It ran for more than 3 s"],
  ["const all = []; for (;;) all.push(new Uint8Array(2 ** 20));", "It ran out of its 64 MB of memory"],
  ["const deeper = () => deeper() + 1; deeper();", "stack"],
  ["await new Promise(() => {});", "a promise that nothing can settle"],
  ["for (;;) await attempt(s.readFile());", "more than 500 requests"],
  ['await s.readFile("notes.txt");', "declares no fs-read capability that covers"],
])("%s is an error result, and the next call works", async (code, problem) => {
  const { js } = await (await withSandbox()).start({ trustPlugins: true });
  expect(await js(code)).toMatch(new RegExp(`^Error: The plugin p.sandbox.js failed in js: .*${problem}`));
  expect(await js("return new Uint8Array(40 * 2 ** 20).length")).toBe(String(40 * 2 ** 20));
});

test("a long result is clipped, and an abort ends a call", async () => {
  const { start, server, events } = await withSandbox();
  const session = await start();
  expect(await session.js('return "x".repeat(1e6)')).toMatch(/^x{1000,51200}\n\[\d+ more characters are left out/);
  session.on(({ type }) => type === "tool_update" && session.execute({ type: "abort" }));
  server.play(call("js", { code: "console.log(1); for (;;);" }));
  expect((await session.say()).outcome).toBe("aborted");
  expect(events.findLast(({ type }) => type === "tool_end").content).toContain("It was interrupted.");
});

test("each capability is asked for at its first use: yes and no hold for the session, always until it changes", async () => {
  const { start, questions, home, notices } = await withSandbox(
    { "fs-read": ["docs/**", "notes.txt"], "fs-write": ["out/"], net: ["unused.example"] },
    { "other/.git/HEAD": "", "other/docs/a.md": "" },
  );
  const all = ['s.readFile("docs/a.md")', 's.readFile("notes.txt")', 's.writeFile("out/x", "x")'];
  const first = await start({ answers: ["always", "yes", "no"] });
  const outcome = ["alpha", "notes", "The capability fs-write out/ is not granted: the user refused it."];
  expect(await first.attempts(...all, ...all)).toEqual([...outcome, ...outcome]);
  expect(questions).toEqual(
    ["read docs/**", "read notes.txt", "write out/"].map((wish) => containing(`wants to ${wish},`)),
  );

  const nobody = containing("there is nobody to ask");
  expect(await (await start()).attempts(...all)).toEqual(["alpha", nobody, nobody]);
  expect(notices()[0]).toContain("--trust-plugins");
  expect(existsSync(join(home, "app/out"))).toBe(false);
  expect(await (await start({ cwd: "other" })).attempts(all[0])).toEqual([nobody]);
  appendFileSync(join(home, OWN, "p.sandbox.js"), "\n// changed");
  expect(await (await start()).attempts(all[0])).toEqual([nobody]);
});

test("a wake-up that was meant for the last request does not stand for the answer to the next", async () => {
  const { start } = await withSandbox({ "fs-read": ["docs/**", "notes.txt"] });
  const notify = vi.spyOn(Atomics, "notify");
  onTestFinished(() => notify.mockRestore());
  async function permission() {
    const [last] = notify.mock.calls;
    // Woken while it waits, as on a busy machine. It has dealt with that once it waits again.
    for (let times = last ? 2 : 0; times > 0; times--) await expect.poll(() => Atomics.notify(...last)).toBe(1);
    return { decision: "yes" };
  }
  const { attempts } = await start({ prompter: { permission } });
  expect(await attempts('s.readFile("docs/a.md")', 's.readFile("notes.txt")', 's.readFile("docs/a.md")')).toEqual([
    "alpha",
    "notes",
    "alpha",
  ]);
});

test("the wait for the user is not the plugin's time", async () => {
  const { start } = await withSandbox({ "fs-read": ["docs"] });
  const permission = () => new Promise((resolve) => setTimeout(resolve, 3100, { decision: "yes" }));
  expect(await (await start({ prompter: { permission } })).js('return s.readFile("docs/a.md")')).toBe("alpha");
});

test("a path is judged by where it really leads, and a listing shows only what may be read", async () => {
  const { start, home } = await withSandbox(
    { "fs-read": ["docs/**/*.md"], "fs-write": ["docs/**"] },
    { "app/docs/b.txt": "", "app/docs/sub/c.md": "", "app/docs/hidden.md": "", "app/docs/latin.md": Buffer.of(0xe9) },
  );
  symlinkSync("../notes.txt", join(home, "app/docs/link.md"));
  symlinkSync("..", join(home, "app/docs/up"));
  const { attempts } = await start({ trustPlugins: true, deny: ["read(hidden.md)"] });
  const outside = containing("Its manifest declares no");
  expect(
    await attempts(
      ...["docs/../notes.txt", "docs/link.md", "docs/b.txt", "docs/hidden.md", "docs/latin.md"].map(
        (path) => `s.readFile("${path}")`,
      ),
      's.writeFile("docs/up/new.txt", "")',
      's.readFolder(".")',
      's.readFolder("docs")',
    ),
  ).toEqual([
    ...[outside, outside, outside, containing("deny rule"), containing("not UTF-8"), outside, outside],
    ["a.md", "latin.md", "link.md", "sub/"],
  ]);
});

test("a granted effect still meets the mode, the guards of plugins and undo", async () => {
  const guard = `export default { hooks: { beforeToolCall: ({ effects }) => effects[0]?.path.endsWith("guarded") ? { block: "Guarded." } : undefined } };`;
  const { start, home } = await withSandbox(
    { "fs-read": ["**"], "fs-write": ["**"] },
    { "app/.env": "A=1", [`${OWN}/guard.js`]: guard },
  );
  const notes = () => readFileSync(join(home, "app/notes.txt"), "utf8");
  const session = await start({ trustPlugins: true, mode: "read-only" });
  const write = 's.writeFile("notes.txt", "new")';
  expect(await session.attempts(write)).toEqual([containing("Mode read-only does not allow that")]);
  await session.execute({ type: "set_mode", mode: "normal" });
  expect(
    await session.attempts(
      write,
      's.writeFile("guarded", "")',
      's.readFile(".env")',
      's.writeFile(".pi2/config.yaml", "")',
    ),
  ).toEqual([null, "Guarded.", containing("needs approval"), containing("needs approval")]);
  expect(notes()).toBe("new");
  await session.execute({ type: "undo" });
  expect(notes()).toBe("notes");
});

test("a write is shown as a diff where it needs approval, and a file that holds a key is never handed over", async () => {
  const key = "sk-0123456789abcdefghijklmnop";
  const { start, events } = await withSandbox({ "fs-read": ["**"], "fs-write": ["**"] }, { "app/docs/b.md": key });
  const { attempts } = await start({
    trustPlugins: true,
    mode: "strict",
    answers: ["yes"],
    env: { OPENAI_API_KEY: key },
  });
  expect(
    await attempts('s.writeFile("notes.txt", "new")', 's.readFile("notes.txt")', 's.readFile("docs/b.md")'),
  ).toEqual([null, "new", containing("holds one of the user's keys")]);
  expect(events.find(({ type }) => type === "permission_request").diff).toContain("-notes\n+new");
});

test("a sub-agent that may only read cannot write through it", async () => {
  const { start, server, home } = await withSandbox({ "fs-write": ["**"] });
  const session = await start({ trustPlugins: true });
  const write = call("js", { code: 'await s.writeFile("new.txt", "")' });
  server.play(call("spawn_agent", { task: "t", read_only: true }), write, "done", "ok");
  await session.say();
  expect(server.requests[2].body.messages.at(-1).content).toContain("Mode read-only does not allow that");
  expect(existsSync(join(home, "app/new.txt"))).toBe(false);
});

test("a request needs both the capability and the policy, and a redirect is not followed", async () => {
  const seen = [];
  const site = createServer(async (request, response) => {
    seen.push(`${request.method} ${request.url} ${Buffer.concat(await request.toArray())}`);
    if (request.url === "/moved") response.writeHead(302, { location: "/there" });
    response.end(request.url === "/big" ? Buffer.alloc(5 * 2 ** 20) : `hello ${request.headers["x-name"]}`);
  }).listen(0, "127.0.0.1");
  onTestFinished(() => site.close());
  await once(site, "listening");
  const { port } = site.address();
  const get = (path, options = {}, host = "127.0.0.1") =>
    `s.fetch("http://${host}:${port}${path}", ${JSON.stringify(options)})`;

  const { start } = await withSandbox({ net: ["127.0.0.1"] });
  expect(await (await start({ trustPlugins: true })).attempts(get("/"))).toEqual([containing("needs approval")]);
  const { attempts } = await start({ trustPlugins: true, allow: ["network(127.0.0.1)"] });
  expect(
    await attempts(
      get("/a", { method: "POST", body: "é", headers: { "x-name": "you" } }),
      get("/moved"),
      get("/big"),
      get("/b", {}, "localhost"),
      get("/c", { headers: { Host: "localhost" } }),
    ),
  ).toMatchObject([
    { status: 200, text: "hello you" },
    { status: 302, headers: { location: "/there" } },
    containing("over the limit of 4 MB"),
    containing("declares no net capability that covers localhost"),
    containing("the header Host cannot be set"),
  ]);
  expect(seen).toEqual(["POST /a é", "GET /moved ", "GET /big "]);
});

test("one that came with a project is offered only once it, or the project, is trusted", async () => {
  const { open } = await setUp([], {
    ...LAB,
    "app/.pi2/plugins/p.sandbox.js": PLUGIN,
    "app/.pi2/plugins/p.sandbox.json": manifest(),
  });
  const offered = async (options) => (await open(options)).state.tools.some(({ name }) => name === "js");
  const yes = { prompter: { confirm: async () => true } };
  expect([await offered({ trustProject: true }), await offered(), await offered(yes), await offered()]).toEqual([
    true,
    false,
    true,
    true,
  ]);
});

test.each([
  [{ "q.sandbox.js": "" }, /There is no .*q\.sandbox\.json\./],
  [{ "q.sandbox.ts": "throw 1", "q.sandbox.json": manifest() }, /There is no .*q\.sandbox\.js\./],
  ['{\n  "tools": [\n    oops\n  ]\n}', /q\.sandbox\.json:3:5: this is not JSON/],
  [manifest({ "fs-reed": ["a"] }), /capabilities\.fs-reed is not known\. Did you mean "fs-read"/],
  [manifest({ net: ["https://example.com/"] }), /must name only a host/],
  [manifest({ "fs-read": ["**", "!secret"] }), /cannot leave files out/],
  [manifest({}, "word count"), /the tool name "word count" must be/],
  [manifest({}, "bash"), /cannot replace the tool bash/],
  ...[33, 20_000].map((levels) => ["[".repeat(levels) + "]".repeat(levels), /nested more than 32 levels deep/]),
  [manifest() + " ".repeat(256 * 1024), /at most 256 KB/],
])("a mistake is named, and the other plugins load: %#", async (given, problem) => {
  const files = typeof given === "string" ? { "q.sandbox.js": "", "q.sandbox.json": given } : given;
  const { start, notices } = await withSandbox(
    {},
    Object.fromEntries(Object.entries(files).map(([name, text]) => [`${OWN}/${name}`, text])),
  );
  const { state } = await start({ trustPlugins: true });
  expect(notices()).toEqual([expect.stringMatching(problem)]);
  expect(state.tools.filter(({ description }) => description === "d").map(({ name }) => name)).toEqual(["js"]);
});

test.each([
  ["\r\n\r\nexport const js = (;", /\(p\.sandbox\.js:3\)$/],
  ['\ufeffexport default {\r\n  js() { throw new Error("boom"); } };', /boom \(p\.sandbox\.js:2\)$/],
  ["export const other = 1;", /exports no function named js/],
])("a fault in its code is told with the line: %j", async (code, problem) => {
  const files = {
    [`${OWN}/p.sandbox.js`]: code,
    [`${OWN}/p.sandbox.json`]: `\ufeff\r\n${manifest().replace("}]", "},\r\n\t]")}\r\n`,
  };
  expect(await (await (await withSandbox({}, files)).start()).js("")).toMatch(problem);
});
