// Secrets that lie far from the top of the workspace, or in a browser's profile.
import { mkdirSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { beforeEach, expect, test } from "vitest";
import { needs, scratch } from "#test-support";
import { toolsIn } from "./harness.ts";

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
  for (let folder = 0; folder < 2100; folder++) mkdirSync(join(cwd, `${folder}`));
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
