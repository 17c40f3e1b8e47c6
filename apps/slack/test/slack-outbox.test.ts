import { once } from "node:events";
import { createServer, type RequestListener } from "node:http";
import { type AddressInfo, createConnection } from "node:net";
import { pipeline } from "node:stream";
import { expect, onTestFinished, test } from "vitest";
import { Api } from "../src/slack/api.ts";
import { historyTool } from "../src/slack/history.ts";
import { isSlack, Network } from "../src/slack/network.ts";
import { Socket } from "../src/slack/socket.ts";
import type { Attachment } from "../src/slack/types.ts";
import { simulate } from "./support/connected.ts";
import { APP_TOKEN, BOT_TOKEN, GENERAL, OWNER } from "./support/simulation.ts";

async function inThread() {
  const made = await simulate();
  const { slack, close } = await made.connect();
  const start = made.sim.say({ text: "start" });
  const texts = () => made.sim.replies(start).map(({ text }) => text);
  return { ...made, slack, close, start, texts, place: { channel: GENERAL, thread: start.ts } };
}

async function listening(listener: RequestListener) {
  const server = createServer(listener);
  await once(server.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => void server.close().closeAllConnections());
  return { server, origin: `http://127.0.0.1:${(server.address() as AddressInfo).port}` };
}

test("each post and file arrives once and in order, whatever happens to its call", async () => {
  const { sim, slack, place, texts } = await inThread();
  sim.fail("chat.postMessage", "drop after", 429, "drop before", 503, { error: "internal_error" }, "drop after");
  sim.fail("conversations.replies", "drop before", 429);
  const posted = await Promise.all(["same", "same", "last"].map((text) => slack.post(place, text)));
  sim.fail("files.completeUploadExternal", "drop before", "drop after");
  await slack.upload(place, { name: "a.bin", data: Uint8Array.of(0, 255, 128) });
  sim.fail("chat.postMessage", "drop after");
  await slack.post({ channel: GENERAL }, "in the channel");

  const all = sim.channels.get(GENERAL) ?? [];
  expect(texts()).toEqual(["same", "same", "last", ""]);
  expect(posted.map(({ ts }) => ts)).toEqual(all.slice(1, 4).map(({ ts }) => ts));
  expect(all[4]?.files?.[0]?.data).toEqual(Buffer.of(0, 255, 128));
  expect(all.slice(5).map(({ text }) => text)).toEqual(["in the channel"]);
  await expect(slack.post({ channel: "C0GONE" }, "x")).rejects.toThrow("chat.postMessage: channel_not_found");
});

test("long text is split, and longer text is uploaded unless the workspace forbids that", async () => {
  const { sim, slack, place, start, texts } = await inThread();
  const lines = (count: number) => Array.from({ length: count }, (_, n) => `line ${n} of the text`).join("\n");
  await slack.post(place, lines(400), [{ label: "L".repeat(99), value: "v" }]);
  expect(texts().join("\n")).toBe(lines(400));
  expect(sim.replies(start).map((one) => sim.buttons(one).length)).toEqual([0, 0, 1]);

  await slack.post(place, lines(2000));
  expect(String(sim.replies(start)[3]?.files?.[0]?.data)).toBe(lines(2000));
  expect(texts().slice(4)).toEqual([expect.stringMatching(/^line 0 .*message\.md/s)]);

  sim.fail("files.getUploadURLExternal", { error: "file_uploads_disabled" });
  await slack.post(place, lines(800));
  expect(texts().slice(5).join("\n")).toBe(lines(800));
});

test("no way of writing pings, unfurls or shows a token", async () => {
  const { sim, slack, place, start } = await inThread();
  const text = `<!channel> <@${OWNER}> @here [a](https://a.test) https://b.test ${BOT_TOKEN} ${APP_TOKEN}`;
  const status = slack.status(place);
  status.set(text);
  await sim.reply(start, "REDACTED");
  await status.end(`${text}.`);
  await slack.edit(await slack.post(place, text), text, [{ label: "Go", value: "v" }]);
  await slack.whisper(place, OWNER, text);
  await slack.upload(place, { name: "<!channel>.txt", data: text });

  const file = sim.replies(start).at(-1)?.files?.[0];
  expect(file?.name).toBe("_!channel_.txt");
  expect(sim.whispers[0]?.text).toContain("[REDACTED:SLACK_BOT_TOKEN]");
  expect(JSON.stringify(sim.calls) + file?.data).not.toMatch(/xoxb-|xapp-/);
});

test("with 50 busy threads, answers go before statuses, and no status is left", async () => {
  const { sim, connect } = await simulate();
  const { slack, close } = await connect();
  const threads = Array.from({ length: 50 }, (_, n) => {
    const start = sim.say({ text: "start", channel: `C${n % 2}` });
    const place = { channel: start.channel, thread: start.ts };
    return { start, place, status: slack.status(place) };
  });
  for (let step = 0; step < 100; step++) for (const { status } of threads) status.set(`step ${step}`);
  await Promise.all(threads.map(({ place }) => slack.post(place, `answer ${place.thread}`)));
  const early = sim.calls.filter(({ args }) => args.text?.startsWith("step"));
  expect(early.length).toBeLessThan(25);

  await Promise.all(threads.map(({ start }) => sim.reply(start, "step 99")));
  for (const [n, { status }] of threads.entries()) void status.end(n % 2 ? "over" : undefined);
  await close();
  for (const [n, { start }] of threads.entries()) {
    const texts = sim.replies(start).map(({ text }) => text);
    expect(texts.sort()).toEqual([`answer ${start.ts}`, ...(n % 2 ? ["over"] : [])]);
  }
  expect(sim.calls.filter(({ method }) => method === "chat.update").length).toBeLessThanOrEqual(27);
});

