import { execFileSync } from "node:child_process";
import { readFileSync, writeFileSync } from "node:fs";
import { totalmem } from "node:os";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { scratch } from "#test-support";
import { helperEnv } from "../src/host-programs.ts";
import { inMemoryGroup } from "../src/processes/memory.ts";
import { whyItFails } from "../src/sandbox/backends/bubblewrap.ts";
import { profileOf, seatbelt } from "../src/sandbox/backends/seatbelt.ts";

test.each([
  ["loopback: Failed RTM_NEWADDR: Operation not permitted", {}, "apparmor_parser -r"],
  [
    "setting up uid map: Permission denied",
    { "proc/sys/kernel/apparmor_restrict_unprivileged_userns": "1\n" },
    "apparmor_parser -r",
  ],
  ["No permissions to create new namespace", { ".dockerenv": "" }, "--security-opt seccomp=unconfined"],
  ["Creating new namespace failed", { "proc/sys/kernel/osrelease": "4.4.0-19041-Microsoft\n" }, "wsl --set-version"],
  [
    "Creating new namespace failed",
    { "proc/sys/user/max_user_namespaces": "0\n" },
    "sysctl -w user.max_user_namespaces",
  ],
  ["Unknown option --cap-drop", {}, "version 0.5 or later"],
])("bubblewrap's %s gets its remedy", (complaint, files, remedy) => {
  const said = whyItFails(`bwrap: ${complaint}\n`, scratch(files));
  expect([said.includes(complaint), said]).toEqual([true, expect.stringContaining(remedy)]);
});

test("our own programs are not looked for in the workspace", () => {
  const root = scratch();
  expect(helperEnv({ env: { PATH: `${root}/.venv/bin:.::/usr/bin` }, workspace: [root] }).PATH).toBe("/usr/bin");
});

describe("Seatbelt", () => {
  const paths = [
    { path: '/w/a "b"/.env', access: "hidden" },
    { path: "/w/.git/hooks", access: "read" },
    { path: "/w", access: "write" },
  ] as const;
  const rules = { paths: [...paths], isolated: true, folder: "" };

  test("the profile denies by default, lets inner rules win, and opens only the proxy's port", () => {
    const lines = profileOf({ ...rules, network: { port: 4321 } }).split("\n");
    expect(lines.slice(0, 2)).toEqual(["(version 1)", "(deny default)"]);
    expect(lines.filter((line) => /subpath|network-outbound/.test(line))).toEqual([
      '(allow file-read* file-write* (subpath "/w"))',
      '(deny file-read* (subpath "/w/a \\"b\\"/.env"))',
      '(deny file-write* (subpath "/w/a \\"b\\"/.env"))',
      '(allow file-read* (subpath "/w/.git/hooks"))',
      '(deny file-write* (subpath "/w/.git/hooks"))',
      '(allow network-outbound (remote ip "localhost:4321"))',
    ]);
    expect(lines).toContain('(deny file-write-unlink (literal "/w/.git"))');
    expect(() =>
      profileOf({ ...rules, network: "all", paths: [{ path: `/${"a".repeat(1024)}`, access: "read" }] }),
    ).toThrow("too long");
  });

  const BWRAP = 'bwrap --ro-bind / / --bind "$(dirname "$4")" "$(dirname "$4")"';
  test.each([
    ["confines nothing", 'exec "$@"', "it let a program write outside"],
    ["rejects the profile", "echo 'sandbox-exec: syntax error' >&2; exit 65", "syntax error"],
    ...(process.platform === "linux"
      ? [
          ["confines only files", `exec ${BWRAP} "$@"`, "it let a program connect"],
          ["confines both", `exec ${BWRAP} --unshare-net "$@"`, undefined],
        ]
      : []),
  ])("its self-test sees a sandbox-exec that %s", async (_, script, failure) => {
    const program = join(scratch(), "sandbox-exec");
    writeFileSync(program, `#!/bin/sh\nPATH=${process.env.PATH}; shift 2; ${script}`, { mode: 0o755 });
    expect(await seatbelt(program).problem()).toEqual(failure && expect.stringContaining(failure));
  });
});

describe("a cgroup", () => {
  const machine = (parent: string, more = {}) =>
    scratch({
      "proc/self/cgroup": `0::/${parent}/terminal.scope\n`,
      [`sys/fs/cgroup/${parent}/cgroup.subtree_control`]: "memory pids\n",
      ...more,
    });
  const DELEGATED = "user.slice/user@1000.service/app.slice";

  test("is made where systemd has delegated one", () => {
    const root = machine(DELEGATED);
    const group = join(root, "sys/fs/cgroup", DELEGATED, `pi2-${process.pid}`);
    const [program, ...args] = inMemoryGroup(["sh", "-c", "echo $$"], root);
    expect(execFileSync(program, args, { encoding: "utf8" })).toBe(readFileSync(join(group, "cgroup.procs"), "utf8"));
    expect(Number(readFileSync(join(group, "memory.max"), "utf8"))).toBe(Math.floor(totalmem() * 0.8));
  });

  test("is not made elsewhere, nor where it would lift a limit", () => {
    const limited = machine(DELEGATED, { [`sys/fs/cgroup/${DELEGATED}/terminal.scope/memory.max`]: "1000000\n" });
    for (const root of [machine("system.slice"), limited, scratch()])
      expect(inMemoryGroup(["sh"], root)).toEqual(["sh"]);
  });
});
