// Secrets that lie far from the top of the workspace, or in a browser's profile.
import { execFileSync } from "node:child_process";
import { generateKeyPairSync } from "node:crypto";
import { mkdirSync, readFileSync, utimesSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { beforeEach, expect, onTestFinished, test, vi } from "vitest";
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

test("while a job runs, the user's new key is masked, and the one that the job started with is not", async () => {
  const { judged, box, path } = toolsIn({ "show.sh": 'rev "$1"' }, CONFINED);
  const save = async (name: string, content: string | Buffer, minutesLater: number) => {
    await sleep(50);
    writeFileSync(path(name), content);
    const time = new Date(Date.now() + minutesLater * 60_000);
    utimesSync(path(name), time, time);
    await sleep(50);
  };
  const { privateKey, publicKey } = generateKeyPairSync("ec", { namedCurve: "P-256" });
  const key = privateKey.export({ type: "pkcs8", format: "pem" });
  await judged("bash", { command: "sleep 600", background: true });
  await save("server.pem", key, 0);
  await save("public.pem", publicKey.export({ type: "spki", format: "pem" }), 5);
  await judged("bash", { command: "true; sh -c :" });
  expect(box.jobs()).toHaveLength(1);
  await save("deploy.pem", key, 5);
  const { text } = await judged("bash", { command: "sh show.sh deploy.$(echo pem)" });
  expect(text).toMatch(/^\.xobdnas.*earlier jobs are gone/s);
});

const KEY = generateKeyPairSync("ec", { namedCurve: "P-256" }).privateKey.export({ type: "pkcs8", format: "pem" });

test("a job's copy of a key that git has ends no job", async () => {
  const { judged, box, path, cwd } = toolsIn(
    { "test.pem": KEY, "build.sh": "mkdir out; cp -p test.pem out; sleep 600" },
    CONFINED,
  );
  execFileSync("sh", ["-ec", "touch -t 202001010000 test.pem; git init -q; git add test.pem"], { cwd });
  await judged("bash", { command: "sh build.sh", background: true });
  await vi.waitFor(() => expect(readFileSync(path("out/test.pem"), "utf8")).toBe(KEY), PATIENTLY);
  await sleep(50);
  await judged("bash", { command: "sh -c :" });
  expect(box.jobs()).toHaveLength(1);
});

test("a server that was started with & may make its key after the command has ended", async () => {
  const { judged, path } = toolsIn({ "serve.sh": "sleep 600" }, CONFINED);
  await judged("bash", { command: "sh serve.sh >/dev/null 2>&1 &" });
  await sleep(50);
  writeFileSync(path("server.pem"), KEY);
  await sleep(50);
  expect((await judged("bash", { command: "sh -c 'echo on'" })).text).toBe("on");
});

test("a key that a command makes in a shell that stays open is its own", async () => {
  const files = { "key.txt": KEY, "make.sh": "cp key.txt own.pem; touch -d '1 minute' own.pem" };
  const { judged } = toolsIn(files, CONFINED, (box) => box.minimalTools);
  await judged("bash", { command: "A=kept; sh -c :" });
  vi.useFakeTimers({ toFake: ["Date"], now: Date.now() + 59_000, shouldAdvanceTime: true });
  onTestFinished(() => void vi.useRealTimers());
  await judged("bash", { command: "sh make.sh" });
  expect((await judged("bash", { command: "sh -c :; echo $A" })).text).toBe("kept");
});
