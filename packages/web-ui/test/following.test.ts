// The page is a view of the host: whatever happens to it, it shows what an unbroken view would have shown.
import { once } from "node:events";
import { existsSync } from "node:fs";
import { connect, createServer } from "node:net";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { call } from "#test-support";
import { launch, MAIN } from "../../../apps/cli/test/harness.ts";
import { HANG, held, setUp, TOKEN } from "../../../apps/server/test/harness.ts";
import { eventually, openBrowser, openChat } from "./browser.ts";

const write = (path) => call("write_file", { path, content: "a" });
const touch = (name) => ({ name: "bash", input: { command: `touch ${name}` } });
const shown = (log) => log.locator(".user, .markdown, .panel .label, .note, .report").allTextContents();

test("a turn goes on through a reload and a closed tab, and every tab shows it live", async (context) => {
  const [second, last] = [held(write("b")), held("All done.")];
  const first = await openChat(context, [{ thinking: "Hm.", text: "First a.", ...write("a") }, second, last]);
  await first.say("Make both");
  await second.reached;
  const other = await first.openTab();
  await first.page.reload();
  for (const { button, log } of [first, other]) {
    await button("Stop").waitFor();
    await eventually(() => shown(log)).toEqual(["Make both", "Thinking", "First a.", "Write", "Result"]);
  }
  await other.page.getByRole("combobox").selectOption("strict");
  await eventually(() => first.page.getByRole("combobox").inputValue()).toBe("strict");

  await first.page.close();
  second.release();
  await other.button("Allow").waitFor();
  const third = await first.openTab();
  await third.button("Allow").click();
  await other.button("Allow").waitFor({ state: "detached" });
  last.release();
  for (const { log, ended } of [other, third]) {
    await log.getByText("All done.").waitFor();
    await ended();
  }
  expect(await shown(third.log)).toEqual(await shown(other.log));
});

test("a half-written reply is there after a reload, and so is how it was stopped", async (context) => {
  const { page, log, say, button, ended } = await openChat(context, [HANG]);
  await say("go");
  await log.getByText("Half of").waitFor();
  await page.reload();
  await log.locator(".streaming").getByText("Half of").waitFor();
  await button("Stop").click();
  await ended();
  const live = await shown(log);
  expect(live).toEqual(["go", expect.stringContaining("Half of"), "Interrupted."]);
  await page.reload();
  await eventually(() => shown(log)).toEqual(live);
});

test("a goal goes on through a reload, and is shown as it was asked and as it ended", async (context) => {
  const work = held(write("new.txt"));
  const { page, log, say, button, ended } = await openChat(context, [work, "Made."], { session: { mode: "yolo" } });
  await button("Goal").click();
  await page.getByLabel("Until this passes").fill("test -e new.txt");
  await say("Make it");
  await work.reached;
  await page.reload();
  await page.getByRole("region", { name: "Goal progress" }).getByText("Round 1 of").waitFor();
  work.release();
  await log.getByText("Done after 1 round").waitFor();
  await ended();
  const asked = () => log.locator(".user, .markdown, .report").allTextContents();
  const live = await asked();
  expect(live[0]).toBe("Goal, until test -e new.txtMake it");
  await page.reload();
  await eventually(asked).toEqual(live);
});

/** Stands between the page and the server, and can cut the line. */
async function lineTo(url) {
  const sockets = new Set();
  let isCut = false;
  const relay = createServer((near) => {
    if (isCut) return near.destroy();
    const far = connect(Number(new URL(url).port), "127.0.0.1");
    for (const socket of [near, far]) sockets.add(socket.on("error", () => {}));
    near.pipe(far).pipe(near);
  });
  await once(relay.listen(0, "127.0.0.1"), "listening");
  const cut = (cuts = true) => {
    isCut = cuts;
    if (cuts) for (const socket of sockets) socket.destroy();
  };
  onTestFinished(() => {
    cut();
    relay.close();
  });
  return { url: `http://127.0.0.1:${relay.address().port}`, cut };
}

test("after a lost connection it shows what it missed, once, and sends nothing that it could not", async (context) => {
  const [step, last] = [held({ text: "Two.", ...write("b") }), held("Three.")];
  const { server, model } = await setUp([{ text: "One.", ...write("a") }, step, last]);
  const line = await lineTo(server.url);
  const { page, log, say, box, ended } = await (await openBrowser(context))(`${line.url}/chat#token=${TOKEN}`);
  await say("go");
  await log.getByText("One.").waitFor();
  line.cut();
  await page.getByRole("status").getByText("Trying again").waitFor();
  await say("Not now");
  await eventually(() => box.inputValue()).toBe("Not now");
  step.release();
  await last.reached;
  line.cut(false);
  last.release();
  await log.getByText("Three.").waitFor();
  await ended();
  expect(await log.locator(".markdown").allTextContents()).toEqual(["One.", "Two.", "Three."]);
  expect([await page.getByRole("status").textContent(), await box.inputValue()]).toEqual(["", "Not now"]);
  expect(JSON.stringify(model.requests)).not.toContain("Not now");
});

