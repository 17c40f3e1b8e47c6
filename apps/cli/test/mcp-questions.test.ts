import { expect, test } from "vitest";
import { ASKS_CITY, answerOf, form, sdkRemote, tripsAt } from "../../../packages/extensions/test/mcp-support.ts";
import { LISTENING, project } from "./console-harness.ts";
import { setUp } from "./harness.ts";

const ALLOW = ["--allow", "mcp__trips"];
const resultIn = (sent) => sent().messages.at(-1).content;

test("the console asks a server's questions", async () => {
  const { open, sent } = await project([ASKS_CITY, "Done."], tripsAt(await sdkRemote()));
  const pi2 = await open(ALLOW);
  pi2.type("go\r");
  expect(await pi2.shows("→ Answer")).toContain('The MCP server "trips" asks: Tell me more.');
  pi2.type("\r");
  await pi2.shows("It may stay empty.");
  pi2.type("Oslo\r");
  expect(await pi2.shows("→ Send")).toContain("city: Oslo");
  pi2.type("\r");
  await pi2.shows("Done.");
  expect(resultIn(sent)).toBe(answerOf("Oslo"));
});

test("a long form leaves its answers in view", async () => {
  const fields = Object.fromEntries([..."abcdefghijklmnopqrstuvwxyz"].map((name) => [name, { type: "string" }]));
  const asks = { calls: [{ name: "mcp__trips__ask", input: form(fields) }] };
  const { open, sent } = await project([asks, "Done."], tripsAt(await sdkRemote()));
  const pi2 = await open(ALLOW);
  pi2.type("go\r");
  expect(await pi2.shows(LISTENING)).toMatch(/z: \(empty\)[\s\S]*1 {2}Answer[\s\S]*3 {2}Decline/);
  pi2.type("3");
  await pi2.shows("Done.");
  expect(resultIn(sent)).toBe('{"action":"decline"}');
});

test("line mode asks them too", async () => {
  const { pi2, sent } = await setUp([ASKS_CITY, "Done."], tripsAt(await sdkRemote()));
  await pi2(ALLOW, { input: "go\nanswer\nOslo\nsend\n" });
  expect(resultIn(sent)).toBe(answerOf("Oslo"));
});

test("a piped line that was not meant as an answer is not sent to the server", async () => {
  const { pi2, sent } = await setUp([ASKS_CITY, "Done.", "Again."], tripsAt(await sdkRemote()));
  await pi2(ALLOW, { input: "go\nmy next prompt\n" });
  const contents = sent().messages.map(({ content }) => content);
  expect(contents.slice(-3)).toEqual(['{"action":"cancel"}', "Done.", "my next prompt"]);
});

test("with -p and no terminal, they are declined, and the user is told", async () => {
  const { pi2, sent } = await setUp([ASKS_CITY, "Done."], tripsAt(await sdkRemote()));
  const { code, stderr } = await pi2([...ALLOW, "-p", "go"]);
  expect([code, resultIn(sent)]).toEqual([0, '{"action":"decline"}']);
  expect(stderr).toContain("Declined: nobody is there to answer.");
});
