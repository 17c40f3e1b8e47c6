import { once } from "node:events";
import { existsSync, readFileSync } from "node:fs";
import { createServer } from "node:http";
import { join } from "node:path";
import { expect, onTestFinished, test, vi } from "vitest";
import { call } from "#test-support";
import { HANG, held, setUp, TOKEN } from "../../../apps/server/test/harness.ts";
import { eventually, openChat } from "./browser.ts";

const panels = (page) =>
  page.locator(".panel").evaluateAll((all) =>
    all.map((panel) => {
      const [r, g, b] = getComputedStyle(panel).borderLeftColor.match(/\d+/g).map(Number);
      const colour = b > r && b > g ? "blue" : g > r ? "green" : g > b ? "orange" : "red";
      return `${panel.querySelector(".label").textContent} ${colour} ${panel.open ? "open" : "folded"}`;
    }),
  );
const NOTE = { "app/note.txt": "one\n-- two\n" };
const edit = call("edit_file", { path: "note.txt", old_string: "-- two", new_string: "2" });

test("a turn shows in coloured panels that fold at its end, with its diff and cost, and again after a reload", async (context) => {
  const last = held({ text: "It is **done**.", usage: { input: 4000, output: 1000 } });
  const { page, log, say, ended } = await openChat(
    context,
    [{ thinking: "Change it.", usage: { input: 4000, output: 1000 }, ...edit }, last],
    { files: NOTE, config: "pricing: { mock: { input: 1, output: 1 } }" },
  );
  await say("Fix the note");
  await log.locator(".diff").waitFor();
  expect(page.url()).not.toContain(TOKEN);
  expect(await panels(page)).toEqual(["Thinking blue open", "Edit orange open", "Result green open"]);
  expect(await log.locator(".removed, .added").allTextContents()).toEqual(["--- two", "+2"]);
  last.release();
  await ended();

  for (const again of [false, true]) {
    if (again) await page.reload();
    await log.locator("strong", { hasText: "done" }).waitFor();
    expect(await panels(page)).toEqual(["Thinking blue folded", "Edit orange folded", "Result green folded"]);
    await page.locator("header").getByText("~$0.0100").waitFor();
    await page
      .getByRole("navigation")
      .getByRole("button", { name: /Fix the note/ })
      .waitFor();
  }
});

test("Markdown is drawn as it arrives, and just as it is when whole", async (context) => {
  const text =
    "# Title\n\n1. one\n\n2. two\n   - in\n\n```js\na\n\nb\n```\n\n| a | b |\n|---|--:|\n| 1 | 2 |\n\n> q &amp; &#65;\n\n- [x] t\n\nEnd";
  const { log, say, box, ended } = await openChat(context, [
    { text, chunk: 3, delayMs: 12, breakAfter: { frames: Math.ceil(text.length / 3) + 1, how: "hang" } },
  ]);
  await say("go");
  await log.locator(".streaming").getByText("End").waitFor();
  const streamed = await log.locator(".markdown").ariaSnapshot();
  expect(await log.locator("h2:visible, ol > li, pre, td.right, blockquote").allTextContents()).toEqual([
    "Title",
    "one",
    "twoin",
    "a\n\nb",
    "2",
    "q & A",
  ]);
  await box.press("Escape");
  await ended();
  await log.getByText("Interrupted.").waitFor();
  expect(await log.locator(".markdown").ariaSnapshot()).toBe(streamed);
});

test("a reply of many slices is drawn whole and once, live and after a reload", async (context) => {
  const words = Array.from({ length: 300 }, (_, n) => `Paragraph ${n} ${"goes on ".repeat(10)}to its end.`);
  const { page, log, say } = await openChat(context, [{ text: words.join("\n\n"), chunk: 5000 }]);
  await say("go");
  for (const again of [false, true]) {
    if (again) await page.reload();
    await log.locator(".markdown:not(.streaming)").waitFor();
    expect(await log.locator(".markdown p").allTextContents()).toEqual(words);
  }
});

