import { expect, test } from "vitest";
import { WIRES } from "../src/wires.ts";
import { post, serve } from "./client.ts";

/**
 * A case is `[rule, words of its error, request fields, { service, headers, status }]`; the rule "none" must pass.
 * `elsewhere` names the rules that need an earlier reply, which signatures.test.ts covers.
 */
export function testRules(wire, cases, elsewhere) {
  const rows = cases.map(([rule, words, fields, more = {}]) => ({ rule, words, fields, ...more }));

  test.each(rows.filter(({ rule }) => rule !== "none"))("$rule refuses with $words", async (row) => {
    const server = await serve({ service: row.service, script: ["unused"] });
    const response = await post(server, wire, row.fields, row.headers);
    expect(server.requests[0].rule).toBe(row.rule);
    expect(response.status).toBe(row.status ?? 400);
    expect(await response.text()).toContain(row.words);
    expect(server.rejections).toEqual([expect.stringContaining(row.words)]);
    expect(server.remaining).toBe(1);
  });

  test.each(rows.filter(({ rule }) => rule === "none"))("accepts $words", async (row) => {
    const server = await serve({ service: row.service, script: ["ok"] });
    const response = await post(server, wire, row.fields, row.headers);
    expect(server.rejections).toEqual([]);
    expect(response.status).toBe(200);
  });

  test("every rule has a case", () => {
    const covered = new Set([...rows.map(({ rule }) => rule), ...elsewhere]);
    expect(Object.keys(WIRES[wire].rules).filter((name) => !covered.has(name))).toEqual([]);
  });
}

export const BODY_CASES = [
  ["json", "not valid JSON", "{nope"],
  ["surrogates", "no low surrogate", { metadata: { note: ["half \ud83d"] } }],
  ["model", "model: Field required", { model: undefined }],
  ["stream", "Stream must be set", { stream: false }],
];
