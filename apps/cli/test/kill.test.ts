import { setTimeout as sleep } from "node:timers/promises";
import { expect, test, vi } from "vitest";
import { fc, needs } from "#test-support";
import { setUp } from "./harness.ts";

const KILLS = Number(process.env.PI_TEST_KILLS ?? 12);
const KILLS_A_SESSION = 6;

/** A turn's worth of steps, each with words of its own that can be looked for. */
function* steps() {
  for (let n = 0; ; n++) {
    const calls = [
      [{ name: "bash", input: { command: `echo result-${n}-end; echo ${n} >> log` } }],
      [{ name: "write_file", input: { path: `file-${n}-end`, content: "x".repeat(20_000) } }],
      [0, 1].map((side) => ({ name: "read_file", input: { path: `missing-${n}-${side}-end` } })),
    ];
    yield { thinking: `Step ${n}.`, text: `reply-${n}-end`, calls: calls[n % 3], chunk: 2000 };
  }
}

test(`after each of ${KILLS} kills, the resume is valid and has all that was reported`, {
  timeout: KILLS * 20_000,
}, async (context) => {
  needs(context, "bash", "git");
  // The moment is so many events into the run and so many milliseconds more, so it does not depend on the machine's speed.
  const moments = fc.sample(fc.record({ events: fc.noBias(fc.nat(70)), ms: fc.noBias(fc.nat(15)) }), KILLS);
  const script = steps();

  for (let first = 0; first < KILLS; first += KILLS_A_SESSION) {
    const { pi2, server, sent } = await setUp(["Ready."], {}, { service: "anthropic" });
    const run = (...args) => pi2(["--provider", "anthropic", "--mode", "yolo", "--json", ...args]);
    await run("-p", "begin");
    server.play(
      ...Array(2000).fill(({ body }) =>
        JSON.stringify(body.messages.at(-1)).includes(`check-${checks}"`) ? "Whole." : script.next().value,
      ),
    );
    const reported = [];
    let checks = 0;

    for (const [index, { events, ms }] of moments.slice(first, first + KILLS_A_SESSION).entries()) {
      const running = run("-c", "-p", `prompt-${index}-end`);
      await vi.waitUntil(() => running.seen.stdout.split("\n").length > events, { timeout: 15_000, interval: 1 });
      await sleep(ms);
      running.child.kill("SIGKILL");
      const lines = (await running).stdout
        .split("\n")
        .slice(0, -1)
        .map((line) => JSON.parse(line));
      reported.push(
        ...lines.flatMap((event) =>
          event.type === "message" ? event.text : event.type === "tool_end" ? event.content : [],
        ),
      );

      const resumed = await run("-c", "-p", `check-${++checks}`);
      expect([resumed.code, resumed.stdout.includes('"notice"')], resumed.stdout).toEqual([0, false]);
      const request = JSON.stringify(sent());
      expect(reported.filter((text) => !request.includes(JSON.stringify(text)))).toEqual([]);
    }
    expect([server.rejections, reported.length > 0]).toEqual([[], true]);
    server.requests.length = 0;
  }
});