test("what the user, the model and a tool write stays text", async (context) => {
  const markup = '<img src="/x" onerror="document.title=1"><script>document.title=1</script>';
  const reply = `${markup}\n\nInline <b>tag</b>, [a](javascript:document.title=1), [b](/health), ![c](http://127.0.0.1:1/c.png)`;
  const { page, log, say, ended, send } = await openChat(
    context,
    [
      { thinking: markup, text: reply, ...call("read_file", { path: "a\u202eb" }) },
      { text: `${"> ".repeat(9000)}deep\n\n${"*a _".repeat(4000)}`, chunk: 9000 },
    ],
    { files: { "app/a\u202eb": markup } },
  );
  await say(markup);
  await log.getByText("deep").waitFor();
  await ended();
  for (const summary of await log.locator("summary").all()) await summary.click();
  expect((await log.textContent()).split(markup).length).toBeGreaterThan(4);
  expect(await page.locator("pi2-chat").locator("img, script, b").count()).toBe(0);
  expect(await log.locator("a").allTextContents()).toEqual(["Image: c"]);
  expect(await log.locator(".call .gist").textContent()).toBe("a‹U+202E›b");
  expect(await page.title()).toBe("pi2");
  expect((await send("/chat")).headers["content-security-policy"]).toMatch(
    /default-src 'none'; script-src 'self'; style-src 'self';.*trusted-types 'none'/,
  );
});

test("an approval shows the diff and is answered from the keyboard, where a stray Enter approves nothing", async (context) => {
  const { page, say, ended, home, model, button } = await openChat(context, [edit, edit, "Done."], {
    files: NOTE,
    session: { mode: "strict" },
  });
  const note = () => readFileSync(join(home, "app/note.txt"), "utf8");
  const card = page.getByRole("group", { name: "Approval needed" });
  await say("go");
  expect(await card.locator(".added").textContent()).toBe("+2");
  expect(await page.locator("option").allTextContents()).toEqual(["read-only", "strict"]);
  await page.keyboard.press("Enter");
  await card.getByLabel("Why not").fill("not yet");
  await page.keyboard.press("Enter");
  await vi.waitUntil(() => model.requests.length === 2, 60_000);
  expect(JSON.stringify(model.requests[1].body)).toContain("not yet");
  expect(note()).toBe(NOTE["app/note.txt"]);

  await page.locator(".question:enabled:focus").waitFor();
  await page.keyboard.press("Tab");
  await button("Allow").and(page.locator(":focus")).waitFor();
  await page.keyboard.press("Enter");
  await ended();
  expect(note()).toBe("one\n2\n");
});

test("an approval shows a command once, and its rule can be edited and corrected", async (context) => {
  const touch = (name) => call("bash", { command: `touch ${name}`, timeout: 30 });
  const { page, log, say, ended, home, button } = await openChat(context, [touch("first"), touch("second"), "Done."]);
  await say("go");
  await button("Edit the rule").waitFor();
  expect((await log.innerText()).match(/touch first/g)).toHaveLength(1);
  await button("Edit the rule").click();
  const rule = page.getByLabel("Rule 1");
  expect(await rule.inputValue()).toBe("bash(touch first)");
  await rule.fill("bash(touch *");
  await button("Always").click();
  await page.getByRole("alert").getByText("must be a tool's name").waitFor();
  await rule.fill(`${await rule.inputValue()})`);
  await button("Always").click();
  await ended();
  expect([await log.innerText(), existsSync(join(home, "app/second"))]).toEqual([
    expect.stringContaining("touch first"),
    true,
  ]);
});

