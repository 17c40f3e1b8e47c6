// Posts how a goal ended to a webhook that takes `{ "text": … }`, as those of Slack and Mattermost do.
//
//   pi2 --goal … --until … --on-finish 'node ~/bin/webhook.mjs ~/.config/pi2/webhook-url'
//
// Keep this file outside the project: it runs outside the sandbox, and the model can edit what is inside. The address
// is a secret, so it is read from a file, here in pi2's config folder, which the sandbox hides.
import { spawnSync } from "node:child_process";
import { readFileSync } from "node:fs";

const { PI_GOAL_ID: id, PI_GOAL_OUTCOME: outcome, PI_GOAL_ROUNDS: rounds, PI_GOAL_COST: cost } = process.env;

// A goal that failed before its baseline has no account.
const shown = spawnSync("pi2", ["show", id, "--json"], { encoding: "utf8", maxBuffer: 64 * 1024 * 1024 });
const { request = "", reason, branch, pull_request } = shown.status === 0 ? JSON.parse(shown.stdout) : {};

const lines = [
  `Goal ${id} ended as ${outcome}. Rounds: ${rounds}. Cost: ${cost ? `$${Number(cost).toFixed(2)}` : "unknown"}.`,
  request.split("\n")[0],
  reason,
  pull_request ?? (branch && `On the branch ${branch}.`),
  `pi2 show ${id}`,
];
// To Slack, <!channel> and the like are commands.
const text = lines.filter(Boolean).join("\n").replaceAll("&", "&amp;").replaceAll("<", "&lt;").replaceAll(">", "&gt;");

const response = await fetch(readFileSync(process.argv[2], "utf8").trim(), {
  method: "POST",
  headers: { "content-type": "application/json" },
  body: JSON.stringify({ text }),
  signal: AbortSignal.timeout(30_000),
});
if (!response.ok) {
  console.error(`The webhook answered ${response.status}.`);
  process.exitCode = 1;
}
