import { expect, test } from "vitest";
import { call } from "#test-support";
import { held } from "../../../apps/server/test/harness.ts";
import { ASKS_CITY, answerOf, sdkProgram, sdkRemote, tripsAt } from "../../extensions/test/mcp-support.ts";
import { openChat } from "./browser.ts";

test("the page asks a server's questions, and takes a typed answer", async (context) => {
  const { page, log, say, model } = await openChat(context, [ASKS_CITY, "Done."], {
    files: tripsAt(await sdkRemote()),
    session: { allow: ["mcp__trips"] },
  });
  const card = page.getByRole("group", { name: "Question" });
  await say("go");
  await card.getByText('The MCP server "trips" asks').waitFor();
  await card.getByRole("button", { name: "Answer" }).click();
  await card.getByLabel("Your answer").fill("Oslo");
  await page.keyboard.press("Enter");
  await card.getByRole("button", { name: "Send" }).click();
  await log.getByText("Done.", { exact: true }).waitFor();
  expect(model.requests.at(-1).body.messages.at(-1).content).toBe(answerOf("Oslo"));
});

test("it takes a question down when its server ends, while the turn goes on", async (context) => {
  const last = held("Done.");
  const { page, say, model, ended } = await openChat(context, [call("mcp__trips__state", {}), ASKS_CITY, last], {
    session: { allow: ["mcp__trips"], mcpServers: { trips: sdkProgram() } },
  });
  const card = page.getByRole("group", { name: "Question" });
  await say("go");
  await card.waitFor();
  process.kill(JSON.parse(model.requests.at(-1).body.messages.at(-1).content).pid, "SIGKILL");
  await card.waitFor({ state: "detached" });
  last.release();
  await ended();
  expect(model.requests.at(-1).body.messages.at(-1).content).toContain("it was ended by SIGKILL");
});
