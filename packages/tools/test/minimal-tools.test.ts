import { writeFileSync } from "node:fs";
import { describe, expect, onTestFinished, test, vi } from "vitest";
import { isRunning, KEY, MASK, numbered, toolsIn, utf16le } from "./harness.ts";

function minimalIn(files = {}) {
  const kit = toolsIn(files, {}, (box) => box.minimalTools);
  return {
    ...kit,
    bash: async (command: string, context = {}) => (await kit.call("bash", { command }, context)).text,
    editor: async (command: string, name: string, more = {}) =>
      (await kit.call("str_replace_editor", { command, path: kit.path(name), ...more })).text,
  };
}

test("the two tools have the preset's parameters, in its order", () => {
  const shapes = minimalIn().box.minimalTools.map(({ name, parameters }) => [
    name,
    Object.keys(parameters.properties).join(" "),
    parameters.required,
  ]);
  expect(shapes).toEqual([
    ["bash", "command", ["command"]],
    ["str_replace_editor", "command path file_text insert_line new_str old_str view_range", ["command", "path"]],
  ]);
});

describe("bash", () => {
  test("keeps its folder, variables, functions and jobs, and effects follow the folder", async () => {
    const { bash, effects, path, box } = minimalIn({ "sub/a": "" });
    const pid = Number(await bash("cd sub; x=1; f() { echo f$x; }; sleep 600 & echo $!"));
    expect(await bash("pwd; f; jobs -p")).toBe(`${path("sub")}\nf1\n${pid}`);
    expect(await effects("bash", { command: "ls" })).toMatchObject([{ kind: "run", command: "ls", cwd: path("sub") }]);
    await box.dispose();
    expect(isRunning(pid)).toBe(false);
  });

  test("does not read .bashrc", async () => {
    const { bash, home } = minimalIn();
    writeFileSync(`${home}/.bashrc`, "echo read");
    expect(await bash("echo a")).toBe("a");
  });

  test.each([
    ["printf a; false", /^a\n\[exit code: 1\]$/],
    ["echo a; echo b >/dev/stderr; cat", /^a\nb$/],
    ["echo 'unclosed", /matching.*\n\[exit code: 2\]$/],
    ["cat <<E\nit's\nE", /^it's$/],
    ["printf 'a\\0'", /^a$/],
    [`printf '\\033[31m${KEY}\\033]0;'`, /^\[REDACTED:TEST_KEY\]/],
    ["seq 1000000", /^1\n[\d\n]{15998}<response clipped>\n.*grep -n/],
    [" ", /blank/],
  ])("%j leaves the shell usable", async (command, expected) => {
    const { bash } = minimalIn();
    await bash("x=kept");
    expect(await bash(command)).toMatch(expected);
    expect(await bash("echo $x")).toBe("kept");
  });

  test.each([
    ["echo bye; exit 3", "bye\n[shell exited: code 3]"],
    ["kill -KILL $$", "[shell killed by signal: SIGKILL]"],
  ])("%s starts a fresh shell in the working folder", async (command, expected) => {
    const { bash, cwd } = minimalIn();
    expect(await bash(`cd /; ${command}`)).toContain(expected);
    expect(await bash("pwd")).toBe(cwd);
  });

  test("an abort or a timeout ends the command, and keeps its output", async () => {
    const { bash } = minimalIn();
    const command = "sleep 600 & echo $!; wait";
    const controller = new AbortController();
    const aborted = await bash(command, { signal: controller.signal, progress: () => controller.abort() });
    expect(aborted).toMatch(/^\d+\n\[Interrupted.\]\nThe shell was reset/);
    expect(isRunning(Number.parseInt(aborted, 10))).toBe(false);

    vi.useFakeTimers({ toFake: ["setTimeout", "clearTimeout"], shouldAdvanceTime: true });
    onTestFinished(() => void vi.useRealTimers());
    const late = await bash(command, { progress: () => vi.advanceTimersByTime(300_000) });
    expect(late).toMatch(/^Your command timed out after 300 seconds.*\n\d+\nThe shell was reset/);
  });
});

describe("str_replace_editor", () => {
  test("views a file, or a range of it", async () => {
    const { editor, path } = minimalIn({ a: `one\r\n${KEY}\nthree`, long: numbered(9000) });
    const heading = `Here's the content of ${path("a")} with line numbers:`;
    expect(await editor("view", "a")).toBe(`${heading}\n     1  one\n     2  ${MASK}\n     3  three`);
    expect(await editor("view", "a", { view_range: [1, 1] })).toBe(`${heading}\n     1  one`);
    expect(await editor("view", "a", { view_range: [3, -1] })).toBe(`${heading}\n     3  three`);
    for (const view_range of [[0, 1], [2, 1], [1, 4], [4, -1], [1]]) {
      expect(await editor("view", "a", { view_range })).toMatch(/^view_range/);
    }
    expect(await editor("view", "long")).toContain("<response clipped>");
  });

  test("lists two levels of a directory", async () => {
    const { editor, path } = minimalIn({ "b/c/deep": "", a: "", ".git/x": "", "node_modules/x": "" });
    const rows = (await editor("view", ".")).split("\n").slice(1);
    expect(rows).toEqual([`f\t${path("a")}`, `d\t${path("b")}`, `d\t${path("b/c")}`]);
    expect(await editor("view", ".", { view_range: [1, 2] })).toContain("is a directory");
  });

  test("creates, but never overwrites, and takes only absolute paths", async () => {
    const { editor, path, text, call } = minimalIn();
    expect(await editor("create", "x/a", { file_text: "1" })).toBe(`New file created successfully at: ${path("x/a")}`);
    expect(await editor("create", "x/a", { file_text: "2" })).toContain(`File already exists at: ${path("x/a")}`);
    expect(text("x/a")).toBe("1");
    expect((await call("str_replace_editor", { command: "view", path: "x/a" })).text).toContain("must be absolute");
  });

  test("replaces one literal match, and no other byte", async () => {
    const { editor, bytes, path } = minimalIn({ a: Buffer.from("x\r\ny\r\nx\r\ncaf\xe9", "latin1") });
    expect(await editor("str_replace", "a", { old_str: "x" })).toMatch(/Multiple occurrences of old_str.*lines 1, 3/);
    expect(await editor("str_replace", "a", { old_str: " y" })).toContain("did not appear verbatim in");
    expect(await editor("str_replace", "a", { old_str: "y", new_str: MASK })).toContain("Nothing was written");
    expect(await editor("str_replace", "a", { old_str: "x\ny", new_str: "$&\nz" })).toBe(
      `The file ${path("a")} has been edited successfully.`,
    );
    await editor("str_replace", "a", { old_str: "caf" });
    expect(bytes("a").toString("latin1")).toBe("$&\r\nz\r\nx\r\n\xe9");
  });

  test.each([
    [0, "é\r\na\r\nb"],
    [1, "a\r\né\r\nb"],
    [2, "a\r\nb\r\né"],
    [3, "a\r\nb"],
  ])("inserts after line %i", async (insert_line, expected) => {
    const { editor, bytes } = minimalIn({ a: utf16le("a\r\nb") });
    await editor("insert", "a", { insert_line, new_str: "é" });
    expect(bytes("a")).toEqual(utf16le(expected));
  });
});

test("keeping jobs keeps what the shell has started, but neither the shell nor what pi2 itself has", async () => {
  const { bash, box, path } = minimalIn({ stay: "" });
  const loop = `while [ -e ${path("stay")} ]; do sleep 0.1; done &`;
  const [shell, job] = (await bash(`${loop} echo $$ $!`)).match(/\d+/g).map(Number);
  const own = Number((await box.exec(`${loop} echo $!`, { timeoutSeconds: 20 })).output);
  expect(await box.keepJobs()).toEqual([{ command: expect.stringContaining("the shell"), groups: [shell] }]);
  await box.dispose();
  expect([shell, job, own].map((pid) => isRunning(pid))).toEqual([false, true, false]);
});
