// The real connection to a simulated Slack, in the test's own process.
import { join } from "node:path";
import { readSetup } from "@pi2/sdk/manage";
import { expect, onTestFinished } from "vitest";
import { scratch } from "#test-support";
import { connectSlack } from "../../src/slack/connect.ts";
import type { Click, Incoming, Listener } from "../../src/slack/types.ts";
import { OWNER, SlackSimulation } from "./simulation.ts";

/** A simulation for one test, which fails if the client caused any fault. */
export async function simulate(speed = 200) {
  const sim = await SlackSimulation.start({ speed });
  const home = scratch({ "config.yaml": JSON.stringify({ slack: { users: [OWNER], apiUrl: sim.apiUrl } }) });
  const logged: string[] = [];
  onTestFinished(async () => {
    await sim.close();
    expect(sim.faults).toEqual([]);
  });

  async function connect(env: Record<string, string | undefined> = {}) {
    const places = { HOME: home, PI_CONFIG_HOME: home, PI_DATA_HOME: join(home, "data") };
    const setup = await readSetup({ cwd: home, env: { ...places, ...sim.env, ...env } });
    const connection = await connectSlack({ setup, log: (line) => logged.push(line) });
    onTestFinished(() => connection.close());
    return connection;
  }

  /** It follows each thread in which it has had a message, also after a restart. */
  const followed = new Set<string>();
  async function listen(onMessage: Listener["onMessage"] = async () => {}) {
    const connection = await connect();
    const heard: Incoming[] = [];
    const clicks: Click[] = [];
    const { lost } = await connection.listen({
      follows: ({ channel, thread }) => followed.has(channel + thread),
      onMessage(message) {
        followed.add(message.channel + message.thread);
        heard.push(message);
        return onMessage(message);
      },
      onClick: async (click) => void clicks.push(click),
    });
    /** The texts that it has had, once `last` is among them. */
    const upTo = async (last: string) => {
      await sim.until(() => heard.some(({ text }) => text === last));
      return heard.map(({ text }) => text);
    };
    return { ...connection, lost, heard, clicks, upTo };
  }

  return { sim, home, logged, connect, listen };
}