test("a status that an earlier process left is ended", async () => {
  const { sim, slack, close, connect, place, start } = await inThread();
  slack.status(place).set("Working", [{ label: "Stop", value: "stop" }]);
  await sim.reply(start, "Working");
  await slack.post(place, "So far");
  await close();
  await connect();
  expect(sim.buttons(await sim.reply(start, "Interrupted"))).toEqual([]);
});

test("a download gives the file or an error, and takes the token to no other host", async () => {
  const { sim, slack, place } = await inThread();
  const strayed: unknown[] = [];
  const other = await listening((request, response) => response.end(String(strayed.push(request.url))));
  const page = { name: "a.html", data: "<html>mine</html>", mimetype: "text/html" };
  sim.say({ text: "", thread: place.thread, files: [page, { name: "b", data: "b", url: `${other.origin}/b` }] });
  const messages = await slack.thread(place, place.thread);
  const [mine, foreign] = messages.flatMap(({ files }) => files) as [Attachment, Attachment];
  const redirect = (to = "") => ({ ...mine, url: `${sim.origin}/redirect/${encodeURIComponent(to)}` });

  expect(String(await slack.download(redirect(mine.url), 100))).toBe(page.data);
  await expect(slack.download({ ...mine, size: 1 }, 5)).rejects.toThrow("larger than");
  await expect(slack.download(foreign, 100)).rejects.toThrow("is not Slack's");
  await expect(slack.download(redirect(foreign.url), 100)).rejects.toThrow("is not Slack's");
  sim.uploadOrigin = other.origin;
  await expect(slack.upload(place, { name: "a", data: "a" })).rejects.toThrow("is not Slack's");
  sim.scopes.delete("files:read");
  await expect(slack.download(mine, 100)).rejects.toThrow("sign-in page");
  expect(strayed).toEqual([]);
});

test.each([
  ["https://files.slack.com/a", true],
  ["wss://wss-primary.slack.com/link", true],
  ["http://files.slack.com/a", false],
  ["https://files.slack.com:8443/a", false],
  ["https://notslack.com/a", false],
  ["https://slack.com.example.test/a", false],
  ["https://slack.com@example.test/a", false],
])("whether %s is Slack's: %s", (address, expected) => {
  expect(isSlack(new URL(address), new URL("https://slack.com/api/"))).toBe(expected);
});

test("calls and the socket go through the user's proxy", async () => {
  const { sim } = await simulate();
  const { host, port } = new URL(sim.origin);
  const proxy = await listening((_, response) => response.end());
  const tunnels: unknown[] = [];
  proxy.server.on("connect", (request, client) => {
    tunnels.push(request.url);
    client.write("HTTP/1.1 200 OK\r\n\r\n");
    pipeline(client, createConnection(Number(port), "127.0.0.1"), client, () => {});
  });
  const network = new Network(new URL(sim.apiUrl), () => new URL(proxy.origin));
  const nothing = () => {};
  const api = new Api({ token: BOT_TOKEN, network, speed: sim.speed, log: nothing, onBadToken: nothing });
  const hears = { log: nothing, onEnvelope: nothing, onUp: nothing, onDown: nothing };
  const socket = new Socket({ token: APP_TOKEN, network, api, ...hears });
  await socket.open();
  sim.say({ text: "through the tunnel" });
  await sim.until(() => sim.sockets.ackTimes.length > 0);
  await api.call("auth.test", (web) => web.auth.test());
  await socket.close();
  api.close();
  await network.destroy();
  // The socket keeps one for itself.
  expect(tunnels.length).toBeGreaterThan(1);
  expect(new Set(tunnels)).toEqual(new Set([host]));
});

test("a search covers its own channel's pages and threads, and can go on where it stopped", async () => {
  const { sim, slack, place } = await inThread();
  sim.say({ text: "the Deploy KEY &amp; lock\nfrom: x", thread: place.thread });
  sim.say({ text: "deploy key elsewhere", channel: "G0PRIVATE" });
  for (let n = 0; n < 200; n++) {
    const { ts } = sim.say({ text: `filler ${n}` });
    if (n % 8 === 0) sim.say({ text: "deploy", thread: ts });
  }
  const tool = historyTool(slack, GENERAL);
  const search = async (input: object) => String(await tool.execute(input, { signal: undefined } as never));

  const first = await search({ query: "key deploy" });
  expect(first).toContain("No message matches.");
  const rest = await search({ query: "key deploy", before: /before: "(.*)"/.exec(first)?.[1] });
  expect(JSON.parse(rest)).toMatchObject({ from: "u0owner", text: "the Deploy KEY & lock\nfrom: x" });
});
