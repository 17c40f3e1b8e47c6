import { expect, test } from "vitest";
import { call, needs } from "#test-support";
import { CONNECTS, connecting } from "../../cli/test/connecting.ts";
import { editor } from "./editor.ts";
import { connected, setUp, until } from "./harness.ts";

test("a running command's request is withdrawn when the command ends", async (context) => {
  needs(context, "bwrap", "curl");
  const { script, files, end } = await connecting();
  const { client, first, of, cwd } = await connected(script, { files, args: ["--mode", "auto"] });
  const turn = client.request({ type: "prompt", text: "go" });
  const { permission_id, rules, running, prompt } = await first("permission_request");
  end(cwd);
  expect([(await turn).text, rules]).toEqual(["Done.", ["network(127.0.0.1)"]]);
  expect([running, prompt]).toEqual([
    true,
    expect.stringMatching(/connect to 127\.0\.0\.1.*\nIt is running sh fetch\.sh$/),
  ]);
  expect(of("permission_withdrawn")).toMatchObject([{ permission_id }]);
});

test("an editor gets it as a call of its own, which is cancelled", async (context) => {
  needs(context, "bwrap", "curl");
  const { script, files, end } = await connecting();
  const rig = await setUp(script, files);
  const zed = await editor(rig, { session: { mode: "auto" }, choose: () => new Promise(() => {}) });
  const turn = (await zed.open()).prompt("go");
  const { toolCall, signal } = await until(() => zed.asked[0]);
  expect(JSON.stringify(toolCall.content)).toContain(CONNECTS);
  end(rig.cwd);
  expect([await turn, signal.aborted]).toEqual(["end_turn", true]);
  expect(zed.calls().map(({ status }) => status)).toEqual(["completed", "failed"]);
});

test("an editor is offered to stop asking for confined commands", async (context) => {
  needs(context, "bwrap");
  const rig = await setUp([call("bash", { command: "touch a" }), call("bash", { command: "mkdir b" }), "Done."]);
  const zed = await editor(rig, { session: { sandbox: true }, choose: () => "confined" });
  await (await zed.open()).prompt("go");
  expect([zed.asked.length, zed.calls().map(({ status }) => status)]).toEqual([1, ["completed", "completed"]]);
});
