// The examples of docs/guides/review.md. GitHub's runner is not here, so its part is played: each `run` goes to bash.
import { once } from "node:events";
import { readFileSync, writeFileSync } from "node:fs";
import { createServer } from "node:http";
import { createRequire } from "node:module";
import { join } from "node:path";
import { text } from "node:stream/consumers";
import { expect, onTestFinished, test } from "vitest";
import { call, needs } from "#test-support";
import { GH } from "../../../packages/sdk/test/stand-in-gh.ts";
import { CONFIG, launch, MAIN, setUp } from "./harness.ts";

const ROOT = join(import.meta.dirname, "../../..");
const { parse } = createRequire(join(ROOT, "packages/sdk/package.json"))("yaml");
const PI2 = `#!/bin/sh\nexec '${process.execPath}' '${MAIN}' "$@"\n`;

async function project(script, files) {
  const rig = await setUp(script, { "bin/pi2": PI2, ...files });
  const env = { ...rig.env, PATH: `${join(rig.home, "bin")}:${rig.env.PATH}` };
  const bash = (line, more) =>
    launch("bash", ["-eo", "pipefail", "-c", line], { cwd: rig.cwd, env: { ...env, ...more } });
  await bash(
    "chmod +x ~/bin/*; rm -r .git; git init -qb main; git add -A; git -c user.name=A -c user.email=a@example.com commit -qm Start --allow-empty",
  );
  return { ...rig, bash };
}

test("the webhook gets the outcome and the goal, as text", async (context) => {
  needs(context, "bash", "git");
  const posts = [];
  const hook = createServer(async (request, response) =>
    response.end(String(posts.push(JSON.parse(await text(request))))),
  );
  await once(hook.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => void hook.close());
  const { bash, server } = await project([call("bash", { command: "touch made" }), "Done."], {
    url: `http://127.0.0.1:${hook.address().port}\n`,
  });
  const notify = `node ${join(ROOT, "examples/on-finish/webhook.mjs")} ~/url`;
  await bash(
    `pi2 -e ${server.url} --mode yolo --goal 'Tell <!channel> "now"' --until 'test -f made' --branch work --on-finish '${notify}'`,
  );
  expect(posts).toEqual([
    {
      text: expect.stringMatching(
        /^Goal \w+ ended as done\. Rounds: 1\..*\nTell &lt;!channel&gt; "now"\nAll checks pass\.\nOn the branch work\./,
      ),
    },
  ]);
});

test("the workflow turns a hostile issue into a pull request, and runs none of its text", async (context) => {
  needs(context, "bash", "git", "bwrap", "npm");
  const source = readFileSync(join(ROOT, "examples/github-actions/issue-to-pull-request.yml"), "utf8");
  expect(source).not.toMatch(/github\.event\.issue\.(title|body)/);
  const steps = parse(source).jobs.goal.steps.filter(({ run }) => run);
  expect(steps.filter(({ run }) => run.includes("${{"))).toEqual([]);

  const issue = {
    number: 12,
    title: `$(touch ~/ran) "; touch ~/ran; '`,
    body: "`touch ~/ran`\r\nEOF\n' ; touch ~/ran #\n--mode yolo\n::error::forged\n```\n@everyone",
  };
  const script = [call("bash", { command: 'echo "$TOKEN$GH_TOKEN$ANTHROPIC_API_KEY" > made' }), "::error::forged"];
  const { bash, home, server } = await project(script, {
    [CONFIG]: "",
    "bin/gh": GH,
    "event.json": JSON.stringify({ issue }),
    "app/package.json": '{ "scripts": { "test": "test -f made" } }',
    "app/package-lock.json": '{ "lockfileVersion": 3, "packages": { "": {} } }',
    ".npmrc": "offline=true\naudit=false\nupdate-notifier=false\n",
  });
  await bash(`git init -q --bare ~/remote.git; git remote add origin ~/remote.git; git push -q origin main`);
  writeFileSync(join(home, CONFIG), `providers: { anthropic: { baseUrl: "${server.origin}" } }`);
  const runner = {
    GITHUB_EVENT_PATH: join(home, "event.json"),
    RUNNER_TEMP: home,
    GITHUB_RUN_ID: "5",
    GITHUB_RUN_ATTEMPT: "1",
    ISSUE: "12",
  };
  // All but the first, which installs.
  for (const { run, env = {} } of steps.slice(1)) {
    const secrets = Object.fromEntries(Object.keys(env).map((name) => [name, `made-up-${name}`]));
    const { code, stdout, stderr } = await bash(run, { ...runner, ...secrets });
    expect(code, stdout + stderr).toBe(0);
    expect((stdout + stderr).replace(/^::stop-commands::(.+)$[\s\S]*^::\1::$/m, "")).not.toContain("forged");
  }

  expect(JSON.stringify(server.requests.at(-1).body)).toContain(JSON.stringify(issue.body).slice(1, -1));
  const { stdout } = await bash(
    "test ! -e ~/ran; cd ~/remote.git; git show pi2/issue-12-5-1:made; git log -1 --format=%B pi2/issue-12-5-1",
  );
  expect(stdout).toMatch(/^\n\$\(touch ~\/ran\).*\nCloses #12\n/s);
  const calls = readFileSync(join(home, "gh.jsonl"), "utf8").trim().split("\n").map(JSON.parse);
  expect(calls.slice(-2)).toMatchObject([
    { command: "pr create", title: issue.title, base: "main" },
    { command: "issue comment", positionals: ["12"], body: "pi2 ended as done. https://github.example/shop/pull/7\n" },
  ]);
});
