// Random trees, commands, edits in mid-turn, kills and full disks. SEEDS=FROM-TO runs other seeds than the quick set.
import { beforeEach, expect, test } from "vitest";
import { fc, needs } from "#test-support";
import { script, UNCONFINED, world, writeFile } from "./undo-harness.ts";

beforeEach((context) => needs(context, "bash", "git", "python3", "unshare", "nsenter"));

const [from, to] = (process.env.SEEDS ?? "1-12").split("-").map(Number);
const SEEDS = Array.from({ length: to - from + 1 }, (_, index) => from + index);

const path = fc.constantFrom(
  ...[
    "a",
    "src",
    "src/b",
    "src/deep/c",
    "data",
    "data/rows",
    "data/x/y",
    ".env",
    "app.db",
    "build/notes",
    "node_modules/m",
  ],
  ...["' s p'", "'new\nline'", "./-f", "'*'", "日本/語", "__proto__", "\"$(printf 'caf\\351')\""],
);
const room = (at) => `mkdir -p "$(dirname ${at})" && rm -rf ${at}`;
const MAKERS = [
  (at, _, n) => `${room(at)} && echo ${n} > ${at}`,
  (at, _, n) => `${room(at)} && seq ${n} 200000 > ${at}`,
  (at, other) => `${room(at)} && ln -s ${other} ${at}`,
  (at, other) => `ln ${other} ${at}`,
  (at, _, n) => `test -f ${at} && chmod ${[600, 755, 444][n % 3]} ${at}`,
];
const WRECKERS = [
  (at) => `rm -rf ${at}`,
  (at, other) => `mv ${at} ${other}`,
  (at, _, n) => `printf ${n} | dd of=${at} conv=notrunc`,
  () => "git clean -qxdff",
  () => "git reset -q --hard HEAD~",
  () => "git add -A; git commit -qm turn",
  () => "git branch -D side; git stash clear; git reflog expire --expire=now --all; git gc -q --prune=now",
  () => "rm -rf .git",
  () => "find . -mindepth 1 -delete",
  () => "find . -type f -exec truncate -s 0 {} +",
];
const commands = (kinds, most) =>
  fc
    .array(fc.tuple(fc.constantFrom(...kinds), path, path, fc.nat(99)), {
      minLength: Math.ceil(most / 3),
      maxLength: most,
    })
    .map((all) => all.map(([kind, ...args]) => `(${kind(...args)}) 2>&- || :`).join("\n"));
/** At one of a run's changes to files and starts of programs. A turn's first command is about the 35th. */
const fault = (min, max) =>
  fc
    .tuple(fc.integer({ min, max }), fc.constantFrom("SIGKILL", "SIGKILL", "full", "full", ""))
    .map(([at, kind]) => kind && `${at} ${kind}`);
const scenario = fc.record({
  committed: commands(MAKERS, 9),
  uncommitted: commands(MAKERS, 9),
  hasRepository: fc.constantFrom(true, true, false),
  steps: fc.array(commands([...MAKERS, ...WRECKERS], 3), { minLength: 2, maxLength: 3 }),
  /** What the user does while the model thinks about each step. */
  edits: fc.array(commands(MAKERS, 4), { minLength: 3, maxLength: 3 }),
  inTurn: fault(15, 110),
  inUndo: fault(1, 60),
});

const HISTORY = `git init -qb main --template=; git add .; git commit -qm one; git commit -q --allow-empty -m two
  git branch side $(git commit-tree -m unpushed HEAD^{tree}); echo '#' >> .gitignore; git stash -q`;
const contents = (files) => Object.values(files).map((text) => text.split(" ")[1]);

