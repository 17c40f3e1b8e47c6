import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test, vi } from "vitest";
import { call } from "#test-support";
import { CONFIG, LAB, setUp } from "./harness.ts";

const write = (path, content = "x") => call("write_file", { path, content });
const configured = (commands) => ({ [CONFIG]: `${LAB[CONFIG]}afterEdit: ${JSON.stringify(commands)}` });

async function run(calls, files, options) {
  const t = await setUp([...calls, "ok"], files);
  await (await t.open(options)).say();
  const results = t.sent().messages.flatMap(({ role, content }) => (role === "tool" ? content : []));
  return { ...t, results, read: (name) => readFileSync(join(t.home, name), "utf8") };
}

test("a failure comes back with the edit's result, and a success adds nothing", async () => {
  const fix = call("edit_file", { path: "src/a.js", old_string: "(", new_string: "1" });
  const { results, events } = await run([write("src/a.js", "x = ("), fix], configured({ "*.js": "node --check" }));
  expect(results[0]).toMatch(
    /^Created.*\n\[src\/a\.js is saved, but `node --check` failed with exit code 1\.\]\n.*SyntaxError/s,
  );
  expect(results[1]).toBe("Edited src/a.js: 1 replacement at line 1.");
  expect(events.filter(({ is_error }) => is_error)).toEqual([]);
});

test("each matching command gets the path as one word, in order, from the workspace root", async () => {
  const name = "-it's $(touch made).ts";
  const commands = {
    "*.{ts,js}": "printf '<%s>' >> log\n",
    "src/**": 'echo "$1" | wc -l | tr -d " " >> log',
    "lib/**": "echo >> log",
  };
  const { read, home } = await run([write(name)], { ...configured(commands), "app/src/keep": "" }, { cwd: "app/src" });
  expect(read("app/log")).toBe(`<${home}/app/src/${name}>1\n`);
  expect(existsSync(join(home, "app/made"))).toBe(false);
});

test("the model is told when a formatter has changed the file", async () => {
  const { results, read } = await run([write("a.ts")], configured({ "*.ts": "echo tidy >" }));
  expect(read("app/a.ts")).toBe("tidy\n");
  expect(results[0]).toContain("has changed a.ts. Read it before");
});

test("nothing runs for a failed edit, a read, a file outside, or an untrusted project", async () => {
  const calls = [
    call("edit_file", { path: "a", old_string: "z", new_string: "y" }),
    call("read_file", { path: "a" }),
    write("../b"),
  ];
  const mine = await run(calls, { ...configured({ "/**": "touch ~/ran" }), "app/a": "a" }, { mode: "yolo" });
  const theirs = await run([write("a")], { ...LAB, "app/.pi2/config.yaml": 'afterEdit: { "*": touch ~/ran }' });
  for (const { home } of [mine, theirs]) expect(existsSync(join(home, "ran"))).toBe(false);
});

test("long output is clipped, and reaches the model from a workflow's step too", async () => {
  const { results } = await run([call("flow")], {
    ...configured({ "*": "seq 100000; false" }),
    "app/skills/flow.yaml": "steps: [{tool: write, args: {path: a, content: a}}]\nreturn: Done.",
  });
  expect(results[0]).toMatch(/^Done\.\n\[a is saved.*\n100000$/s);
  expect(results[0].length).toBeLessThan(9000);
});

test("an abort ends a command that hangs", async () => {
  const t = await setUp([write("a")], configured({ "*": "touch started; sleep 600; true" }));
  const session = await t.open();
  const turn = session.say();
  await vi.waitUntil(() => existsSync(join(t.home, "app/started")), { timeout: 20_000 });
  await session.execute({ type: "abort" });
  expect((await turn).outcome).toBe("aborted");
});
