import { expect, test } from "vitest";
import { titleOf } from "../src/digest.ts";

test.each([
  ["Goal: Port it\n\nThis is round 1.", "Goal: Port it"],
  ["\r\n\r\nFix this\r\nand that \r\n \r\nThe log", "Fix this and that"],
  ["Hello,\n\nwhy this:\n\nENOENT\n\nThanks", "Hello, why this: ENOENT"],
])("the title of %j is its first paragraph, unless that only leads in", (text, title) => {
  expect(titleOf({ role: "user", content: [{ type: "text", text }] })).toBe(title);
});
