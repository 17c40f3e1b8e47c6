import { expect, test } from "vitest";
import { call } from "#test-support";
import { editor } from "./editor.ts";
import { connected, eventsOf, lines, piped, setUp, until } from "./harness.ts";

const PLUGIN = `
import { execSync } from "node:child_process";
import { writeSync } from "node:fs";
import { stdout } from "node:process";

function shout() {
  console.log("by console");
  process.stdout.write("by process\\n");
  stdout.write("by import\\n");
  writeSync(1, "by descriptor\\n");
  execSync("echo by child", { stdio: ["ignore", "inherit", "inherit"] });
  return "Shouted.";
}
shout();

export default {
  tools: [
    {
      name: "shout",
      description: "Shouts.",
      parameters: { type: "object", properties: {} },
      effects: () => [],
      view: () => ({ title: "Shouting", body: "**Loud**", language: "markdown" }),
      execute: shout,
    },
  ],
  commands: [{ name: "pick", help: "Picks.", run: async (_, ctx) => "Got " + (await ctx.select("Which?", ["a", "b"])) }],
};`;

const files = { ".config/pi2/plugins/noisy.mjs": PLUGIN };
const args = ["--trust-plugins"];
const pick = { type: "run_command", name: "pick" };

test("stdout holds only events, however a plugin prints", async () => {
  const prompt = { type: "prompt", text: "go" };
  const { shell, pi2 } = await setUp([call("shout"), "Done.", call("shout"), "Done."], files);
  // A shell gives it pipes, and Node sockets.
  const byShell = await shell("{ pi2 --rpc --trust-plugins 2>&1 >&3 | cat >&2; } 3>&1", { input: lines(prompt) });
  const byNode = await pi2(["--rpc", ...args], { input: lines(prompt) });
  for (const { stdout, stderr } of [byShell, byNode]) {
    expect(eventsOf(stdout).find(({ type }) => type === "tool_end")).toMatchObject({ content: "Shouted." });
    expect(eventsOf(stdout)).toContainEqual({ type: "notice", message: "noisy.mjs: by console" });
    expect(stderr).toContain("by process\n");
  }
  expect(byShell.stderr).toContain("by descriptor\nby child\n");
});

test("a plugin's question is answered while its command waits, and declined at the end of input", async () => {
  const { client, first } = await connected([], { files, args });
  const picked = client.request(pick);
  expect(await first("question")).toMatchObject({ prompt: expect.stringContaining("Which?"), options: ["a", "b"] });
  await client.request({ type: "answer", choice: "b" });
  expect(await picked).toMatchObject({ text: "Got b" });
  expect((await piped([], [pick], { files, args })).of("ok")).toMatchObject([{ text: "Got undefined" }]);
});

test("an editor gets a plugin's view and its question, and only messages on stdout", async () => {
  const answers = [({ options }) => options[1].optionId, () => new Promise(() => {})];
  const zed = await editor(await setUp([call("shout"), "Done."], files), {
    args,
    choose: (asked) => answers.shift()(asked),
  });
  const { prompt, cancel } = await zed.open();
  await prompt("go");
  expect(zed.calls()).toMatchObject([{ title: "Shouting", content: [{ content: { text: "**Loud**" } }] }]);
  await prompt("/pick");
  // This editor takes no notices.
  expect(zed.said()).toBe(`${"\n\n> noisy.mjs: by console\n\n".repeat(2)}Done.Got b`);
  const unanswered = prompt("/pick");
  await until(() => zed.asked[1]);
  await cancel();
  expect(await unanswered).toBe("cancelled");
  expect(eventsOf(zed.written()).every(({ jsonrpc }) => jsonrpc === "2.0")).toBe(true);
});
