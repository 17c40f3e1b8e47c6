// --pr: checked before the work, and carried out at its end.
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { hasSecretName, messageOf, quote } from "@pi2/agent-core/internal";
import { shortList, UsageError } from "@pi2/ai/text";
import type { StoredGoal } from "@pi2/goal";
import { PullRequests, Repository, subjectOf } from "@pi2/goal/internal";
import type { Redactor } from "@pi2/tools/internal";
import { accountOf, type GoalEnding } from "../review/goal-review.ts";
import type { Runtime } from "../runtime/runtime.ts";
import { fullRedactor } from "../setup/full-redactor.ts";
import { redactJson, withoutKeys } from "../setup/secrets.ts";
import type { Setup } from "../setup/setup.ts";
import { requirePermitted } from "./agents.ts";
import { pullRequestText } from "./pull-request-text.ts";

/** A provider's key may be in one of these too, which would keep it from other commands. */
const TOKENS = ["GH_TOKEN", "GITHUB_TOKEN", "GH_ENTERPRISE_TOKEN", "GITHUB_ENTERPRISE_TOKEN"];
const envOf = (setup: Setup) => withoutKeys(setup, [...TOKENS, ...(setup.config.bash?.passEnv ?? [])]);

const open = (setup: Setup, { state }: StoredGoal) =>
  PullRequests.open(setup.places.root, envOf(setup), state.origin.branch);

/** So that a missing tool or sign-in is found now, and not after the work. */
export async function checkPullRequest(runtime: Runtime, goal: StoredGoal): Promise<void> {
  const { setup, options, lock, bus } = runtime;
  const { branch } = goal.spec;
  if (!branch) throw new UsageError("--pr needs a goal that works on a branch of its own: --branch NAME");
  const requests = await open(setup, goal);
  const { remote } = requests;
  if (!options.unattended) {
    const commands = [`git push ${quote(remote)} ${quote(branch)}`, "gh pr create"];
    const effects = commands.map(
      (command) => ({ kind: "run", command, cwd: setup.places.root, unconfined: true }) as const,
    );
    await requirePermitted(runtime, effects, lock.signal);
  }
  const isNew = goal.state.rounds.length === 0;
  await requests.check(isNew ? branch : undefined).catch((error: unknown) => {
    throw new UsageError(setup.redactor.redact(messageOf(error)));
  });
  const unpushed = isNew ? await requests.unpushed() : 0;
  if (unpushed === 0) return;
  const commits = unpushed === 1 ? "a commit" : `${unpushed} commits`;
  bus.emit({
    type: "notice",
    message: `The branch starts from ${commits} of yours that ${remote} lacks, which --pr will push too.`,
  });
}

/** Adds the address to the report, or else what went wrong and what to run to its `next`. */
export async function openPullRequest(setup: Setup, goal: StoredGoal, ending: GoalEnding): Promise<void> {
  const { report } = ending;
  const { branch, outcome } = report;
  const { origin, messages = [] } = goal.state;
  // Whoever has stopped it wants nothing more to happen. A resume makes up for it.
  if (outcome === "aborted" || report.rounds + report.checks.length === 0) return;
  const advise = (text: string) => {
    report.next = [report.next, text].filter(Boolean).join("\n");
  };
  const repository = new Repository(setup.places.root, envOf(setup));
  const tip = branch && (await repository.tipOf(branch));
  if (!branch || !tip || !origin.commit || tip === origin.commit)
    return advise("Nothing was committed, so nothing was pushed.");

  const redactor = await fullRedactor(setup);
  const review = redactJson({ ...accountOf(ending), messages }, redactor);
  const request = {
    branch,
    title: subjectOf(review.request),
    body: pullRequestText(review),
    draft: outcome !== "done",
  };
  const requests = await open(setup, goal);
  try {
    const secrets = await secretsAdded(repository, origin.commit, tip, redactor);
    if (secrets.length > 0)
      throw new Error(`Nothing was pushed, since the commits seem to hold secrets: ${shortList(secrets)}.`);
    await requests.push(branch, tip);
    report.pull_request = await requests.publish(request);
    goal.save({ pullRequest: report.pull_request });
  } catch (error) {
    const file = join(goal.folder, "pull-request.md");
    writeFileSync(file, request.body);
    const what = report.pull_request ? "The pull request was not updated." : "No pull request was opened.";
    advise(redactor.redact(`${what} ${messageOf(error)}\nWhen that is put right: ${requests.commands(request, file)}`));
  }
}

/** The names of those that any commit adds, in a file or in its message. What a later commit removes is pushed too. */
async function secretsAdded(repository: Repository, start: string, tip: string, redactor: Redactor): Promise<string[]> {
  const range = `${start}..${tip}`;
  const plainly = [
    "log",
    "--no-ext-diff",
    "--no-textconv",
    "--no-renames",
    "--no-color",
    "--no-show-signature",
    "-m",
    "--format=",
  ];
  const files = (await repository.git([...plainly, "-z", "--name-only", "--diff-filter=A", range]))
    .split("\0")
    .filter(hasSecretName);
  const patches = await repository.git([...plainly, "--patch", "--unified=0", "--text", range]);
  const added = patches.split("\n").flatMap((line) => (line.startsWith("+") ? line.slice(1) : []));
  const text = [await repository.git(["log", "--no-show-signature", "--format=%B", range]), ...added].join("\n");
  const masks = new Set(
    redactor
      .redact(text)
      .match(/\[REDACTED:[^\]\n]*\]/g)
      ?.filter((mask) => !text.includes(mask)),
  );
  const names = [];
  for (const mask of masks) {
    const value = redactor.restore(mask, text);
    // As a password for tests may be, which is also in an ignored file.
    const isThereAlready =
      value !== mask &&
      (await repository.git(["grep", "--quiet", "-F", "-f", "-", start], { input: value }).then(
        () => true,
        () => false,
      ));
    if (!isThereAlready) names.push(mask.slice("[REDACTED:".length, -1));
  }
  return [...new Set([...files, ...names])];
}
