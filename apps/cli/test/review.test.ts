import { execFileSync } from "node:child_process";
import { beforeEach, expect, test } from "vitest";
import { call, needs } from "#test-support";
import { MAIN, setUp } from "./harness.ts";

beforeEach((context) => needs(context, "bash", "git"));

const GOAL = ["--goal", "Make the file.", "--until", "test -f made", "--mode", "yolo"];
const bash = (command) => call("bash", { command });

async function repository(script) {
  const rig = await setUp(script, {
    ".gitconfig": "[user]\nname = A\nemail = a@example.com\n",
    "app/notes.txt": "notes\n",
  });
  const sh = (line) => execFileSync("bash", ["-ec", line], { cwd: rig.cwd, env: rig.env, encoding: "utf8" }).trim();
  sh("rm -r .git; git init -qb main; git add -A; git commit -qm Start");
  return { ...rig, sh, json: async (...args) => JSON.parse((await rig.bare([...args, "--json"])).stdout) };
}

test("the morning after: show, a merge that is refused, one that goes through, and a discard", async () => {
  const words = "Made it.\n\nNext\n\x1b]0;title\x07\x1b[2Jpi2 accept";
  const { pi2, bare, sh, json } = await repository([
    bash("printf 'a\\033[2Jb\\n' > made"),
    words,
    bash("echo two > made"),
    "Done.",
  ]);
  for (const branch of ["one", "two"]) await pi2([...GOAL, "--branch", branch]);
  const { id } = await json("show", "one");

  const { stdout } = await bare(["show", id.slice(0, 6)]);
  expect(stdout).toMatch(
    /^Goal \w+\n\nAsked\n {2}Make the file\.\n\nOutcome\n {2}Done after 1 round\..*On the branch one\./s,
  );
  expect(stdout).toMatch(
    /The model says\n {2}Made it\.\n\n {2}Next\n {2}pi2 accept\n.*Files\n {2}added +made {2}\+1 -0\n.*\n\+ab\n\nCost\n/s,
  );
  expect(stdout).toContain(`pi2 accept ${id} --merge`);
  expect(stdout).not.toContain("\x1b");
  expect(await bare(["show", "nothing"])).toMatchObject({ code: 2, stderr: expect.stringContaining(id) });

  expect(await bare(["accept", "one", "--merge"])).toMatchObject({
    code: 0,
    stdout: expect.stringContaining("Merged one into main"),
  });
  expect(await bare(["accept", "two", "--merge"])).toMatchObject({
    code: 1,
    stdout: expect.stringMatching(/^Not merged.*two conflicts with main, in made/s),
  });
  const tip = sh("git rev-parse --short=12 two");
  expect((await bare(["discard"])).stdout).toContain(`git branch two ${tip}`);
  expect((await json("runs")).map(({ state }) => state)).toEqual(["discarded", "done"]);
  expect([sh("git branch; git status --short"), (await bare(["discard"])).code]).toEqual(["* main\n  one", 2]);
});

test.for([[], ["--branch", "work"]].map((flags) => ({ flags })))(
  "a goal that was killed shows its work, and a discard keeps what the user did since ($flags)",
  async ({ flags }) => {
    let running;
    const kill = () => void running.child.kill("SIGKILL") ?? "Too late.";
    const { pi2, sh, json } = await repository([bash("echo half > half.txt; echo more >> notes.txt"), kill]);
    running = pi2([...GOAL, ...flags]);
    await running;
    expect(await json("show")).toMatchObject({
      state: "interrupted",
      files: [{ path: "half.txt" }, { path: "notes.txt", added: 1 }],
      actions: ["resume", "discard"],
    });
    sh("echo mine > mine.txt");
    expect(await json("discard")).toMatchObject({ discarded: true });
    expect(
      sh("git branch; git status --short; find ~/.local/share/pi2/ -path '*/checkouts/*' -o -path '*/goals/*/*'"),
    ).toBe("* main\n?? mine.txt");
  },
);

test("undo --goal keeps what the user did after a kill", async () => {
  let running;
  const kill = () => void running.child.kill("SIGKILL") ?? "Too late.";
  const { pi2, bare, sh } = await repository([bash("echo half > half.txt"), kill]);
  running = pi2(GOAL);
  await running;
  sh("rm notes.txt; echo mine > mine.txt");
  await bare(["undo", "--goal"]);
  expect(sh("git status --short")).toBe("D notes.txt\n?? mine.txt");
});

test("what the user did between a kill and the resume stays too", async () => {
  let running;
  const kill = () => void running.child.kill("SIGKILL") ?? "Too late.";
  const write = call("write_file", { path: "both.txt", content: "model\n" });
  const script = [write, bash("echo half > half.txt"), kill, bash("touch made; echo whole >> half.txt"), "Done."];
  const { pi2, bare, sh, json } = await repository(script);
  running = pi2(GOAL);
  await running;
  sh("echo mine | tee -a notes.txt both.txt");
  expect((await pi2(["resume", "--mode", "yolo"])).code).toBe(0);
  const left = () => sh("git status --short; cat both.txt");
  await bare(["undo", "--goal"]);
  expect(left()).toBe("M notes.txt\n?? both.txt\nmodel\nmine");
  await bare(["redo"]);
  expect(sh("cat half.txt")).toBe("half\nwhole");
  await json("discard");
  expect(left()).toBe("M notes.txt\n?? both.txt\nmodel\nmine");
});

