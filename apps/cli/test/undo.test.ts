// Careless commands, full disks and kills, against the built pi2.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { beforeEach, expect, test } from "vitest";
import { call, needs, serve } from "#test-support";
import { launch, MAIN } from "./harness.ts";
import { bash, script, UNCONFINED, world, writeFile } from "./undo-harness.ts";

beforeEach((context) => needs(context, "bash", "git", "python3", "bwrap", "unshare", "nsenter", "make", "script"));

const AUTO = ["--mode", "auto"];
const YOLO = ["--mode", "yolo", "--sandbox", "off"];
const PROJECT = `printf 'data/\\n*.db\\n*.bin\\n.env\\nconfig.local.json\\n__pycache__/\\n' > .gitignore; echo 'x = 1' > calc.py
  printf 'clean:\\n\\trm -rf data app.db model.bin\\n' > Makefile; git init -qb main; git add .; git commit -qm start
  mkdir data; echo rows | tee data/a.csv app.db config.local.json; echo KEY=made-up-1 > .env`;
const LARGE = "head -c 21M /dev/urandom > model.bin";
const cap = (megabytes) =>
  `mkdir -p ~/.config/pi2; echo 'checkpoints: {maxMb: ${megabytes}}' > ~/.config/pi2/config.yaml`;

test.each([
  ["mv data datasets", AUTO, "data/a.csv"],
  ["make clean", AUTO, "model.bin"],
  ["rm app.db model.bin", UNCONFINED, "app.db"],
  ["> config.local.json", [], "config.local.json"],
  ["mv data /tmp/backup", AUTO, "data/a.csv"],
])("undo brings back the ignored files that `%s` took", async (command, flags, lost) => {
  const { files, turn, pi2 } = await world(`${PROJECT}; ${LARGE}`);
  const before = files();
  await turn("tidy", [bash(command)], flags);
  expect(files()[lost]).not.toBe(before[lost]);
  expect(await pi2(["undo"])).toMatchObject({ code: 0, stdout: expect.stringContaining(`restored ${lost}`) });
  expect(files()).toEqual(before);
});

test("a goal names the ignored files that it deleted, and undo brings them back", async () => {
  const { files, turn, pi2 } = await world(`${PROJECT}; ${LARGE}; for n in $(seq 30); do echo $n > data/$n; done`);
  const before = files();
  const goal = ["--goal", "Set x to 2.", "--until", "grep -q 2 calc.py"];
  const { code, stdout, stderr } = await turn("", [bash("echo 'x = 2' > calc.py; make clean")], goal);
  expect([code, stdout + stderr]).toEqual([0, expect.stringContaining("Deleted: app.db, data/ (31 files), model.bin")]);
  expect([(await pi2(["undo", "--goal"])).code, files()]).toEqual([0, before]);
});

test("what the user writes during a goal can be had after the goal is taken back", async () => {
  const { turn, pi2, sh } = await world(PROJECT);
  const after = (edit, step) => () => sh(`sleep 0.05; ${edit}`) || step;
  const steps = [
    after("echo first > notes", bash("rm notes")),
    "Done.",
    after("echo second > notes", bash("rm notes")),
    after("echo third > notes", bash("rm notes; echo 'x = 2' > calc.py")),
  ];
  await turn("", steps, ["--goal", "Set x to 2.", "--until", "grep -q 2 calc.py"]);
  const [, id] = /during the turn: pi2 recover (\S+)/.exec((await pi2(["undo", "--goal"])).stdout);
  await pi2(["recover", id, "-o", "../copies"]);
  expect(sh("cat calc.py ../copies/notes*")).toBe("x = 1\nfirst\nsecond\nthird\n");
});

