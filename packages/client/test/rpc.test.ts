import { createInterface } from "node:readline";
import { PassThrough } from "node:stream";
import { expect, test } from "vitest";
import { RpcConnection, RpcError } from "../src/index.ts";

/** A connection whose other end is the test. */
function connect(protocol = 1) {
  const input = new PassThrough();
  const sent = [];
  const connection = new RpcConnection({ lines: createInterface(input), send: (line) => sent.push(JSON.parse(line)) });
  const emit = (...events) => input.write(events.map((event) => `${JSON.stringify(event)}\n`).join(""));
  emit({ type: "ready", protocol });
  return { connection, sent, emit, input };
}

test("answers find their requests in any order, and an error rejects", async () => {
  const { connection, sent, emit } = connect();
  await connection.connected();
  connection.on(() => Promise.reject(new Error("A listener's bug")));
  const answers = Promise.allSettled([connection.request({ type: "undo" }), connection.request({ type: "state" })]);
  emit({ type: "state", request_id: sent[1].id }, { type: "error", message: "No.", request_id: sent[0].id });
  expect(await answers).toMatchObject([{ reason: new RpcError("No.") }, { value: { type: "state" } }]);
});

test("prompt yields every event up to the answer, even those that came while the loop was busy", async () => {
  const { connection, emit } = connect();
  await connection.connected();
  const turn = connection.prompt("go");
  const first = turn.next();
  emit({ type: "turn_start" }, { type: "delta" }, { type: "turn_complete", request_id: 1 });
  const types = [(await first).value.type];
  for await (const { type } of turn) types.push(type);
  expect(types).toEqual(["turn_start", "delta", "turn_complete"]);
});

test.for([
  ["", "has closed"],
  ["\nnull\n", "not an event"],
  ["Welcome!\n", "not an event"],
])("after %j and the end, open and later requests reject", async ([last, message]) => {
  const { connection, input } = connect();
  await connection.connected();
  const open = connection.request({ type: "state" });
  input.end(last);
  await expect(open).rejects.toThrow(message);
  await expect(connection.request({ type: "state" })).rejects.toThrow(RpcError);
});

test("another protocol is refused", async () => {
  await expect(connect(2).connection.connected()).rejects.toThrow("speaks protocol 2");
});
