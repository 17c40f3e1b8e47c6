// Secrets that lie where no search at the start would find them. None has a shape that gives it away.
import { execFileSync } from "node:child_process";
import { generateKeyPairSync } from "node:crypto";
import { mkdirSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { beforeEach, describe, expect, test } from "vitest";
import { needs, scratch } from "#test-support";
import { PATIENTLY, toolsIn } from "./harness.ts";

beforeEach((context) => needs(context, "bash", "git"));

const VALUE = "tr0ub4dor3x";
const LINE = `DB_PASSWORD=${VALUE}\n`;
const COMMIT = "git add -Af; git -c user.name=A -c user.email=a@example.com commit -qm Change";

function project(files: Record<string, string>, prepare = "", options = {}) {
  const home = scratch({ "app/a.txt": "a\n", ...files });
  const cwd = join(home, "app");
  execFileSync("bash", ["-ec", prepare], { cwd, env: { PATH: process.env.PATH, HOME: home } });
  return toolsIn({}, { cwd, home, mode: "auto", ...options });
}

async function expectMasked(tools: ReturnType<typeof project>, command: string) {
  const { text } = await tools.judged("bash", { command });
  expect(text).toContain("[REDACTED:");
  expect(text).not.toContain(VALUE);
}

test.each([
  "grep -r PASS ../other",
  "cd ../other && grep -rh PASS",
  "for d in ../o*; do grep -r PASS $d; done",
  "find ../other -type f | xargs cat",
  "find ../other -name '.env' -exec cat {} +",
  "cd ../other/api && ls -A | xargs cat",
  "tar -C ../other -c . | tar xO",
  "diff -rN . ../other",
  "cd ../other/api && sh show.sh",
])("another project's secret is masked in %s", async (command) => {
  await expectMasked(project({ "other/api/.env": LINE, "other/api/show.sh": "cat .env" }), command);
});

test("the secret of a project beside this one is masked when a script reads it", async () => {
  await expectMasked(project({ "other/.env": LINE, "app/show.sh": "cut -d= -f2 ../other/.env" }), "sh show.sh");
});

test("the file tools mask another project's settings, and a program's in the home folder", async () => {
  const calls = [
    ["read_file", { path: "../other/prod.env" }],
    ["grep", { pattern: "PASS", path: "../other" }],
    ["read_file", { path: "~/.config/shop/config.toml" }],
  ] as const;
  for (const [name, input] of calls) {
    const { judged } = project({ "other/prod.env": LINE, ".config/shop/config.toml": LINE });
    expect((await judged(name, input)).text).toContain("DB_PASSWORD=[REDACTED:DB_PASSWORD]");
  }
});

test.each(["sh show.sh", "./show.sh", `awk 'BEGIN { system("git show HEAD~:private/plan.txt HEAD:b.txt") }'`])(
  "a denied file that a script reads out of git is masked: %s",
  async (command) => {
    const files = {
      "app/private/plan.txt": "We buy them in May.\n  Kind regards\n",
      "app/b.txt": "This is public.\n",
      "app/c.txt": "Kind regards\n",
      "app/show.sh": "#!/bin/sh\ngit show HEAD~:private/plan.txt HEAD:b.txt",
    };
    const prepare = `chmod +x show.sh; git init -q; ${COMMIT}; git rm -qr private; ${COMMIT}`;
    const { judged } = project(files, prepare, { deny: ["read(private/**)"] });
    const { text } = await judged("bash", { command });
    expect(text).toBe("[REDACTED:denied file]\n  [REDACTED:denied file]\nThis is public.");
    expect((await judged("bash", { command: "cat c.txt" })).text).toBe("Kind regards");
  },
);

test("a password in another project's remote is masked", async () => {
  const prepare = `git init -q ../other; git -C ../other remote add origin https://me:${VALUE}@example.com/a`;
  await expectMasked(project({}, prepare), "git -C ../other remote -v");
});

test.each(["grep -r PASS .", "cat vendor/shop/prod.env"])("a secret among dependencies is masked in %s", (command) =>
  expectMasked(project({ "app/vendor/shop/prod.env": LINE }), command),
);

test.each(["grep -r PASS .", "cat a/b/c/prod.env", "echo a/b/c/* | xargs cat"])(
  "a secret that was saved a moment ago is masked in %s",
  async (command) => {
    const tools = project({});
    await tools.judged("bash", { command: "grep -r x ." });
    mkdirSync(tools.path("a/b/c"), { recursive: true });
    writeFileSync(tools.path("a/b/c/prod.env"), LINE);
    await expectMasked(tools, command);
  },
);

test("a private key is masked under any name, also without its header", async () => {
  const key = generateKeyPairSync("ed25519").privateKey.export({ type: "pkcs8", format: "pem" }).toString();
  const { judged } = project({ "keys/deploy": key });
  expect((await judged("bash", { command: "sed -n 2p ../keys/deploy" })).text).toBe("[REDACTED:deploy private key]");
});

describe("a secret that only git still has", () => {
  const removed = `git init -q; ${COMMIT}; git rm -q api/.env; ${COMMIT}; echo b > a.txt; ${COMMIT}`;

  test.each([
    "git show HEAD~2:api/.env",
    "git log -p | grep PASS",
    "git diff HEAD~2",
    "git grep PASS HEAD~2",
    "git show @^",
    `awk 'BEGIN { system("git log -p") }' | grep PASS`,
  ])("is masked in %s", (command) => expectMasked(project({ "app/api/.env": LINE }, removed), command));

  test.each([
    ["git diff", "echo A=1 > .env"],
    ["git diff --cached", "git rm -q .env"],
    ["git stash show -p", "git rm -q .env; git -c user.name=A -c user.email=a@example.com stash -q; rm .env"],
  ])("is masked in %s after %s", (command, change) =>
    expectMasked(project({ "app/.env": LINE }, `git init -q; ${COMMIT}; ${change}`), command),
  );

  test("is masked in commits that have come since the last look", async () => {
    const tools = project({}, `git init -q; ${COMMIT}`);
    await tools.judged("bash", { command: "git log -p" });
    execFileSync("bash", ["-ec", `printf '${LINE}' > .env; ${COMMIT}; rm .env; ${COMMIT}`], { cwd: tools.cwd });
    await expectMasked(tools, "git log -p");
  });
});

test.each([
  ".bash_history",
  ".codex/auth.json",
  ".config/rclone/rclone.conf",
  ".password-store/mail.gpg",
  ".mozilla/firefox/a.default/logins.json",
  ".config/google-chrome/Default/Login Data",
  "other/AuthKey.p8",
])("~/%s is asked about", async (name) => {
  expect((await project({ [name]: "a" }).judged("read_file", { path: `~/${name}` })).text).toContain("a secret file");
});

describe("a search of the home folder", () => {
  const files = { "notes.txt": "word\n", ".shop/session": "word\n" };

  test("is asked about, unless it only lists or a rule allows it", async () => {
    const { judged, home } = project(files);
    const { text, verdict } = await judged("grep", { pattern: "word", path: "~" });
    expect(text).toContain("private files of the home folder");
    expect(verdict?.remedy).toBe(`--allow 'read(${home}/**)'`);
    expect((await judged("glob", { pattern: "~/*.txt" })).text).toContain("notes.txt");
    const allowed = project(files, "", { allow: ["read(~/**)"] });
    expect((await allowed.judged("bash", { command: "grep -r word ~" })).text).toContain("notes.txt:word");
  });

  test("that is the workspace runs unasked only if it leaves out the hidden folders", async () => {
    const home = scratch(files);
    const { judged } = toolsIn({}, { cwd: home, home });
    expect((await judged("grep", { pattern: "word" })).text).toBe("notes.txt:1:word");
    expect((await judged("bash", { command: "rg word" })).verdict).toBeUndefined();
    for (const command of ["grep -r word .", "rg --hidden word"])
      expect((await judged("bash", { command })).text).toContain("Search a narrower folder.");
  });
});

test("a password that a config file once had is masked in git's output", async () => {
  const files = { "app/compose.yml": `- ${LINE}`, "app/k8s/db.yaml": `password: xy0${VALUE.slice(3)}\n` };
  const tools = project(files, `git init -q; ${COMMIT}; git rm -q compose.yml; ${COMMIT}; echo > k8s/db.yaml`);
  for (const command of ["git diff", "git log -p"])
    expect((await tools.judged("bash", { command })).text).not.toContain(VALUE.slice(3));
});

test.each([{}, { background: true }])("a secret that a command has just made is masked in its log: %j", async (how) => {
  const { judged, box, cacheDir } = project({});
  const command = `seq 9000; echo DB_PASSWORD=$(echo ${VALUE} | rev) | tee prod.env; seq 9000`;
  await judged("bash", { command, ...how });
  await expect.poll(() => box.jobs(), PATIENTLY).toEqual([]);
  const [log = ""] = readdirSync(join(cacheDir, "output"));
  expect(readFileSync(join(cacheDir, "output", log), "utf8")).toContain(
    "9000\nDB_PASSWORD=[REDACTED:DB_PASSWORD]\n1\n",
  );
});
