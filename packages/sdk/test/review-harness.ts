// Goals in a small repository, and what a user does with them afterwards.
import { execFileSync } from "node:child_process";
import { join } from "node:path";
import { needs } from "#test-support";
import { acceptGoal, discardRun, readSetup, reviewRun } from "../src/manage/index.ts";
import { CONFIG, LAB, setUp } from "./harness.ts";

export const LINES = Array.from({ length: 12 }, (_, at) => `line ${at + 1}\n`).join("");

/** The check is `sh check.sh`, which wants a file `made`. A step of `script` that is a function gets the rig and the request. */
export async function repository(context, script, files = {}) {
  needs(context, "git");
  const steps = script.map((step) => (typeof step === "function" ? (request) => step(rig, request) : step));
  const base = await setUp([...steps, ...Array(8).fill("Done.")], {
    [CONFIG]: `${LAB[CONFIG]}pricing: { mock: { input: 1000, output: 1000 } }`,
    ".gitconfig": "[user]\nname = A\nemail = a@example.com\n",
    "app/check.sh": "test -f made\n",
    "app/notes.txt": LINES,
    "app/.gitignore": ".env\n",
    ...files,
  });
  const cwd = join(base.home, "app");
  const env = { HOME: base.home, PATH: `${join(base.home, "bin")}:${process.env.PATH}` };
  const sh = (line) => execFileSync("bash", ["-ec", line], { cwd, env, encoding: "utf8", stdio: "pipe" }).trim();
  sh("rm -r .git; git init -qb main; git add -A; git commit -qm Start");
  const setup = () => readSetup({ cwd, env });
  const open = (options) => base.open({ mode: "yolo", unattended: true, env, ...options });
  const rig = {
    ...base,
    cwd,
    sh,
    setup,
    open,
    session: undefined,
    /** Runs a command in a session of its own, which is then closed. Resolves to the run, with the goal's report. */
    async run(command, options = {}) {
      rig.session = await open(options);
      try {
        const { report } = await rig.session.execute(command);
        return { id: report.id, kind: "goal", session: rig.session.file, report };
      } finally {
        await rig.session.close();
      }
    },
    goal: (input = {}, options = {}) =>
      rig.run({ type: "goal", goal: "Make the file.", until: ["sh check.sh"], ...input }, options),
    resume: ({ id }, input = {}) => rig.run({ type: "resume_goal", ...input }, { ofGoal: id }),
    show: async (run) => reviewRun(await setup(), run),
    discard: async (run) => discardRun(await setup(), run),
    accept: async ({ id }, options = {}) => acceptGoal(await setup(), id, options),
    merge: async (run, options = {}) => (await rig.accept(run, { merge: true, ...options })).merge,
    /** What is left of goals in the data home. */
    left: () =>
      sh(
        "cd ~/.local/share/pi2; find goals checkouts -mindepth 1 -not -path 'goals/*' -o -path 'goals/*/*' 2>/dev/null || true",
      ),
  };
  return rig;
}