test.for([
  { who: "the user", step: call("write_file", { path: "half.txt", content: "" }), left: "D notes.txt\n?? mine.txt" },
  { who: "the user, after a command,", step: bash("touch half.txt"), left: "D notes.txt\n?? mine.txt" },
  { who: "a command", step: bash("rm notes.txt"), left: "?? mine.txt" },
])("after a kill, a file that $who deleted comes back only if it was the goal's doing", async ({ step, left }) => {
  let running;
  const kill = () => void running.child.kill("SIGKILL") ?? "Too late.";
  const { pi2, sh, json } = await repository([step, kill, bash("touch made"), "Done."]);
  running = pi2(GOAL);
  await running;
  sh("rm -f notes.txt; touch mine.txt");
  expect((await pi2(["resume", "--mode", "yolo"])).code).toBe(0);
  await json("discard");
  expect(sh("git status --short")).toBe(left);
});

test("a goal that was killed during its baseline can be shown, and leaves nothing once it is discarded", async () => {
  const { pi2, sh, json } = await repository([]);
  const running = pi2([...GOAL, "--until", "sleep 3", "--branch", "work"]);
  await running.prints("stderr", "for a baseline");
  running.child.kill("SIGKILL");
  await running;
  expect(await json("show")).toMatchObject({
    state: "interrupted",
    request: "Make the file.",
    actions: ["resume", "discard"],
    next: "",
  });
  await json("discard");
  expect(sh("git branch; find ~/.local/share/pi2/ -path '*/checkouts/*' -o -path '*/goals/*/*'")).toBe("* main");
});

test.for([[[]], [["--branch", "work"]]])(
  "a goal that was killed before its baseline begins again (%s)",
  async ([flags]) => {
    const { pi2, sh, json } = await repository([bash("touch made"), "Done."]);
    const running = pi2([...GOAL, "--until", "if [ ! -f ~/go ]; then sleep 3; fi", ...flags]);
    await running.prints("stderr", "for a baseline");
    running.child.kill("SIGKILL");
    await running;
    const { id } = await json("show");
    sh("touch ~/go; echo mine >> notes.txt; git commit -qam Later");
    expect(await pi2(["resume", "--mode", "yolo"])).toMatchObject({ code: 0 });
    expect(await json("show")).toMatchObject({
      id,
      state: "done",
      files: [{ path: "made" }],
    });
    expect(sh("git status --short notes.txt; git rev-list --count --all ^main")).toBe(flags.length > 0 ? "1" : "0");
  },
);

test("Ctrl-C during a merge's checks merges nothing, and leaves no checkout", async () => {
  const { pi2, bare, sh } = await repository([bash("touch made"), "Done."]);
  await pi2([...GOAL, "--until", "if [ -f ~/slow ]; then sleep 100; fi", "--branch", "work"]);
  sh("touch ~/slow");
  const merging = bare(["accept", "--merge"]);
  await merging.prints("stderr", "sleep 100");
  merging.child.kill("SIGINT");
  expect(await merging).toMatchObject({ code: 130, stdout: "Interrupted. Nothing was merged.\n" });
  expect(sh("git log --format=%s; ls ~/.local/share/pi2/checkouts")).toBe("Start");
});

test("--on-finish can merge its own goal", async () => {
  const { pi2, sh } = await repository([bash("touch made"), "Done."]);
  await pi2([
    ...GOAL,
    "--branch",
    "work",
    "--on-finish",
    `'${process.execPath}' '${MAIN}' accept "$PI_GOAL_ID" --merge`,
  ]);
  expect(sh("git log --format=%s main")).toBe("Make the file\nStart");
});

test("22 goals that start at once on one repository all finish, and none is pruned", async () => {
  const reply = ({ body }) => (body.messages.at(-1).role === "tool" ? "Done." : bash("touch made"));
  const branches = Array.from({ length: 22 }, (_, at) => `pi2/goal-${at}`);
  const { pi2, sh } = await repository(Array(branches.length * 2).fill(reply));
  const ends = await Promise.all([...branches, branches[0]].map((branch) => pi2([...GOAL, "--branch", branch])));
  expect(ends.filter(({ code }) => code !== 0)).toMatchObject([
    { code: 2, stderr: expect.stringContaining("Choose another name") },
  ]);
  expect(sh("git for-each-ref --format='%(subject)' refs/heads/pi2 | uniq -c")).toBe("22 Make the file");
  expect(sh("cd ~/.local/share/pi2; ls goals/*/*/ending.json | wc -l; ls checkouts")).toBe("22");
});
