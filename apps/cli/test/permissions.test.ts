import { appendFileSync, existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { call } from "#test-support";
import { ESC, LISTENING, project } from "./console-harness.ts";
import { CONFIG, setUp } from "./harness.ts";

const APPROVALS = ".local/share/pi2/approvals.jsonl";
const CTRL_U = "\x15";
const bash = (command) => call("bash", { command });
const stored = (home) =>
  readFileSync(join(home, APPROVALS), "utf8")
    .split("\n")
    .flatMap((line) => (line.trim() ? JSON.parse(line) : []))
    .filter(({ endpoint }) => !endpoint)
    .map(({ version, project, ...rule }) => rule);

test("the console shows a command once, and lets its rule be edited and corrected", async () => {
  const { open, cwd, home } = await project([bash("touch first"), bash("touch second"), "Done."]);
  const pi2 = await open();
  pi2.type("go\r");
  expect((await pi2.shows(LISTENING)).match(/touch first/g)).toHaveLength(1);
  pi2.type("e");
  await pi2.drafts("bash(touch first)");
  pi2.type(ESC);
  await pi2.shows(LISTENING);
  pi2.type("e");
  await pi2.drafts("bash(touch first)");
  pi2.type(`${CTRL_U}bash(touch *\r`);
  await pi2.shows("must be a tool's name");
  await pi2.drafts("bash(touch *");
  pi2.type(")\r");
  expect(await pi2.shows("Done.")).toContain("Run touch first");
  expect([existsSync(join(cwd, "second")), stored(home)]).toEqual([true, [{ allow: "bash(touch *)" }]]);
  await pi2.send("/permissions", /1 {2}allow {2}this project {2}bash\(touch \*\)/);
});

test("line mode shows a command once, refuses an answer that is not offered, and takes an edited rule", async () => {
  const { pi2, cwd, home } = await setUp([bash("touch first"), bash("touch second"), "Done."]);
  const { stderr } = await pi2([], { input: "go\noutside\ne\nbash(touch *\nbash(touch *)\n" });
  expect(stderr.slice(0, stderr.indexOf("Allow?")).match(/touch first/g)).toHaveLength(1);
  expect(stderr).toMatch(/does not offer "outside".*must be a tool's name/s);
  expect([existsSync(join(cwd, "second")), stored(home)]).toEqual([true, [{ allow: "bash(touch *)" }]]);
});

test("line mode shows all of a command that its row cuts short", async () => {
  const command = `touch ${"a".repeat(200)}\ntouch b`;
  const { pi2 } = await setUp([bash(command), "Done."]);
  expect((await pi2([], { input: "go\nn\n" })).stderr).toContain(`bash wants to run ${command}\n`);
});

test("always for a tool in a virtual environment holds for other files, and in a later run", async () => {
  const script = [bash(".venv/bin/pytest -q a.py"), bash(".venv/bin/pytest -q b.py"), "One."];
  const { pi2 } = await setUp([...script, bash("venv/bin/pytest c.py"), "Two."]);
  expect((await pi2([], { input: "go\na\n" })).stderr.match(/Allow\?/g)).toHaveLength(1);
  expect((await pi2(["-p", "go"])).stderr).not.toContain("Refused");
});

test("/permissions adds and removes rules, which hold at once", async () => {
  const { pi2, cwd, home } = await setUp(["a", "b", "c", "d"].flatMap((name) => [bash(`touch ${name}`), "Done."]));
  const lines = [
    ...["/permissions allow 'bash(touch *)'", "go"],
    ...["/permissions deny bash(touch)", "go"],
    ...["/permissions remove 2", "go"],
    ...["/permissions remove bash(touch *)", "go", "/permissions"],
  ];
  const { stdout, stderr } = await pi2([], { input: lines.join("\n") });
  expect(["a", "b", "c", "d"].filter((name) => existsSync(join(cwd, name)))).toEqual(["a", "c"]);
  expect(stderr).toContain("The deny rule bash(touch) forbids that.");
  expect([stdout, stored(home)]).toEqual([expect.stringContaining("There are no rules."), []]);
});

test("/permissions says where each rule comes from, and what is wrong with a change", async () => {
  const { pi2, home } = await setUp([], { [CONFIG]: "permissions: { deny: ['read(secrets/**)'] }" });
  const run = (line) => pi2(["--allow", "bash(make)"], { input: line });
  await run("/permissions allow confined(*)\n/permissions deny write_file");
  expect((await run("/permissions")).stdout.split("\n").slice(0, 4)).toEqual([
    "1  allow  a flag        bash(make)",
    "2  allow  this project  confined(*)",
    "3  deny   the config    read(secrets/**)",
    "4  deny   this project  write_file",
  ]);
  for (const [argument, error] of [
    ["remove 1", "Start pi2 without that flag"],
    ["remove read(secrets/**)", "permissions.deny of your config"],
    ["remove 9", "There is no rule 9"],
    ["allow pytest", "write bash(pytest *)"],
    ["deny confined(*)", "can only allow"],
    ["forget 1", "/permissions remove N"],
  ])
    expect(await run(`/permissions ${argument}`)).toMatchObject({ code: 2, stderr: expect.stringContaining(error) });
  // The first release passes over these fields, and would refuse to start on an `allow` of an unknown kind.
  expect(stored(home)).toEqual([{ confined: "confined(*)" }, { deny: "write_file" }]);
});

test("sessions that add and remove rules at the same time lose no line", async () => {
  const { pi2, home } = await setUp();
  await pi2([], { input: "/permissions allow bash(é)" });
  const foreign = { version: 1, project: "/elsewhere", allow: "bash(a 0)" };
  appendFileSync(join(home, APPROVALS), JSON.stringify(foreign));
  const rules = (name) => Array.from({ length: 40 }, (_, at) => `bash(${name} ${at})`);
  const session = (name) => {
    const lines = rules(name).flatMap((rule, at) => [`allow ${rule}`, ...(at % 2 ? [] : [`remove ${rule}`])]);
    return pi2([], { input: lines.map((line) => `/permissions ${line}\n`).join("") });
  };
  await Promise.all(["a", "b", "c"].map(session));
  const kept = ["a", "b", "c"].flatMap((name) => rules(name).filter((_, at) => at % 2));
  expect(
    stored(home)
      .map(({ allow }) => allow)
      .sort(),
  ).toEqual(["bash(é)", "bash(a 0)", ...kept].sort());
});

test("the sandbox's network can be packages, by flag and in the config, and no other word", async () => {
  const { pi2 } = await setUp(["Hi."], { [CONFIG]: "sandbox: { network: packages }" });
  expect((await pi2(["--sandbox-network", "packages", "-p", "go"])).code).toBe(0);
  const wrong = await pi2(["--sandbox-network", "package", "-p", "go"]);
  expect(wrong).toMatchObject({ code: 2, stderr: expect.stringContaining("packages") });
});
