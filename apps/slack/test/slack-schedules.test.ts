import { join } from "node:path";
import { expect, onTestFinished, test, vi } from "vitest";
import { scratch } from "#test-support";
import { answerScheduleWords, scheduleTool } from "../src/schedules/commands.ts";
import { type ScheduledRun, Schedules } from "../src/schedules/schedules.ts";
import { nextTime, parseTime } from "../src/schedules/times.ts";

const MINUTE = 60_000;
const PLACE = { channel: "C1", thread: "1.000000" };

function setUp() {
  vi.useFakeTimers({ now: new Date("2030-01-01T00:00Z") });
  onTestFinished(() => void vi.useRealTimers());
  const file = join(scratch(), "schedules.jsonl");
  return function start({ users = ["U1"], work = async () => {} } = {}) {
    const schedules = new Schedules(file, users, (line) => posts.push(line));
    const posts: string[] = [];
    const runs: ScheduledRun[] = [];
    const post = async (_: unknown, text: string) => ({ channel: "", ts: String(posts.push(text)) });
    const context = {
      schedules,
      slack: { post, userName: async (id: string) => id },
      zoneOf: async () => "Asia/Tokyo",
    };
    schedules.start((run) => {
      runs.push(run);
      return work();
    });
    const call = async (input: object, place = PLACE) =>
      scheduleTool(context, { place, user: () => "U1" }).execute(
        { action: "add", task: "Look", ...input },
        {} as never,
      );
    const say = (text: string, channel = PLACE.channel) => answerScheduleWords(context, channel, text);
    return { schedules, posts, runs, call, say };
  };
}

test("schedules run in their author's zone and name, and a one-off runs once", async () => {
  const { call, say, runs, posts } = setUp()();
  await call({ cron: "30 9 * * *", task: "Daily" });
  await call({ at: "2030-01-01T01:10", time_zone: "europe/berlin", in_minutes: 0, task: "Once" });
  expect(posts[0]).toMatch(
    /^Scheduled `s\d+` at `30 9 \* \* \*`, next on Tue 2030-01-01 09:30 Asia\/Tokyo, for U1: Daily/,
  );
  await vi.advanceTimersByTimeAsync(9 * MINUTE);
  expect(runs).toEqual([]);
  await vi.advanceTimersByTimeAsync(25 * 60 * MINUTE);
  expect(runs.map(({ text }) => text.split("\n").at(-1))).toEqual(["Once", "Daily", "Daily"]);
  expect(runs[0]).toMatchObject({ place: PLACE, user: "U1", text: expect.stringContaining("[SILENT]") });
  expect(await say("Schedules?")).toMatch(/^- .*2030-01-03 09:30.*Daily$/);
});

test("after a restart, what was missed or cut short runs once, but not for an author who is no longer listed", async () => {
  const start = setUp();
  const first = start({ work: () => new Promise(() => {}) });
  await first.call({ cron: "* * * * *" });
  await first.call({ in_minutes: 60 });
  await vi.advanceTimersByTimeAsync(5 * MINUTE);
  expect(first.runs).toHaveLength(1);
  first.schedules.close();
  vi.setSystemTime("2030-01-05T00:00:30Z");

  const unlisted = start({ users: ["U2"] });
  await vi.advanceTimersByTimeAsync(5 * MINUTE);
  expect(unlisted.runs).toEqual([]);
  expect(await unlisted.say("schedules")).toContain("no longer listed");
  unlisted.schedules.close();

  const { runs } = start();
  await vi.advanceTimersByTimeAsync(MINUTE / 4);
  expect(runs.map(({ text }) => [/runs late/.test(text), /interrupted/.test(text)])).toEqual([
    [true, true],
    [true, false],
  ]);
});

test("only its own channel sees or cancels a schedule, and a cancelled one stays so", async () => {
  const start = setUp();
  const { schedules, call, say, runs } = start({ work: () => new Promise((done) => setTimeout(done, MINUTE)) });
  const [id] = /s\d+/.exec(String(await call({ cron: "* * * * *" }))) ?? [];
  expect(await say("schedules", "C2")).toBe("This channel has no schedules.");
  expect(await say(`cancel ${id}`, "C2")).toContain("has no schedule");
  expect(await call({ action: "cancel", id }, { ...PLACE, channel: "C2" })).toMatchObject({ isError: true });
  expect(await say("cancel the subscription")).toBeUndefined();

  await vi.advanceTimersByTimeAsync(1.5 * MINUTE);
  expect(await say(`Cancel \`${id?.toUpperCase()}\``)).toBe(`Cancelled ${id}.`);
  await vi.advanceTimersByTimeAsync(5 * MINUTE);
  expect(runs).toHaveLength(1);
  schedules.close();
  expect(await start().say("schedules")).toBe("This channel has no schedules.");
});

test("a bad schedule is refused with its cause", async () => {
  const { call, schedules } = setUp()();
  const cases: [object, string][] = [
    [{}, "exactly one of"],
    [{ cron: "* * * * *", in_minutes: 5 }, "exactly one of"],
    [{ cron: "* * * * * *" }, "five fields"],
    [{ cron: "2031-01-01T00:00" }, "five fields"],
    [{ cron: "0 0 30 2 *" }, "no time that will come"],
    [{ at: "2030-02-30T09:00" }, "is no time"],
    [{ at: "tomorrow" }, "is no time"],
    [{ at: "2029-12-31T09:00" }, "It is now Tue 2030-01-01 09:00 Asia/Tokyo"],
    [{ in_minutes: 5, time_zone: "Mars/Base" }, "no time zone"],
    [{ in_minutes: 5, task: " " }, "Give the task"],
  ];
  for (const [input, cause] of cases) await expect(call(input)).rejects.toThrow(cause);
  for (let n = 0; n < 20; n++) await call({ in_minutes: 5 });
  await expect(call({ in_minutes: 5 })).rejects.toThrow("already has 20");
  expect(schedules.in(PLACE.channel)).toHaveLength(20);
});

test("a daily time runs once on the days when the clocks change", () => {
  const times = (cron: string, from: string) => {
    let time = Date.parse(from);
    return [1, 2, 3].map(() => {
      time = nextTime(cron, "Europe/Berlin", time) ?? 0;
      return new Date(time).toISOString().slice(5, 16);
    });
  };
  expect(times("30 2 * * *", "2030-03-30T00:00Z")).toEqual(["03-30T01:30", "03-31T01:00", "04-01T00:30"]);
  expect(times("30 2 * * *", "2030-10-26T00:00Z")).toEqual(["10-26T00:30", "10-27T00:30", "10-28T01:30"]);
  // A run that ends within the repeated hour.
  expect(times("30 2 * * *", "2030-10-27T01:10Z")[0]).toBe("10-28T01:30");
  expect(times("0 * * * *", "2030-10-26T23:30Z")).toEqual(["10-27T00:00", "10-27T01:00", "10-27T02:00"]);
  expect(parseTime("2030-07-01 09:00", "Europe/Berlin")).toBe(Date.parse("2030-07-01T07:00Z"));
  expect(parseTime("2030-07-01T09:00:00-04:00", "Europe/Berlin")).toBe(Date.parse("2030-07-01T13:00Z"));
});
