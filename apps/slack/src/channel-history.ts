import { UsageError } from "@pi2/sdk";
import type { Setup } from "@pi2/sdk/manage";
import { historyLine } from "./slack/history.ts";
import { byTime, isSaid, type RawMessage, Reader } from "./slack/reader.ts";
import { signIn } from "./slack/sign-in.ts";

/** All of a channel as JSON lines, oldest first, with each thread after its start. */
export async function* channelHistory(setup: Setup, channel: string, log: (line: string) => void) {
  if (!/^[CDG][A-Z\d]+$/.test(channel))
    throw new UsageError("Give the channel's id, which is at the end of its link: pi2 slack history C012AB3CD");
  const { api, network, user } = await signIn(setup, log);
  const reader = new Reader(api, user);
  try {
    const starts: RawMessage[] = [];
    // A reply that was also sent to the channel comes with its thread.
    for await (const page of reader.history(channel, {}))
      starts.push(...page.filter(({ ts, thread_ts = ts }) => thread_ts === ts));
    for (const start of starts.sort(byTime)) {
      const thread = start.latest_reply ? await reader.replies({ channel, thread: start.ts }) : [start];
      for (const raw of thread.filter(isSaid)) yield historyLine(await reader.message(channel, raw));
    }
  } finally {
    await network.destroy();
  }
}