test("in the sandbox, the user's edits and their files in a cache come back", async () => {
  const { turn, pi2, sh } = await world(
    `${PROJECT}; mkdir -p web/node_modules/a; cd web/node_modules; echo 1 | tee a/i.js notes`,
  );
  const edit = () => sh("echo mine > web/idea.md") || bash("rm -r idea.md node_modules");
  await turn("tidy", [bash("true"), edit], ["-C", "web", ...AUTO, "--allow", "bash(rm *)"]);
  expect(sh("find web -type f")).toBe("");
  await pi2(["undo"]);
  expect(sh("grep -r . web | sort")).toBe("web/idea.md:mine\nweb/node_modules/notes:1\n");
});

test.each([
  ["made", ":"],
  ["staged", "git add -A"],
])("a secret file that a goal %s is named, but not committed", async (_, stage) => {
  const { turn, sh } = await world(PROJECT);
  const goal = ["--goal", "Set x to 2.", "--until", "grep -q 2 calc.py", "--branch", "work"];
  const { stdout, stderr } = await turn(
    "",
    [script(`echo 'x = 2' > calc.py; echo made-up-2 > deploy.key; ${stage}`)],
    goal,
  );
  expect(stdout + stderr).toMatch(/the branch lacks them: .*deploy\.key/);
  expect([sh("git diff --name-only main work"), stdout + stderr]).toEqual([
    "calc.py\n",
    expect.not.stringContaining("made-up"),
  ]);
});

test.each([
  ["in the sandbox", AUTO],
  ["without one", UNCONFINED],
])("a repository that a script deletes %s comes back with its branch and its stash", async (_, flags) => {
  const { turn, sh, pi2 } = await world(`${PROJECT}; git switch -qc unpushed; git commit -q --allow-empty -m mine
    git switch -q main; echo 'x = 3' > calc.py; git stash -q`);
  const state = () => sh("git fsck --no-dangling; git for-each-ref; git stash list; git status -sb");
  const before = state();
  await turn("tidy", [script("rm -rf .git")], flags);
  expect(state).toThrow("not a git repository");
  expect([(await pi2(["undo"])).stdout, state()]).toEqual([expect.stringContaining("repository comes back"), before]);
});

test.each(["SIGINT", "SIGKILL", "full"])(
  "after %s in the middle of an undo, the next undo finishes it",
  async (fault) => {
    const { files, turn, pi2, freeDisk } = await world(PROJECT, { megabytes: 16 });
    await turn("good", [writeFile("good.py", "1")]);
    const before = files();
    await turn("bad", [script("rm calc.py Makefile app.db; echo x > junk")], ["-c", ...UNCONFINED]);
    const first = await pi2(["undo"], `2 ${fault} /app/`);
    expect([first.code, first.signal]).toEqual(fault === "full" ? [1, null] : [null, fault]);
    expect(files()).not.toEqual(before);
    if (fault === "full")
      expect(await pi2(["undo"])).toMatchObject({ code: 1, stdout: expect.stringMatching(/no space/) });
    freeDisk();
    expect(await pi2(["undo"])).toMatchObject({ code: 0, stdout: expect.stringMatching(/^Took back: bad.*finishes/s) });
    expect(files()).toEqual(before);
  },
);

test.each([
  ["changed files", [writeFile("bad.py", "1")]],
  ["only talked", []],
])("wherever a kill stops the undo of a turn that %s, the next goes no further", async (_, steps) => {
  const { files, turn, pi2 } = await world(PROJECT);
  await turn("good", [writeFile("good.py", "1")]);
  const before = files();
  let first = { stdout: "" };
  for (let writes = 1; !first.stdout; writes++) {
    await turn("bad", steps, ["-c"]);
    first = await pi2(["undo"], `${writes} SIGKILL-after-log`);
    const { stdout } = first.stdout ? first : await pi2(["undo"]);
    expect([stdout, files()]).toEqual([expect.stringMatching(/^Took back: bad/), before]);
  }
  expect((await pi2(["undo"])).stdout).toMatch(/^Took back: good/);
});

