import { UsageError } from "@pi2/sdk";
import { Cron } from "croner";

export function checkZone(zone: string): string {
  try {
    return new Intl.DateTimeFormat("en", { timeZone: zone.trim() }).resolvedOptions().timeZone;
  } catch {
    throw new UsageError(`"${zone}" is no time zone. Give a name such as Europe/Berlin or UTC.`);
  }
}

/** The first time after `after` that a cron pattern names, if there is one. */
export function nextTime(cron: string, timezone: string, after: number): number | undefined {
  try {
    // The library would take a date for a pattern.
    if (cron.includes(":")) throw new Error("it has a colon");
    return new Cron(cron, { timezone, mode: "5-part" }).nextRun(new Date(after))?.getTime();
  } catch (error) {
    const cause = (error as Error).message.replace(/^Cron\w*: |\.$/g, "");
    throw new UsageError(`"${cron}" is no cron pattern: ${cause}. Give five fields, such as 0 9 * * MON-FRI.`);
  }
}

/** Without an offset, the time is that of the zone. */
export function parseTime(text: string, timezone: string): number {
  const [, day = "", clock = "", seconds = ":00", offset] =
    /^(\d{4}-\d\d-\d\d)[T ](\d\d:\d\d)(:\d\d)?(?:\.\d+)?(Z|[+-]\d\d:\d\d)?$/.exec(text.trim().toUpperCase()) ?? [];
  const local = `${day}T${clock}${seconds}`;
  // A date such as 30 February would move into the next month.
  if (new Date(`${local}Z`).toJSON()?.startsWith(local)) {
    const time = offset ? Date.parse(local + offset) : new Cron(local, { timezone }).getOnce()?.getTime();
    if (time) return time;
  }
  throw new UsageError(`"${text}" is no time. Give one such as 2030-01-31T09:00.`);
}

/** Such as `Thu 2030-01-31 09:00 Europe/Berlin`. */
export function showTime(time: number, timeZone: string): string {
  const weekday = new Date(time).toLocaleString("en", { timeZone, weekday: "short" });
  return `${weekday} ${new Date(time).toLocaleString("sv", { timeZone }).slice(0, -3)} ${timeZone}`;
}
