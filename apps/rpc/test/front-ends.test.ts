import { readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { call } from "#test-support";
import { editor } from "./editor.ts";
import { lines, setUp, storedSessions, until } from "./harness.ts";

const TASK = "Make the greeting warmer, and check it.";
const FLAGS = ["--allow", "bash(./check)", "--deny", "read(private)"];

const numbered = ({ calls, ...reply }, step) => ({
  ...reply,
  calls: calls?.map((one, index) => ({ ...one, id: `call_${step}_${index}` })),
});
const SCRIPT = [
  {
    thinking: "Read it first.",
    calls: [call("read_file", { path: "a.txt" }), call("read_file", { path: "private" })].flatMap(({ calls }) => calls),
  },
  { text: "Editing.", ...call("edit_file", { path: "a.txt", old_string: "hi", new_string: "héllo 😀" }) },
  call("bash", { command: "./check" }),
  { text: "It is warmer." },
].map(numbered);

const FRONT_ENDS = {
  "-p": ({ pi2 }) => pi2([...FLAGS, "-p", TASK]),
  rpc: ({ pi2 }) => pi2([...FLAGS, "--rpc"], { input: lines({ type: "prompt", text: TASK }) }),
  async acp(rig) {
    const zed = await editor(rig, { args: FLAGS });
    await (await zed.open()).prompt(TASK);
    await zed.hangUp();
  },
  async http({ pi2 }) {
    const server = pi2([...FLAGS, "serve", "--port", "0", "--no-auth"]);
    const [origin] = await until(() => /http:\/\/127\.0\.0\.1:\d+(?=.*\n)/.exec(server.seen.stdout));
    const body = JSON.stringify({ session_id: "task", message: TASK });
    await (
      await fetch(`${origin}/v1/chat`, { method: "POST", headers: { "content-type": "application/json" }, body })
    ).text();
    server.child.kill("SIGTERM");
    await server;
  },
};

/** Without what no two runs share: the clock, and random ids, which are numbered as they first appear. */
function comparable(entries) {
  const ids = new Map();
  const numberOf = (id) => ids.get(id) ?? ids.set(id, ids.size).get(id);
  return JSON.parse(JSON.stringify(entries), (key, value) => {
    if (key === "time" || key === "created") return undefined;
    return ["id", "parentId", "before", "after"].includes(key) ? numberOf(value) : value;
  });
}

test("one task gives the same session entries, requests and files through -p, RPC, ACP and HTTP", async () => {
  // One home and one model server for all, since their names are in the entries.
  const rig = await setUp([], { "app/private": "" });
  writeFileSync(join(rig.cwd, "check"), "#!/bin/sh\ncat a.txt\n", { mode: 0o755 });
  const runs = {};
  for (const [name, run] of Object.entries(FRONT_ENDS)) {
    rmSync(join(rig.home, ".local"), { recursive: true, force: true });
    writeFileSync(join(rig.cwd, "a.txt"), "hi\n");
    rig.server.play(...SCRIPT);
    await run(rig);
    runs[name] = {
      sessions: storedSessions(rig.home).map(comparable),
      requests: rig.server.requests.splice(0).map(({ body }) => body),
      file: readFileSync(join(rig.cwd, "a.txt"), "utf8"),
    };
  }

  const { "-p": expected, ...others } = runs;
  const results = expected.sessions[0].flatMap(({ message }) => (message?.role === "tool" ? message : []));
  expect(results.map(({ isError }) => isError)).toEqual([false, true, false, false]);
  expect(results.at(-1).content[0].text).toBe("héllo 😀");
  for (const [name, run] of Object.entries(others)) expect(run, name).toEqual(expected);
}, 90_000);
