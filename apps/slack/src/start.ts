import { createHash } from "node:crypto";
import { mkdirSync } from "node:fs";
import { join } from "node:path";
import { type Mode, type SessionOptions, stripEscapes } from "@pi2/sdk";
import { checkModel, readSetup, redactKeys } from "@pi2/sdk/manage";
import { Bot, checkProject } from "./bot/bot.ts";
import { answerScheduleWords, scheduleTool } from "./schedules/commands.ts";
import { Schedules } from "./schedules/schedules.ts";
import { readSettings } from "./settings.ts";
import { connectSlack } from "./slack/connect.ts";
import { historyTool } from "./slack/history.ts";
import { readToken } from "./slack/sign-in.ts";

export interface SlackOptions {
  /** For the sessions of every thread. */
  session: SessionOptions;
  log(line: string): void;
}

export interface RunningBot {
  /** Such as `@pi2 in Acme`. */
  title: string;
  mode: Mode;
  /** The names of those who may give orders. */
  users: string[];
  /** Rejects if Slack comes to refuse a token. */
  lost: Promise<void>;
  /** What it cuts short goes on at the next start. */
  close(): Promise<void>;
  /** Ends the sessions' processes at once, for when there is no time to `close`. */
  kill(): void;
}

/** Resolves once the bot is listening. Whatever is wrong with its setup rejects, before any message is taken. */
export async function startSlack(options: SlackOptions): Promise<RunningBot> {
  // The config is read twice, and what is wrong with it is said once.
  const said = new Set<string>();
  const warn = (line: string) => {
    if (!said.has(line)) options.log(line);
    said.add(line);
  };
  const setup = await readSetup(options.session, warn);
  const log = (line: string) => options.log(redactKeys(setup, stripEscapes(line)));
  const { users, budget } = readSettings(setup);
  // Under these names they are masked and kept from commands, whichever config a thread's session reads.
  const tokens = {
    PI_SLACK_APP_TOKEN: readToken(setup, "SLACK_APP_TOKEN"),
    PI_SLACK_BOT_TOKEN: readToken(setup, "SLACK_BOT_TOKEN"),
  };
  const session = { ...options.session, env: { ...setup.env, ...tokens } };
  await checkProject(setup, session, (line) => warn(redactKeys(setup, stripEscapes(line))));
  for (const warning of await checkModel(setup, session)) log(warning);

  const connection = await connectSlack({ setup, log });
  const { slack, title, zoneOf } = connection;
  let close = () => connection.close();
  try {
    // Threads, memories and schedules are about one project.
    const folder = join(connection.folder, createHash("sha256").update(setup.places.root).digest("hex").slice(0, 8));
    mkdirSync(folder, { recursive: true, mode: 0o700 });
    const schedules = new Schedules(join(folder, "schedules.jsonl"), users, log);
    const context = { schedules, slack, zoneOf };
    const bot = new Bot({
      ...{ slack, setup, session, users, budget, folder, log },
      tools: (asker) => [historyTool(slack, asker.place.channel), scheduleTool(context, asker)],
      words: ({ channel, text }) => answerScheduleWords(context, channel, text),
    });
    close = () => {
      schedules.stop();
      return connection.close(() => bot.close()).finally(() => schedules.close());
    };
    const names = await Promise.all(users.map(slack.userName));
    const { lost } = await connection.listen(bot);
    schedules.start((run) => bot.runScheduled(run));
    return { title, mode: bot.mode, users: names, lost, close, kill: () => bot.kill() };
  } catch (error) {
    await close();
    throw error;
  }
}