test("a turn goes on behind another session, and Stop hands back what was queued", async (context) => {
  const { page, log, say, box, button, ended } = await openChat(context, [HANG, "Second reply."]);
  await say("First");
  await log.getByText("Half of").waitFor();
  await button("New session").click();
  await say("Second");
  await log.getByText("Second reply.").waitFor();
  expect(await log.textContent()).not.toContain("Half of");

  await page.getByRole("button", { name: /^First/ }).click();
  const steered = page.waitForResponse((response) => response.request().postData()?.includes("steer"));
  await say("Also this");
  await steered;
  await button("Stop").click();
  await ended();
  await expect.poll(() => box.inputValue(), { timeout: 30_000 }).toBe("Also this");
  expect(await log.textContent()).toContain("Half of");
});

test("a failed attempt is taken back, a sub-agent keeps to its panel, and a message that was not sent is kept", async (context) => {
  const { log, say, box, ended, server } = await openChat(context, [
    { text: "Broken off here", breakAfter: { frames: 2, how: "eof" } },
    call("spawn_agent", { task: "look" }),
    call("read_file", { path: "." }),
    "Aside.",
    "Whole.",
  ]);
  await say("go");
  await log.getByText("Whole.").waitFor();
  await ended();
  expect(await log.locator(".markdown").allTextContents()).toEqual(["Whole."]);
  await log.getByText("Sub-agent").last().click();
  expect(await log.locator(".aside .call .label").textContent()).toBe("Read");

  await server.close(0);
  await say("Keep me");
  await log.getByRole("alert").getByText("Cannot reach pi2").waitFor();
  await eventually(() => box.inputValue()).toBe("Keep me");
});

test("on a dark phone a goal shows its progress and its report, and nothing sticks out", async (context) => {
  const work = held(edit);
  const { page, say, button } = await openChat(
    context,
    [work, `Done: ${"wide".repeat(60)}\n\n\`\`\`\n${"x ".repeat(99)}\n\`\`\``],
    {
      files: NOTE,
      view: { viewport: { width: 360, height: 700 }, colorScheme: "dark" },
    },
  );
  await button("Goal").click();
  await page.getByLabel("Until this passes").fill("grep -x 2 note.txt");
  await say("Use digits");
  await page.getByRole("region", { name: "Goal progress" }).getByText("Round 1 of").waitFor();
  work.release();
  await page.getByRole("region", { name: "Goal report" }).getByText("Done after 1 round").waitFor();

  for (const part of ["html", ".scroller", "main"])
    expect(await page.locator(part).evaluate((element) => element.scrollWidth)).toBeLessThanOrEqual(360);
  expect(await page.locator("pi2-chat").evaluate((chat) => getComputedStyle(chat).backgroundColor)).toBe(
    "rgb(22, 22, 26)",
  );
  expect(await button("New session").isVisible()).toBe(false);
  await button("Menu").click();
  await page.getByRole("button", { name: /Use digits/ }).click();
  await button("New session").waitFor({ state: "hidden" });
});

test("a goal without proof ends in review, unless keep-green is ticked, which lasts for one goal", async (context) => {
  const write = (content) => call("write_file", { path: "new.txt", content });
  const again = call("edit_file", { path: "new.txt", old_string: "a", new_string: "b" });
  const script = [write("a"), "Done.", again, ...Array(4).fill("Done.")];
  const { page, say, button, ended } = await openChat(context, script, { files: NOTE });
  const keepGreen = page.getByLabel("Keep green");
  const report = page.getByRole("region", { name: "Goal report" });
  await button("Goal").click();
  await page.getByLabel("Until this passes").fill("test -e note.txt");
  await keepGreen.check();
  await say("Tidy up");
  await report.getByText("No proof was asked for").waitFor();
  await ended();

  await button("Goal").click();
  expect(await keepGreen.isChecked()).toBe(false);
  await say("Add a feature");
  await report.getByText("Needs review after").waitFor();
  expect(await report.last().textContent()).toMatch(/pi2 accept/);
});

