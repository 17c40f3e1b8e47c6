import { expect, test } from "vitest";
import { call, needs } from "#test-support";
import { CONNECTS, connecting } from "../../../apps/cli/test/connecting.ts";
import { held } from "../../../apps/server/test/harness.ts";
import { openChat } from "./browser.ts";

test("the page shows a running command's question, and takes it down while the turn goes on", async (context) => {
  needs(context, "bwrap", "curl");
  const { script, files, end } = await connecting();
  const last = held("Done.");
  const { page, log, say, ended, place } = await openChat(context, [script[0], last], {
    files,
    session: { mode: "auto" },
  });
  const card = page.getByRole("group", { name: "Approval needed" });
  await say("go");
  await card.getByText(CONNECTS).waitFor();
  await log.getByText("tick").waitFor();
  end(place.cwd);
  await card.waitFor({ state: "detached" });
  last.release();
  await ended();
});

test("the page offers to stop asking for confined commands", async (context) => {
  needs(context, "bwrap");
  const script = [call("bash", { command: "touch a" }), call("bash", { command: "mkdir b" }), "Done."];
  const { page, log, say } = await openChat(context, script, { session: { sandbox: true } });
  await say("go");
  await page.getByRole("button", { name: /stop asking .* in this session$/ }).click();
  await log.getByText("Done.", { exact: true }).waitFor();
  expect(await log.locator(".failed").count()).toBe(0);
});
