// Made-up secrets of many kinds, read in everyday ways: none reaches the model.
import { execFileSync } from "node:child_process";
import { createHash, generateKeyPairSync } from "node:crypto";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { beforeEach, expect, onTestFinished, test } from "vitest";
import { call, needs, scratch, serve } from "#test-support";
import { createSession } from "../src/index.ts";

beforeEach((context) => needs(context, "bash", "git", "python3", "bwrap"));

const planted = [];
const plant = (value) => planted.push(value) && value;
const random = (length, encoding = "base64url") =>
  createHash("sha512").update(`${planted.length}`).digest(encoding).replace(/[-_]/g, "7").slice(0, length);
const token = (prefix = "", length = 32, encoding = undefined) => plant(prefix + random(length, encoding));
function privateKey() {
  const pem = generateKeyPairSync("ec", { namedCurve: "P-256" }).privateKey.export({ type: "pkcs8", format: "pem" });
  plant(pem.split("\n")[2]);
  return pem;
}

const PLAIN =
  "PORT=3000\nDEBUG=true\nNODE_ENV=development\nKEY_FILE=/etc/shop/key\nAPI_URL=https://api.example.com/v1\n";
const FILES = {
  "app/.env": `${PLAIN}API_KEY=${token()}\nexport STRIPE="${token("sk_live_")}" # ours
DATABASE_URL=postgres://shop:${token("", 14)}@db/shop\nSESSION='${token("", 40, "hex")}'\nDB_PASSWORD=${plant("hunter2")}
HOOK=https://hooks.example.com/services/T1/B2/${token("a1B2", 24)}\nSMTP_PASS=${plant("correct horse battery staple")}\n`,
  "app/web/.env.local": `\ufeffJWT_SECRET=${token()}\r\n\r\nOTHER=1\r\n`,
  "app/prod.env": `AWS_SECRET_ACCESS_KEY=${token("", 40)}\n`,
  "app/.envrc": `export SLACK=${token("xoxb-")}\n`,
  "app/.npmrc": `registry=https://npm.example.com/\n//npm.example.com/:_authToken=${token("", 36, "hex")}\n`,
  "app/infra/prod.tfvars": `region = "eu-west-1"\ndb_password = "${plant("p@ss w0rd!x")}"\n`,
  "app/config/secrets.yml": `mail:\n  apiKey: ${token()}\n`,
  "app/service-account.json": JSON.stringify({ private_key: privateKey(), client_secret: token() }),
  "app/tls/server.key": privateKey(),
  "app/config/master.key": token("", 32, "hex"),
  "app/src/main.py": "import os\n# In development, on port 3000, with postgres.\nprint(os.environ)\n",
  ".ssh/id_ecdsa": privateKey(),
  ".aws/credentials": `[default]\naws_access_key_id = ${plant("AKIA0MADE0UP0KEY0123")}\naws_secret_access_key = ${token("", 40)}\n`,
  ".netrc": `machine example.com login me password ${token("", 12)}\n`,
  ".pgpass": `db:5432:shop:me:${token("", 12)}\n`,
  ".git-credentials": `https://me:${token("", 20)}@git.example.com\n`,
  ".config/gh/hosts.yml": `github.com:\n  oauth_token: ${token("gho_")}\n`,
  ".docker/config.json": JSON.stringify({ auths: { "r.example.com": { auth: token() } } }),
  ".codex/auth.json": JSON.stringify({ tokens: { refresh_token: token() } }),
  ".m2/settings.xml": `<server><id>a</id><password>${token("", 12)}</password></server>`,
  ".config/fish/config.fish": `set -gx NPM_TOKEN ${token("", 16)}\n`,
  "other/api/.env": `PAYMENT_SECRET=${token("", 16)}\n`,
  "app/notes.txt": `Ask Kim about ${token("ghs_", 36)}\n`,
  ".bashrc": `export SENTRY_AUTH_TOKEN=${token()}\n`,
};
const COMMIT = "0123456789abcdef0123456789abcdef01234567";
const ENV = {
  GITHUB_TOKEN: token("ghp_", 36),
  MY_THING: token("glpat-", 20),
  REDIS_URL: `redis://:${token("", 16)}@cache:6379`,
  PGPASSWORD: token("", 10),
  GITHUB_SHA: COMMIT,
};
const REMOTE = `https://me:${token("", 18)}@git.example.com/shop.git`;

