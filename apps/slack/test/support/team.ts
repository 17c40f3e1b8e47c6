// A project, a scripted model and a simulated Slack, for the bot to run in.
import { execFileSync } from "node:child_process";
import { join } from "node:path";
import { readSetup } from "@pi2/sdk/manage";
import type { Step } from "@pi2/testkit";
import { expect, onTestFinished } from "vitest";
import { APPROVE, call, isReviewer, needs, scratchHome, serve } from "#test-support";
import { launch, MAIN } from "../../../cli/test/harness.ts";
import { Bot, type BotOptions } from "../../src/bot/bot.ts";
import { connectSlack } from "../../src/slack/connect.ts";
import { OWNER, SlackSimulation, type StoredMessage } from "./simulation.ts";

export const COLLEAGUE = "U0COLLEAGUE";
export const STRANGER = "U0STRANGER";
export const bash = (command: string) => call("bash", { command });

/** A step that is held back until `open` is called. `reached` resolves when its request has come. */
export function held(step: Step) {
  let [open, reach] = [() => {}, () => {}];
  const opened = new Promise<void>((resolve) => (open = resolve));
  const reached = new Promise<void>((resolve) => (reach = resolve));
  onTestFinished(open);
  const wait = () => {
    reach();
    return opened.then(() => step);
  };
  return { open, reached, step: wait };
}

export async function team(context: object, { files = {}, config = {} } = {}) {
  needs(context, "git", "bwrap");
  const sim = await SlackSimulation.start({ speed: 300 });
  /** The steps for a conversation whose latest prompt with such a word has that word. */
  const scripts = new Map<string, Step[]>();
  const route: Step = ({ body }) => {
    if (isReviewer({ body })) return APPROVE;
    const prompts = body.messages.filter(({ role }) => role === "user").map(({ content }) => JSON.stringify(content));
    const word = prompts.flatMap((prompt) => [...scripts.keys()].find((key) => prompt.includes(key)) ?? []).at(-1);
    return scripts.get(word)?.shift() ?? "Nothing more.";
  };
  const model = await serve(Array(300).fill(route));
  const settings = {
    provider: "lab",
    providers: { lab: { baseUrl: model.url, model: "mock" } },
    checkReminder: false,
    ...config,
    slack: { users: [OWNER, COLLEAGUE], apiUrl: sim.apiUrl },
  };
  const home = scratchHome({ ".config/pi2/config.yaml": JSON.stringify(settings), "app/a.txt": "one\n", ...files });
  const cwd = join(home, "app");
  const env = { HOME: home, PATH: process.env.PATH, ...sim.env };
  const sh = (line: string) => execFileSync("bash", ["-ec", line], { cwd, env, encoding: "utf8" }).trim();
  sh("git init -qb main; git add -A; git -c user.name=A -c user.email=a@example.com commit -qm Start");
  onTestFinished(async () => {
    await sim.close();
    expect(sim.faults).toEqual([]);
  });

  /** The bot in this process, on the real connection. */
  async function start(options: Partial<BotOptions> = {}) {
    const setup = await readSetup({ cwd, env });
    const logged: string[] = [];
    const log = (line: string) => void logged.push(line);
    const { slack, folder, listen, close } = await connectSlack({ setup, log });
    const usual = { slack, folder, setup, log, users: [OWNER, COLLEAGUE], budget: { usd: 20, tokens: 20_000_000 } };
    const bot = new Bot({ ...usual, ...options, session: { cwd, env, ...options.session } });
    await listen(bot);
    let stopping: Promise<void> | undefined;
    const stop = () => (stopping ??= close(() => bot.close()));
    onTestFinished(stop);
    return { bot, stop, folder, setup, logged };
  }

  /** The built `pi2 slack`. */
  async function startCommand(...flags: string[]) {
    const bot = launch(process.execPath, [MAIN, "slack", ...flags], { cwd, env });
    const stop = (signal: NodeJS.Signals = "SIGTERM") => {
      bot.child.kill(signal);
      return bot;
    };
    onTestFinished(async () => void (await stop()));
    await bot.prints("stderr", "is listening");
    return { stop, seen: bot.seen };
  }

  return {
    ...{ sim, model, home, cwd, env, sh, start, startCommand },
    /** Waits for a message with this text and with buttons. */
    question: (order: StoredMessage, text: string) =>
      sim.until(() => sim.replies(order).find((one) => one.text.includes(text) && sim.buttons(one).length > 0)),
    when: (word: string, ...steps: Step[]) => void scripts.set(word, steps),
    /** The latest request whose messages have this text, as text. */
    sent: (text: string) =>
      model.requests.map(({ body }) => JSON.stringify(body.messages)).findLast((all) => all.includes(text)) ?? "",
  };
}
