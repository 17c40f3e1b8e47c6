import { setImmediate } from "node:timers/promises";
import { expect, test, vi } from "vitest";
import { gate, setUp } from "./harness.ts";

test("the stream waits for a listener that is behind, and loses nothing", async () => {
  const reader = gate();
  let behind = false;
  const { agent, of, server } = await setUp([{ text: "abcdef", chunk: 1 }], {
    drained: () => (behind ? reader.opened : undefined),
  });
  agent.on((event) => {
    if (event.type === "delta") behind = event.text === "b";
  });
  const running = agent.run("go");
  await vi.waitUntil(() => behind, 20_000);
  await server.requests[0].closed;
  await setImmediate();
  expect(of("delta").map(({ text }) => text)).toEqual(["a", "b"]);
  reader.open();
  expect(await running).toMatchObject({ outcome: "done", text: "abcdef" });
});

test("an abort ends the wait for a listener that never catches up", async () => {
  const { agent, server } = await setUp(["never asked for"], { drained: () => gate().opened });
  const running = agent.run("go");
  await setImmediate();
  agent.abort();
  expect(await running).toMatchObject({ outcome: "aborted" });
  expect(server.requests).toEqual([]);
});

test("queued messages are shown, and can be taken back while the turn goes on", async () => {
  const [asked, reply] = [gate(), gate()];
  const { agent, server } = await setUp([
    () => {
      asked.open();
      return reply.opened;
    },
  ]);
  const running = agent.run("go");
  await asked.opened;
  agent.followUp("later");
  agent.steer("now");
  expect(agent.state.queued).toEqual({ steering: ["now"], followUps: ["later"] });
  expect(agent.takeBack().map(({ content }) => content[0].text)).toEqual(["now", "later"]);
  expect(agent.state.queued).toEqual({ steering: [], followUps: [] });
  reply.open("Done.");
  expect(await running).toMatchObject({ outcome: "done", text: "Done." });
  expect(server.requests).toHaveLength(1);
});