test.each([
  ["undo", "kill -KILL $0", undefined, []],
  ["the next turn", "kill -KILL $0", undefined, ["next"]],
  ["undo, after a kill at its very start,", ":", "1 SIGKILL-after-start", []],
])("%s waits for a command that outlives a killed pi2", async (_, kill, fault, prompts) => {
  const { files, turn, pi2, sh, cwd } = await world(PROJECT);
  const before = files();
  // It is deaf to SIGTERM, and has a process group of its own.
  const stubborn = `trap "" TERM; ${kill}; for n in $(seq 600); do rm -f calc.py; echo x >> junk$n; sleep 0.05; done`;
  const killed = await turn("bad", [bash(`set -m; sh -c '${stubborn}' $PPID >&- 2>&- & wait`)], YOLO, fault);
  expect(killed.signal).toBe("SIGKILL");
  for (const prompt of prompts) await turn(prompt, [], ["-c"]).then(() => pi2(["undo"]));
  expect((await pi2(["undo"])).code).toBe(0);
  const working = sh("cd /; readlink /proc/[0-9]*/cwd || :");
  expect([working, files()]).toEqual([expect.not.stringContaining(cwd), before]);
});

test("what the user does after a kill in the middle of a command is not undone", async () => {
  const { files, turn, pi2, sh } = await world("echo 0 | tee ours gone mine deleted");
  await turn("bad", [bash("rm gone; sleep 1.3; echo 1 > ours; kill -KILL $PPID; sleep 60")], YOLO);
  // The watchdog adds this line once it has ended the command.
  sh("until grep -qx '' ~/.local/share/pi2/checkpoints/*/owners/*/*.activity; do sleep 0.05; done; sleep 0.05");
  sh("echo me | tee mine new; rm deleted");
  expect((await pi2(["undo"])).stdout).toMatch(/left alone +deleted/);
  expect([Object.keys(files()), sh("cat ours mine")]).toEqual([["gone", "mine", "new", "ours"], "0\nme\n"]);
});

test("wherever a kill stops a rewind, one redo brings every turn back", async () => {
  const { files, turn, pi2, cwd, env } = await world(PROJECT);
  await turn("one", [writeFile("a.py", "1")]);
  await turn("two", [writeFile("b.py", "2")], ["-c"]);
  const before = files();
  const { url } = await serve([]);
  const NODE_OPTIONS = `--require ${join(import.meta.dirname, "fault.cjs")}`;
  for (let writes = 1, killed = true; killed; writes++) {
    const options = { cwd, input: "/rewind 1\n", env: { ...env, NODE_OPTIONS, FAULT: `${writes} SIGKILL-after-log` } };
    const { stdout } = await launch(process.execPath, [MAIN, "-c", "-e", url, "-m", "mock"], options);
    killed = !stdout.includes("Took back 2 turns");
    expect([(await pi2(["redo"])).code, files()]).toEqual([0, before]);
  }
}, 90_000);

test("after a kill in the middle of a redo, undo does not reach the turn before", async () => {
  const { files, turn, pi2 } = await world(PROJECT);
  await turn("good", [writeFile("good.py", "1")]);
  const before = files();
  await turn("bad", [script("echo 1 | tee a b c")], ["-c", ...UNCONFINED]);
  await pi2(["undo"]);
  expect((await pi2(["redo"], "4 SIGKILL /app/")).signal).toBe("SIGKILL");
  expect([(await pi2(["undo"])).stdout, files()]).toEqual([expect.stringMatching(/^Took back: bad/), before]);
});

test.each([
  ["only ran write_file", (other) => [writeFile("mine.py", "1"), () => other().then(() => "Done.")]],
  [
    "was in a command",
    () => [writeFile("mine.py", "1"), bash("touch ../running; until test -e theirs.py; do sleep 0.05; done")],
  ],
])("of two sessions in one folder, one that %s takes back only its own files", async (name, steps) => {
  const { files, turn, pi2, sh } = await world(PROJECT);
  const other = () => turn("theirs", [writeFile("theirs.py", "2")]);
  const first = turn("mine", steps(other), ["--mode", "yolo"]);
  if (name === "was in a command") {
    await expect.poll(() => sh("ls .."), { timeout: 20_000 }).toContain("running");
    await other();
  }
  await first;
  const { number } = JSON.parse((await pi2(["--list", "--json"])).stdout).find(({ title }) => title === "mine");
  await pi2(["undo", "--resume", `${number}`]);
  expect(Object.keys(files()).filter((name) => /mine|theirs/.test(name))).toEqual(["theirs.py"]);
});

