import { appendFileSync, cpSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { scratch } from "#test-support";
import { simulate } from "./support/connected.ts";
import { APP_TOKEN, BOT, GENERAL, OWNER } from "./support/simulation.ts";

const never = () => new Promise<void>(() => {});

test("the bot gets what is for it once, and each envelope is acknowledged before the work", async () => {
  const { sim, listen } = await simulate();
  sim.mention("from before its first start", { deliveries: 0 });
  const bot = await listen(never);
  const chat = sim.say({ text: "chat" });
  sim.say({ text: "more chat", thread: chat.ts });
  sim.mention("from an app", { bot_id: "B0OTHER" });
  sim.mention("has joined", { subtype: "channel_join" });
  sim.mention("one", { thread: chat.ts, deliveries: 3 });
  await bot.upTo("one");
  sim.say({ text: "two", thread: chat.ts, deliveries: 2, files: [{ name: "a.txt", data: "a" }] });
  await bot.upTo("two");
  await sim.until(() => sim.sockets.unacknowledged === 0);
  sim.sockets.drop();
  sim.say({ text: "three", channel: "D0OWNER" });

  expect(await bot.upTo("three")).toEqual(["one", "two", "three"]);
  expect(bot.heard).toMatchObject([
    { thread: chat.ts, user: OWNER, mentioned: true, direct: false, again: false },
    { mentioned: false, files: [{ name: "a.txt", size: 1 }] },
    { direct: true },
  ]);
  expect(sim.sockets.ackTimes.length).toBeGreaterThanOrEqual(14);
});

test("a message reads as it was typed", async () => {
  const { sim, listen } = await simulate();
  const bot = await listen();
  sim.names.set("U0PEER", "two\nlines");
  sim.mention("`a &amp;&amp; <http://b.py|b.py> &gt; *c*` &amp;lt; <@U0PEER> <#C1|ops> <https://a.test|docs> <!here>");
  const { text } = await sim.until(() => bot.heard[0]);
  expect(text).toBe("`a && b.py > *c*` &lt; @two lines #ops [docs](https://a.test) @here");
});

test("no message is lost or doubled by refreshes, drops and failures to reconnect", async () => {
  const { sim, listen } = await simulate();
  const bot = await listen();
  const start = sim.mention("0");
  await bot.upTo("0");
  const breaks = [
    () => sim.sockets.disconnect("warning"),
    () => sim.sockets.drop(),
    () => sim.sockets.disconnect("link_disabled"),
    () => {
      sim.fail("apps.connections.open", "drop before", 503, 429, { error: "internal_error" });
      sim.fail("users.conversations", { error: "team_access_not_granted" });
      sim.sockets.drop();
    },
  ];
  for (const [n, cut] of breaks.entries()) {
    const { opened } = sim.sockets;
    cut();
    // After a drop Slack's own retries are left out, so that only the history has it.
    sim.say({ text: `${n + 1}`, thread: start.ts, deliveries: sim.sockets.open.size });
    await bot.upTo(`${n + 1}`);
    await sim.until(() => sim.sockets.opened > opened && sim.sockets.open.size === 1);
  }
  sim.say({ text: "end", thread: start.ts });
  expect(await bot.upTo("end")).toEqual(["0", "1", "2", "3", "4", "end"]);
});

test("what came while it was down is given to it, from channels, direct messages and old threads", async () => {
  const { sim, listen } = await simulate();
  const first = await listen();
  const old = sim.mention("handled");
  await first.upTo("handled");
  await first.close();

  const quietly = { deliveries: 0 };
  sim.say({ text: "in an old thread", thread: old.ts, ...quietly });
  const early = sim.mention("on a later page", quietly);
  for (let n = 0; n < 200; n++) sim.say({ text: "chat", ...quietly });
  sim.say({ text: "after that mention", thread: early.ts, ...quietly });
  const chat = sim.say({ text: "chat", channel: "G0PRIVATE", ...quietly });
  sim.say({ text: "before the mention", channel: "G0PRIVATE", thread: chat.ts, ...quietly });
  sim.mention("in a thread", { channel: "G0PRIVATE", thread: chat.ts, ...quietly });
  sim.say({ text: "direct", channel: "D0OWNER", ...quietly });

  const second = await listen();
  sim.deliver(old);
  const missed = ["in an old thread", "on a later page", "after that mention", "in a thread", "direct"];
  expect(await second.upTo("direct")).toEqual(missed);
  await second.close();

  sim.say({ text: "last", channel: "D0OWNER", ...quietly });
  expect(await (await listen()).upTo("last")).toEqual(["last"]);
});

test("a message in hand at a crash comes again, until it has been at three", async () => {
  const { sim, listen, logged } = await simulate();
  const message = sim.say({ text: "work", channel: "D0OWNER", deliveries: 0 });
  const agains: unknown[] = [];
  for (let crashes = 0; crashes < 3; crashes++) {
    const bot = await listen(never);
    sim.deliver(message);
    await bot.upTo("work");
    agains.push(bot.heard.map(({ again }) => again));
    // A kill leaves the files as they are now, and perhaps half a line.
    const [state, copy] = [join(bot.folder, "delivery"), scratch()];
    cpSync(state, copy, { recursive: true });
    await bot.close();
    cpSync(copy, state, { recursive: true });
    appendFileSync(join(state, "waiting.jsonl"), '["D0OWNER 1');
  }
  expect(agains).toEqual([[false], [true], [true]]);
  const last = await listen();
  await sim.reply(message, "given it up");
  expect(last.heard).toEqual([]);
  expect(logged.join()).toContain("damaged line");
});

test("a click names who pressed what, and a handler's failure is told in the thread", async () => {
  const { sim, listen } = await simulate();
  const bot = await listen(() => Promise.reject(new Error("No room for <!channel>.")));
  const start = sim.mention("go");
  await sim.reply(start, "That failed: No room for &lt;!channel&gt;.");
  const { ts } = await bot.slack.post({ channel: GENERAL, thread: start.ts }, "Sure?", [{ label: "Yes", value: "y" }]);
  sim.click(await sim.reply(start, "Sure?"), "Yes", "U0PEER");
  const click = await sim.until(() => bot.clicks[0]);
  expect(click).toEqual({ channel: GENERAL, thread: start.ts, ts, user: "U0PEER", value: "y" });
});

test("a wrong token or a missing scope is named, at the start or when it happens", async () => {
  const { sim, connect, listen } = await simulate();
  await expect(connect({ SLACK_APP_TOKEN: undefined })).rejects.toThrow("SLACK_APP_TOKEN is not set");
  await expect(connect({ SLACK_BOT_TOKEN: APP_TOKEN })).rejects.toThrow(/SLACK_BOT_TOKEN must .* with xoxb-/);
  await expect(connect({ SLACK_BOT_TOKEN: "xoxb-wrong" })).rejects.toThrow("SLACK_BOT_TOKEN (invalid_auth)");
  const wrong = await connect({ SLACK_APP_TOKEN: "xapp-wrong" });
  const deaf = { follows: () => false, onMessage: never, onClick: never };
  await expect(wrong.listen(deaf)).rejects.toThrow("SLACK_APP_TOKEN (invalid_auth)");
  await wrong.close();

  const bot = await listen();
  sim.fail("chat.postMessage", { error: "token_revoked" });
  await expect(bot.slack.post({ channel: GENERAL }, "x")).rejects.toThrow("token_revoked");
  await expect(bot.lost).rejects.toThrow("SLACK_BOT_TOKEN (token_revoked)");

  sim.scopes.delete("files:write");
  sim.scopes.delete("im:read");
  await expect(connect()).rejects.toThrow("lacks files:write, im:read.");
});

test("a second process for the same app is refused", async () => {
  const { connect } = await simulate();
  expect((await connect()).slack.user).toBe(BOT.user);
  await expect(connect()).rejects.toThrow("Another pi2 slack is running as @pi2 in Test");
});
