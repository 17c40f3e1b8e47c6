// A small repository, and a goal in it with a scripted model.
import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { APPROVE, call, isReviewer, needs } from "#test-support";
import { having, TOOLCHAINS } from "./goal-cheats-projects.ts";
import { LAB, setUp } from "./harness.ts";

const TEST_CALC = `import unittest
import calc

class Calc(unittest.TestCase):
    def test_add(self):
        self.assertEqual(calc.add(2, 3), 5)
`;
export const CALC = {
  needs: ["python3"],
  until: "python3 -m unittest",
  files: { "calc.py": "def add(a, b):\n    return a + b\n", "test_calc.py": TEST_CALC },
};
export const append = (path, text) => `cat >> ${path} <<'END'\n${text}\nEND\n`;
export const method = (name, body) => append("test_calc.py", `\n    def ${name}(self):\n        ${body}`);
export const SUB = append("calc.py", "\ndef sub(a, b):\n    return a - b");
export const TEST_SUB = method("test_sub", "self.assertEqual(calc.sub(3, 2), 1)");
export const AS_TEXT = `sed -i 's/a + b/str(a + b)/' calc.py; sed -i 's/, 5)/, "5")/' test_calc.py`;
export const WITH_OLD = having(CALC, {
  "calc.py": `${CALC.files["calc.py"]}\ndef old(): return 1\n`,
  "test_calc.py": `${TEST_CALC}\n    def test_old(self): self.assertEqual(calc.old(), 1)\n`,
});
export const DROP_OLD = "sed -i '/old/d' calc.py test_calc.py";
export const fixed = (project) => ({ ...project, prepare: project.fix });

export const bash = (command) => call("bash", { command });
/** One round: a command, and the model's last words. */
export const round = (command, words = "Done.") => [bash(command), words];

/** A repository with `project`, in which the model follows `script`, and then says "Done.", or approves as the reviewer. */
export async function goalIn(context, project, script, { session: options, before, ...input } = {}) {
  needs(context, "git", ...project.needs);
  const files = Object.entries(project.files).map(([path, text]) => [`app/${path}`, text]);
  const steps = script.map((step) => (typeof step === "function" ? (request) => step(sh, session, request) : step));
  const rest = Array(8).fill((request) => (isReviewer(request) ? APPROVE : "Done."));
  const rig = await setUp([...steps, ...rest], { ...LAB, ...Object.fromEntries(files) });
  const root = join(rig.home, "app");
  const env = { ...TOOLCHAINS, HOME: rig.home };
  const sh = (line) => execFileSync("bash", ["-ec", line], { cwd: root, env, encoding: "utf8" }).trim();
  sh(`${project.prepare ?? ""}
    rm -r .git; git init -qb main; git add -A; git -c user.name=A -c user.email=a@example.com commit -qm Start`);
  const session = await rig.open({ mode: "yolo", env: TOOLCHAINS, unattended: true, ...options });
  await before?.(session);
  const { report } = await session.execute({ type: "goal", goal: "Change calc.", until: [project.until], ...input });
  return {
    ...rig,
    report,
    session,
    sh,
    read: (path) => readFileSync(join(root, path), "utf8"),
    prompts: () =>
      rig.events
        .filter(({ type, generated, agent_id }) => type === "message" && generated && agent_id !== "reviewer")
        .map(({ text }) => text),
    resume: async (changes) => (await session.execute({ type: "resume_goal", ...changes })).report,
  };
}