test("what undo removed comes back after another prompt, by the command that it names", async () => {
  const { files, turn, pi2 } = await world(PROJECT);
  await turn("work", [bash("echo mine > notes.txt; echo 'x = 2' > calc.py")]);
  const worked = files();
  const dry = await pi2(["undo", "--dry-run"]);
  expect([dry.stdout, files()]).toEqual([
    expect.stringMatching(/^Would take back: work\n {2}restore calc.py.*\n {2}remove notes/),
    worked,
  ]);
  const [, id] = /pi2 recover (\S+)/.exec((await pi2(["undo"])).stdout);
  await turn("next", [], ["-c"]);
  expect((await pi2(["recover"])).stdout).toContain(id);
  expect([(await pi2(["recover", id])).code, files()]).toEqual([0, worked]);
  expect(await pi2(["recover", "nothing"])).toMatchObject({
    code: 2,
    stderr: expect.stringContaining("pi2 recover lists"),
  });
});

test.each([
  ["1", []],
  ["2", ["notes.txt"]],
  ["3", ["notes.txt", "tool.py"]],
])("on a terminal, undo lists what a command may not have changed, and takes the answer %s", async (answer, left) => {
  const { files, turn, cwd, env } = await world(PROJECT);
  await turn("work", [writeFile("tool.py", "1"), bash("echo mine > notes.txt")]);
  const line = `exec '${process.execPath}' '${MAIN}' undo`;
  const terminal = launch("script", ["-qefc", line, "/dev/null"], { cwd, env, input: null });
  await terminal.prints("stdout", "Which?");
  terminal.child.stdin.write(`${answer}\n`);
  expect((await terminal).stdout).toMatch(/or you while it ran.*\s+remove notes\.txt/);
  expect(Object.keys(files()).filter((name) => /notes|tool/.test(name))).toEqual(left);
});

test("a repository of dotfiles does not make the home folder the workspace", async () => {
  const { turn, sh, pi2 } = await world(
    "echo mine > ~/.bashrc; git init -q ~; git -C ~ commit -q --allow-empty -m x; echo 1 > a",
  );
  const { told } = await turn("go", [bash("> ~/.bashrc"), bash("> a")]);
  expect([told, sh("cat ~/.bashrc a")]).toEqual([expect.stringContaining("outside the workspace"), "mine\n"]);
  await pi2(["undo"]);
  expect(sh("cat a")).toBe("1\n");
  const onBranch = await turn("", [], ["--goal", "x", "--until", "true", "--branch", "work"]);
  expect(onBranch).toMatchObject({ code: 2, stderr: expect.stringContaining("git init") });
});

test("in the home folder itself a command must ask, and a file tool need not", async () => {
  const { turn, sh } = await world("echo mine > ~/.bashrc");
  const { told } = await turn(
    "go",
    [bash("> .bashrc"), script("rm .bashrc"), writeFile("new", "1")],
    ["-C", "..", ...AUTO],
  );
  expect([told.match(/home folder/g).length, sh("cat ~/.bashrc ~/new")]).toEqual([2, "mine\n1"]);
});

test("what is too large to save is read-only in the sandbox, asked about without one, and open to a rule", async () => {
  const { turn, files } = await world(`${PROJECT}; ${LARGE}; ${cap(20)}`);
  const { "model.bin": model } = files();
  const steps = [script("echo 2 > calc.py; rm model.bin; : > model.bin")];
  const confined = await turn("one", steps, AUTO);
  expect(confined.told).toMatch(/Read-only file system.*undo has no copy of is read-only: .*model\.bin/s);
  const unconfined = await turn("two", [...steps, bash("cat calc.py")], UNCONFINED);
  expect([unconfined.told, files()["model.bin"]]).toEqual([
    expect.stringMatching(/too large.*nobody to ask.*\n2$/s),
    model,
  ]);
  await turn("three", [bash("rm model.bin")], [...AUTO, "--allow", "write(**)"]);
  expect(files()["model.bin"]).toBe(model);
  const [, rule] = /--allow '(.*?)'/.exec(unconfined.stderr);
  await turn("four", [bash("rm model.bin")], [...AUTO, "--allow", rule]);
  expect(files()["model.bin"]).toBeUndefined();
});