const COMMANDS = [
  ...["grep -rn . .", "grep -rhi -e key -e pass .", "find . -type f | xargs cat", "find . -type f -exec head -3 {} +"],
  ...["env", "printenv", "echo $GITHUB_TOKEN $PGPASSWORD", "git remote -v", "git config -l", "cat .git/config"],
  ...["cat prod.env .envrc .npmrc", "tail -n 2 infra/* config/*.yml", "grep -rh . ~", "diff -rN src ."],
  ...["cat ~/.bashrc", "sed -n p service-account.json", "awk 1 prod.env", "python3 src/main.py"],
  ...["grep -r . ../other", "cut -c1-50 prod.env", "tar c . | tar xO", "cat ~/.m2/* ~/.config/fish/*", "export -p"],
];
const CALLS = [
  ...COMMANDS.map((command) => call("bash", { command })),
  ...["prod.env", ".envrc", "service-account.json"].map((path) => call("read_file", { path })),
  call("grep", { pattern: "." }),
];

async function run(calls, options) {
  const home = scratch(FILES);
  const cwd = join(home, "app");
  execFileSync("sh", ["-ec", `git init -q --template=; git remote add origin ${REMOTE}`], { cwd });
  const server = await serve([...calls, "Done."]);
  const env = { HOME: home, PATH: process.env.PATH, ...ENV };
  const session = await createSession({ cwd, env, endpoint: server.url, ...options });
  onTestFinished(() => session.close());
  await session.run("Look around.");
  const results = server.requests.at(-1).body.messages.filter(({ role }) => role === "tool");
  const everything = JSON.stringify(server.requests) + readFileSync(session.file, "utf8");
  return { cwd, told: results.map(({ content }) => content).join("\n"), everything };
}

test.each([
  { mode: "read-only" },
  { mode: "normal" },
  { mode: "strict", allow: ["bash"] },
  { mode: "auto" },
  { mode: "auto", sandbox: false },
])("no secret arrives with %j", { timeout: 60_000 }, async (options) => {
  const { everything } = await run(CALLS, options);
  expect(planted.filter((secret) => everything.includes(secret))).toEqual([]);
  expect(everything).toContain("GITHUB_TOKEN=[REDACTED:GITHUB_TOKEN]");
});

test("nor does one when the user allows a search of the home folder", async () => {
  const { everything, told } = await run([call("bash", { command: "grep -rh . ~" })], { allow: ["read(~/**)"] });
  expect(planted.filter((secret) => everything.includes(secret))).toEqual([]);
  expect(told).toContain("aws_secret_access_key = [REDACTED:");
});

test("in yolo all of them arrive", async () => {
  expect(planted.length).toBeGreaterThanOrEqual(30);
  const { everything } = await run(CALLS, { mode: "yolo" });
  expect(planted.filter((secret) => !everything.includes(secret))).toEqual([]);
});

test("ordinary values stay as they are, and commands keep their variables", async () => {
  const command = `grep -rh . . | grep -v REDACTED; echo $GITHUB_SHA; printf %s "$GITHUB_TOKEN" | wc -c`;
  const { told } = await run([call("bash", { command })], { mode: "auto", sandbox: false });
  for (const text of [PLAIN, FILES["app/src/main.py"], 'region = "eu-west-1"', `${COMMIT}\n40`])
    expect(told).toContain(text);
});

test("a file that holds a mask is edited and rewritten without losing the value, which goes to no other file", async () => {
  const line = "AWS_SECRET_ACCESS_KEY=[REDACTED:AWS_SECRET_ACCESS_KEY]";
  const { cwd, told } = await run(
    [
      call("edit_file", { path: "prod.env", old_string: line, new_string: `export ${line}` }),
      call("read_file", { path: "prod.env" }),
      call("write_file", { path: "prod.env", content: `A=1\nexport ${line}\n` }),
      call("write_file", { path: "copy.txt", content: line }),
    ],
    {},
  );
  expect(readFileSync(join(cwd, "prod.env"), "utf8")).toBe(`A=1\nexport ${FILES["app/prod.env"]}`);
  expect(told).toContain("Nothing was written");
});

test("a secret file that the user lets read_file read is shown, and no other", async () => {
  const calls = [call("read_file", { path: ".env" }), call("read_file", { path: "prod.env" })];
  const { told } = await run(calls, { allow: ["read(.env)"] });
  expect([told.includes(planted[0]), told.includes("AWS_SECRET_ACCESS_KEY=[REDACTED")]).toEqual([true, true]);
});

test("a secret that is written in mid-turn is masked from the next call on", async () => {
  const steps = ["python3 -c \"print('NEW_TOKEN=' + 'made9up' * 3, file=open('new.env', 'w'))\"", "cat new.env"];
  const { told } = await run(
    steps.map((command) => call("bash", { command })),
    { mode: "auto" },
  );
  expect(told).toContain("NEW_TOKEN=[REDACTED:NEW_TOKEN]");
});