test("a tab that sleeps gives up its connection, and wakes to the question that waits", async (context) => {
  const step = held({ calls: [touch("a")] });
  const { page, log, say, button, home } = await openChat(context, [step, "Done."]);
  const hide = (hidden) =>
    page.evaluate((value) => {
      Object.defineProperty(document, "hidden", { value, configurable: true });
      document.dispatchEvent(new Event("visibilitychange"));
    }, hidden);
  await say("/usage");
  await say("go");
  await step.reached;
  const dropped = page.waitForEvent("requestfailed", (request) => request.url().includes("/events"));
  await hide(true);
  await dropped;
  step.release();
  await hide(false);
  await button("Allow").click();
  await log.getByText("Done.", { exact: true }).waitFor();
  expect([existsSync(join(home, "app/a")), await log.locator(".output").count()]).toEqual([true, 1]);
});

test("a session that was set to read-only still is after a restart", async (context) => {
  const { page, log, say, ended, restart, home } = await openChat(context, ["Hello.", write("made"), "Tried."]);
  await say("Hi");
  await ended();
  await page.getByRole("combobox").selectOption("read-only");
  await page.locator("select[title*='changes nothing']").waitFor();
  await restart();
  await page.reload();
  await say("Make it");
  await log.getByText("Tried.").waitFor();
  expect([await page.getByRole("combobox").inputValue(), existsSync(join(home, "app/made"))]).toEqual([
    "read-only",
    false,
  ]);
});

test("when the server is killed in mid-reply, the page says only what is true, and hands back what was queued", async (context) => {
  const { place, server, model } = await setUp([HANG]);
  await server.close(0);
  const serve = async () => {
    const started = launch(process.execPath, [MAIN, "serve", "--port", new URL(server.url).port], place);
    await started.prints("stdout", "/chat");
    return { kill: () => started.child.kill("SIGKILL") && started };
  };
  const first = await serve();
  const { page, log, say, box } = await (await openBrowser(context))(`${server.url}/chat#token=${TOKEN}`);
  await say("go");
  await log.getByText("Half of").waitFor();
  await say("And this");
  await log.getByRole("group", { name: "Queued" }).waitFor();
  await first.kill();
  await page.getByRole("status").getByText("Trying again").waitFor();
  expect(await page.locator("main").textContent()).not.toContain("saved");

  const second = await serve();
  await eventually(() => shown(log)).toEqual(["go", expect.stringContaining("This turn has no ending")]);
  await eventually(() => box.inputValue()).toBe("And this");
  expect(JSON.stringify(model.requests)).not.toContain("And this");
  await second.kill();
});

test("a double click on Allow approves only the first of two questions", async (context) => {
  const { page, log, say, button, home } = await openChat(context, [{ calls: [touch("a"), touch("b")] }, "Done."]);
  const card = page.getByRole("group", { name: "Approval needed" });
  await say("go");
  await button("Allow").click();
  await card.getByText("touch b").waitFor();
  const allow = button("Allow").and(page.locator(":enabled"));
  // The second click of a pair, however late.
  await allow.and(page.locator("[aria-disabled=false]")).dispatchEvent("click", { detail: 2 });
  await button("Deny").click();
  await log.getByText("Done.", { exact: true }).waitFor();
  expect(["a", "b"].map((name) => existsSync(join(home, "app", name)))).toEqual([true, false]);

  for (const again of [false, true]) {
    if (again) await page.reload();
    await eventually(() => log.locator(".result .label").allTextContents()).toEqual(["Result", "Denied"]);
  }
});

test("sessions have addresses, and Back and Forward go between them", async (context) => {
  const { page, log, say, button, ended, box } = await openChat(context, ["First reply.", "Second reply."]);
  await say("First");
  await ended();
  const first = page.url();
  await button("New session").click();
  await page.waitForURL((url) => url.href !== first);
  await say("Second");
  await ended();
  await box.fill("A draft");
  await page.getByRole("navigation").getByRole("button", { name: /^Runs/ }).click();
  await page.waitForURL(/#\/runs$/);
  await page.goBack();
  await log.getByText("Second reply.").waitFor();
  await page.goBack();
  await log.getByText("First reply.").waitFor();
  expect([page.url(), await box.inputValue()]).toEqual([first, ""]);
  await page.goForward();
  await log.getByText("Second reply.").waitFor();
  expect(await box.inputValue()).toBe("A draft");
});
