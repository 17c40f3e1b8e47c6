import { expect, test } from "vitest";
import { clientOf, HANG } from "../../server/test/harness.ts";
import { setUp } from "./harness.ts";

async function serving(pi2, args = []) {
  const process = pi2(["serve", "--port", "0", ...args]);
  await process.prints("stdout", "\n");
  const link = new URL(process.seen.stdout);
  return { process, link, ...clientOf(link.origin, link.hash.replace("#token=", "")) };
}

test("pi2 serve prints its link, stops on a signal, and leaves sessions that the command resumes", async () => {
  const { pi2, sent } = await setUp(["One.", HANG, "Two."]);
  const { process, link, chat, stream } = await serving(pi2);
  expect(link.href).toMatch(/^http:\/\/127\.0\.0\.1:\d+\/chat#token=.{32}$/);
  expect((await chat("mine", "over HTTP")).body.content).toBe("One.");
  const turn = await stream("mine");
  await turn.until("content");
  process.child.kill("SIGTERM");
  expect((await turn.until("done")).outcome).toBe("aborted");
  expect((await process).code).toBe(143);

  const resumed = await pi2(["-c", "-p", "and here"]);
  expect(resumed.stdout).toBe("Two.\n");
  expect(resumed.stderr).not.toContain("fork");
  expect(JSON.stringify(sent())).toContain("over HTTP");
}, 60_000);

test("what cannot be served is wrong usage, said at the start", async () => {
  const { pi2, server } = await setUp();
  const cases = [
    [["--port", new URL(server.url).port], /in use.*--port/],
    [["--port", "0", "--max-time", "1h"], /cannot take --max-time/],
    [["--port", "0", "--deny", "bsah"], /names no tool/],
  ];
  for (const [args, why] of cases)
    expect(await pi2(["serve", ...args])).toMatchObject({ code: 2, stdout: "", stderr: expect.stringMatching(why) });
}, 60_000);