test("a reload shows how a failed turn, a stopped turn and a goal ended", async (context) => {
  const failure = { error: { status: 400, body: { error: { message: "No such thing" } } } };
  const script = [failure, HANG, call("write_file", { path: "new.txt", content: "a" }), "Made."];
  const { page, log, say, button, ended } = await openChat(context, script, { session: { mode: "yolo" } });
  await say("Fail");
  await log.getByRole("alert").waitFor();
  await ended();
  await say("Hang");
  await log.getByText("Half").waitFor();
  await button("Stop").click();
  await ended();
  await button("Goal").click();
  await page.getByLabel("Until this passes").fill("test -e new.txt");
  await say("Make it");
  await log.getByText("Done after 1 round").waitFor();
  await ended();

  const endings = () => log.locator(".note.error, .note.warning, .report").allTextContents();
  const live = await endings();
  expect(live).toEqual([
    expect.stringContaining("No such thing"),
    expect.any(String),
    expect.stringMatching(/^\s*Done/),
  ]);
  await page.reload();
  await log.getByText("Done after 1 round").waitFor();
  expect(await endings()).toEqual(live);
});

test("a page that has a token makes no request without it", async (context) => {
  const { page } = await openChat(context, []);
  const isRuns = (request) => request.url().endsWith("/v1/runs");
  await page.goto("about:blank");
  const first = page.waitForRequest(isRuns);
  await page.goBack();
  expect((await first).headers().authorization).toBe(`Bearer ${TOKEN}`);
});

test("without a token it asks for one, and the user's theme applies with no rebuild", async (context) => {
  const { page, box } = await openChat(context, [], {
    hash: "",
    files: { ".config/pi2/chat/theme.css": "\ufeff:host {\r\n  --background: rgb(1, 2, 3);\r\n}\r\n" },
  });
  await page.getByLabel("Token").fill("wrong");
  await page.keyboard.press("Enter");
  await page.getByText("That is not this server's token").waitFor();
  await page.getByLabel("Token").fill(` ${TOKEN} `);
  await page.keyboard.press("Enter");
  await page.getByText("What shall we work on?").waitFor();
  await box.and(page.locator(":focus")).waitFor();
  expect(await page.locator("pi2-chat").evaluate((chat) => getComputedStyle(chat).backgroundColor)).toBe(
    "rgb(1, 2, 3)",
  );
});

test("a page of a listed origin can embed the component", async (context) => {
  let html = "";
  const site = createServer((_, response) => response.setHeader("content-type", "text/html").end(html));
  await once(site.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => void site.close());
  const origin = `http://127.0.0.1:${site.address().port}`;
  const { page, log, say, server, send } = await openChat(context, ["Hello there."], {
    config: `server: { origins: ["${origin}"] }`,
  });
  html = `<pi2-chat session="embedded" style="height: 500px"></pi2-chat>
    <script>document.querySelector("pi2-chat").token = "${TOKEN}"</script>
    <script type="module" src="${server.url}/chat/chat.js"></script>`;
  await page.goto(origin);
  await say("Hello");
  await log.getByText("Hello there.").waitFor();
  expect((await send("/v1/sessions")).body.sessions).toMatchObject([{ session_id: "embedded" }]);
});

test("only the chat's own files are served, the user's before ours", async () => {
  const { send } = await setUp([], {
    files: { ".config/pi2/chat/index.html": "Mine", ".config/pi2/chat/.hidden.css": "" },
  });
  expect(await send("/chat")).toMatchObject({ text: "Mine", headers: { "content-type": "text/html; charset=utf-8" } });
  expect((await send("/chat/chat.js")).headers["content-type"]).toMatch(/javascript/);
  for (const name of ["..%2Fconfig.yaml", "..%2Fmain.js", "../main.js", ".hidden.css", "none.js", "%00.js"])
    expect([name, (await send(`/chat/${name}`)).status]).toEqual([name, 404]);
});

test("a long session shows its last turns, and the rest on request", async (context) => {
  const { page, log, chat, button } = await openChat(context, Array(32).fill("Reply."));
  for (let turn = 1; turn <= 32; turn++) await chat("long", `Turn ${turn}`);
  await page.evaluate(() => location.assign("#session=long"));
  await button("Show 2 earlier turns").waitFor();
  expect(await log.locator(".user").first().textContent()).toBe("Turn 3");
  // To scroll there would load them by itself.
  await button("Show 2 earlier turns").dispatchEvent("click");
  await log.getByText("Turn 1", { exact: true }).waitFor();
  expect(await log.locator(".user").count()).toBe(32);
});

