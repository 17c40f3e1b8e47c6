import { createHash } from "node:crypto";
import { join } from "node:path";
import { expect, test } from "vitest";
import { scratch } from "#test-support";
import { SessionStore } from "../src/index.ts";
import { replied, said, saved } from "./harness.ts";

async function exported({ store, path }, format) {
  let text = "";
  await store.export(path, format, (piece) => {
    text += piece;
  });
  return text;
}

const fixture = () => ({
  store: new SessionStore(scratch(), "/"),
  path: join(import.meta.dirname, "fixtures/v1/sessions/shop-1duuikcov4keh/2026-12-26T10-21-45-oh70fvtdrq.jsonl"),
});

test.each(["markdown", "html"])("%s has the whole current branch, also what was compacted", async (format) => {
  const text = await exported(fixture(), format);
  expect(text).toMatch(/The price.*Raise the.*data:image\/png;base64,.*Thinking.*read_file.*compacted.*It is there/s);
  expect(text).not.toContain("German");
});

test("in HTML, no field of a conversation can become markup", async () => {
  const attack = `</pre></title>"><script>alert(1)</script><img src=x onerror=alert(1)>`;
  const content = [
    { type: "thinking", text: attack },
    { type: "tool_call", id: "1", name: attack, input: { [attack]: attack } },
  ];
  const reply = { type: "message", message: { ...replied("").message, content, origin: { model: attack } } };
  const image = said("", { content: [{ type: "image", mediaType: attack, data: attack }] });
  const page = await exported(
    saved([said(attack), reply, said(attack, { role: "tool", callId: "1", name: attack }), image]),
    "html",
  );

  const tags = new Set([...page.matchAll(/<(\w+)/g)].map(([, name]) => name));
  expect([...tags].join(" ")).toBe("html meta title style h1 section h2 time p details summary pre");
  expect(page.match(/<details( open)?>/g)).toEqual(["<details>", "<details open>", "<details>"]);
  const [, style] = /<style>(.*)<\/style>/s.exec(page);
  const hash = createHash("sha256").update(style).digest("base64");
  expect(page).toContain(`default-src 'none'; img-src data:; style-src 'sha256-${hash}'`);
});

test("in Markdown, code stays code, and nothing outside it is a tag, an image or a control character", async () => {
  const reply = replied("Use `a<b>` not <script>, ![x](http://x)\u001b[2J\n\n  ```html\n  <b>open");
  const result = said("```\n<i>", { role: "tool", callId: "1", name: "read_file" });
  expect(await exported(saved([said("<h1>"), reply, result]), "markdown")).toBe(
    [
      "# \\<h1\\>",
      "## User",
      "\\<h1>",
      "## Assistant (small)",
      "Use `a<b>` not \\<script>, \\![x](http://x)\uFFFD[2J",
      "```html\n<b>open\n```",
      "**Result: read_file**",
      "````\n```\n<i>\n````\n",
    ].join("\n\n"),
  );
});
