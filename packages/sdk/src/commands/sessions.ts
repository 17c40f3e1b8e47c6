import { eventUsage, Type } from "@pi2/agent-core";
import type { Usage } from "@pi2/ai";
import { addUsage, NO_USAGE } from "@pi2/ai/internal";
import { UsageError } from "@pi2/ai/text";
import { type Reversal, redo, undo } from "@pi2/session";
import { Name } from "../config/validate.ts";
import type { Runtime } from "../runtime/runtime.ts";
import { command, exclusive, ok } from "./definition.ts";

const Turn = Type.Integer({ minimum: 0 });

type Spent = { provider: string; model: string; requests: number; usage: Usage; cost_usd: number | null };

async function reversed(
  { conversation, setup }: Runtime,
  direction: "undo" | "redo",
  reversal?: Reversal,
  dryRun = false,
) {
  if (reversal && !dryRun) await conversation.continueFrom(reversal.history);
  const { reversalReport, withBranchNotice } = await import("../session/reversal-report.ts");
  const report = reversalReport(direction, reversal, dryRun);
  if (direction === "redo") return ok(direction, report);
  return ok(direction, await withBranchNotice(report, setup.places, conversation.journal.path));
}

/** Nothing if there is nobody to ask. */
async function asker({ options: { prompter }, setup, lock }: Runtime, offers: { dryRun: boolean }) {
  const select = async (question: string, choices: readonly string[]) =>
    prompter?.select?.(question, choices, lock.signal);
  const { askAboutFiles } = await import("../session/reversal-report.ts");
  return prompter?.select && askAboutFiles(select, setup.places.cwd, offers);
}

/** The commands that move between sessions, or in one session's tree. */
export const SESSION_COMMANDS = {
  new_session: exclusive(
    command("Start a new session, keeping the old", {}, async ({ conversation }) => {
      await conversation.open();
      return ok("new_session");
    }),
  ),

  sessions: command("List this project's sessions", {}, async ({ conversation: { sessions } }) =>
    ok("sessions", { sessions: await sessions.store.list() }),
  ),

  resume: exclusive(
    command(
      "Switch to another session, by its number or path",
      { session: Name },
      async ({ conversation }, { session }) => {
        const path = await conversation.sessions.find(session);
        if (path !== conversation.journal.path) await conversation.open({ resume: path });
        return ok("resume", { file: conversation.journal.path, title: conversation.journal.title });
      },
    ),
  ),

  set_name: command(
    "Give this session a title",
    { name: Type.String() },
    ({ conversation: { journal }, setup }, { name }) => {
      journal.rename(setup.redactor.redact(name));
      return ok("set_name", { name: journal.title });
    },
  ),

  fork: exclusive(
    command(
      "Go on in a copy of this session, or of its first turns",
      { turns: Type.Optional(Turn) },
      async ({ conversation }, { turns }) => {
        await conversation.switchTo(await conversation.sessions.store.fork(conversation.journal, turns));
        return ok("fork", { file: conversation.journal.path });
      },
    ),
  ),

  tree: command("List the turns of every branch", {}, async ({ conversation: { journal } }) =>
    ok("tree", { points: await journal.points() }),
  ),

  cost: command("Total this session's spend by model", {}, async ({ conversation: { journal } }) => {
    const spend = (await journal.tree()).history(undefined).flatMap((entry) => (entry.type === "spend" ? entry : []));
    const byModel = new Map<string, Spent>();
    for (const {
      model: { provider, model },
      usage,
      cost,
    } of spend) {
      const sum = byModel.get(`${provider} ${model}`) ?? { provider, model, requests: 0, usage: NO_USAGE, cost_usd: 0 };
      const cost_usd = sum.cost_usd === null || cost === null ? null : sum.cost_usd + cost;
      byModel.set(`${provider} ${model}`, {
        ...sum,
        requests: sum.requests + 1,
        usage: addUsage(sum.usage, usage),
        cost_usd,
      });
    }
    const models = [...byModel.values()].map((sum) => ({ ...sum, usage: eventUsage(sum.usage) }));
    return ok("cost", { models });
  }),

  move: exclusive(
    command(
      "Go on from the end of any turn, or from the start for null. Files stay as they are",
      { point: Type.Union([Name, Type.Null()]), summarise: Type.Optional(Type.Boolean()) },
      async ({ conversation }, { point, summarise }) => {
        const left = summarise ? await conversation.journal.leftBehind(point) : [];
        const summary =
          left.length > 0
            ? await conversation.agent.between((context) => conversation.compaction.summarise(context, left))
            : "";
        if (summary === undefined) throw new UsageError("The branch could not be summarised, so nothing has moved.");
        await conversation.continueFrom(await conversation.journal.moveTo(point));
        const text = `[The user went back from another branch of this conversation. Its changes to files remain.]\n${summary}`;
        if (summary)
          await conversation.agent.record({
            type: "message",
            message: { role: "user", content: [{ type: "text", text }], injected: true },
          });
        return ok("move", { point, turn: conversation.agent.state.turns });
      },
    ),
  ),

  undo: exclusive(
    command(
      "Take back the last turn: its files and its messages",
      { dry_run: Type.Optional(Type.Boolean()), ask: Type.Optional(Type.Boolean()) },
      async (runtime, { dry_run: dryRun, ask }) => {
        const { conversation } = runtime;
        const { journal, snapshots } = conversation;
        const choose = ask ? await asker(runtime, { dryRun: true }) : undefined;
        return reversed(runtime, "undo", await undo(journal, snapshots, { dryRun, choose }), dryRun);
      },
    ),
  ),

  rewind: exclusive(
    command(
      "Take back a turn of this branch and all after it: their files and their messages",
      { point: Name, keep_files: Type.Optional(Type.Boolean()), ask: Type.Optional(Type.Boolean()) },
      async (runtime, { point, keep_files: keepFiles, ask }) => {
        const { rewindTo } = await import("./rewind.ts");
        const choose = ask ? await asker(runtime, { dryRun: false }) : undefined;
        return ok("rewind", await rewindTo(runtime.conversation, point, { keepFiles, choose }));
      },
    ),
  ),

  redo: exclusive(
    command("Bring back what undo or rewind took", {}, async (runtime) =>
      reversed(runtime, "redo", await redo(runtime.conversation.journal, runtime.conversation.snapshots)),
    ),
  ),

  diff: exclusive(
    command(
      "Show what has changed in this session, or in its last turn",
      { last_turn: Type.Optional(Type.Boolean()) },
      async (runtime, { last_turn }) => ok("diff", await (await import("./diff.ts")).sessionDiff(runtime, last_turn)),
    ),
  ),
};
