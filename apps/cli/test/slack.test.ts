import { execFileSync } from "node:child_process";
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { call, needs } from "#test-support";
import { APP_TOKEN, BOT_TOKEN, GENERAL, OWNER, SlackSimulation } from "../../slack/test/support/simulation.ts";
import { CONFIG, eventsOf, setUp } from "./harness.ts";

async function simulate() {
  const sim = await SlackSimulation.start();
  onTestFinished(() => sim.close());
  return sim;
}

function commitAll(cwd: string) {
  const commit = "rm -r .git; git init -q; git add .; git -c user.name=t -c user.email=t@example.test commit -qm Start";
  execFileSync("sh", ["-c", commit], { cwd });
}

test("pi2 slack needs slack.users, which an untrusted project cannot give it", async () => {
  const [sim, other] = [await simulate(), await simulate()];
  const { pi2 } = await setUp([], {
    [CONFIG]: `slack: { apiUrl: "${sim.apiUrl}" }`,
    "app/.pi2/config.yaml": `slack: { users: [U0OTHER], apiUrl: "${other.apiUrl}" }`,
  });
  const { env } = sim;
  sim.say({ text: "reply", thread: sim.say({ text: "start" }).ts });
  const [refused, history, manifest, flag] = await Promise.all([
    pi2(["slack"], { env }),
    pi2(["slack", "history", GENERAL], { env }),
    pi2(["slack", "manifest"]),
    pi2(["slack", "--continue"], { env }),
  ]);
  expect(refused).toMatchObject({ code: 2, stderr: expect.stringContaining("users: [U012AB3CD]") });
  expect(eventsOf(history.stdout).map(({ text }) => text)).toEqual(["start", "reply"]);
  expect(JSON.parse(manifest.stdout).oauth_config.scopes.bot).toEqual([...sim.scopes].sort());
  expect(flag).toMatchObject({ code: 2, stderr: expect.stringContaining("cannot take --continue") });
  expect(other.calls).toEqual([]);
});

test("pi2 slack names a key that the provider refuses before it connects", async (context) => {
  needs(context, "git", "bwrap");
  const sim = await simulate();
  const config = `slack: { users: [${OWNER}], apiUrl: "${sim.apiUrl}" }`;
  const { pi2, cwd } = await setUp([], { [CONFIG]: config, "app/a.txt": "" }, { apiKey: "the-right-key" });
  commitAll(cwd);
  const refused = await pi2(["slack", "-m", "mock"], { env: { ...sim.env, PI_API_KEY: "a-wrong-key" } });
  expect(refused).toMatchObject({ code: 2, stderr: expect.stringContaining("Check the key in PI_API_KEY") });
  expect(sim.calls).toEqual([]);
});

test("pi2 slack answers, keeps its tokens, and after a kill finishes, catches up and runs its schedules", async (context) => {
  needs(context, "git", "bwrap");
  const sim = await simulate();
  const { pi2, bare, server, home, cwd } = await setUp([], {
    [CONFIG]: `\uFEFFslack:\r\n  users: [${OWNER.toLowerCase()}]\r\n  apiUrl: ${sim.apiUrl}\r\n`,
    "app/notes.txt": `${APP_TOKEN} ${BOT_TOKEN}`,
  });
  commitAll(cwd);
  expect(await bare(["--set-key", "slack_app_token"], { input: APP_TOKEN })).toMatchObject({ code: 0 });
  const keys = await bare(["--list-keys"], { env: { SLACK_BOT_TOKEN: BOT_TOKEN } });
  expect(keys.stdout).toMatch(
    /^SLACK_APP_TOKEN +••••oken +.*credentials\.json\nSLACK_BOT_TOKEN +••••oken +SLACK_BOT_TOKEN$/m,
  );
  const start = async () => {
    const bot = pi2(["slack"], { env: { ...sim.env, SLACK_APP_TOKEN: undefined } });
    await bot.prints("stderr", "pi2 is listening as @pi2 in Test, in mode auto, to u0owner.");
    return { bot };
  };

  const { bot: killed } = await start();
  server.play(
    call("bash", { command: "env | grep -c -e xoxb- -e xapp-; cat notes.txt" }),
    call("schedule", { action: "add", task: "Water the plants", cron: "0 9 1 1 *" }),
    "**Done**, <!here>",
  );
  const first = sim.mention("look around");
  await sim.reply(first, "*Done*, &lt;!here&gt;");
  expect(JSON.stringify(server.requests[1].body.messages.at(-1))).toMatch(/"0\\n\[REDACTED:\w+\] \[REDACTED:\w+\]/);

  const hang = { text: "never sent", delayMs: 60_000 };
  server.play(call("schedule", { action: "add", task: "Remind me", in_minutes: 0 }), "Will do.", hang, hang);
  sim.say({ text: "remind me", thread: first.ts });
  await sim.until(() => server.requests.length === 6);
  const cut = sim.mention("take your time");
  await sim.until(() => server.requests.length === 7);
  killed.child.kill("SIGKILL");
  await killed;
  const missed = sim.say({ text: "schedules", channel: "D0OWNER", deliveries: 0 });
  const listed = sim.mention("schedules", { deliveries: 0 });
  const answer = ({ body }) => (JSON.stringify(body.messages.at(-1)).includes(" is due.") ? "Reminder!" : "Finished.");
  server.play(answer, answer);

  const { bot } = await start();
  await Promise.all([
    sim.reply(cut, "Finished."),
    sim.reply(first, "Reminder!"),
    sim.reply(missed, "has no schedules"),
  ]);
  await sim.reply(listed, /0 9 1 1 \*.*Asia\/Tokyo.*Water the plants/);
  bot.child.kill("SIGTERM");
  expect(await bot).toMatchObject({ code: 143, stdout: "" });
  expect(sim.replies(first).filter(({ text }) => /Done|Will do|Reminder!/.test(text))).toHaveLength(3);
  expect([sim.faults, sim.sockets.open.size]).toEqual([[], 0]);

  const logs = readdirSync(home, { recursive: true }).filter((name) => /\.jsonl$/.test(name));
  const written = logs.map((name) => readFileSync(join(home, name), "utf8"));
  expect(JSON.stringify([written, server.requests.map(({ body }) => body), bot.seen])).not.toMatch(
    /simulated-\w+-token/,
  );
}, 90_000);
