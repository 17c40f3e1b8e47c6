// How the model makes schedules, and how it and users list and cancel them. Each sees only its own channel's.
import { defineTool, type Tool, Type, UsageError } from "@pi2/sdk";
import type { Place, Slack } from "../slack/types.ts";
import type { Schedule, Schedules } from "./schedules.ts";
import { checkZone, nextTime, parseTime, showTime } from "./times.ts";

export interface ScheduleContext {
  schedules: Schedules;
  slack: Pick<Slack, "post" | "userName">;
  /** The zone of a user's profile in Slack. */
  zoneOf(user: string): Promise<string | undefined>;
}

interface When {
  cron?: string;
  at?: string;
  in_minutes?: number;
}

const Text = (description: string, maxLength = 100) => Type.Optional(Type.String({ description, maxLength }));

/** `asker.user` gives the user whose turn is running. */
export function scheduleTool(context: ScheduleContext, asker: { place: Required<Place>; user(): string }): Tool {
  const { schedules, slack, zoneOf } = context;
  const { place } = asker;
  return defineTool({
    name: "schedule",
    description:
      "Run a task later in this thread, once or again and again; or list or cancel this channel's schedules. To add one, give task and one of cron, at and in_minutes. list also tells the time.",
    parameters: Type.Object({
      action: Type.Union([Type.Literal("add"), Type.Literal("list"), Type.Literal("cancel")]),
      task: Text("What to do then, complete in itself", 4000),
      cron: Text("Five fields, such as 0 9 * * MON-FRI"),
      at: Text("A local time, such as 2030-01-31T09:00"),
      in_minutes: Type.Optional(Type.Number({ minimum: 0, maximum: 1_000_000 })),
      time_zone: Text("Such as Europe/Berlin. By default, the user's own"),
      id: Text("The one to cancel"),
    }),
    effects: () => [],
    async execute({ action, task = "", time_zone, id = "", ...when }) {
      const user = asker.user();
      if (action === "cancel") {
        const answer = cancel(schedules, place.channel, id);
        if (answer.cancelled) await slack.post(place, answer.text);
        return { content: answer.text, isError: !answer.cancelled };
      }
      const zone = checkZone(time_zone || (await zoneOf(user)) || Intl.DateTimeFormat().resolvedOptions().timeZone);
      if (action === "list") return `It is ${showTime(Date.now(), zone)}.\n\n${await list(context, place.channel)}`;
      if (!task.trim()) throw new UsageError("Give the task.");
      const next = firstTime(when, zone);
      const schedule = schedules.add({
        place,
        user,
        task: task.trim(),
        cron: when.cron?.trim() || undefined,
        zone,
        next,
      });
      // It is not left to the model to say so: the task will run in this user's name.
      const line = await describe(context, schedule, Number.POSITIVE_INFINITY);
      await slack.post(place, `Scheduled ${line}\n\nTo call it off, say \`cancel ${schedule.id}\`.`);
      return `Scheduled as ${schedule.id}, first for ${showTime(next, zone)}. The user has been told.`;
    },
  });
}

/** The answer to `schedules` or `cancel ID`, and undefined for any other text. */
export async function answerScheduleWords(context: ScheduleContext, channel: string, text: string) {
  const words = text
    .replaceAll("`", "")
    .trim()
    .replace(/^\/|[.!?]$/g, "");
  if (/^(list\s+)?schedules$/i.test(words)) return list(context, channel);
  const [, id] = /^cancel\s+(?:schedule\s+)?(s\d+)$/i.exec(words) ?? [];
  return id && cancel(context.schedules, channel, id).text;
}

function firstTime({ cron, at, in_minutes }: When, zone: string): number {
  const now = Date.now();
  // Some models fill in every parameter, and give 0 for one that they do not mean.
  const given = [cron, at, in_minutes].filter(Boolean).length || Number(in_minutes === 0);
  if (given !== 1) throw new UsageError("Give exactly one of cron, at and in_minutes.");
  const next = cron ? nextTime(cron.trim(), zone, now) : at ? parseTime(at, zone) : now + (in_minutes ?? 0) * 60_000;
  if (next === undefined) throw new UsageError(`"${cron}" names no time that will come.`);
  if (next < now - 60_000) throw new UsageError(`${at} has passed. It is now ${showTime(now, zone)}.`);
  return next;
}

function cancel(schedules: Schedules, channel: string, id: string) {
  const cancelled = schedules.cancel(channel, id);
  const text = cancelled
    ? `Cancelled ${cancelled.id}.`
    : `This channel has no schedule ${id}. Say \`schedules\` to see them.`;
  return { cancelled, text };
}

async function list(context: ScheduleContext, channel: string): Promise<string> {
  const lines = await Promise.all(context.schedules.in(channel).map((schedule) => describe(context, schedule, 200)));
  return lines.length > 0 ? lines.map((line) => `- ${line}`).join("\n") : "This channel has no schedules.";
}

async function describe({ schedules, slack }: ScheduleContext, schedule: Schedule, most: number): Promise<string> {
  const { id, cron, zone, next, user } = schedule;
  const when = cron ? `at \`${cron}\`, next on ${showTime(next, zone)}` : `once, on ${showTime(next, zone)}`;
  const held = schedules.mayRun(schedule) ? "" : " (who is no longer listed, so it does not run)";
  const task = schedule.task.replace(/\s+/g, " ");
  const shown = task.length > most ? `${task.slice(0, most)}…` : task;
  return `\`${id}\` ${when}, for ${await slack.userName(user)}${held}: ${shown.replace(/[\\`*_~[\]<>]/g, "\\$&")}`;
}
