import { HttpClient, HttpError } from "@pi2/client";
import { expect, test, vi } from "vitest";
import { call, deadUrl } from "#test-support";
import { HANG, setUp, TOKEN } from "./harness.ts";

test("the client runs a turn, hears its events, answers its question and lists the session", async () => {
  const { server } = await setUp([call("bash", { command: "touch made" }), "Made: 漢."]);
  const client = new HttpClient({ url: server.url, token: TOKEN });
  const heard = [];
  const onEvent = ({ type }) => {
    heard.push(type);
    if (type === "permission_request") client.execute("a b", { type: "permission", decision: "yes" });
  };
  const answer = await client.execute("a b", { type: "prompt", text: "go" }, { onEvent });
  expect(answer).toMatchObject({ type: "turn_complete", outcome: "done", text: "Made: 漢.", denied: [] });
  expect(heard).toEqual(expect.arrayContaining(["permission_request", "tool_end", "delta"]));
  expect(heard).not.toContain("turn_complete");
  expect((await client.sessions()).sessions).toMatchObject([{ session_id: "a b", title: "go" }]);
});

test("a refusal, a wrong token and a dead server each reject with a status", async () => {
  const { server } = await setUp();
  const onUnauthorised = vi.fn();
  const failure = (options, command = { type: "state" }, request = {}) =>
    new HttpClient({ url: server.url, token: TOKEN, onUnauthorised, ...options })
      .execute("a", command, request)
      .catch((error) => error);
  expect(await failure({}, { type: "reload" })).toMatchObject({
    status: 403,
    message: expect.stringContaining("not offered"),
  });
  expect((await failure({}, { type: "undo" }, { onEvent() {} })).message).toContain("nothing to undo");
  expect(onUnauthorised).not.toHaveBeenCalled();
  expect(await failure({ token: "wrong" })).toMatchObject({ status: 401 });
  expect(onUnauthorised).toHaveBeenCalledOnce();
  const unreachable = await failure({ url: await deadUrl() });
  expect([unreachable instanceof HttpError, unreachable.status]).toEqual([true, 0]);
});

test.for(["aborts", "throws"])("a listener that %s hangs up, which stops the turn", async (how) => {
  const { server } = await setUp([HANG]);
  const client = new HttpClient({ url: server.url, token: TOKEN });
  const stop = new AbortController();
  const onEvent = ({ type }) => {
    if (type === "delta" && how === "throws") throw new Error("A bug");
    if (type === "delta") stop.abort();
  };
  await expect(client.execute("a", { type: "prompt", text: "go" }, { onEvent, signal: stop.signal })).rejects.toThrow();
  await expect.poll(async () => (await client.sessions()).sessions[0].busy, { timeout: 20_000 }).toBe(false);
});
