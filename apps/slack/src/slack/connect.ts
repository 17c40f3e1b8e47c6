// Puts together all that talks to Slack.
import { mkdirSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { UsageError } from "@pi2/sdk";
import { redactKeys, type Setup } from "@pi2/sdk/manage";
import { lock } from "proper-lockfile";
import { Files } from "./files.ts";
import { Inbox } from "./inbox.ts";
import { Outbox } from "./outbox.ts";
import { Reader } from "./reader.ts";
import { readToken, signIn } from "./sign-in.ts";
import { Socket } from "./socket.ts";
import { Statuses } from "./statuses.ts";
import { StoredMap } from "./stored-map.ts";
import type { Listener, Slack } from "./types.ts";

/** How long after a kill the lock still holds. */
const STALE_MS = 10_000;
/** How long a shutdown waits for the bot, and then for what it has yet to post. */
const GRACE_MS = 10_000;

export interface Connection {
  slack: Slack;
  /** Such as `@pi2 in Acme`. */
  title: string;
  /** In the data home. While the connection is open, no other process uses it. */
  folder: string;
  zoneOf(user: string): Promise<string | undefined>;
  /** Resolves once connected. `lost` rejects if Slack later refuses a token. */
  listen(listener: Listener): Promise<{ lost: Promise<void> }>;
  /** Takes no more messages, runs `windDown`, and sends what is left to send. */
  close(windDown?: () => Promise<void>): Promise<void>;
}

export async function connectSlack({ setup, log }: { setup: Setup; log(line: string): void }): Promise<Connection> {
  const appToken = readToken(setup, "SLACK_APP_TOKEN");
  const { api, network, token, speed, user, team, title, revoked } = await signIn(setup, log);
  const folder = join(setup.places.data, "slack", `${team}-${user}`.replace(/[^\w-]/g, ""));
  const delivery = join(folder, "delivery");
  const unlock = await lockFolder(delivery, title, STALE_MS / speed).catch(async (error) => {
    await network.destroy();
    throw error;
  });
  const reader = new Reader(api, user);
  const files = new Files(api, network, token);
  const outbox = new Outbox(api, reader, files, (text) => redactKeys(setup, text));
  const statuses = new Statuses(outbox, new StoredMap(join(delivery, "statuses.jsonl"), log), log);
  statuses.endLeftovers();
  let inbox: Inbox | undefined;
  let socket: Socket | undefined;

  return {
    title,
    folder,
    zoneOf: reader.timeZone.bind(reader),
    slack: {
      user,
      team,
      async post(place, markdown, buttons, { once, ifInterrupted } = {}) {
        const message = await outbox.post(place, markdown, buttons, once);
        if (ifInterrupted) statuses.endAfterKill(message, ifInterrupted);
        return message;
      },
      async edit(message, markdown, buttons) {
        await outbox.edit(message, markdown, buttons);
        statuses.forget(message);
      },
      whisper: outbox.whisper.bind(outbox),
      upload: outbox.upload.bind(outbox),
      status: statuses.start.bind(statuses),
      download: files.download.bind(files),
      thread: reader.thread.bind(reader),
      search: reader.search.bind(reader),
      userName: reader.userName.bind(reader),
    },
    async listen(listener) {
      inbox = new Inbox({ folder: delivery, api, reader, outbox, listener, log });
      const hears = {
        onEnvelope: inbox.receive.bind(inbox),
        onUp: inbox.onUp.bind(inbox),
        onDown: inbox.onDown.bind(inbox),
      };
      socket = new Socket({ token: appToken, network, api, log, ...hears });
      // What cannot be answered with this token is kept for a process that has a good one.
      revoked.catch(() => inbox?.close());
      const lost = Promise.race([(await socket.open()).lost, revoked]);
      lost.catch(() => {});
      return { lost };
    },
    async close(windDown) {
      const atMost = (work: Promise<unknown>) => Promise.race([work, sleep(GRACE_MS, undefined, { ref: false })]);
      inbox?.stop();
      try {
        await atMost(Promise.all([socket?.close(), windDown?.()]));
        await atMost(statuses.drained().then(() => outbox.drained()));
        // For the handlers that waited only for their last post.
        await sleep(0);
      } finally {
        inbox?.close();
        api.close();
        await Promise.all([network.destroy(), unlock()]);
      }
    },
  };
}

async function lockFolder(folder: string, title: string, stale: number): Promise<() => Promise<void>> {
  const retries = { retries: Math.max(stale, 2000) / 250 + 6, factor: 1, minTimeout: 250 };
  try {
    mkdirSync(folder, { recursive: true, mode: 0o700 });
    // To lose the lock in a long suspend is no reason to crash.
    const unlock = await lock(folder, { stale, retries, onCompromised: () => {} });
    return () => unlock().catch(() => {});
  } catch (error) {
    const { code, message } = error as NodeJS.ErrnoException;
    if (code !== "ELOCKED") throw new UsageError(`Cannot keep the bot's state in ${folder}: ${message}`);
    throw new UsageError(`Another pi2 slack is running as ${title}. Stop it first, or make a second app for this one.`);
  }
}