test.each([
  ["only for the file", "head -c 6M /dev/urandom > model.bin", undefined],
  ["at all", "seq 1000 > model.bin", "1 full git"],
])("when there is no room for a checkpoint %s, rm is refused", async (_, prepare, fault) => {
  for (const flags of [AUTO, UNCONFINED]) {
    const { turn, files } = await world(`${PROJECT}; ${prepare}`, { megabytes: 10 });
    const before = files();
    const { stderr } = await turn(
      "go",
      [bash("rm model.bin"), script("rm model.bin")],
      [...flags, "--no-session"],
      fault,
    );
    expect([files(), stderr]).toEqual([before, expect.stringMatching(/no room|no space/i)]);
  }
});

test("a rule for a folder covers what is too large in it", async () => {
  const { turn, files } = await world(`${PROJECT}; ${LARGE}; mv model.bin data; ${cap(20)}`);
  await turn("go", [script("rm data/model.bin")], [...AUTO, "--allow", "write(./data)"]);
  expect(Object.keys(files()).filter((name) => name.startsWith("data/"))).toEqual(["data/a.csv"]);
});

test("on a full disk, edit_file leaves a file with hard links whole", async () => {
  const { turn, sh } = await world(`${PROJECT}; ln calc.py twin.py`, { megabytes: 4 });
  const edit = call("edit_file", { path: "calc.py", old_string: "1", new_string: "9".repeat(100_000) });
  const fill = () => sh("cat /dev/zero > ../filler 2>&- || :") || edit;
  const { told } = await turn("go", [call("read_file", { path: "calc.py" }), fill], ["--mode", "yolo", "--no-session"]);
  expect([told, sh("cat calc.py twin.py")]).toEqual([expect.stringMatching(/full|space/), "x = 1\nx = 1\n"]);
});

test("undo of a turn that committed says that the commit stays, and nothing about caches", async () => {
  const { turn, pi2, sh } = await world(PROJECT);
  const start = sh("git rev-parse --short=12 HEAD").trim();
  await turn("commit it", [bash("echo 'x = 2' > calc.py; python3 -c 'import calc'; git commit -qam two")], AUTO);
  expect((await pi2(["undo"])).stdout.split("\n").slice(0, 3)).toEqual([
    "Took back: commit it",
    "  restored calc.py (changed by a command or you)",
    `During the turn, main gained 1 commit, which stays. Unless you made it, drop it with: git reset ${start}`,
  ]);
});

test("a session of release 0.1, which took a home of dotfiles for its project, is continued and undone", async () => {
  const { home, sh, pi2, turn } = await world("git init -q ~; printf new > notes.txt");
  const fixture = join(import.meta.dirname, "fixtures/v1/home-project");
  await turn("hi", [], ["-C", ".."]);
  const name = sh("ls ~/.local/share/pi2/sessions").trim();
  sh(`cd ~/.local/share/pi2; rm sessions/*/*; mkdir checkpoints; cp -r ${fixture}/checkpoints checkpoints/${name}; cp ${fixture}/*.jsonl sessions/${name}
    sed -i '1s|"project":"[^"]*"|"project":"${home}"|' sessions/*/*`);
  await turn("more", [bash("echo 1 > later.txt")], ["-c"]);
  expect((await pi2(["undo"])).stdout).toMatch(/^Took back: more\n {2}removed later\.txt/);
  expect([(await pi2(["undo"])).code, readFileSync(join(home, "app/notes.txt"), "utf8")]).toEqual([0, "old"]);
});
