// Secret files that appear while the sandbox runs: the user's are masked, and a command's own stay usable.
import { execFileSync } from "node:child_process";
import { generateKeyPairSync } from "node:crypto";
import { existsSync, renameSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { beforeEach, describe, expect, test } from "vitest";
import { needs, scratch } from "#test-support";
import { PATIENTLY, toolsIn } from "./harness.ts";

beforeEach((context) => needs(context, "bwrap", "git", "openssl", "ssh-keygen"));

const PAIR = generateKeyPairSync("ec", { namedCurve: "P-256" });
const KEY = PAIR.privateKey.export({ type: "pkcs8", format: "pem" });
const ENV = "DB_PASSWORD=tr0ub4dor3x\n";
const NEW_KEY = "-newkey ec -pkeyopt ec_paramgen_curve:prime256v1 -nodes";
const certify = (names: string) =>
  `openssl req -x509 ${NEW_KEY} -keyout key.pem -out cert.pem -subj /CN=localhost ${names && `-addext subjectAltName=${names}`} 2>&-`;
const FILES = {
  wait: "touch waiting; until rm go 2>&-; do sleep 0.02; done",
  show: 'grep -q "^# Hidden" "$(echo $1 | base64 -d)" ; case $? in 0) echo masked;; 1) echo readable;; esac',
};

function project(files: Record<string, string | Buffer> = {}, isMinimal = false) {
  const notices: string[] = [];
  const sandbox = { enabled: () => true, required: true, notify: (notice: string) => void notices.push(notice) };
  const tools = toolsIn({ ...FILES, ...files }, { mode: "auto", sandbox }, (box) =>
    isMinimal ? box.minimalTools : box.tools,
  );
  const { judged, path } = tools;
  const bash = async (command: string) => (await judged("bash", { command })).text;
  const appears = (name: string) => expect.poll(() => existsSync(path(name)), PATIENTLY).toBe(true);
  /** File times must tell a write from the commands around it. */
  const tick = (end = Date.now() + 30) => expect.poll(Date.now, PATIENTLY).toBeGreaterThan(end);
  return {
    ...tools,
    notices,
    bash,
    appears,
    tick,
    /** Whether the next command can read it, and then any notes. The policy does not see its name. */
    show: (name: string) => bash(`sh show ${Buffer.from(name).toString("base64")}`),
    startJob: (command: string) => judged("bash", { command, background: true }),
    async save(name: string, content: string | Buffer) {
      await tick();
      writeFileSync(path(name), content);
      await tick();
    },
    /** Runs `command`, which then goes on until `meanwhile` is done. */
    async slowly(command: string, meanwhile = async () => {}) {
      const ended = bash(`${command}; sh wait`);
      await appears("waiting");
      await meanwhile();
      rmSync(path("waiting"));
      writeFileSync(path("go"), "");
      await ended;
    },
  };
}

const USERS_FILES: [string, string | Buffer][] = [
  [".env", ENV],
  ["deploy.pem", KEY],
  ["deploy.key", PAIR.privateKey.export({ type: "pkcs8", format: "der" })],
];

describe.for(USERS_FILES)("the user's %s is masked, and both are told how to lift that", ([name, content]) => {
  const advice = `--allow 'read(./${name})'`;

  test.for([false, true])("if saved during a command that mentions it (lasting shell: %s)", async (isMinimal) => {
    const { slowly, save, show, notices } = project({}, isMinimal);
    await slowly(`sh -c : --env-file=${name}`, () => save(name, content));
    const shown = await show(name);
    expect(shown).toMatch(/^masked$/m);
    expect([shown, notices.join()]).toEqual([expect.stringContaining(advice), expect.stringContaining(advice)]);
  });

  test("if saved just after a job has started and had input", async () => {
    const { startJob, judged, save, show } = project();
    await startJob("sh -c cat");
    await judged("job", { id: 1, action: "write", input: "hello\n", timeout: 0.01 });
    await save(name, content);
    const shown = await show(name);
    expect(shown).toMatch(/^masked.*earlier jobs are gone/s);
    expect(shown).toContain(advice);
  });
});

test("an old key in a folder that the user moves in is masked", async () => {
  const downloads = scratch({ "certs/deploy.pem": KEY });
  const { bash, path, show, tick } = project();
  await tick();
  await bash("sh -c :");
  renameSync(join(downloads, "certs"), path("certs"));
  expect(await show("certs/deploy.pem")).toBe("masked");
});

test("a copy of a template stays usable until the user fills it in", async () => {
  const { slowly, save, show } = project({ ".env.example": "DB_PASSWORD=9fj3k2l1x\n", copy: "cp .env.example .env" });
  await slowly("sh copy");
  expect(await show(".env")).toBe("readable");
  await slowly("sh -c :", () => save(".env", ENV));
  expect(await show(".env")).toMatch(/^masked/);
});

describe.for([false, true])("a command's own file stays usable (lasting shell: %s)", (isMinimal) => {
  test.for([
    ["key.pem", certify("DNS:shop.example")],
    ["id_ed25519", "ssh-keygen -q -t ed25519 -N '' -f id_ed25519"],
    [".env", "sh setup.sh"],
  ])("%s, which it names as its output: %s", async ([name = "", command = ""]) => {
    const { slowly, show } = project({ "setup.sh": 'echo "SECRET=$(openssl rand -hex 16)" > "$PWD/.env"' }, isMinimal);
    await slowly(command);
    expect(await show(name)).toBe("readable");
  });

  test("and so does a build's copy of it", async () => {
    const { bash, slowly, show } = project(
      { "key.txt": KEY, "make.sh": "cat key.txt > own.pem", build: "cp own.pem out.pem" },
      isMinimal,
    );
    await bash("sh make.sh");
    await slowly("sh build");
    expect([await show("own.pem"), await show("out.pem")]).toEqual(["readable", "readable"]);
  });
});

test("a file that no command names is masked, however brief the command that ran as it appeared", async () => {
  const { bash, show } = project({ "key.txt": KEY, make: "cp key.txt own.pem" });
  await bash("sh make");
  expect(await show("own.pem")).toMatch(/^masked.*--allow 'read\(\.\/own\.pem\)'/s);
});

describe("a command's script", () => {
  const NODE = 'const fs = require("fs"), path = require("path"), text = "DB_PASSWORD=tr0ub4dor3x";';
  const PYTHON = 'import os, pathlib; text = "DB_PASSWORD=tr0ub4dor3x";';

  test.for([
    ["node bin/setup.cjs", `${NODE} fs.writeFileSync(".env", text);`],
    ["node bin/setup.cjs", `${NODE} fs.writeFileSync(path.join(__dirname, "..", ".env"), text);`],
    ["python3 bin/setup.py", `${PYTHON} open(os.path.join(".", ".env"), "w").write(text)`],
    ["python3 bin/setup.py", `${PYTHON} pathlib.Path(".env").write_text(text)`],
    ["(cd bin && sh setup.sh)", "echo DB_PASSWORD=tr0ub4dor3x > ../.env"],
  ])("keeps the file that it says it writes: %s, %s", async ([command = "", script = ""], context) => {
    if (command.startsWith("python3")) needs(context, "python3");
    const { slowly, show } = project({ [`bin/${/setup\.\w+/.exec(command)}`]: script });
    await slowly(command);
    expect(await show(".env")).toBe("readable");
  });

  test("does not keep one that it only reads", async () => {
    const { slowly, save, show } = project({
      "app.cjs": `${NODE} const name = () => ".env", load = () => fs.writeFileSync("out", fs.readFileSync(".env"));`,
    });
    await slowly("node app.cjs", () => save(".env", ENV));
    expect(await show(".env")).toMatch(/^masked/);
  });
});

describe("a server's key", () => {
  const serve = (names: string) => ({ serve: `sh wait; ${certify(names)}; touch up; exec sleep 600` });
  async function makeKey({ appears, save, tick }: ReturnType<typeof project>) {
    await appears("waiting");
    await save("go", "");
    await appears("up");
    await tick();
  }

  test.for(["", "DNS:localhost,DNS:*.app.localhost,IP:127.0.0.1,IP:::1"])(
    "for this machine alone is usable, also by the next server: %s",
    async (names) => {
      const tools = project(serve(names));
      await tools.startJob("sh serve");
      await makeKey(tools);
      expect([await tools.show("key.pem"), tools.box.jobs().length]).toEqual(["readable", 1]);
      await tools.judged("job", { id: 1, action: "stop" });
      expect([await tools.show("key.pem"), await tools.show("cert.pem")]).toEqual(["readable", "readable"]);
    },
  );

  test("may be made after a command that ends in & has ended", async () => {
    const tools = project(serve(""));
    await tools.bash("sh serve >/dev/null 2>&1 &");
    await makeKey(tools);
    expect(await tools.show("key.pem")).toBe("readable");
  });

  test("is masked if it also serves another host", async () => {
    const tools = project(serve("DNS:localhost,DNS:shop.example"));
    await tools.startJob("sh serve");
    await makeKey(tools);
    expect(await tools.show("key.pem")).toMatch(/^masked/);
  });

  test("does not vouch for the user's key beside it", async () => {
    const tools = project(serve(""));
    await tools.startJob("sh serve");
    await makeKey(tools);
    await tools.save("deploy.pem", KEY);
    expect(await tools.show("deploy.pem")).toMatch(/^masked/);
  });
});

test("no job ends for its named output, a copy of what git has, or a public key", async () => {
  const { startJob, appears, save, show, box, cwd } = project({ "test.pem": KEY, build: "cp -p test.pem out.pem" });
  execFileSync("sh", ["-ec", "git init -q; git add test.pem"], { cwd });
  await startJob("openssl genpkey -algorithm ed25519 -out jwt.pem; sh build; sh wait");
  await appears("waiting");
  await save("public.pem", PAIR.publicKey.export({ type: "spki", format: "pem" }));
  expect([await show("jwt.pem"), box.jobs().length]).toEqual(["readable", 1]);
});
