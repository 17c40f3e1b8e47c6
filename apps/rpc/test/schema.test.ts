import { readFileSync } from "node:fs";
import { join } from "node:path";
import { COMMANDS } from "@pi2/sdk";
import { expect, test } from "vitest";
import { checkerFor } from "./harness.ts";

const root = join(import.meta.dirname, "../../..");

test("the schema takes the manual's examples, and refuses what is wrong", async () => {
  const [isRequest, isEvent] = [checkerFor("Request"), checkerFor("Event")];
  const examples = [...readFileSync(join(root, "docs/embedding/rpc.md"), "utf8").matchAll(/^([→←]) (\{.*)$/gm)];
  expect(examples.length).toBeGreaterThan(5);
  for (const [line, way, json] of examples)
    expect(await (way === "→" ? isRequest : isEvent)(JSON.parse(json)), line).toBe(true);
  for (const wrong of [
    { type: "prompt" },
    { type: "state", more: 1 },
    { type: "set_mode", mode: "wild" },
    { type: "bye" },
  ])
    expect(await isRequest(wrong)).toBe(false);
  for (const wrong of [
    { type: "delta", kind: "tool_input", text: "" },
    { type: "error", message: 1 },
    { type: "abort" },
  ])
    expect(await isEvent(wrong)).toBe(false);
});

test("no command has a field that the protocol uses for itself", () => {
  const fields = Object.values(COMMANDS).flatMap(({ parameters }) => Object.keys(parameters.properties));
  expect(fields.filter((field) => field === "id" || field === "type")).toEqual([]);
});
