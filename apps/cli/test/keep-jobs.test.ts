import { execSync } from "node:child_process";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test, vi } from "vitest";
import { call, isRunning, needs } from "#test-support";
import { setUp } from "./harness.ts";

const PATIENTLY = { timeout: 20_000, interval: 20 };

/** Once told to, it prints more than a pipe holds, and looks whether its input has ended. It ends with its folder. */
const SERVER = `echo $$ > $1.pid; printf "Ready> "
until [ -e go ]; do [ -e server.sh ] || exit; sleep 0.05; done
seq 100000 || exit
read -t 0.1; [ $? -gt 128 ] && echo open > $1.wrote || echo closed > $1.wrote
while [ -e server.sh ]; do sleep 0.1; done`;

test("--keep-jobs leaves jobs of every kind running, with their input and output, and says how to stop them", async () => {
  const kinds = {
    background: { command: "bash server.sh background", background: true },
    terminal: { command: "bash server.sh terminal", terminal: true, timeout: 600 },
    ampersand: { command: "bash server.sh ampersand &" },
    redirected: { command: "nohup bash server.sh redirected >/dev/null 2>&1 &" },
    daemon: { command: "setsid bash server.sh daemon &" },
  };
  const calls = [...Object.values(kinds), { command: "true" }].map((input) => ({ name: "bash", input }));
  const { pi2, cwd, server } = await setUp([{ calls }, "Started."], { "app/server.sh": SERVER });
  const { code, stderr } = await pi2(["--mode", "yolo", "--keep-jobs", "-p", "Start them."]);
  const names = Object.keys(kinds);
  const read = (name) => readFileSync(join(cwd, name), "utf8").trim();
  expect(code).toBe(0);
  expect(JSON.stringify(server.requests[0].body)).toContain("Jobs keep running after you finish.");
  expect(stderr).not.toContain("ends when pi2 does");
  const left = [...stderr.matchAll(/^Left running: (.*)\n {2}To stop it: (kill -- [-\d ]+)$/gm)];
  expect(left.map(([, command]) => command)).toEqual(Object.values(kinds).map(({ command }) => command));

  writeFileSync(join(cwd, "go"), "");
  await vi.waitFor(
    () => expect(names.map((name) => read(`${name}.wrote`))).toEqual(["open", "open", "closed", "closed", "closed"]),
    PATIENTLY,
  );
  const running = () => names.filter((name) => isRunning(read(`${name}.pid`)));
  expect(running()).toEqual(names);
  for (const [, , kill] of left) execSync(kill, { shell: "bash" });
  await vi.waitFor(() => expect(running()).toEqual([]), PATIENTLY);
});

test("--keep-jobs is refused where it cannot hold, and names a job that a later sandbox ended", async (context) => {
  needs(context, "bwrap");
  const { pi2 } = await setUp([call("bash", { command: "sleep 60", background: true }), "Started."]);
  const refused = await Promise.all(
    [
      ["--mode", "auto", "-p", "x"],
      ["--goal", "x", "--until", "true"],
      ["--detach", "-p", "x"],
    ].map((flags) => pi2(["--keep-jobs", ...flags])),
  );
  expect(refused).toMatchObject(
    ["Add --sandbox off", "A goal stops its jobs", "A detached run"].map((text) => ({
      code: 2,
      stderr: expect.stringContaining(text),
    })),
  );
  const { stderr } = await pi2(["--keep-jobs"], { input: "/mode auto\nStart it.\n" });
  expect(stderr).toMatch(/Stopped, because it ran in the sandbox, which ends with pi2: sleep 60\n$/);
});
