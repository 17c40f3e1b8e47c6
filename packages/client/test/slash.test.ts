import { expect, test } from "vitest";
import { parseGoal, parseSlash, runSlash, slashCommands } from "../src/index.ts";
import { BUILT_IN } from "../src/slash/table.ts";

const OF_RELEASE_0_1 = `auto clear compact context copy cost diff escalate exit fallback fork goal help history jobs login
  mode model mouse name new prompt provider quit reasoning redo reload resume skills tail tools tree undo usage`;

test("every command that is new since release 0.1 gives way to a user's own, and no other", () => {
  const reserved = Object.keys(BUILT_IN).filter((name) => !BUILT_IN[name].overridable);
  expect(reserved.sort()).toEqual(OF_RELEASE_0_1.split(/\s+/));
});

test("a prompt file runs under each of its names where plugins cannot, and /help lists it once", async () => {
  const commands = [
    { name: "kit.plan", help: "", is_prompt: true },
    { name: "kit-plan", help: "", is_prompt: true, alias_of: "kit.plan" },
  ];
  const answers = { commands: { commands }, fill_prompt: { prompt: "Plan." } };
  const context = { execute: async ({ type }) => answers[type], refused: ["run_command"] };
  const run = async (line) => runSlash(context, await slashCommands(context), line);
  for (const line of ["/Kit.Plan x", "/kit-plan"]) expect(await run(line)).toEqual({ prompt: "Plan." });
  expect((await run("/help")).text.match(/\/kit\S+/g)).toEqual(["/kit.plan"]);
  expect(parseSlash("/kit.plan x", new Map())).toMatchObject({ name: "kit.plan" });
});

test("a user's own command replaces a new one, also where it cannot be run", async () => {
  const commands = ["permissions", "tools"].map((name) => ({ name, help: "" }));
  const answers = { commands: { commands }, run_command: { text: "mine" }, state: { tools: ["bash"] } };
  const run = async (line, refused) => {
    const context = { execute: async ({ type }) => answers[type], refused };
    return runSlash(context, await slashCommands(context), line);
  };
  expect(await run("/permissions")).toEqual({ text: "mine" });
  expect(await run("/tools")).toEqual({ text: "bash" });
  await expect(run("/permissions", ["run_command"])).rejects.toThrow("not available here");
});

test("/goal takes its flags before or after the text, and leaves those within it", () => {
  expect(parseGoal("--reviewer m@lab --keep-green Tidy up --fresh-start=OFF")).toEqual({
    goal: "Tidy up",
    reviewer: "m@lab",
    keep_green: true,
    fresh_start: false,
  });
  expect(parseGoal("--attempts 3 Fix it")).toEqual({ goal: "Fix it", attempts: 3 });
  expect(parseGoal("Fix it --attempts=a,b@lab")).toEqual({ goal: "Fix it", attempts: ["a", "b@lab"] });
  expect(parseGoal("Document --reviewer off in the help")).toEqual({ goal: "Document --reviewer off in the help" });
  expect(() => parseGoal("Tidy up --fresh-start maybe")).toThrow(/--fresh-start.*maybe/);
});