test("one turn of many steps shows its end, and the rest as the reader scrolls up", async (context) => {
  const steps = Array.from({ length: 200 }, (_, n) => ({
    text: `Step ${n}.`,
    ...call("read_file", { path: `${n}.txt` }),
  }));
  const files = Object.fromEntries(steps.map((_, n) => [`app/${n}.txt`, "text"]));
  const { page, log, chat } = await openChat(context, [...steps, "The end."], { files });
  await chat("long", "Read them all");
  await page.evaluate(() => location.assign("#session=long"));
  await log.getByText("The end.").waitFor();
  expect(await log.locator(".markdown").count()).toBeLessThan(60);
  await page.mouse.move(700, 300);
  await eventually(async () => {
    await page.mouse.wheel(0, -3000);
    return log.locator(".user").count();
  }).toBe(1);
  expect(await log.locator(".markdown").allTextContents()).toEqual([...steps.map(({ text }) => text), "The end."]);
});

test("emphasis beside Chinese punctuation and named entities are rendered, but not in code", async (context) => {
  const { log, say, ended } = await openChat(context, [
    "**重要：**请注意 &copy; &mdash; &#x1F600; &amp;lt; &nosuch; `&copy;`",
  ]);
  await say("go");
  await ended();
  expect(await log.locator("strong").textContent()).toBe("重要：");
  expect(await log.locator(".markdown").textContent()).toBe("重要：请注意 © — 😀 &lt; &nosuch; &copy;");
});

test("where the server chooses the model, the header never gives the provider's name for it", async (context) => {
  const reply = held("Hello.");
  const { page, say, model, restart } = await openChat(context, [reply]);
  await restart({ endpoint: model.url });
  await page.reload();
  await page.getByRole("button", { name: "Model: default model" }).waitFor();
  await say("go");
  await reply.reached;
  await page.getByRole("button", { name: "Model: mock" }).waitFor();
  reply.release();
});

test("the model's plan is shown as a checklist, and its question takes a choice or other words", async (context) => {
  const steps = [
    { step: "Read <b>it</b>", status: "completed" },
    { step: "Ask", status: "in_progress" },
  ];
  const ask = call("ask_user", { question: "Which colour?", options: ["Red", "Blue"] });
  const { page, log, say, button, model } = await openChat(context, [
    call("update_plan", { steps }),
    ask,
    ask,
    "Done.",
  ]);
  const answer = () => model.requests.at(-1).body.messages.at(-1).content;
  await say("go");
  await button("Blue").waitFor();
  await page.reload();
  // It is folded, to leave room for the question.
  await page.getByText("Plan 1/2").click();
  await eventually(() => page.getByRole("region", { name: "Plan" }).getByRole("listitem").allTextContents()).toEqual([
    "✓Read <b>it</b>",
    "●Ask",
  ]);
  await button("Blue").click();
  await eventually(answer).toContain("Blue");
  await page.locator(".question:enabled").getByLabel("Your answer").fill("Green");
  await page.keyboard.press("Enter");
  await log.getByText("Done.", { exact: true }).waitFor();
  expect(answer()).toContain("Green");
});

test("the first load is under 150 kB", async (context) => {
  const { page } = await openChat(context, []);
  await page.getByText("What shall we work on?").waitFor();
  const loaded = await page.evaluate(() =>
    performance
      .getEntries()
      .flatMap(({ name, transferSize }) => (name.includes("/chat") ? [[name, transferSize]] : [])),
  );
  expect(loaded.find(([name]) => name.endsWith("chat.js"))[1]).toBeGreaterThan(10_000);
  expect(loaded.reduce((sum, [, bytes]) => sum + bytes, 0)).toBeLessThan(150_000);
});
