// Finds what was said while pi2 was not connected.
import { Refused } from "./api.ts";
import { byTime, type RawMessage, type Reader } from "./reader.ts";

const MOST_MESSAGES = 3000;

export interface CatchUp {
  reader: Reader;
  /** In seconds. */
  since: number;
  /** The starts of the channel's threads that the bot is in. */
  threadsIn(channel: string): string[];
  /** Messages of one thread, oldest first. */
  onFound(channel: string, messages: RawMessage[]): void;
  log(line: string): void;
}

export async function catchUp(options: CatchUp): Promise<void> {
  for await (const channel of options.reader.channels()) {
    await catchUpOn(channel, options).catch((error) => {
      if (!(error instanceof Refused)) throw error;
      options.log(`Cannot look for missed messages in ${channel}. ${error.message}`);
    });
  }
}

/** A channel's history has no replies, but each start of a thread says when its last reply came. */
async function catchUpOn(channel: string, { reader, since, threadsIn, onFound, log }: CatchUp): Promise<void> {
  const followed = threadsIn(channel);
  const wanted = Math.min(since, ...followed.map(Number));
  const starts: RawMessage[] = [];
  /** How far back the history was read. */
  let reached = 0;
  let read = 0;
  for await (const page of reader.history(channel, {}, { priority: "soon" })) {
    starts.push(...page.filter(({ ts, latest_reply = ts }) => Number(latest_reply) > since));
    read += page.length;
    const oldest = Number(page.at(-1)?.ts ?? Number.POSITIVE_INFINITY);
    if (oldest > wanted && read < MOST_MESSAGES) continue;
    reached = oldest;
    break;
  }
  if (reached > since) log(`Of what was said in ${channel} while pi2 was away, only the last 3,000 messages are read.`);

  starts.sort(byTime);
  for (const start of starts) if (!start.latest_reply) onFound(channel, [start]);
  const answered = starts.flatMap(({ ts, latest_reply }) => (latest_reply ? ts : []));
  for (const thread of [...answered, ...followed.filter((ts) => Number(ts) < reached)]) {
    const replies = await reader.replies({ channel, thread }, since.toFixed(6), { priority: "soon" }).catch((error) => {
      if (error instanceof Refused && error.reason === "thread_not_found") return [];
      throw error;
    });
    onFound(channel, replies);
  }
}
