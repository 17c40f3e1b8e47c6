// Secrets that lie far from the top of the workspace, or in a browser's profile.
import { mkdirSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { beforeEach, expect, test } from "vitest";
import { needs, scratch } from "#test-support";
import { PATIENTLY, toolsIn } from "./harness.ts";

beforeEach((context) => needs(context, "bwrap", "git"));

const CONFINED = { mode: "auto", sandbox: { enabled: () => true, required: true } } as const;

test("in a large workspace, a deep secret file is masked and a deep new repository is checked", async () => {
  const script = "cat z/y/x/.env z/y/x/prod.env apps/vendor/.env; cd z/y/x; git init -q; git config core.pager evil";
  const cwd = scratch({
    "z/y/x/.env": "A=hush\n",
    "z/y/x/prod.env": "DB_PASSWORD=tr0ub4dor3x\n",
    "apps/vendor/.env": "A=hush\n",
    "show.sh": script,
  });
  for (let folder = 0; folder < 5100; folder++) mkdirSync(join(cwd, `${folder}`));
  const { judged, box, text } = toolsIn({}, { cwd, ...CONFINED });
  const hidden = "# Hidden by the pi2 sandbox.";
  expect((await judged("bash", { command: "sh show.sh" })).text).toContain(
    `${hidden}\nDB_PASSWORD=[REDACTED:DB_PASSWORD]\n${hidden}`,
  );
  await box.dispose();
  expect(text("z/y/x/.git/config")).not.toContain("evil");
});

test("a browser's profile is hidden whole", async () => {
  const stores = [
    ".mozilla/firefox/a.default/logins.json",
    ".config/google-chrome/Default/Local Storage/leveldb/1.log",
    "snap/chromium/common/chromium/Default/Cookies",
  ];
  const { judged, home } = toolsIn(
    { "show.sh": `cd; cat .config/notes ${stores.map((name) => `"${name}"`).join(" ")}` },
    CONFINED,
  );
  for (const name of [...stores, ".config/notes"]) {
    mkdirSync(dirname(join(home, name)), { recursive: true });
    writeFileSync(join(home, name), stores.includes(name) ? "hush\n" : "open\n");
  }
  const { text } = await judged("bash", { command: "sh show.sh" });
  expect(text).toMatch(/^open\n/);
  expect(text).not.toContain("hush");
});

test("while a job runs, a new repository is checked, and the user's new .env is masked", async () => {
  const { judged, box, path, text } = toolsIn(
    { "repo.sh": "git init -q sub; git -C sub config core.pager evil", "show.sh": "rev .env" },
    CONFINED,
  );
  const writeAsUser = async (name: string, content: string) => {
    // File times must tell it from what the commands before and after it write.
    await sleep(50);
    writeFileSync(path(name), content);
    await sleep(50);
  };
  await judged("bash", { command: "sleep 600", background: true });
  await judged("bash", { command: "sh repo.sh" });
  await expect.poll(() => text("sub/.git/config"), PATIENTLY).not.toContain("evil");

  await writeAsUser("localhost.key", "a job may have made it");
  await writeAsUser(".env", "PORT=3000\n");
  await judged("bash", { command: "sh show.sh" });
  expect(box.jobs()).toHaveLength(1);
  await writeAsUser(".env", "DB_PASSWORD=tr0ub4dor3x\n");
  expect((await judged("bash", { command: "sh show.sh" })).text).toMatch(/^\.xobdnas.*earlier jobs are gone/s);
});