test.for(SEEDS)("every byte can be had again, with seed %i", { timeout: 120_000 }, async (seed) => {
  const [{ committed, uncommitted, hasRepository, steps, edits, inTurn, inUndo }] = fc.sample(scenario, {
    seed,
    numRuns: 1,
    unbiased: true,
  });
  const prepare = `printf 'data\\n.env\\n*.db\\nbuild\\nnode_modules\\n' > .gitignore; ${committed}\n${hasRepository ? HISTORY : ""}\n${uncommitted}`;
  const { files, turn, pi2, sh, freeDisk, end } = await world(prepare, { megabytes: 96 });
  const log = () => sh("cat ~/.local/share/pi2/sessions/*/*.jsonl");
  await turn("good", [writeFile("good", "1")]);
  let before = files();
  const tips = hasRepository && sh("git rev-parse main side stash");

  /** Each version that the user wrote once the turn had begun to write, and the step that it came before. */
  const written = [];
  /** What the user wrote again just as it was. Undo may take it for theirs, or for the turn's. */
  const rewritten = [];
  const changeTimes = () => sh("find . -path ./.git -prune -o ! -type d -printf '%C@ %P\\0'").split("\0");
  const afterEdit = (command, step) => () => {
    const [found, times] = [files(), changeTimes()];
    sh(edits[step]);
    const touched = changeTimes().flatMap((line) => (times.includes(line) ? [] : line.replace(/^\S+ /, "")));
    if (step > 0) rewritten.push(...touched.filter((path) => path in found && found[path] === files()[path]));
    if (step === 0) before = files();
    for (const [path, file] of Object.entries(step > 0 ? files() : {}))
      if (found[path] !== file) written.push({ path, file, step });
    return script(`touch ../ran-${step}\n${command}`);
  };

  const ran = await turn("careless", steps.map(afterEdit), ["-c", ...UNCONFINED], inTurn);
  freeDisk();
  const worked = files();
  // Any other is still there, or the user has replaced it.
  const exposed = written.filter(({ step }) => sh("ls ..").includes(`ran-${step}`));
  let undone;
  if (/"text":"careless".*\n/.test(log())) {
    undone = await pi2(["undo"], inUndo);
    freeDisk();
    if (!undone.stdout.startsWith("Took back: careless"))
      expect(await pi2(["undo"])).toMatchObject({ code: 0, stdout: expect.stringMatching(/^Took back: careless/) });
  }

  const kept = JSON.parse((await pi2(["recover", "--json"])).stdout);
  for (const { id } of kept) expect((await pi2(["recover", id, "-o", `../kept/${id}`])).code).toBe(0);
  expect([...contents(files()), ...contents(files("kept"))]).toEqual(
    expect.arrayContaining([...contents(before), ...contents(worked), ...contents(exposed.map(({ file }) => file))]),
  );
  // A file is left alone only if there was no room to save what the turn made of it.
  if (!inTurn.endsWith("full")) {
    const wanted = { ...before, ...Object.fromEntries(exposed.map(({ path, file }) => [path, file])) };
    // Where the user put a file in place of a folder, or the other way round, only one of them can be back.
    const clashes = (path) =>
      [...Object.keys(wanted), ...written.map((one) => one.path), ...rewritten].some(
        (other) => path.startsWith(`${other}/`) || other.startsWith(`${path}/`),
      );
    // What the user wrote just before a kill may count as the turn's.
    const isLate = (path) => written.some((one) => one.path === path && !exposed.includes(one));
    const plain = (all) =>
      Object.fromEntries(
        Object.entries(all).filter(
          ([path]) => !isLate(path) && !(path in wanted ? clashes(path) : rewritten.includes(path)),
        ),
      );
    expect(plain(files())).toEqual(plain(wanted));
  }
  if (tips)
    expect(sh("git fsck --no-dangling >&2; git rev-list --all").split("\n")).toEqual(
      expect.arrayContaining(tips.split("\n")),
    );
  if (process.env.SEEDS) {
    const fired = (result, kind) => (result?.stderr.includes("[fault]") ? kind.split(" ")[1] : "none");
    process.stderr.write(
      `seed ${seed}: turn ${fired(ran, inTurn)}, undo ${fired(undone, inUndo)}, ${exposed.length} edits\n`,
    );
  }
  end();
});
