import { expect, test } from "vitest";
import { prefixBreaks } from "../src/index.ts";
import { user, WIRES } from "./client.ts";

const request = (wire, turns, more = {}) => ({
  wire,
  body: { model: "mock", [wire === "responses" ? "input" : "messages"]: turns.map(user), ...more },
});

test.each(WIRES)("on %s, only a request that extends the one before keeps the prefix", (wire) => {
  const first = request(wire, ["a", "b"]);
  const breaks = (...rest) => prefixBreaks([first, request(wire, ...rest)]);
  expect({
    same: breaks(["a", "b"]),
    longer: breaks(["a", "b", "c"], { max_tokens: 5 }),
    shorter: breaks(["a"]),
    edited: breaks(["A", "b", "c"]),
    model: breaks(["a", "b"], { model: "other" }),
    tools: breaks(["a", "b"], { tools: [{ name: "ls", function: { name: "ls" } }] }),
  }).toEqual({ same: 0, longer: 0, shorter: 1, edited: 1, model: 1, tools: 1 });
});

test.each(["chat", "messages"])("on %s, a cache mark may move", (wire) => {
  const marked = (text) => [{ type: "text", text, cache_control: { type: "ephemeral" } }];
  expect(prefixBreaks([request(wire, [marked("a")]), request(wire, ["a", marked("b")])])).toBe(0);
});

test("each break counts once", () => {
  const systems = ["one", "two", "two", "three"];
  expect(prefixBreaks(systems.map((system) => request("messages", ["a"], { system })))).toBe(2);
});
