import { expect, test } from "vitest";
import { project } from "./console-harness.ts";

const FILES = {
  ".config/pi2/prompts/undo.md": "Undo it.",
  ".config/pi2/plugins/p.mjs": `export default {
    commands: ["model", "mine"].map((name) => ({ name, help: "h", run: () => "ran" })),
    shortcuts: ["Ctrl-O", "ctrl+t"].map((key) => ({ key, help: "h", run: () => "ran" })),
  };`,
};
const shadowed = (text) => text.match(/\S+(?= is (pi2's|the console's) own)/g);

test("an added command that pi2's own hides is pointed out once", async () => {
  const { pi2 } = await project([], FILES);
  const { stdout, stderr } = await pi2(["--trust-plugins"], { input: "/reload\n/mine\n" });
  expect(stdout).toBe("Reloaded.\nran\n");
  expect(shadowed(stderr)).toEqual(["/undo", "/model"]);
});

test("so is a shortcut, in the console", async () => {
  const pi2 = await (await project([], FILES)).open(["--trust-plugins"]);
  expect(shadowed(await pi2.send("/reload", "Reloaded."))).toEqual(["/undo", "/model", "ctrl+o"]);
});
