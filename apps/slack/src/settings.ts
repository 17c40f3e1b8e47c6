import { join } from "node:path";
import { UsageError } from "@pi2/sdk";
import { type Setup, slackConfig } from "@pi2/sdk/manage";

const WHERE = "In Slack, open a profile and choose ⋮, Copy member ID.";

/** The config's `slack` section, checked and with its defaults. */
export function readSettings(setup: Setup) {
  const { users: given = [], dailyBudget = 20, dailyTokens = 20_000_000 } = slackConfig(setup);
  if (given.length === 0) {
    const file = join(setup.places.config, "config.yaml");
    throw new UsageError(
      `pi2 slack must know who may give it orders. Add their member ids to ${file}:\n\n  slack:\n    users: [U012AB3CD]\n\n${WHERE}`,
    );
  }
  // A name would not do: anyone can take another's.
  const wrong = given.find((user) => !/^[UW](?=.*\d)[A-Z\d]{2,}$/i.test(user.trim()));
  if (wrong) throw new UsageError(`slack.users has "${wrong}", which is no member id such as U012AB3CD. ${WHERE}`);
  return { users: given.map((user) => user.trim().toUpperCase()), budget: { usd: dailyBudget, tokens: dailyTokens } };
}
