// The options checkout, privateFolder and sendFile.
import { execFileSync } from "node:child_process";
import { existsSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { call, needs } from "#test-support";
import { changesInCheckout, publishCheckout, readSetup, shrinkCheckout } from "../src/manage/index.ts";
import { CONFIG, LAB, setUp } from "./harness.ts";

const DATA = ".local/share/pi2";
const PASSWORD = "made-up-9f3b7c1e5d8a2046";
const bash = (command, more = {}) => call("bash", { command, ...more });

async function project(script, files = {}) {
  const rig = await setUp(script, {
    ...LAB,
    "app/a.txt": "committed\n",
    "app/show.sh": "cat node_modules/dep/index.js .env\n",
    "app/gone.txt": "gone\n",
    "app/.gitignore": "node_modules\n.env\n",
    "app/node_modules/dep/index.js": "dependency\n",
    "app/.env": `DB_PASSWORD=${PASSWORD}\n`,
    ...files,
  });
  const [root, env] = [join(rig.home, "app"), { HOME: rig.home, PATH: process.env.PATH }];
  const sh = (line) => execFileSync("bash", ["-ec", line], { cwd: root, env, encoding: "utf8" }).trim();
  sh("rm -r .git; git init -qb main; git add -A; git -c user.name=A -c user.email=a@example.com commit -qm Start");
  const results = () => rig.events.filter(({ type }) => type === "tool_end").map(({ content }) => content);
  return {
    ...rig,
    sh,
    results,
    setup: await readSetup({ cwd: root, env }),
    inData: (path) => join(rig.home, DATA, path),
  };
}

test("a checkout leaves the project's files alone, survives a shrink, and goes to a branch", async (context) => {
  needs(context, "git", "bwrap");
  const rig = await project([
    call("read_file", { path: "a.txt" }),
    "Read.",
    bash("sh show.sh; git log --format=%s; echo b > a.txt; rm gone.txt; echo new > new.txt"),
    "Done.",
    bash("cat a.txt node_modules/dep/index.js; git status --short"),
    "Seen.",
  ]);
  rig.sh("echo mine > a.txt");
  const [checkout, privateFolder] = [rig.inData("one"), rig.inData("own")];
  const first = await rig.open({ checkout, privateFolder, mode: "auto" });
  await first.say();
  expect(rig.results()[0]).toContain("committed");
  expect(existsSync(join(checkout, "checkout/node_modules"))).toBe(false);
  await first.say();
  expect(rig.results()[1]).toMatch(/dependency\n#.*\nStart/);
  await first.close();

  const changed = ["a.txt", "gone.txt", "new.txt"];
  expect(await changesInCheckout(rig.setup, checkout)).toEqual({
    paths: changed,
    patch: expect.stringContaining("+new"),
  });
  expect(await shrinkCheckout(rig.setup, checkout)).toBe("shelved");
  expect(readdirSync(join(checkout, "checkout"))).toEqual([".git"]);
  expect(existsSync(join(checkout, "checkpoints"))).toBe(false);
  expect(await changesInCheckout(rig.setup, checkout)).toEqual({
    paths: changed,
    patch: expect.stringContaining("+new"),
  });
  const second = await rig.open({ checkout, privateFolder, mode: "auto", continue: true });
  await second.say();
  expect(rig.results()[2]).toContain("b\ndependency\n M a.txt\n D gone.txt\n?? new.txt");

  const branch = await publishCheckout(rig.setup, checkout, "Change a");
  expect(rig.sh(`git diff --name-only main ${branch}`).split("\n")).toEqual(changed);
  writeFileSync(join(checkout, "checkout/a.txt"), "c\n");
  expect(await publishCheckout(rig.setup, checkout, "Change a")).toBe(branch);
  expect(rig.sh(`git show ${branch}:a.txt; cat a.txt; git status --short`)).toBe("c\nmine\n M a.txt");

  // A branch that the user has moved is not overwritten.
  rig.sh(`git branch -f ${branch} $(git -c user.name=A -c user.email=a@example.com commit-tree -m Own main^{tree})`);
  expect(await publishCheckout(rig.setup, checkout, "Change a")).not.toBe(branch);

  await (await rig.open({ checkout: rig.inData("two") })).close();
  expect(await publishCheckout(rig.setup, rig.inData("two"), "Nothing")).toBeUndefined();
  expect(await shrinkCheckout(rig.setup, rig.inData("two"))).toBe("removed");
  expect(readdirSync(rig.inData("two"))).toEqual([]);
});

test("a private folder closes the rest of the data home and the home folder, and no yes opens it", async (context) => {
  needs(context, "git", "bwrap");
  const other = `~/${DATA}/other/notes.txt`;
  const steps = {
    own: call("read_file", { path: `~/${DATA}/own/notes.txt` }),
    ownByCommand: bash(`cat ~/${DATA}/own/notes.txt`),
    read: call("read_file", { path: other }),
    grep: call("grep", { pattern: "words", path: `~/${DATA}/own` }),
    home: call("read_file", { path: "~/diary.txt" }),
    homeByCommand: bash("sh home.sh"),
    opened: call("read_file", { path: "~/sdk/notes.txt" }),
    script: bash("sh link.sh"),
    link: call("read_file", { path: "link" }),
    send: call("send_file", { path: "link" }),
    proc: call("read_file", { path: "/proc/self/environ" }),
    unconfined: bash("true", { unconfined: true }),
    guarded: bash(`x='cat ${other}; echo x > ~/escaped'; eval "$x"`),
    config: call("write_file", { path: `~/${CONFIG}`, content: "mode: yolo\n" }),
    project: call("write_file", { path: "~/app/a.txt", content: "lost\n" }),
    ownWrite: call("write_file", { path: `~/${DATA}/own/notes.txt`, content: "changed\n" }),
    make: bash("echo made > /tmp/made.txt"),
    sendTmp: call("send_file", { path: "/tmp/made.txt" }),
    sendSecret: call("send_file", { path: "leak.txt" }),
    sendBinary: call("send_file", { path: "leak.bin" }),
  };
  // One turn each, since a run of refusals ends a turn.
  const rig = await project(
    Object.values(steps).flatMap((step) => [step, "Done."]),
    {
      [`${DATA}/own/notes.txt`]: "our words\n",
      [`${DATA}/other/notes.txt`]: "their words\n",
      "app/link.sh": `ln -s ${other} link; cat link`,
      "app/leak.txt": `password ${PASSWORD}\n`,
      "app/home.sh": "cat ~/diary.txt ~/.cache/mail/a; sh ~/.cargo/bin/tool; cat ~/opt/go/lib/a ~/sdk/notes.txt",
      "diary.txt": "their words\n",
      ".cache/mail/a": "their words\n",
      ".cargo/bin/tool": "echo usual\n",
      "opt/go/bin/go": "",
      "opt/go/lib/a": "on the PATH\n",
      "sdk/notes.txt": "opened by a rule\n",
      "app/.claude/rules/a.md": "",
      "app/leak.bin": `\0${PASSWORD}`,
    },
  );
  rig.sh(
    `ln -sf ~/diary.md .claude/rules/a.md; echo their words > ~/diary.md; git -c user.name=A -c user.email=a@example.com commit -qam Link`,
  );
  const sent = [];
  const session = await rig.open({
    checkout: rig.inData("one"),
    privateFolder: rig.inData("own"),
    mode: "auto",
    env: { PATH: `${process.env.PATH}:${rig.home}/opt/go/bin` },
    allow: ["read(~/sdk/**)"],
    prompter: { permission: async () => ({ decision: "yes" }) },
    sendFile: async ({ name, data }) => void sent.push([name, Buffer.from(data).toString()]),
  });
  for (const _ of Object.keys(steps)) await session.say();
  const result = Object.fromEntries(Object.keys(steps).map((name, at) => [name, rig.results()[at]]));

  for (const name of ["own", "ownByCommand", "grep"]) expect(result[name], name).toContain("our words");
  for (const name of ["read", "link", "send", "proc", "config", "home", "project"])
    expect(result[name], name).toContain("forbids");
  for (const name of ["unconfined", "ownWrite"]) expect(result[name], name).toContain("keeps to its");
  expect(result.homeByCommand).toContain("usual\non the PATH\nopened by a rule");
  expect(result.opened).toContain("opened by a rule");
  expect(result.sendBinary).toContain("holds a secret");
  expect(JSON.stringify(rig.server.requests.map(({ body }) => body))).not.toContain("their words");
  expect(existsSync(join(rig.home, "escaped"))).toBe(false);
  expect(readFileSync(join(rig.home, "app/a.txt"), "utf8")).toBe("committed\n");
  expect(sent).toEqual([
    ["made.txt", "made\n"],
    ["leak.txt", expect.stringMatching(/^password \[REDACTED/)],
  ]);
  await expect(rig.open({ privateFolder: rig.home })).rejects.toThrow("privateFolder must be a folder in");
});
