// The process of a detached run. Until it is known to work, whoever started it sees its output and its failure.
import { once } from "node:events";
import type { LiveSession } from "@pi2/host";
import { type RunHost, Runs } from "@pi2/host/runs";
import type { FrontEnd } from "../front-end.ts";
import type { Output } from "../output.ts";
import { run } from "../run.ts";
import type { Terminal } from "../terminal.ts";
import { leaveAlone } from "../unattended.ts";
import type { FromRun, ToRun, Work } from "./detach.ts";
import { asRun } from "./resume.ts";

/** A wrong key is refused well within this, whereas a model may take minutes to begin its reply. */
const REQUEST_MS = 3000;
/** A check that cannot run fails at once, whereas one that can may take minutes. */
const BASELINE_MS = 10_000;

const tell = (message: FromRun) => new Promise((resolve) => process.send?.(message, resolve));
const hear = async <Message extends ToRun>() => (await once(process, "message"))[0] as Message;

export async function runDetached(output: Output): Promise<number> {
  const { flags, id, terminal } = await hear<Work & { terminal?: Terminal }>();
  const isGoal = flags.print === undefined;
  // As after Ctrl-C: nobody has the id, so nobody expects it to go on.
  const giveUp = () => process.kill(process.pid, "SIGTERM");
  process.once("disconnect", giveUp);
  for (const stream of [process.stdout, process.stderr]) stream.on("error", () => {});

  async function letGo(host: RunHost): Promise<void> {
    if (host.detached || !host.run) return;
    leaveAlone(host, terminal);
    process.title = `pi2 run ${host.run.id}`;
    process.off("disconnect", giveUp);
    const drained = output.drained();
    output.mute();
    await drained;
    await tell({ started: host.run });
  }

  const adapt = (usual: FrontEnd): FrontEnd => ({
    ...usual,
    askByEvents: !isGoal,
    prompter: {
      async confirm(question) {
        if (!process.connected) return false;
        await tell({ confirm: question });
        const answer = hear<{ confirmed: boolean }>().then(({ confirmed }) => confirmed);
        return Promise.race([answer, once(process, "disconnect").then(() => false)]);
      },
    },
    async run(session, controls) {
      const host = await session.runHost();
      const work = (isGoal ? usual : asRun(usual, id)).run(session, controls);
      let refusal: Error | undefined;
      void seenToWork(session, host).then(
        () => letGo(host),
        (error: Error) => {
          refusal = error;
          return session.execute({ type: "abort" });
        },
      );
      try {
        const code = await work;
        if (refusal) throw refusal;
        if (host.run?.state !== "failed") await letGo(host);
        await host.idle();
        return code;
      } finally {
        const { run: failed } = host;
        // A goal that has its baseline can be resumed.
        if (failed && !host.detached && !id && failed.trend.length === 0)
          Runs.of({ cwd: failed.project }).remove(failed);
      }
    },
  });
  return run(flags, output, { goalId: isGoal ? id : undefined, adapt });
}

/** Resolves when the model answers or a question waits, or when neither has failed for long enough. */
function seenToWork(session: LiveSession, host: RunHost): Promise<void> {
  return new Promise((resolve, reject) => {
    let timer: NodeJS.Timeout | undefined;
    let asked = false;
    const tryKey = () =>
      session.execute({ type: "models" }).then(
        () => resolve(),
        // A service may have no list, or a key no right to read it.
        (error: Error & { status?: number }) => (error.status === 401 ? reject(error) : resolve()),
      );
    host.onState(({ state }) => state === "waiting" && resolve());
    session.on((event) => {
      if (event.type === "goal_start") timer = setTimeout(tryKey, BASELINE_MS);
      if (event.type === "step_start" && !asked) {
        asked = true;
        clearTimeout(timer);
        timer = setTimeout(resolve, REQUEST_MS);
      }
      if (event.type === "delta" || event.type === "turn_end") resolve();
    });
  });
}
