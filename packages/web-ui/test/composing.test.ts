// What is written in the box: drafts, queued text, mentions and attachments.
import { expect, test } from "vitest";
import { call, PNG } from "#test-support";
import { HANG, held } from "../../../apps/server/test/harness.ts";
import { pdf } from "../../tools/test/samples.ts";
import { eventually, openChat } from "./browser.ts";

const lastSaid = (model) => JSON.stringify(model.requests.at(-1).body.messages.at(-1));
const base64 = (text) => Buffer.from(text).toString("base64");

/** Pastes or drops files, given as `{name: base64}`, or with a number for so many zeros. */
const bring = (target, how, files) =>
  target.evaluate(
    (element, [how, files]) => {
      const data = new DataTransfer();
      for (const [name, content] of Object.entries(files)) {
        const bytes =
          typeof content === "number"
            ? new Uint8Array(content)
            : Uint8Array.from(atob(content), (one) => one.charCodeAt(0));
        data.items.add(new File([bytes], name));
      }
      const options = { bubbles: true, cancelable: true, clipboardData: data, dataTransfer: data };
      element.dispatchEvent(new (how === "paste" ? ClipboardEvent : DragEvent)(how, options));
    },
    [how, files],
  );

test("a draft and its attachment outlast a reload and a closed tab, and two tabs share them", async (context) => {
  const { page, box, openTab, model } = await openChat(context, ["Read."]);
  await box.fill("Look at\nthis");
  await bring(box, "paste", { "notes.txt": base64("some notes") });
  await page.getByRole("listitem").getByText("notes.txt").waitFor();
  const second = await openTab();
  await eventually(() => second.box.inputValue()).toBe("Look at\nthis");
  await second.box.fill("Look at that");
  await eventually(() => box.inputValue()).toBe("Look at that");
  await page.reload();
  await eventually(() => box.inputValue()).toBe("Look at that");
  await Promise.all([page.close(), second.page.close()]);

  const third = await openTab("#");
  await third.page.getByRole("button", { name: /^Look at that\s*Draft/ }).click();
  await eventually(() => third.box.inputValue()).toBe("Look at that");
  await third.box.press("Enter");
  await third.log.getByText("Read.").waitFor();
  expect(lastSaid(model)).toMatch(/Look at that.*some notes/);
  await third.ended();
  expect(await third.page.evaluate(() => localStorage.length)).toBe(0);
});

test("where the browser stores nothing, a draft still outlasts a look at another session", async (context) => {
  const { page, box, button } = await openChat(context, []);
  await page.evaluate(() => {
    Storage.prototype.setItem = () => {
      throw new Error("Full");
    };
  });
  await box.fill("Keep me");
  await button("New session").click();
  await eventually(() => box.inputValue()).toBe("");
  await page.goBack();
  await eventually(() => box.inputValue()).toBe("Keep me");
});

test("a key that is typed after /provider is never stored", async (context) => {
  const { page, box } = await openChat(context, []);
  await box.fill("/provider add lab made-up-key");
  expect(await page.evaluate(() => JSON.stringify(localStorage))).toMatch(/^(?!.*made-up).*provider add lab/);
});

test("queued text stays queued over a reload, and goes back into the box in order when the turn fails", async (context) => {
  const failure = held({ error: { status: 400, body: { error: { message: "No such thing" } } } });
  const { page, log, say, box, ended, model } = await openChat(context, [failure, "Fine."]);
  const queued = () => log.locator(".queued > div").allTextContents();
  await say("go");
  await failure.reached;
  await say("One");
  await say("Two");
  await eventually(queued).toEqual(["One", "Two"]);
  await box.fill("Three");
  await page.reload();
  await eventually(queued).toEqual(["One", "Two"]);
  failure.release();
  await eventually(() => box.inputValue()).toBe("One\nTwo\nThree");
  await ended();
  await say("Something else");
  await log.getByText("Fine.").waitFor();
  expect(JSON.stringify(model.requests.at(-1).body.messages.slice(1))).not.toMatch(/One|Two/);
});

