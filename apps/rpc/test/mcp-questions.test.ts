import { expect, test } from "vitest";
import { ASKS_CITY, answerOf, sdkProgram, sdkRemote, tripsAt } from "../../../packages/extensions/test/mcp-support.ts";
import { editor } from "./editor.ts";
import { connected, setUp, until } from "./harness.ts";

const args = ["--allow", "mcp__trips"];

test("a program answers a server's questions, one of them with any text", async () => {
  const { client, of } = await connected([ASKS_CITY, "Done."], { files: tripsAt(await sdkRemote()), args });
  client.on(({ type, free_text, options }) => {
    if (type === "question") void client.request({ type: "answer", choice: free_text ? "Oslo" : options[0] });
  });
  await client.request({ type: "prompt", text: "go" });
  expect(of("question").map(({ free_text }) => free_text)).toEqual([undefined, true, undefined]);
  expect(of("tool_end")).toMatchObject([{ content: answerOf("Oslo") }]);
});

test("a question is withdrawn when its call ends", async () => {
  const files = { ".config/pi2/mcp_servers.yaml": JSON.stringify({ trips: sdkProgram("both") }) };
  const { client, first, of } = await connected([ASKS_CITY], { files, args });
  await until(async () => (await client.request({ type: "run_command", name: "mcp" })).text.includes("ready"));
  const turn = client.request({ type: "prompt", text: "go" });
  const { question_id } = await first("question");
  await client.request({ type: "abort" });
  await turn;
  await until(() => of("question_withdrawn").length > 0);
  expect(of("question_withdrawn")).toMatchObject([{ question_id }]);
});

test.each([
  [{ elicitation: { form: {} } }, answerOf("Oslo")],
  [{}, '{"action":"accept","content":{}}'],
])("an editor with %j answers what it can", async (clientCapabilities, result) => {
  const rig = await setUp([ASKS_CITY, "Done."], tripsAt(await sdkRemote()));
  const zed = await editor(rig, {
    session: { allow: ["mcp__trips"] },
    clientCapabilities,
    choose: () => "0",
    fillIn: () => ({ action: "accept", content: { answer: "Oslo" } }),
  });
  await (await zed.open()).prompt("go");
  expect(rig.sent().messages.at(-1).content).toBe(result);
});
