// Each reads the text after a flag, or says what it should have been.

import { oneOf } from "@pi2/ai/text";
import { UsageError } from "@pi2/sdk";

export const on = () => true;
export const anyText = (text: string) => text;
export const each = (text: string, name: string, earlier: string[] = []) => [...earlier, word(text, name)];
export const list = (text: string) => text.split(/[\s,]+/).filter(Boolean);

export function word(text: string, name: string): string {
  if (text.trim()) return text.trim();
  throw new UsageError(`${name} needs a value, but got an empty one.`);
}

export function count(text: string, name: string): number {
  if (/^[1-9]\d{0,14}$/.test(text.trim())) return Number(text);
  throw new UsageError(`${name} takes a whole number from 1 up, not "${text}".`);
}

export const countOrList = (text: string, name: string) =>
  /^\s*[-+.\d]*\s*$/.test(text) ? count(text, name) : list(text);

/** `64k` is 65,536, as on model cards. */
export function tokenCount(text: string, name: string): number {
  const [, digits, k] = /^([1-9]\d{0,8})(k?)$/i.exec(text.trim()) ?? [];
  if (digits) return Number(digits) * (k ? 1024 : 1);
  throw new UsageError(`${name} takes a number of tokens, such as 65536 or 64k, not "${text}".`);
}

export function share(text: string, name: string): number {
  const [, digits, percent] = /^(\d*\.?\d+)(%?)$/.exec(text.trim()) ?? [];
  const part = Number((Number(digits) / (percent ? 100 : 1)).toFixed(4));
  if (part > 0 && part <= 1) return part;
  throw new UsageError(`${name} takes a share above 0 and up to 1, such as 0.5 or 50%, not "${text}".`);
}

export function port(text: string, name: string): number {
  if (/^\d{1,5}$/.test(text.trim()) && Number(text) <= 65_535) return Number(text);
  throw new UsageError(`${name} takes a number from 0 to 65535, not "${text}".`);
}

/** The part of a flag that takes one of a few words. */
export const oneWordOf = <const Choice extends string>(choices: readonly Choice[], what?: string) => ({
  choices,
  read: (text: string, name: string) => oneOf(what ?? `value of ${name}`, text, choices),
});

const SWITCH = oneWordOf(["on", "off"]);
export const onOrOff = {
  ...SWITCH,
  value: "on|off",
  read: (text: string, name: string) => SWITCH.read(text, name) === "on",
};

const REACH = oneWordOf(["on", "off", "packages"]);
export const onOffOrPackages = {
  ...REACH,
  value: "HOW",
  read(text: string, name: string) {
    const reach = REACH.read(text, name);
    return reach === "packages" ? reach : reach === "on";
  },
};

export function dollars(text: string, name: string): number {
  const amount = /^\$?(\d*\.?\d+)$/.exec(text.trim())?.[1];
  if (amount) return Number(amount);
  throw new UsageError(`${name} takes an amount in USD, such as 2 or 0.50, not "${text}".`);
}

const UNIT_MS: Record<string, number> = { s: 1000, m: 60_000, h: 3_600_000, d: 86_400_000 };
/** About the longest that a timer can run. */
const MAX_DAYS = 24;

/** `90`, `45s`, `1.5h` or `1h30m`, in milliseconds. */
export function duration(text: string, name: string): number {
  let ms = 0;
  const rest = text.toLowerCase().replace(/(\d+(?:\.\d+)?)\s*([smhd]|$)/g, (_, amount: string, unit: string) => {
    ms += Number(amount) * (UNIT_MS[unit] ?? 1000);
    return "";
  });
  if (!rest.trim() && ms > 0 && ms <= MAX_DAYS * 86_400_000) return ms;
  throw new UsageError(`${name} takes a time such as 90s, 30m or 8h, of at most ${MAX_DAYS}d, not "${text}".`);
}