test("queued text is read at the next step, or can be taken back with its attachment", async (context) => {
  const step = held(call("read_file", { path: "." }));
  const { page, log, say, box, button, ended, model } = await openChat(context, [step, HANG]);
  await say("go");
  await step.reached;
  await bring(box, "drop", { "a.txt": base64("text of a") });
  // The page can still show "go" as queued, or show a message so before the agent has it.
  async function accepted(send) {
    const sent = page.waitForRequest((request) => request.postData()?.includes("With a file") === true);
    await send();
    await (await sent).response();
  }
  await accepted(() => say("With a file"));
  await button("Take back").click();
  await eventually(() => box.inputValue()).toBe("With a file");
  await accepted(() => box.press("Enter"));
  await log.getByRole("group", { name: "Queued" }).waitFor();
  step.release();
  await log.getByText("Half of").waitFor();
  expect(lastSaid(model)).toMatch(/With a file.*text of a/);
  await button("Stop").click();
  await ended();
  await page.reload();
  await ended();
  expect([await box.inputValue(), await log.locator(".user").allTextContents()]).toEqual(["", ["go", "With a file"]]);
});

test("a goal that is refused comes back as the form that it was, also after a reload", async (context) => {
  const { page, say, box, button, log, model } = await openChat(context, []);
  await say("/goal Tidy up --keep-green");
  await page.getByLabel("Until this passes").fill("./check.sh");
  await button("Start").click();
  await button("Deny").waitFor();
  await page.reload();
  await button("Deny").click();
  await log.getByRole("alert").waitFor();
  for (const again of [false, true]) {
    if (again) await page.reload();
    await eventually(() => box.inputValue()).toBe("Tidy up");
    expect(await page.getByLabel("Until this passes").inputValue()).toBe("./check.sh");
    expect(await page.getByLabel("Keep green").isChecked()).toBe(true);
    await eventually(() => log.getByRole("alert").count()).toBe(1);
  }
  expect(model.requests.filter(({ body }) => body?.messages)).toEqual([]);
});

test("@ completes the project's files and attaches them, and any other mention stays text", async (context) => {
  const { page, box, log, model } = await openChat(context, ["Seen."], {
    files: { "app/src/parser.ts": "text of the parser", "app/my notes.md": "text of the notes" },
  });
  await box.pressSequentially("Compare @prs");
  await page.getByRole("option", { name: "src/parser.ts" }).waitFor();
  await box.press("Enter");
  await box.pressSequentially("with @notes");
  await page.getByRole("option", { name: "my notes.md" }).click();
  await box.pressSequentially("and @types/node.");
  expect(await box.inputValue()).toBe('Compare @src/parser.ts with @"my notes.md" and @types/node.');
  await box.press("Enter");
  await log.getByText("Seen.").waitFor();
  expect(lastSaid(model)).toMatch(/text of the parser.*text of the notes/);
  expect(await log.locator(".attached .gist").allTextContents()).toEqual(["src/parser.ts", "my notes.md"]);
});

test("images, PDFs and text files are pasted, dropped or chosen, and a bad one is refused with the draft kept", async (context) => {
  const { page, box, log, button, model } = await openChat(context, ["Seen."]);
  const chips = () => page.locator(".chips .name").allTextContents();
  await box.fill("What is this?");
  await bring(box, "paste", { "shot.png": PNG });
  await bring(log, "drop", { "huge.png": 8_000_000 });
  await page.getByRole("alert").getByText("huge.png is too large").waitFor();
  await bring(log, "drop", { "program.bin": 100 });
  await page
    .locator("[type=file]")
    .setInputFiles({ name: "a.csv", mimeType: "text/csv", buffer: Buffer.from("\ufeffx,y\r\n") });
  await eventually(chips).toEqual(["shot.png", "program.bin", "a.csv"]);

  await box.press("Enter");
  await log.getByRole("alert").getByText("program.bin cannot be attached: it is not text").waitFor();
  await eventually(chips).toEqual(["shot.png", "program.bin", "a.csv"]);
  expect(await box.inputValue()).toBe("What is this?");
  await button("Remove program.bin").click();
  await bring(box, "drop", { "terms.pdf": base64(pdf([["Terms"]])) });
  await box.press("Enter");
  await log.getByText("Seen.").waitFor();
  expect(lastSaid(model)).toContain(PNG);
  expect(lastSaid(model)).toMatch(/x,y.*Terms/);
  expect(await log.locator(".attached .gist").allTextContents()).toEqual(["shot.png", "a.csv", "terms.pdf"]);
});
